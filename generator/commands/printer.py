"""Diagnostics as terminal text and as JSON."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

from generator.diagnostics import Diagnostic, Location, OpmapError, format_path
from generator.files import read_bytes

_TOKEN = re.compile(r""""[^"]*"|'[^']*'|[^\s,{}\[\]]*[^\s,:{}\[\]]|\S""")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_EXCERPT_WIDTH = 120
_ANSI_STYLES = frozendict(
    {"error": "1;31", "warning": "1;33", "hint": "36", "note": "1", "+": "32", "-": "31"}
)


class DiagnosticPrinter:
    def __init__(self, stream: TextIO, shows_note_excerpts: bool = False) -> None:
        self._stream, self._shows_note_excerpts = stream, shows_note_excerpts
        self._use_color = stream.isatty() and not os.environ.get("NO_COLOR")
        self._source_cache: dict[Path, list[str]] = {}

    def print_all(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            self._stream.write("\n".join(self._format_lines(diagnostic)) + "\n")

    def _format_lines(self, diagnostic: Diagnostic) -> list[str]:
        label = self._colorize(diagnostic.severity, f"{diagnostic.severity}[{diagnostic.rule}]")
        location_text = _sanitize_line(str(diagnostic.where))
        lines = [f"{location_text}: {label}: {_sanitize_line(diagnostic.message)}"]
        if diagnostic.diff:
            diff_lines = map(_sanitize_line, diagnostic.diff.split("\n"))
            lines += (self._colorize(line[:1], line) for line in diff_lines)
        else:
            lines += self._format_excerpt(diagnostic.where, diagnostic.severity)
        for location, message in diagnostic.notes:
            label = self._colorize("note", "note")
            lines.append(f"  {label}: {_sanitize_line(f'{location}: {message}')}")
            if self._shows_note_excerpts:
                lines += self._format_excerpt(location, "note")[:1]
        if diagnostic.hint:
            lines.append(f"  {self._colorize('hint', 'hint')}: {_sanitize_line(diagnostic.hint)}")
        return lines

    def _colorize(self, role: str, text: str) -> str:
        style = _ANSI_STYLES.get(role)
        return f"\x1b[{style}m{text}\x1b[0m" if self._use_color and style else text

    def _format_excerpt(self, location: Location, severity: str) -> list[str]:
        """Return the source line at `location`, and a line that underlines the token there."""
        # Line 1, column 1 denotes the entire file.
        if (location.line, location.column) == (1, 1):
            return []
        if location.file not in self._source_cache:
            self._source_cache[location.file] = _read_source_lines(location.file)
        source = "".join(self._source_cache[location.file][location.line - 1 : location.line])
        start = max(0, location.column - 1 - _EXCERPT_WIDTH * 2 // 3)
        excerpt = _sanitize_line(source[start : start + _EXCERPT_WIDTH]).replace("\t", " ")
        token = _TOKEN.search(excerpt, location.column - 1 - start)
        if token is None:
            return []
        underline = " " * token.start() + self._colorize(severity, "^" * len(token[0]))
        return [f"{location.line:5} | {excerpt.rstrip()}", f"{'':5} | {underline}"]


def serialize_diagnostic(diagnostic: Diagnostic) -> dict[str, Any]:
    notes = [
        _serialize_location(note.where) | {"message": note.message} for note in diagnostic.notes
    ]
    return _serialize_location(diagnostic.where) | {
        "severity": diagnostic.severity,
        "rule": diagnostic.rule,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        "notes": notes,
        "diff": diagnostic.diff,
    }


def _serialize_location(location: Location) -> dict[str, Any]:
    return {"file": format_path(location.file), "line": location.line, "column": location.column}


def _read_source_lines(path: Path) -> list[str]:
    try:
        lines = read_bytes(path).splitlines()
    except OpmapError:
        return []
    return ["" if b"\0" in line else line.decode("utf-8-sig", errors="replace") for line in lines]


def _sanitize_line(text: str) -> str:
    """Escape newlines and replace terminal control characters."""
    return _CONTROL_CHARACTER.sub("?", text).replace("\n", "\\n")
