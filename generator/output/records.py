"""The syntax that the lock and the manifest share: a version line, then one record per line."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from generator.diagnostics import Location, OpmapError, make_error
from generator.files import read_text

# A JSON string literal. Every match is valid JSON.
STRING_PATTERN = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"'

type FileKind = Literal["lock", "manifest"]


class RecordFile(NamedTuple):
    path: Path
    kind: FileKind
    version: int
    # Each record with its line number. Comments and blank lines are omitted.
    records: list[tuple[int, str]]

    def make_syntax_error(self, line: int, reason: str) -> OpmapError:
        hint = "restore it from version control; in a merge conflict, keep the lines of both sides"
        return make_error(
            Location(self.path, line), self.kind, f"invalid {self.kind} file: {reason}", hint
        )


def read_records(path: Path, kind: FileKind, max_version: int) -> RecordFile:
    lines = enumerate(map(str.strip, read_text(path).split("\n")), 1)
    records = [(number, line) for number, line in lines if line and not line.startswith("#")]
    number, first_line = records[0] if records else (1, "")
    match = re.fullmatch(r"version ([1-9][0-9]{0,8})", first_line)
    file = RecordFile(path, kind, int(match[1]) if match else 0, records[1:])
    if not match:
        raise file.make_syntax_error(number, "expected `version NUMBER`")
    if file.version > max_version:
        message = f"{kind} version {file.version} is not supported; the maximum is {max_version}"
        raise make_error(Location(path, number), "version", message, "upgrade opmap")
    return file
