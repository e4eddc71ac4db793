"""Scans C, C++, CUDA and Objective-C for enums and tables, without a compiler or includes.

Candidates are selected on the raw text, and only their spans are tokenized. That keeps a search
fast, and confines a syntax error or an unknown macro to the construct that contains it.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from generator.diagnostics import Location
from generator.frontends.c.scanner.comparisons import (
    read_conditional_chains,
    read_if_chains,
    read_predicates,
)
from generator.frontends.c.scanner.constant_groups import (
    Constant,
    find_constant_offsets,
    group_constants,
    read_constants,
    read_macro_families,
)
from generator.frontends.c.scanner.enums import EnumDefinition, find_enum_heads
from generator.frontends.c.scanner.initializers import read_initializers
from generator.frontends.c.scanner.insertions import read_insertions
from generator.frontends.c.scanner.names import ConstantIndex
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.switches import read_switches
from generator.frontends.c.scanner.tokens import Token
from generator.frontends.c.scanner.values import is_name
from generator.frontends.c.scanner.xmacros import read_xmacro_lists
from generator.frontends.scan import ScannedEnum, ScannedTable, SourceScan, UnreadTable
from generator.ir import Symbol

_TABLE_READERS = (
    read_switches,
    read_if_chains,
    read_conditional_chains,
    read_predicates,
    read_initializers,
    read_xmacro_lists,
)
_MIN_BLOB_BYTES = 100_000
_BLOB_MARGIN_BYTES = 4000
_NUMBER_CHARACTERS = b"0123456789abcdefABCDEFxuUL,. \t\r\n-"


def scan_source(path: Path, data: bytes) -> SourceScan:
    if _is_embedded_binary(data):
        return SourceScan()
    return _scan_file(Source(path, data, is_exhaustive=False))


def scan_exhaustively(path: Path, data: bytes) -> SourceScan:
    """Also return what `scan_source` omits, such as single macros and arrays of numbers."""
    return _scan_file(Source(path, data, is_exhaustive=True))


def _scan_file(source: Source) -> SourceScan:
    index = ConstantIndex(source)
    # Tables come first, since long chains of macros may use up the budget for expansion.
    results = [result for reader in _TABLE_READERS for result in reader(source)]
    results += read_insertions(source, {_get_variable_name(result) for result in results})
    enums = tuple(read_enums(source, index))
    results.sort(key=lambda result: result.location)
    tables = tuple(
        _evaluate_keys(item, source, index) for item in results if isinstance(item, ScannedTable)
    )
    if source.is_exhaustive:
        tables = tuple(map(source.index.apply_overrides, tables))
    unread = tuple(result for result in results if isinstance(result, UnreadTable))
    return SourceScan(enums, tables, unread)


def _get_variable_name(result: ScannedTable | UnreadTable) -> str:
    return result.variable if isinstance(result, ScannedTable) else result.name.rpartition(".")[2]


def read_enums(source: Source, index: ConstantIndex) -> Iterator[ScannedEnum]:
    """Yield the enums, then the constant groups and macro families, and fill `index`."""
    heads = {head.offset: head for head in find_enum_heads(source)}
    constants: list[Constant] = []
    for offset in sorted([*heads, *find_constant_offsets(source, bool(heads))]):
        if offset not in heads:
            constants += read_constants(source, index, offset)
        elif enum := EnumDefinition(source, index, heads[offset]).read_enum():
            yield enum
    yield from group_constants(source, constants)
    yield from read_macro_families(source, index)


def _evaluate_keys(scanned: ScannedTable, source: Source, index: ConstantIndex) -> ScannedTable:
    """Add the values of symbolic keys, and record the keys that have two names but one value."""
    can_repeat_keys = scanned.form in ("map", "designated", "if-chain")
    if not (can_repeat_keys or source.is_exhaustive):
        return scanned
    values: dict[Symbol, int] = {}
    names_by_value: dict[int, str] = {}
    shadowed_keys: dict[str, list[Location]] = {}
    entries = list(scanned.table.entries.items())
    # An array keeps the last row of a key, and the other forms the first.
    for name, (key, (row, *_)) in entries[:: -1 if scanned.form == "designated" else 1]:
        token = Token(name.replace(".", "::"), 0, 0)
        if not (isinstance(key, Symbol) and is_name(key)):
            continue
        if integer := index.evaluate_expression([token], scanned.span[0]):
            values[key] = integer.value
            if can_repeat_keys and row.condition is None:
                first_name = names_by_value.setdefault(integer.value, name)
                if first_name != name:
                    shadowed_keys.setdefault(first_name, []).append(row.location)
    table = replace(scanned.table, shadowed_keys=shadowed_keys)
    return replace(scanned, table=table, symbol_values=frozendict(values))


def _is_embedded_binary(data: bytes) -> bool:
    """Whether `data` is one large array of numbers, as `xxd -i` writes it."""
    if len(data) < _MIN_BLOB_BYTES:
        return False
    start, end = _BLOB_MARGIN_BYTES, len(data) - _BLOB_MARGIN_BYTES
    if any(data.find(character, start, end) >= 0 for character in b';#"'):
        return False
    margins = data[:start] + data[end:]
    return not re.search(rb"enum|switch", margins) and not data[start : 2 * start].translate(
        None, _NUMBER_CHARACTERS
    )
