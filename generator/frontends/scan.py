"""The result of scanning a source file by syntax. It is picklable, and refers to no syntax tree."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from generator.diagnostics import Diagnostic, Location
from generator.ir import (
    NULL_SYMBOL,
    BuildCondition,
    CheckedConstant,
    Column,
    DeclaredEnum,
    Entry,
    ListType,
    ListValue,
    MissPolicy,
    Row,
    ScalarType,
    Symbol,
    Table,
    Type,
    UnsupportedKey,
    Value,
    format_value,
)

type EnumKind = Literal["enum", "macros", "constants", "xmacro"]
# "switch" includes `match`; "map" includes dicts; "array" is positional, and keyed by index.
type TableForm = Literal[
    "switch", "if-chain", "array", "designated", "structs", "map", "set", "predicate", "xmacro"
]

_SCALAR_TYPES: frozendict[type, ScalarType] = frozendict(
    {str: "string", int: "int", CheckedConstant: "int", float: "float", bool: "bool"}
)


class ScannedEnum(NamedTuple):
    # Dot-qualified. Empty for an anonymous enum; the pattern, such as `OP_*`, for a macro family.
    name: str
    # Its `doc` is the leading comment. A member's `value` is None if it is unknown.
    declaration: DeclaredEnum
    kind: EnumKind = "enum"
    # The innermost enclosing construct.
    owner: Literal["file", "class", "function"] = "file"
    # Other dot-qualified names, such as a tag beside a typedef.
    aliases: tuple[str, ...] = ()

    @property
    def is_anonymous(self) -> bool:
        return not self.name


@dataclass(frozen=True, eq=False)
class ScannedTable:
    """A hand-written table, with the facts about its source code that `ir.Table` omits.

    Keys and cells are literals, lists or symbols, never members. A qualified name is a `Symbol`
    with a scope; any other expression that is not evaluated is a `Symbol` of its text. A repeated
    key has several rows. A row's comment is its `why`, and explicit misses are `unsupported`.
    """

    table: Table
    form: TableForm
    # The start and end offsets of the statement or declaration in the scanned bytes.
    span: tuple[int, int]
    # The variable that contains it and the function that encloses it; either may be empty.
    variable: str = ""
    function: str = ""
    # The enclosing namespaces and classes, outermost first.
    scope: tuple[str, ...] = ()
    # As written; empty if the source does not state them.
    key_type_name: str = ""
    result_type_name: str = ""
    # What happens to a key without a row; None if the source does not show it.
    miss: MissPolicy | None = None
    # Whether a key without a row is itself the result, as in `default: return key`.
    returns_key_on_miss: bool = False
    # The declared length of an array, as written.
    size_expression: str = ""
    # Whether it is inside another switch or branch that may exclude some keys.
    is_nested: bool = False
    # Whether its branches are call statements, which are its cells, and not values.
    is_dispatch: bool = False
    # False if a macro, an include or a later statement may add rows or shift their indexes.
    is_complete: bool = True
    # The first row that is more than a plain result. Such a row's cells are symbols of its code.
    unread_row: UnreadTable | None = None
    # The `#if` around the table. Here and in rows, `macro` is a preprocessor expression instead
    # of an identifier unless the test is one `#ifdef` or `#ifndef`.
    condition: BuildCondition | None = None
    # The values of the symbols among its keys and cells that are constants of the same file.
    symbol_values: Mapping[Symbol, int | str] = frozendict()
    # Defects that only the syntax shows, such as a missing comma between two strings.
    diagnostics: tuple[Diagnostic, ...] = ()
    # The files that the compiler read to evaluate its cells.
    included_files: tuple[Path, ...] = ()

    @property
    def has_branches(self) -> bool:
        return self.form in ("switch", "if-chain", "predicate")

    @property
    def location(self) -> Location:
        return self.table.location

    @property
    def names(self) -> tuple[str, ...]:
        """The dot-qualified names that select it in a schema."""
        local_names = (".".join(filter(None, (self.function, self.variable))), self.function)
        return tuple(dict.fromkeys(".".join((*self.scope, name)) for name in local_names if name))


class UnreadTable(NamedTuple):
    """Code that looks like a table but cannot be read."""

    # Dot-qualified: its variable or its function. Empty if it has neither.
    name: str
    location: Location
    # A lower-case clause, such as "case `A` has side effects".
    reason: str


class SourceScan(NamedTuple):
    enums: tuple[ScannedEnum, ...] = ()
    tables: tuple[ScannedTable, ...] = ()
    unread: tuple[UnreadTable, ...] = ()
    # Set if the file could not be scanned at all.
    error: Diagnostic | None = None
    # Defects like those in `ScannedTable.diagnostics`, outside of any table.
    diagnostics: tuple[Diagnostic, ...] = ()


def apply_key_tests(scanned: ScannedTable, key_names: Set[str]) -> ScannedTable:
    """Account for keys, by unqualified name, whose result other code in the function decides."""
    if not (key_names := key_names - {"NULL", "nullptr", "null", "nil", "None", "undefined"}):
        return scanned
    table = scanned.table
    has_row = any(name.rpartition(".")[2] in key_names for name in table.entries)
    return replace(
        scanned,
        table=replace(table, miss_value=None),
        is_nested=True,
        is_complete=scanned.is_complete and not has_row,
    )


def map_cells(
    scanned: ScannedTable, convert: Callable[[int, Value, Location], Value]
) -> ScannedTable:
    """Replace each scalar with `convert(column index, scalar, row location)`."""

    def convert_cell(index: int, cell: Value, location: Location) -> Value:
        if isinstance(cell, ListValue):
            return ListValue(tuple(convert_cell(index, item, location) for item in cell.items))
        return convert(index, cell, location)

    def convert_row(row: Row) -> Row:
        cells = (convert_cell(index, cell, row.location) for index, cell in enumerate(row.cells))
        return row._replace(cells=tuple(cells))

    entries = {
        name: entry._replace(rows=tuple(map(convert_row, entry.rows)))
        for name, entry in scanned.table.entries.items()
    }
    rows = [row for entry in entries.values() for row in entry.rows]
    columns = tuple(
        column._replace(type=infer_type(row.cells[index] for row in rows))
        for index, column in enumerate(scanned.table.columns)
    )
    return replace(scanned, table=replace(scanned.table, entries=entries, columns=columns))


def infer_type(values: Iterable[Value]) -> Type:
    """Return the type that all `values` except null have, or "symbol" if they are mixed."""
    values = [value for value in values if value != NULL_SYMBOL]
    lists = [value for value in values if isinstance(value, ListValue)]
    if lists and len(lists) == len(values):
        element = infer_type(item for value in lists for item in value.items)
        return ListType("symbol" if isinstance(element, ListType) else element)
    types = {_SCALAR_TYPES.get(type(value), "symbol") for value in values}
    if types == {"int", "float"}:
        return "float"
    return types.pop() if len(types) == 1 else "symbol"


def build_table(
    name: str,
    location: Location,
    rows: Iterable[tuple[Value, Row]],
    *,
    column_names: Sequence[str] = ("",),
    unsupported: Iterable[UnsupportedKey] = (),
    miss_value: Value | None = None,
    last_row_wins: bool = False,
) -> Table:
    """Build a hand-written table from `rows`, which are in source order and may repeat a key.

    Each row has one cell for each of `column_names`: `("",)` for a mapping and `()` for a set.
    Columns that the source does not name are named by their index: "0", "1".
    """
    groups: dict[str, tuple[Value, list[Row]]] = {}
    for key, row in rows:
        groups.setdefault(format_value(key), (key, []))[1].append(row)
    step = -1 if last_row_wins else 1
    entries = {text: Entry(key, tuple(group[::step])) for text, (key, group) in groups.items()}
    misses = {format_value(item.key): item for item in unsupported}
    all_rows = [row for entry in entries.values() for row in entry.rows]
    keys = [*(entry.key for entry in entries.values()), *(item.key for item in misses.values())]
    columns = tuple(
        Column(infer_type(row.cells[index] for row in all_rows), column_name)
        for index, column_name in enumerate(column_names)
    )
    key_type = infer_type(keys)
    return Table(
        name, location, key_type, columns, entries, misses, hand_written=True, miss_value=miss_value
    )
