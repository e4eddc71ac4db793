"""The base class of the enum readers, with lookup by qualified or partial name."""

import codecs
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from generator.diagnostics import Location, Note, format_list, make_error
from generator.files import read_bytes
from generator.frontends.query import EnumQuery
from generator.frontends.validation import MAX_DEPTH
from generator.ir import DeclaredEnum
from generator.naming import NameSuggester


def read_source_bytes(file: Path, referenced_at: Location | None = None) -> bytes:
    """Return the content of `file` in its own encoding, with LF line endings and no BOM."""
    return _normalize_source(read_bytes(file, referenced_at))


def read_source_text(file: Path, referenced_at: Location | None = None) -> str:
    return decode_source(read_bytes(file, referenced_at))


def decode_source(data: bytes) -> str:
    """Decode `data` as UTF-8, replacing invalid bytes, which compilers accept in comments."""
    return _normalize_source(data).decode(errors="replace")


def _normalize_source(data: bytes) -> bytes:
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


class NamedEnum(NamedTuple):
    """An index entry. The enum is built on demand, since most of a file's enums are unused."""

    # Dot-qualified; the first is the primary name.
    names: tuple[str, ...]
    location: Location
    build: Callable[[], DeclaredEnum]


class EnumReader(ABC):
    """Reads enums from one file. Subclasses list `named_enums`, and may extend `read_enum`.

    Errors are located in the source file; `read_enums` relocates them to the schema.
    """

    # The import keys that select an enum, for the error when a query has none.
    selector_keys = "`name`"

    def __init__(self, queries: Sequence[EnumQuery]) -> None:
        # All `queries` have the same `parse_options`.
        self.options = queries[0]

    @property
    @abstractmethod
    def named_enums(self) -> list[NamedEnum]:
        """The named enums of the file and of the files that it includes."""

    def read_enum(self, query: EnumQuery) -> DeclaredEnum:
        return self.find_enum(query).build()

    def find_enum(self, query: EnumQuery) -> NamedEnum:
        if query.name is None:
            message = f"the import of `{query.file.name}` requires {self.selector_keys}"
            raise make_error(Location(query.file), "import", message, self._format_available())
        name = query.name.replace("::", ".")
        matches = self._enums_by_suffix.get(name.lstrip("."), [])
        exact_matches = [entry for entry in matches if name.lstrip(".") in entry.names]
        if exact_matches or name.startswith("."):
            matches = exact_matches
        if not matches:
            message = f"`{query.file.name}` has no enum named `{query.name}`"
            hint = NameSuggester(self._enums_by_suffix).format_hint(name, self._format_available())
            raise make_error(Location(query.file), "import", message, hint)
        if len(matches) > 1:
            message = f"`{query.name}` matches {len(matches)} enums in `{query.file.name}`"
            hint = f"use one of {format_list(entry.names[0] for entry in matches)}"
            notes = (
                Note(entry.location, f"`{entry.names[0]}` is defined here")
                for entry in matches[1:8]
            )
            raise make_error(matches[0].location, "import", message, hint, *notes)
        return matches[0]

    @cached_property
    def _enums_by_suffix(self) -> dict[str, list[NamedEnum]]:
        index: dict[str, list[NamedEnum]] = {}
        for entry in self.named_enums:
            for suffix in dict.fromkeys(iter_name_suffixes(entry.names)):
                index.setdefault(suffix, []).append(entry)
        return index

    def _format_available(self) -> str:
        # The enums of included files come last.
        entries = sorted(self.named_enums, key=lambda item: item.location.file != self.options.file)
        names = format_list(entry.names[0] for entry in entries)
        return f"available enums: {names}" if names else "the file has no named enum"


def iter_name_suffixes(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        parts = name.split(".", MAX_DEPTH)
        yield from (".".join(parts[start:]) for start in range(len(parts)))
