"""The lock file format: one sorted line per id, so that git merges it well."""

import json
import re
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from generator.output.records import STRING_PATTERN, read_records

# Version 2 added texts, and the aliases that were never member names.
VERSION = 2
_HEADER = "# The ids, texts and aliases that must not change. Commit this file; opmap updates it."
_SCHEMA_RECORD = re.compile(r"schema ([0-9a-f]{16})")
_TYPE_RECORD = re.compile(r"(\w+): (u?int(?:8|16|32|64))( former)?")
_ID_RECORD = re.compile(
    rf"(\w+)\.(\w+) = (-?[0-9]{{1,20}})(?: (alias|retired|former))?(?: ({STRING_PATTERN}))?"
)


class EntryState(StrEnum):
    MEMBER = ""
    ALIAS = "alias"
    RETIRED = "retired"
    # No longer in the schema, usually after `--accept-breaking`.
    FORMER = "former"


class LockEntry(NamedTuple):
    """An id that a name has or had."""

    name: str
    value: int
    state: EntryState
    # The string that parses to `value`. The file omits it if it equals `name`.
    text: str

    @property
    def is_active(self) -> bool:
        return self.state in (EntryState.MEMBER, EntryState.ALIAS)


@dataclass
class LockedEnum:
    type: str = ""
    # The enum was removed from the schema, or has `stable: false`.
    is_former: bool = False
    line: int = 1
    # Maps each entry to its line number.
    entries: dict[LockEntry, int] = field(default_factory=dict)


@dataclass
class Lock:
    schema_id: str
    enums: dict[str, LockedEnum] = field(default_factory=dict)
    # False if read from version 1, where texts and some aliases are unknown.
    has_texts: bool = True


def get_lock_path(schema_path: Path) -> Path:
    return schema_path.with_name(f"{schema_path.stem}.lock")


def read_lock(path: Path) -> Lock:
    file = read_records(path, "lock", VERSION)
    number, first_record = file.records[0] if file.records else (1, "")
    if not (match := _SCHEMA_RECORD.fullmatch(first_record)):
        raise file.make_syntax_error(number, "expected `schema ID` after the version")
    number, last_record = file.records[-1]
    if last_record != "end":
        raise file.make_syntax_error(number, "expected `end` on the last line")
    lock = Lock(match[1], has_texts=file.version > 1)
    for number, record in file.records[1:-1]:
        if match := _ID_RECORD.fullmatch(record):
            if match[1] not in lock.enums:
                raise file.make_syntax_error(number, f"enum `{match[1]}` has no preceding type")
            text = json.loads(match[5]) if match[5] else match[2]
            entry = LockEntry(match[2], int(match[3]), EntryState(match[4] or ""), text)
            lock.enums[match[1]].entries[entry] = number
        elif match := _TYPE_RECORD.fullmatch(record):
            enum = LockedEnum(match[2], bool(match[3]), number)
            if lock.enums.setdefault(match[1], enum).type != enum.type:
                raise file.make_syntax_error(number, f"enum `{match[1]}` has two types")
        else:
            raise file.make_syntax_error(number, "expected `ENUM: TYPE` or `ENUM.NAME = ID`")
    return lock


def format_lock(lock: Lock) -> bytes:
    lines = [_HEADER, f"version {VERSION}", f"schema {lock.schema_id}"]
    for name, enum in sorted(lock.enums.items()):
        lines += ["", f"{name}: {enum.type}{' former' if enum.is_former else ''}"]
        # Sorted by name, so that members added on two branches are rarely adjacent.
        lines += (f"{name}.{_format_entry(entry)}" for entry in sorted(enum.entries))
    return "\n".join([*lines, "", "end", ""]).encode()


def _format_entry(entry: LockEntry) -> str:
    text = "" if entry.text == entry.name else json.dumps(entry.text)
    return " ".join(filter(None, [f"{entry.name} = {entry.value}", entry.state, text]))
