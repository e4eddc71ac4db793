"""Selects the type of a table's keys or cells, and the member that each of their symbols is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from generator.commands.adopt.candidates import TypedColumn
from generator.commands.adopt.catalog import EnumCatalog
from generator.commands.adopt.enum_mirrors import match_members
from generator.commands.adopt.schema_enums import ImportedEnum
from generator.commands.adopt.sources import TableFile
from generator.commands.repository.binding import find_member
from generator.commands.repository.enums import RepositoryEnum
from generator.frontends.scan import infer_type
from generator.ir import NULL_SYMBOL, CellPattern, Enum, ListType, ListValue, Symbol, Value

_QUALIFIED_NAME = re.compile(r"(?:::)?\w+(?:(?:::|\.)\w+)*", re.ASCII)


class EnumMatch(NamedTuple):
    source: RepositoryEnum
    # The declared name of the member that each value refers to.
    declared_names: dict[Value, str]


def list_items(values: Sequence[Value]) -> list[Value]:
    """Return the distinct scalars in `values` and in its lists, except null."""
    items = [*(value.items if isinstance(value, ListValue) else (value,)) for value in values]
    return [item for item in dict.fromkeys(items) if item != NULL_SYMBOL]


def split_symbol(value: Value) -> Symbol | None:
    """Return `value` with its scope, if it is a qualified name."""
    if not (isinstance(value, Symbol) and _QUALIFIED_NAME.fullmatch(value.name)):
        return None
    *scope, name = re.findall(r"\w+", value.name)
    return Symbol(name, (*value.scope, *scope))


def make_scalar_column(name: str, values: Sequence[Value]) -> TypedColumn:
    type_ = infer_type(values)
    element = type_.element if isinstance(type_, ListType) else type_
    assert not isinstance(element, Enum)
    return TypedColumn(name, element, isinstance(type_, ListType))


def match_enum(
    catalog: EnumCatalog, file: TableFile, values: Sequence[Value], type_name: str = ""
) -> EnumMatch | None:
    """Return the enum that declares all the symbols in `values`."""
    symbols = {item: symbol for item in list_items(values) if (symbol := split_symbol(item))}
    if not symbols or len(symbols) < len(list_items(values)):
        return None
    source = catalog.find_source(symbols.values(), file.path, type_name)
    if source is None or not catalog.get_enum(source).readings:
        return None
    names = {}
    for item, symbol in symbols.items():
        if (member := find_member(source, symbol)) is None:
            return None
        is_declared = symbol.name in source.members_by_declared_name
        names[item] = symbol.name if is_declared else member.declared_name
    return EnumMatch(source, names)


def list_bindings(
    catalog: EnumCatalog, column: TypedColumn, match: EnumMatch, *, prefers_original: bool
) -> list[TypedColumn]:
    """Return `column` with the enum that `match.source` mirrors, if any, then with itself."""
    columns = []
    original = catalog.originals.get(match.source)
    if original and original.readings and prefers_original:
        members = match_members(original, match.source)
        if all(name in members for name in match.declared_names.values()):
            names = {item: members[name].name for item, name in match.declared_names.items()}
            columns.append(column._replace(type=original, members=names))
    enum = catalog.get_enum(match.source)
    names = {
        item: member.name
        if (member := enum.find_member(name))
        else enum.query.get_member_name(name)
        for item, name in match.declared_names.items()
    }
    return [*columns, column._replace(type=enum, members=names)]


def find_member_pattern(column: TypedColumn, pattern: CellPattern) -> CellPattern | None:
    """Extend `pattern` by the affixes that turn each member into its text in the source."""
    enum, affixes = column.type, set()
    assert isinstance(enum, ImportedEnum)
    for item, name in column.members.items():
        member = enum.enum.by_name.get(name)
        if member is None:
            return None
        identifier = member.name if enum.is_listed else member.declared_name
        prefix, found, suffix = str(item).rpartition(identifier)
        affixes.add((prefix, suffix) if found else None)
    if len(affixes) != 1 or (common := affixes.pop()) is None:
        return None
    return pattern._replace(prefix=pattern.prefix + common[0], suffix=common[1] + pattern.suffix)
