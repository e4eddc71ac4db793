"""Finds the regions of a host: a hand-written file with `opmap:begin` and `opmap:end` comments."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from generator.diagnostics import DiagnosticList, Location, Note
from generator.markers.encoding import Encoding
from generator.markers.syntax import Syntax

REGION_NAME_PATTERN = r"[A-Za-z0-9_][A-Za-z0-9_.-]*"
_MARKER_START = re.compile(r"[/*#<!-]+[ \t]*opmap:(?:begin|end)\b")
_MARKER = re.compile(
    rf"[/*#<!-]+[ \t]*opmap:(begin|end)[ \t]+({REGION_NAME_PATTERN}?)[ \t]*(?:\*/|-->)?[ \t]*"
)
_MERGE_CONFLICT = re.compile(r"(?:^|(?<=\r))(?:<{7,}|>{7,})(?: |\r|$)", re.MULTILINE)


class Region(NamedTuple):
    name: str
    # Of the begin marker, as are `indent` and `newline`.
    location: Location
    indent: str
    newline: str
    # Offsets in the host's text: the begin marker's comment, and the lines between the markers.
    marker: slice
    body: slice


class _Marker(NamedTuple):
    # Both are empty if the comment is malformed.
    kind: str
    name: str
    location: Location
    line: slice


@dataclass(frozen=True)
class Host:
    path: Path
    syntax: Syntax
    encoding: Encoding
    text: str
    # Every region of the file, of any schema, in file order.
    regions: Mapping[str, Region]

    def get_body(self, name: str) -> str:
        """Return the lines between the markers, with LF line endings."""
        return convert_newlines(self.text[self.regions[name].body])

    def replace_bodies(self, bodies: Mapping[str, str]) -> bytes:
        """Return the file's content with `bodies`, which have LF line endings, in its regions."""
        edits = (
            (region.body, bodies[name].replace("\n", region.newline))
            for name, region in self.regions.items()
            if name in bodies
        )
        return self.encoding.encode(self._apply_edits(edits))

    def mask_regions(self, names: Collection[str]) -> str:
        """Return the text with the regions `names` blank. Line numbers are preserved."""
        edits, statement = [], self.syntax.empty_statement
        code = self.syntax.blank_tokens(self.text) if statement and names else ""
        depth = offset = 0
        for name, region in self.regions.items():
            preceding, offset = code[offset : region.marker.start], region.body.stop
            depth += sum(map(preceding.count, "([{")) - sum(map(preceding.count, ")]}"))
            if name in names:
                # Inside brackets, the region has rows and no statements.
                edits.append((region.marker, "" if depth else statement))
                edits.append((region.body, region.newline * self.get_body(name).count("\n")))
        return self._apply_edits(iter(edits))

    def _apply_edits(self, edits: Iterator[tuple[slice, str]]) -> str:
        parts, offset = list[str](), 0
        for span, replacement in edits:
            parts += self.text[offset : span.start], replacement
            offset = span.stop
        return "".join([*parts, self.text[offset:]])


def convert_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def find_merge_conflict(text: str) -> int | None:
    """Return the 0-based line index of the first conflict marker that git wrote, if any."""
    match = _MERGE_CONFLICT.search(text)
    return convert_newlines(text[: match.start()]).count("\n") if match else None


def format_markers(name: str, syntax: Syntax, indent: str = "", newline: str = "\n") -> str:
    """Return the two lines of an empty region."""
    comments = (syntax.format_comment(f"opmap:{kind} {name}") for kind in ("begin", "end"))
    return "".join(indent + comment + newline for comment in comments)


def escape_markers(text: str, syntax: Syntax) -> str:
    """Alter the comments of generated `text` that would be read as markers."""
    for marker in reversed(list(_scan_markers(Path(), text, syntax))):
        line = text[marker.line].replace("opmap:", "opmap: ", 1)
        text = text[: marker.line.start] + line + text[marker.line.stop :]
    return text


def parse_host(path: Path, content: bytes, syntax: Syntax) -> Host:
    """Raise `OpmapError` for a malformed, unpaired, duplicate or nested marker."""
    encoding = Encoding.detect(content)
    text, diagnostics = encoding.decode(content), DiagnosticList()
    regions: dict[str, Region] = {}
    begin: _Marker | None = None

    def raise_error(
        marker: _Marker, message: str, hint: str, other: Location | None = None
    ) -> None:
        if find_merge_conflict(text) is not None:
            hint = "resolve the merge conflict so that each marker occurs once"
        notes = [Note(other, "the other region begins here")] if other else []
        diagnostics.add_error(marker.location, "marker", message, hint, *notes)
        # Later errors would only be consequences.
        diagnostics.raise_if_any()

    for marker in _scan_markers(path, text, syntax):
        kind, name = marker.kind, marker.name
        if not kind:
            example = syntax.format_comment("opmap:begin NAME")
            raise_error(marker, "malformed region marker", f"write it as `{example}`")
        elif begin and (kind, name) != ("end", begin.name):
            message = f"`opmap:{kind} {name}` is inside region `{begin.name}`"
            hint = f"regions cannot nest; put `opmap:end {begin.name}` before it"
            raise_error(marker, message, hint, begin.location)
        elif begin:
            regions[name], begin = _make_region(text, begin, marker), None
        elif name in regions:
            message = f"duplicate marker `opmap:{kind} {name}`"
            raise_error(marker, message, "remove or rename it", regions[name].location)
        elif kind == "end":
            hint = f"add `{syntax.format_comment(f'opmap:begin {name}')}` above it"
            raise_error(marker, f"region `{name}` has no begin marker", hint)
        else:
            begin = marker
    if begin:
        hint = f"add `{syntax.format_comment(f'opmap:end {begin.name}')}` on a line of its own"
        raise_error(begin, f"region `{begin.name}` has no end marker", hint)
    return Host(path, syntax, encoding, text, regions)


def _make_region(text: str, begin: _Marker, end: _Marker) -> Region:
    line = text[begin.line]
    content = line.rstrip("\r\n")
    indent = content[: begin.location.column - 1]
    comment = slice(begin.line.start + len(indent), begin.line.start + len(content))
    body = slice(begin.line.stop, end.line.start)
    return Region(begin.name, begin.location, indent, line[len(content) :], comment, body)


def _scan_markers(path: Path, text: str, syntax: Syntax) -> Iterator[_Marker]:
    """Yield the comments that start with a marker keyword and are alone on their line."""
    if "opmap:" not in text:
        return
    # This conversion preserves offsets.
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    line_number, counted_offset = 1, 0
    for token in syntax.scan_tokens(text):
        if token.lastgroup == "comment" and _MARKER_START.match(token[0]):
            start = text.rfind("\n", 0, token.start()) + 1
            stop = text.find("\n", token.end()) + 1 or len(text)
            if text[start:stop].strip() == token[0].strip():
                line_number += text.count("\n", counted_offset, start)
                counted_offset, match = start, _MARKER.fullmatch(token[0])
                kind, name = match.groups() if match else ("", "")
                location = Location(path, line_number, token.start() - start + 1)
                yield _Marker(kind, name, location, slice(start, stop))
