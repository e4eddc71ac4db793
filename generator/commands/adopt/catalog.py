"""Finds the enum of the schema that a table's symbols belong to."""

from collections.abc import Collection, Hashable, Sequence
from pathlib import Path
from typing import get_args

from generator.commands.adopt.name_patterns import UniqueNames, find_common_prefix
from generator.commands.adopt.schema_enums import ImportedEnum, UndeclaredEnum, get_enum_name
from generator.commands.adopt.sources import IncludeGraph, is_c_family
from generator.commands.audit.arrays import find_index_enums
from generator.commands.repository.binding import EnumIndex, find_member
from generator.commands.repository.enums import RepositoryEnum, list_enums
from generator.commands.repository.scanning import RepositoryScan
from generator.diagnostics import Diagnostic, Location
from generator.frontends.scan import ScannedTable
from generator.ir import ListValue, ScalarType, Symbol
from generator.naming import NameSuggester


class EnumCatalog:
    def __init__(self, repository: RepositoryScan) -> None:
        self.sources = list_enums(repository)
        self.index = EnumIndex(self.sources)
        tables = [table for file in repository.files for table in file.scan.tables]
        self._index_enums = find_index_enums(tables, self.sources, self.index)
        self.includes = IncludeGraph(file.source.path for file in repository.files)
        # For each copy of an enum, the enum that lists it as a mirror.
        self.originals: dict[RepositoryEnum, ImportedEnum] = {}
        self.imported: dict[RepositoryEnum, ImportedEnum] = {}
        self._undeclared: dict[Hashable, UndeclaredEnum] = {}
        self._names = UniqueNames(get_args(ScalarType.__value__))
        self._identifiers = {
            member.declared_name for enum in self.sources for member in enum.integer_members
        }
        self._used_names = {
            item.name
            for scanned in tables
            for key, rows in scanned.table.entries.values()
            for value in (key, *rows[0].cells)
            for item in (value.items if isinstance(value, ListValue) else (value,))
            if isinstance(item, Symbol)
        }

    def get_enum(self, source: RepositoryEnum) -> ImportedEnum:
        if source not in self.imported:
            name = self._names.add_name(get_enum_name(source))
            self.imported[source] = ImportedEnum(name, source, self._used_names)
        return self.imported[source]

    def get_undeclared_enum(
        self, identity: Hashable, name: str, location: Location
    ) -> UndeclaredEnum:
        if identity not in self._undeclared:
            self._undeclared[identity] = UndeclaredEnum(self._names.add_name(name), location)
        return self._undeclared[identity]

    def find_source(
        self, symbols: Collection[Symbol], file: Path, type_name: str = ""
    ) -> RepositoryEnum | None:
        """Return the enum that declares most of `symbols`, if `file` can refer to it."""
        source = self.index.find_enum(symbols, file, type_name)
        return source if source and self.is_visible(source, file) else None

    def find_array_source(self, scanned: ScannedTable) -> RepositoryEnum | None:
        """Return the enum whose ids are the indexes of a positional array."""
        sources = self._index_enums.get(scanned, ())
        return next(
            (item for item in sources if self.is_visible(item, scanned.location.file)), None
        )

    def is_visible(self, source: RepositoryEnum, file: Path) -> bool:
        """A header that a directory search has found applies only to the files that include it."""
        if source.is_idl or source.source.is_explicit or not is_c_family(file):
            return True
        return source.source.path in self.includes.find_closure(file)

    def check_symbols(
        self, source: RepositoryEnum, symbols: Sequence[tuple[Symbol, Location]]
    ) -> list[Diagnostic]:
        """Report the `symbols` that look like members of `source`, but that no file declares."""
        scanned = source.scanned
        if source.is_idl or scanned.kind != "enum" or not scanned.declaration.is_complete:
            return []
        identifiers = source.members_by_declared_name
        prefix, suggester = find_common_prefix(identifiers), NameSuggester(identifiers)
        return [
            Diagnostic(
                location,
                "unknown-name",
                f"enum `{source.name}` has no member `{symbol.name}`",
                suggester.format_hint(symbol.name, f"see `{source.source.path.name}`"),
            )
            for symbol, location in symbols
            if find_member(source, symbol) is None
            and symbol.name not in self._identifiers
            and (symbol.scope[-1:] == (source.name,) or (prefix and symbol.name.startswith(prefix)))
            and suggester.find_closest(symbol.name)
        ]
