"""A file's current and expected content, and the diff between them."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
lazy from difflib import unified_diff

from generator.diagnostics import Diagnostic, Location, RuleId, format_path
from generator.markers import convert_newlines
from generator.markers.encoding import Encoding
from generator.output.checksum import normalize_content

_MAX_DIFF_LINES = 200
_CONTEXT_LINES = 3
_CHECKSUM_LINE = re.compile("opmap[ :]checksum")


@dataclass(frozen=True)
class FileChange:
    path: Path
    # The complete file, byte for byte. None means that the file does not or must not exist.
    current: bytes | None
    expected: bytes | None
    # Whether the file is hand-written, and only its regions change.
    is_host: bool = False

    @cached_property
    def is_outdated(self) -> bool:
        """Whether the contents differ in more than a BOM and line endings."""
        if self.current is None or self.expected is None:
            return self.current != self.expected
        return normalize_content(self.current) != normalize_content(self.expected)

    def make_diagnostic(self, rule: RuleId, message: str, hint: str) -> Diagnostic:
        """Return a diagnostic at the first differing line, with a diff."""
        if self.current is None:
            return Diagnostic(Location(self.path), rule, message, hint)
        current, expected = _split_lines(self.current), _split_lines(self.expected or b"")
        index = _find_first_difference(current, expected)
        diff = _format_diff(format_path(self.path), current, expected, index)
        return Diagnostic(Location(self.path, index + 1), rule, message, hint, diff=diff)


def _split_lines(content: bytes) -> list[str]:
    text = Encoding.detect(content).decode(content).encode(errors="replace").decode()
    return convert_newlines(text).removesuffix("\n").split("\n") if text else []


def _find_first_difference(current: list[str], expected: list[str]) -> int:
    for index, (current_line, expected_line) in enumerate(zip(current, expected, strict=False)):
        # The checksum line differs whenever any other line does.
        if current_line != expected_line and not _CHECKSUM_LINE.search(current_line):
            return index
    return min(len(current), len(expected))


def _format_diff(name: str, current: list[str], expected: list[str], first_index: int) -> str:
    """Diff only a window that includes `first_index`, because difflib is quadratic."""
    start = first_index - _CONTEXT_LINES if first_index > _MAX_DIFF_LINES else 0
    window = slice(start, start + 10 * _MAX_DIFF_LINES)
    diff = unified_diff(current[window], expected[window], name, f"{name} (generated)", lineterm="")
    lines = [_offset_hunk_header(line, start) for line in islice(diff, _MAX_DIFF_LINES)]
    return "\n".join([*lines, "..."] if next(diff, None) else lines)


def _offset_hunk_header(line: str, offset: int) -> str:
    if not line.startswith("@@"):
        return line
    return re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + offset), line)
