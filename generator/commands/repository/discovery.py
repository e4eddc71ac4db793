"""Finds the hand-written source files under the paths that the user names."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from generator.commands.repository.ignore_files import (
    PathPatterns,
    find_repository_root,
    is_ignored,
    read_ignore_file,
    read_inherited_patterns,
)
from generator.diagnostics import DiagnosticList, Location, format_path
from generator.frontends.languages import LANGUAGES_BY_EXTENSION

type SkipReason = Literal[
    "ignored",
    "excluded",
    "hidden",
    "vendored",
    "generated",
    "symlink",
    "unsupported",
    "oversized",
    "minified",
    "binary",
    "unreadable",
    "unparsable",
]

_VENDORED_DIRECTORY = re.compile(
    r"(?i)_?((third|3rd)[-_]?part(y|ies)|vendor(ed)?|externals?|extern|extlibs|deps)"
    r"|node_modules|site-packages|Pods"
)
_GENERATED_DIRECTORY = re.compile(r"(?i)_*(auto_?)?generated_*")
_GENERATED_FILE = re.compile(r"(?i)([._]generated|\.pb|_pb2|\.pb-c|\.g|\.designer)\.\w+$")
# Source code that no front end reads. It is counted, so that the summary shows the gap.
_UNSUPPORTED_EXTENSIONS = frozenset(
    {".dart", ".js", ".kt", ".lua", ".php", ".pyx", ".rb", ".scala", ".swift", ".zig"}
)


class SourceFile(NamedTuple):
    # Absolute.
    path: Path
    # The directory argument that it was found in; its parent if the user named the file.
    root: Path
    # Whether a path argument names it, or its directory of generated code.
    is_explicit: bool = False


class SkippedPath(NamedTuple):
    """A source file that is not read, or a directory that is not searched."""

    path: Path
    reason: SkipReason
    is_directory: bool = False
    detail: str = ""


@dataclass
class SourceFiles:
    files: list[SourceFile] = field(default_factory=list)
    skipped: list[SkippedPath] = field(default_factory=list)


def find_source_files(paths: Iterable[Path], exclude: Sequence[str] = ()) -> SourceFiles:
    """Return each source file under `paths` once, in a deterministic order.

    `exclude` has gitignore patterns, relative to each directory in `paths` and to the working
    directory. A file in `paths` is always selected.
    """
    result = SourceFiles()
    # A file that is named both directly and through a directory is explicit.
    files: dict[str, SourceFile] = {}
    roots = _validate_paths(paths)
    for path in roots:
        real_path = os.path.realpath(path)
        if not os.path.isdir(path):
            files[real_path] = SourceFile(path, path.parent, is_explicit=True)
            continue
        prefix_length = len(os.path.join(path, ""))
        is_explicit = bool(_GENERATED_DIRECTORY.fullmatch(path.name))
        for file in _walk_directory(path, exclude, is_explicit, result.skipped):
            key = os.path.join(real_path, file[prefix_length:])
            if is_explicit or key not in files:
                files[key] = SourceFile(Path(file), path, is_explicit)
    result.files = [files[key] for key in sorted(files)]
    # A path that one argument skips may be selected by another.
    selected = {*roots, *(file.path for file in result.files if len(roots) > 1)}
    result.skipped = [item for item in dict.fromkeys(result.skipped) if item.path not in selected]
    return result


def _validate_paths(paths: Iterable[Path]) -> list[Path]:
    absolute_paths = [Path(os.path.abspath(path)) for path in paths]
    errors = DiagnosticList()
    for path in absolute_paths:
        if not os.path.exists(path):
            message = f"`{format_path(path)}` does not exist"
            errors.add_error(Location(path), "file", message, "check the path")
        elif not os.path.isdir(path) and path.suffix.lower() not in LANGUAGES_BY_EXTENSION:
            message = f"`{path.name}` has an unsupported file extension"
            hint = f"supported extensions: {' '.join(LANGUAGES_BY_EXTENSION)}"
            errors.add_error(Location(path), "file", message, hint)
    errors.raise_if_any()
    return absolute_paths


def _walk_directory(
    root: Path, exclude: Sequence[str], includes_generated: bool, skipped: list[SkippedPath]
) -> list[str]:
    """Return the source files under `root`, and append the rest to `skipped`."""
    bases = {root, Path.cwd()} if root.is_relative_to(Path.cwd()) else {root}
    excluded = [PathPatterns(base, exclude) for base in sorted(bases) if exclude]
    files = []
    stack = [(str(root), read_inherited_patterns(root), find_repository_root(root) is not None)]
    while stack:
        directory, patterns, is_in_repository = stack.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(directory)}
        except OSError as error:
            skipped.append(SkippedPath(Path(directory), "unreadable", True, error.strerror or ""))
            continue
        is_foreign = "pyvenv.cfg" in entries or (is_in_repository and ".git" in entries)
        if is_foreign and directory != str(root):
            skipped.append(SkippedPath(Path(directory), "vendored", is_directory=True))
            continue
        if ".gitignore" in entries:
            patterns = [*patterns, *read_ignore_file(directory)]
        for name, entry in sorted(entries.items()):
            extension = name[name.rfind(".") :].lower()
            is_source = extension in LANGUAGES_BY_EXTENSION or extension in _UNSUPPORTED_EXTENSIONS
            is_directory = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
            if name == ".git" or not (is_source or is_directory):
                continue
            reason: SkipReason | None
            if entry.is_symlink():
                reason = "symlink"
            elif is_ignored(entry.path, excluded, is_directory=is_directory):
                reason = "excluded"
            elif is_ignored(entry.path, patterns, is_directory=is_directory):
                reason = "ignored"
            elif is_directory:
                reason = _classify_directory(name)
            elif extension in _UNSUPPORTED_EXTENSIONS:
                reason = "unsupported"
            else:
                reason = "generated" if _GENERATED_FILE.search(name) else None
            if reason and not (includes_generated and reason == "generated"):
                skipped.append(SkippedPath(Path(entry), reason, is_directory))
            elif is_directory:
                stack.append((entry.path, patterns, is_in_repository or ".git" in entries))
            else:
                files.append(entry.path)
    return files


def _classify_directory(name: str) -> SkipReason | None:
    if name.startswith("."):
        return "hidden"
    if _VENDORED_DIRECTORY.fullmatch(name):
        return "vendored"
    return "generated" if _GENERATED_DIRECTORY.fullmatch(name) else None
