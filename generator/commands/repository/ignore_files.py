"""Matches paths against `.gitignore` files, without running git."""

import fnmatch
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

lazy from pathspec import GitIgnoreSpec

from generator.diagnostics import OpmapError
from generator.files import read_bytes


class _Rule(NamedTuple):
    regex: re.Pattern[str]
    excludes: bool
    is_for_directories: bool


class PathPatterns:
    """Patterns in gitignore syntax, relative to `directory`."""

    def __init__(self, directory: str | Path, lines: Iterable[str]) -> None:
        self._prefix = os.path.join(directory, "")
        self._lines = [line for line in lines if line.strip() and not line.startswith("#")]
        # pathspec tries each pattern on each path. These reject most paths in one match each.
        globs = [line.removeprefix("!").rstrip("/ ") for line in self._lines]
        self._name_filter = _compile_globs(glob for glob in globs if "/" not in glob)
        self._path_filter = _compile_globs(glob.lstrip("/") for glob in globs if "/" in glob)

    @cached_property
    def _rules(self) -> list[_Rule]:
        """The valid patterns, last first."""
        return list(filter(None, map(_compile_rule, reversed(self._lines))))

    def match_path(self, path: str, *, is_directory: bool) -> bool | None:
        """Return whether `path` itself is excluded; None if no pattern applies to it."""
        relative_path = path.removeprefix(self._prefix).replace(os.sep, "/")
        name = relative_path.rpartition("/")[2]
        if not (self._name_filter.match(name) or self._path_filter.match(relative_path)):
            return None
        # `GitIgnoreSpec` differs from git on directories, such as for `*` followed by `!*/`.
        for regex, excludes, is_for_directories in self._rules:
            match = regex.search(relative_path) if is_directory or not is_for_directories else None
            # The group `ps_d` marks the match of an ancestor.
            if match and not match.groupdict().get("ps_d"):
                return excludes
        return None


def _compile_globs(globs: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern that matches at least what one of `globs` does."""
    # git and fnmatch differ in escapes, character classes and `**/`.
    relaxed = (re.sub(r"\[.+\]|\\.?|\*\*/", "*", glob) for glob in globs)
    return re.compile("|".join(["(?!)", *map(fnmatch.translate, relaxed)]))


def _compile_rule(line: str) -> _Rule | None:
    is_for_directories = line.rstrip().endswith("/")
    glob = line.rstrip().removesuffix("/") if is_for_directories else line
    try:
        patterns = GitIgnoreSpec.from_lines([glob]).patterns
    except ValueError, re.error:
        # git skips an invalid pattern.
        return None
    rules = (
        _Rule(pattern.regex, pattern.include, is_for_directories)
        for pattern in patterns
        if isinstance(pattern.regex, re.Pattern) and pattern.include is not None
    )
    return next(rules, None)


def read_ignore_file(directory: str | Path, name: str = ".gitignore") -> list[PathPatterns]:
    """Return the patterns of the file `name` in `directory`; an empty list if it is unreadable."""
    with suppress(OpmapError):
        text = read_bytes(Path(directory, name)).decode("utf-8-sig", errors="replace")
        return [PathPatterns(directory, text.splitlines())]
    return []


def find_repository_root(directory: Path) -> Path | None:
    ancestors = (directory, *directory.parents)
    return next((path for path in ancestors if os.path.exists(path / ".git")), None)


def read_inherited_patterns(directory: Path) -> list[PathPatterns]:
    """Return the patterns that apply to `directory` from above it, outermost first.

    There are none if the user names an ignored directory, whose content they would hide.
    """
    root = find_repository_root(directory)
    if root is None:
        return []
    patterns = read_ignore_file(root, ".git/info/exclude")
    for parent, child in pairwise((*reversed(directory.parents), directory)):
        if parent.is_relative_to(root):
            patterns += read_ignore_file(parent)
            if is_ignored(str(child), patterns, is_directory=True):
                return []
    return patterns


def is_ignored(path: str, patterns: Sequence[PathPatterns], *, is_directory: bool) -> bool:
    """The innermost file with a matching pattern decides."""
    results = (item.match_path(path, is_directory=is_directory) for item in reversed(patterns))
    return next((result for result in results if result is not None), False)
