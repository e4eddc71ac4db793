"""Resolves the symbols of a scanned table to the members of scanned enums."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from generator.commands.repository.enums import RepositoryEnum, get_language
from generator.commands.repository.member_names import strip_affixes
from generator.diagnostics import Location
from generator.frontends.scan import ScannedTable
from generator.ir import (
    NULL_SYMBOL,
    Entry,
    Enum,
    IntType,
    Member,
    Symbol,
    Table,
    Value,
    format_value,
)

# Of the enums that declare an identifier, this many on each side of a file are candidates.
_WINDOW_RADIUS = 8
_SAMPLED_SYMBOL_COUNT = 4
_MIN_DECLARED_SHARE = 0.6


class BoundTable(NamedTuple):
    scanned: ScannedTable
    # Keys and results are members where they can be. Its rows keep their locations.
    table: Table
    # None if the symbols have no declaration among the scanned files. The type in `table` is
    # then a partial enum of the symbols that the table uses.
    key_enum: RepositoryEnum | None = None
    result_enum: RepositoryEnum | None = None


class EnumIndex:
    def __init__(self, enums: Iterable[RepositoryEnum]) -> None:
        # Each list is sorted by path, so that the nearest declarations are found by bisection.
        self._enums_by_identifier: dict[str, list[RepositoryEnum]] = {}
        for enum in sorted(enums, key=_get_path_key):
            for member in enum.integer_members:
                self._enums_by_identifier.setdefault(member.declared_name, []).append(enum)
                if enum.is_idl:
                    identifier = f"{enum.name}_{member.declared_name}"
                    self._enums_by_identifier.setdefault(identifier, []).append(enum)

    def find_enum(
        self, symbols: Collection[Symbol], file: Path, type_name: str = ""
    ) -> RepositoryEnum | None:
        """Return the enum that declares most of `symbols` for `file`; None if it is ambiguous."""
        # Members of one enum have different names, unlike the attributes of several objects.
        if len({symbol.name for symbol in symbols}) < len(symbols):
            return None
        lists = filter(None, (self._enums_by_identifier.get(symbol.name) for symbol in symbols))
        candidates: dict[RepositoryEnum, None] = {}
        for enums in sorted(lists, key=len)[:_SAMPLED_SYMBOL_COUNT]:
            index = bisect_left(enums, str(file), key=_get_path_key)
            candidates |= dict.fromkeys(
                enums[max(0, index - _WINDOW_RADIUS) : index + _WINDOW_RADIUS]
            )
        language, type_parts = get_language(file), re.findall(r"\w+", type_name)
        ranks = {
            enum: (
                sum(find_member(enum, symbol) is not None for symbol in symbols),
                enum.name in type_parts,
                enum.source.path == file,
                enum.language == language,
                count_common_parts(enum.source.path, file),
                enum.source.path.stem == file.stem,
            )
            for enum in candidates
            if is_visible(enum, file)
        }
        best = max(ranks, key=ranks.__getitem__, default=None)
        if best is None or ranks[best][0] < _MIN_DECLARED_SHARE * len(symbols):
            return None
        ties = (enum for enum, rank in ranks.items() if rank == ranks[best] and enum is not best)
        names = best.members_by_declared_name.keys()
        return best if all(enum.members_by_declared_name.keys() == names for enum in ties) else None

    def bind_table(self, scanned: ScannedTable) -> BoundTable:
        """Convert symbol keys, and the symbol results of a single-column table, to members."""
        table, file = scanned.table, scanned.location.file
        key_enum = result_enum = None
        if table.key_type == "symbol":
            keys = {entry.key: entry.rows[0].location for entry in table.entries.values()}
            keys |= {item.key: item.location for item in table.unsupported.values()}
            symbols = _select_symbols(keys)
            if len(symbols) == len(keys):
                # C and C++ maps and all branches keep the first of equal keys.
                is_c_map = scanned.form == "map" and get_language(file) == "c"
                step = -1 if scanned.form in ("map", "designated") and not is_c_map else 1
                key_enum = self.find_enum(symbols, file, scanned.key_type_name)
                table = _bind_keys(
                    table, *_resolve_symbols(symbols, key_enum, table.location), step
                )
        if len(table.columns) == 1 and table.result_type == "symbol":
            results = {
                row.result: row.location for _, rows in table.entries.values() for row in rows
            }
            symbols = _select_symbols(results)
            if symbols and len(symbols) == len(results):
                result_enum = self.find_enum(symbols, file, scanned.result_type_name)
                enum, members = _resolve_symbols(symbols, result_enum, table.location)
                if result_enum and isinstance(miss_value := table.miss_value, Symbol):
                    members[miss_value] = find_member(result_enum, miss_value) or miss_value
                table = _bind_results(table, enum, members)
        return BoundTable(scanned, table, key_enum, result_enum)


def find_member(enum: RepositoryEnum, symbol: Symbol) -> Member | None:
    """Return the member of `enum` that `symbol` can refer to."""
    members = enum.members_by_declared_name
    if enum.is_idl and symbol.name.startswith(f"{enum.name}_") and symbol.name not in members:
        return members.get(symbol.name.removeprefix(f"{enum.name}_"))
    qualifier = symbol.scope[-1] if symbol.scope else ""
    # A capitalized qualifier is a type. Any other may be a namespace, a module or a variable.
    if qualifier[:1].isupper() and not qualifier.isupper() and enum.scanned.kind == "enum":
        names = (enum.scanned.name, *enum.scanned.aliases)
        if qualifier != "Self" and not any(qualifier in name.split(".") for name in names):
            return None
    return members.get(symbol.name)


def count_common_parts(first: Path, second: Path) -> int:
    pairs = zip(first.parts, second.parts, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _get_path_key(enum: RepositoryEnum) -> str:
    return str(enum.source.path)


def is_visible(enum: RepositoryEnum, file: Path) -> bool:
    """Whether code in `file` can name `enum`, given the right include or import."""
    if enum.source.path == file or enum.is_idl:
        return True
    is_translation_unit = enum.source.path.suffix.lower() in (".c", ".cc", ".cpp", ".cxx", ".cu")
    return (
        enum.language == get_language(file)
        and enum.scanned.owner != "function"
        and not is_translation_unit
    )


def _select_symbols(values: dict[Value, Location]) -> dict[Symbol, Location]:
    """Return the `values` that are names, as opposed to literals and other expressions."""
    return {
        value: location
        for value, location in values.items()
        if isinstance(value, Symbol) and value != NULL_SYMBOL and value.name.isidentifier()
    }


def _resolve_symbols(
    symbols: dict[Symbol, Location], declared: RepositoryEnum | None, location: Location
) -> tuple[Enum, dict[Value, Value]]:
    """Return the type of `symbols`, and the member that each one is."""
    if declared:
        return declared.enum, {
            symbol: find_member(declared, symbol) or symbol for symbol in symbols
        }
    identifiers = [symbol.name for symbol in symbols]
    is_unique = len(set(identifiers)) == len(identifiers)
    names: Sequence[str] = strip_affixes(identifiers) if is_unique else list(map(str, symbols))
    members = {
        symbol: Member(name, None, name, symbols[symbol], declared_name=symbol.name)
        for symbol, name in zip(symbols, names, strict=True)
    }
    type_name = "".join(next(iter(symbols)).scope[-1:]) or "(undeclared)"
    enum = Enum(type_name, location, IntType(), tuple(members.values()), partial=True)
    return enum, dict(members.items())


def _bind_keys(table: Table, enum: Enum, members: dict[Value, Value], step: int) -> Table:
    """`step` is 1 if the first of a key's rows takes effect, and -1 if the last does."""
    entries: dict[str, Entry] = {}
    for symbol, rows in table.entries.values():
        key = members[symbol]
        # Aliases of one member are one key.
        if earlier := entries.get(format_value(key)):
            rows = tuple(sorted(earlier.rows + rows, key=lambda row: row.location)[::step])
        entries[format_value(key)] = Entry(key, rows)
    misses = (item._replace(key=members[item.key]) for item in table.unsupported.values())
    unsupported = {format_value(item.key): item for item in misses}
    return replace(table, key_type=enum, entries=entries, unsupported=unsupported)


def _bind_results(table: Table, enum: Enum, members: dict[Value, Value]) -> Table:
    entries = {
        name: Entry(key, tuple(row._replace(cells=(members[row.result],)) for row in rows))
        for name, (key, rows) in table.entries.items()
    }
    miss_value = table.miss_value
    return replace(
        table,
        columns=(table.columns[0]._replace(type=enum),),
        entries=entries,
        miss_value=None if miss_value is None else members.get(miss_value, miss_value),
    )
