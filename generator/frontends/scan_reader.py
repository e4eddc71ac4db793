"""Selects an enum or a table by name from the scan of a file."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from generator.diagnostics import Location, Note, OpmapError, format_list, make_error
from generator.files import read_bytes
from generator.frontends.constants import (
    Constant,
    attach_texts,
    infer_int_type,
    make_no_match_error,
    require_values,
    select_members,
)
from generator.frontends.languages import C_FAMILY, LANGUAGES_BY_EXTENSION, scan_source
from generator.frontends.query import EnumQuery, TableQuery
from generator.frontends.reader import EnumReader, NamedEnum, iter_name_suffixes
from generator.frontends.scan import ScannedTable, SourceScan
from generator.ir import DeclaredEnum, EnumBinding
from generator.naming import NameSuggester

type _ScanKey = tuple[Path, bytes, bool]

_SHARED_SCANS = ContextVar[dict[_ScanKey, SourceScan] | None]("scans", default=None)


@contextmanager
def share_scans(known: Mapping[tuple[Path, bytes], SourceScan] = frozendict()) -> Iterator[None]:
    """Scan each content once. `known` has the scans of a search, by resolved path and content."""
    shared = _SHARED_SCANS.get()
    scans = {(*key, False): scan for key, scan in known.items()} if shared is None else shared
    with _SHARED_SCANS.set(scans):
        yield


def scan_content(file: Path, data: bytes, *, is_exhaustive: bool) -> SourceScan:
    shared, language = _SHARED_SCANS.get(), LANGUAGES_BY_EXTENSION.get(file.suffix.lower())
    scans = {} if shared is None else shared
    key = file.resolve(), data, is_exhaustive and bool(language and language.exhaustive_scanner)
    if key not in scans:
        scans[key] = scan_source(file, data, is_exhaustive=is_exhaustive)
    return scans[key]


def scan_file(file: Path, referenced_at: Location, *, is_exhaustive: bool = True) -> SourceScan:
    scan = scan_content(file, read_bytes(file, referenced_at), is_exhaustive=is_exhaustive)
    if scan.error:
        raise OpmapError(scan.error)
    return scan


def prefers_search_scan(file: Path) -> bool:
    """Whether a search reads what it finds in `file` as the slower, exhaustive scan does."""
    return file.suffix.lower() in C_FAMILY.extensions


class ScanReader(EnumReader):
    """Reads enums by syntax. Only a mirror may have members whose value is unknown."""

    selector_keys = "`name` or `macros`"

    def __init__(self, queries: Sequence[EnumQuery]) -> None:
        super().__init__(queries)
        file, location = self.options.file, self.options.location
        is_plain = prefers_search_scan(file) and not any(
            item.macros or item.text for item in queries
        )
        self.enums = scan_file(file, location, is_exhaustive=not is_plain).enums
        if is_plain and {item.name or "*" for item in queries} - {
            enum.name for enum in self.enums if enum.kind == "enum"
        }:
            self.enums = scan_file(file, location).enums

    @cached_property
    def named_enums(self) -> list[NamedEnum]:
        return [
            NamedEnum(
                (enum.name, *enum.aliases),
                enum.declaration.location,
                partial(replace, enum.declaration),
            )
            for enum in self.enums
            if enum.name and enum.kind != "macros"
        ]

    def read_enum(self, query: EnumQuery) -> DeclaredEnum:
        if query.macros:
            enum = self._read_constants(query)
        else:
            enum = super().read_enum(query)
            if not query.is_mirror:
                require_values(query, enum.members)
        if not enum.is_complete:
            message = (
                "cannot list every member: the enum has a syntax error, `#if` or an unknown macro"
            )
            raise make_error(enum.location, "import", message, "list the members explicitly")
        return attach_texts(
            enum, query, _index_constants(self.list_groups(query)) if query.text else {}
        )

    def list_groups(self, query: EnumQuery) -> list[DeclaredEnum]:
        """Return the groups of constants in which `query.macros` and `query.text` are matched."""
        return [
            enum.declaration
            for enum in self.enums
            if enum.owner != "function" and (enum.kind != "enum" or enum.is_anonymous)
        ]

    def _read_constants(self, query: EnumQuery) -> DeclaredEnum:
        groups = [self.find_enum(query).build()] if query.name else self.list_groups(query)
        constants = _index_constants(groups)
        declared = {member.declared_name: member for group in groups for member in group.members}
        members = [declared[member.declared_name] for member in select_members(query, constants)]
        if not members:
            raise make_no_match_error(query, list(constants), "constant")
        members.sort(key=lambda member: member.location)
        selected = set(members)
        return DeclaredEnum(
            members[0].location,
            infer_int_type(members, query),
            tuple(members),
            (query.file,),
            bindings=_merge_bindings(
                [group for group in groups if not selected.isdisjoint(group.members)]
            ),
            is_complete=all(
                group.is_complete or selected.isdisjoint(group.members) for group in groups
            ),
        )


def _merge_bindings(groups: Sequence[DeclaredEnum]) -> Mapping[str, tuple[EnumBinding, ...]]:
    """Return the first group's bindings, extended to the members of the other groups."""
    merged = {}
    for language in groups[0].bindings:
        bindings = [binding for group in groups for binding in group.bindings.get(language, ())[:1]]
        members = {name: text for binding in bindings for name, text in binding.members.items()}
        merged[language] = (bindings[0]._replace(members=members),)
    return merged


def _index_constants(groups: Sequence[DeclaredEnum]) -> dict[str, Constant]:
    return {
        member.declared_name: Constant(
            member.text if member.value is None else member.value, member.location
        )
        for group in groups
        for member in group.members
    }


def require_complete_table(table: ScannedTable, query: TableQuery) -> None:
    if not table.is_complete:
        message = f"cannot read table `{query.name}`: a macro or other code may change its rows"
        raise make_error(table.location, "import", message, "list the rows explicitly")


class TableFinder:
    """Selects the tables of one scan by their variable or function, qualified or not."""

    def __init__(self, scan: SourceScan) -> None:
        self._scan = scan
        self._tables_by_suffix: dict[str, list[ScannedTable]] = {}
        for table in scan.tables:
            for suffix in dict.fromkeys(iter_name_suffixes(table.names)):
                self._tables_by_suffix.setdefault(suffix, []).append(table)

    def list_matches(self, name: str) -> list[ScannedTable]:
        matches = self._tables_by_suffix.get(name, [])
        return [table for table in matches if name in table.names] or matches

    def find_table(self, query: TableQuery) -> ScannedTable:
        name = query.dotted_name
        matches = self.list_matches(name)
        if query.index is not None and 0 <= query.index < len(matches):
            matches = [matches[query.index]]
        elif len(matches) > 1 or (matches and query.index is not None):
            count = f"{len(matches)} table{'s' * (len(matches) > 1)}"
            message = f"`{query.name}` matches {count} in `{query.file.name}`"
            names = dict.fromkeys(table.names[0] for table in matches)
            hint = f"select one with `index`, from 0 to {len(matches) - 1}"
            hint = f"use one of {format_list(names)}" if len(names) > 1 else hint
            notes = (Note(item.location, "another match is defined here") for item in matches[1:8])
            raise make_error(matches[0].location, "import", message, hint, *notes)
        if matches:
            require_complete_table(matches[0], query)
        if matches and not matches[0].unread_row:
            return matches[0]
        named_unread = (item for item in self._scan.unread if f".{item.name}".endswith(f".{name}"))
        if unread := matches[0].unread_row if matches else next(named_unread, None):
            message = f"cannot read table `{query.name}`: {unread.reason}"
            hint = "a table's keys and results must be constants"
            raise make_error(unread.location, "import", message, hint)
        available = [table.table.name for table in self._scan.tables]
        hint = (
            f"available tables: {format_list(available)}" if available else "the file has no table"
        )
        message = f"`{query.file.name}` has no table named `{query.name}`"
        hint = NameSuggester(available).format_hint(name, hint)
        raise make_error(Location(query.file), "import", message, hint)
