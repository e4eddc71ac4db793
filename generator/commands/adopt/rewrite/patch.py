"""Formats file changes as a patch that `git apply` and `patch -p1` accept."""

import os
from collections.abc import Iterable, Iterator
from difflib import unified_diff
from pathlib import Path

from generator.files import get_relative_path
from generator.output.change import FileChange


def format_patch(changes: Iterable[FileChange]) -> bytes:
    """Paths are relative to the working directory."""
    return "".join(line for change in changes for line in _format_change(change)).encode("latin-1")


def _format_change(change: FileChange) -> Iterator[str]:
    path = get_relative_path(change.path.resolve(), Path.cwd().resolve())
    name = os.fsencode(path).decode("latin-1")
    # A tab ends a name that has spaces.
    old, new = (
        "/dev/null" if content is None else f"{prefix}/{name}" + "\t" * (" " in name)
        for prefix, content in (("a", change.current), ("b", change.expected))
    )
    for line in unified_diff(_split_lines(change.current), _split_lines(change.expected), old, new):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _split_lines(content: bytes | None) -> list[str]:
    """Only LF ends a line of a patch."""
    *lines, last = (content or b"").decode("latin-1").split("\n")
    return [*(f"{line}\n" for line in lines), *filter(None, [last])]
