"""Evidence of intent that the IR omits. A file is read again only if it has a candidate finding."""

import re
from pathlib import Path

from generator.diagnostics import Location, OpmapError
from generator.files import read_bytes
from generator.ir import Member, Table

_COMMENT = re.compile(r"(?:^|[\s;,:{])(?://|/\*|#(?!\s*(?:if|el|endif|define)))(.*)")
_COMMENT_DISTANCE = 6
_ASSIGNMENT = re.compile(r"\s*[\w.>-]+(?:\[.*\]\s*=|\.(?:set|put|insert|Add)\()")
_LABEL_ONLY = re.compile(r"\s*case\b[^;]*:\s*")
_ALTERNATIVES = re.compile(r"\|| or | in |^\s*case\b[^;:\"']*,|\bcase\b.*\bcase\b[^;]*;\s*$")


class SourceText:
    def __init__(self) -> None:
        self._lines: dict[Path, list[str]] = {}

    def _get_lines(self, file: Path) -> list[str]:
        if file not in self._lines:
            try:
                data = read_bytes(file)
            except OpmapError:
                data = b""
            # Index 0 and the last index pad the lines, so that each has two neighbors.
            lines = (line.decode(errors="replace")[:1000] for line in data.splitlines())
            self._lines[file] = ["", *lines, ""]
        return self._lines[file]

    def _get_line(self, location: Location, offset: int = 0) -> str:
        number = location.line + offset
        return "".join(self._get_lines(location.file)[number : number + 1])

    def is_explained(self, table: Table, key: str) -> bool:
        """Whether a comment is at the row of `key`, or shortly before it and names the key."""
        location = table.entries[key].rows[0].location
        # The result of a label is on the next line.
        last_offset = int(self._is_label(location))
        first_offset = max(-_COMMENT_DISTANCE, table.location.line - location.line)
        for offset in range(first_offset, last_offset + 1):
            comment = _COMMENT.search(self._get_line(location, offset))
            if comment is None or "opmap:" in comment[1]:
                continue
            is_above = offset == -1 and not comment.string[: comment.start()].strip()
            if offset >= 0 or is_above or key.lower() in comment[1].lower():
                return True
        return False

    def shares_branch(self, location: Location) -> bool:
        """Whether the key at `location` is one of several labels or conditions of a branch."""
        if _LABEL_ONLY.fullmatch(self._get_line(location, -1)):
            return True
        if self._is_label(location) and self._get_line(location, 1).lstrip().startswith("case"):
            return True
        line = self._get_line(location)
        return bool(_ALTERNATIVES.search(line)) and line.count("return") < 2

    def is_assignment(self, location: Location) -> bool:
        """Whether the row at `location` is a statement, which may be a conditional override."""
        return bool(_ASSIGNMENT.match(self._get_line(location)))

    def is_multimap(self, location: Location) -> bool:
        declaration = self._get_line(location, -1) + self._get_line(location)
        return "multi" in "".join(re.findall(r"\w+(?=\s*<)", declaration)).lower()

    def has_explicit_id(self, member: Member) -> bool:
        return bool(
            re.search(rf"{re.escape(member.declared_name)}\s*=", self._get_line(member.location))
        )

    def is_indexed(self, variable: str, file: Path) -> bool:
        """Whether `file` subscripts `variable` with something other than a loop counter."""
        name = re.escape(variable.rpartition(".")[2])
        subscript = re.compile(rf"\b{name}(?:\[|\.at\()(?![ijk]\]|\d|\]|idx\]|index\])[^=]*$")
        return any(map(subscript.search, self._get_lines(file)))

    def _is_label(self, location: Location) -> bool:
        return bool(_LABEL_ONLY.fullmatch(self._get_line(location)))
