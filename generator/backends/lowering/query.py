"""A function's keys and results, in a representation that the target language has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

from generator.diagnostics import Note, make_error
from generator.ir import (
    KEY_COLUMN,
    CheckedConstant,
    Column,
    Entry,
    Enum,
    Function,
    ListType,
    ListValue,
    Member,
    ScalarType,
    Symbol,
    Table,
    Type,
    Value,
)


class FlagPart(NamedTuple):
    """A flag or a mask, and its contribution to a result."""

    flag: Member
    result: Value
    # Whether it applies only to a value that equals it.
    is_exact: bool = False


@dataclass(frozen=True)
class RecordType:
    """A whole row as one result. Its values are ListValues with one item per column."""

    columns: tuple[Column, ...]

    def __str__(self) -> str:
        return "row"


@dataclass(frozen=True)
class Query:
    function: Function
    key_type: Type
    result_type: Type | RecordType
    # The keys with an accepted row. Rows that `exact` rejects remain, because they end a search.
    entries: tuple[Entry, ...]
    miss_value: Value | None
    has_preprocessor: bool
    # The `default` of a table with scalar keys, which no row contains.
    default_value: Value | None = None

    @cached_property
    def results(self) -> list[Value]:
        return [row.result for _, rows in self.entries for row in rows]

    @cached_property
    def referenced_names(self) -> set[str]:
        """The identifiers of the user's code that the rows start with."""
        if isinstance(self.result_type, Enum) or self.result_type == "string":
            return set()
        return {
            (cell.name if isinstance(cell, Symbol) else cell.operand).partition(".")[0]
            for result in self.results
            for cell in flatten_value(result)
            if isinstance(cell, Symbol | CheckedConstant)
        }

    @cached_property
    def has_build_conditions(self) -> bool:
        return self.has_preprocessor and any(
            (isinstance(key, Member) and key.condition) or any(row.conditions for row in rows)
            for key, rows in self.entries
        )

    @cached_property
    def uses_dtypes(self) -> bool:
        return any(row.when for _, rows in self.entries for row in rows)

    @cached_property
    def uses_version(self) -> bool:
        return any(row.since is not None for _, rows in self.entries for row in rows)

    @property
    def is_overloaded(self) -> bool:
        return self.uses_dtypes or self.uses_version

    @cached_property
    def flag_parts(self) -> list[FlagPart]:
        """For a function over flags, the parts in matching order."""
        enum, kind = self.function.flag_enum, self.function.kind
        assert enum is not None
        pairs = [(key, rows[0].result) for key, rows in self.entries]
        if kind == "parse":
            return [FlagPart(flag, text) for text, flag in pairs if isinstance(flag, Member)]
        if kind == "name":
            masks = [member for member in enum.members if (member.value or 0).bit_count() != 1]
            if all(mask.value for mask in masks):
                masks.append(Member("0", 0, "0", enum.location))
            exact = (FlagPart(mask, mask.text, is_exact=True) for mask in masks)
            return [*exact, *(FlagPart(flag, flag.text) for flag in enum.atomic_flags)]
        return [
            FlagPart(key, value) for key, value in pairs if isinstance(key, Member) and key.value
        ]


def lower_query(
    function: Function, has_binding: Callable[[Enum], bool], has_preprocessor: bool
) -> Query:
    """Reduce each row to one result, and an enum without ids or a binding to its texts."""

    def lower_type(type_: Type) -> Type:
        if isinstance(type_, ListType):
            return ListType(cast("Enum | ScalarType", lower_type(type_.element)))
        return (
            "string"
            if isinstance(type_, Enum) and not (type_.has_ids or has_binding(type_))
            else type_
        )

    table, miss_value = function.table, function.miss.value
    if has_preprocessor and miss_value is not None:
        _check_unconditional(miss_value, function)
    entries = list(table.entries.values())
    if not has_preprocessor:
        entries = [
            _remove_alternatives(entry) if len(entry.rows) > 1 else entry for entry in entries
        ]
    if function.exact:
        entries = [entry for entry in entries if any(map(function.accepts_row, entry.rows))]
    key_type = table.key_type if function.kind == "count" else lower_type(table.key_type)
    if key_type != table.key_type:
        _check_unique_texts(cast("Enum", table.key_type), function)

    columns = [column._replace(type=lower_type(column.type)) for column in table.columns]
    if function.returns == "text":
        columns = [Column("string")]
    is_textual = [new.type != old.type for new, old in zip(columns, table.columns, strict=True)]
    if miss_value is not None and any(is_textual):
        miss_value = _to_text(miss_value)
    if has_preprocessor and _has_conditional_members(table):
        entries = [_add_member_conditions(entry) for entry in entries]
    if any(is_textual) or key_type != table.key_type:
        entries = [
            _convert_to_texts(entry, key_type != table.key_type, is_textual) for entry in entries
        ]

    names = [column.name for column in function.columns]
    key_index = names.index(KEY_COLUMN) if KEY_COLUMN in names else None
    if key_index is not None:
        columns.insert(key_index, Column(key_type, KEY_COLUMN))
    result_type: Type | RecordType = columns[0].type if columns else "bool"
    if table.is_record or key_index is not None:
        result_type = RecordType(tuple(columns))
        entries = [_pack_cells(entry, key_index) for entry in entries]
    elif table.is_set:
        entries = [
            Entry(key, tuple(row._replace(cells=(True,)) for row in rows)) for key, rows in entries
        ]
    default_value = None
    if key_index is None and not isinstance(table.key_type, Enum):
        default_value = table.default_result
    if default_value is not None and any(is_textual):
        default_value = _to_text(default_value)
    return Query(
        function, key_type, result_type, tuple(entries), miss_value, has_preprocessor, default_value
    )


def to_integer(value: Value | None) -> int:
    """Return the value of an integer, a member or a checked constant, and 0 for any other."""
    number = value.value if isinstance(value, Member | CheckedConstant) else value
    return number if isinstance(number, int) else 0


def flatten_value(value: Value) -> Sequence[Value]:
    """Return the scalars in a list or a record, or the scalar itself."""
    if not isinstance(value, ListValue):
        return (value,)
    return [*flatten_value(item) for item in value.items]


def _remove_alternatives(entry: Entry) -> Entry:
    """Of rows that differ only in `if`, keep the first."""
    rows = {(row.when, row.since): row for row in reversed(entry.rows)}
    return Entry(entry.key, tuple(row for row in entry.rows if rows[row.when, row.since] is row))


def _has_conditional_members(table: Table) -> bool:
    types = (column.type for column in table.columns)
    enums = (
        table.overload_on,
        *(type_.element if isinstance(type_, ListType) else type_ for type_ in types),
    )
    return any(
        member.condition for enum in enums if isinstance(enum, Enum) for member in enum.members
    )


def _add_member_conditions(entry: Entry) -> Entry:
    rows = []
    for row in entry.rows:
        values = [*flatten_value(ListValue(row.cells)), *(row.when or ())]
        conditions = (value.condition for value in values if isinstance(value, Member))
        rows.append(row._replace(member_conditions=tuple(filter(None, conditions))))
    return Entry(entry.key, tuple(rows))


def _convert_to_texts(entry: Entry, converts_key: bool, converts_cells: list[bool]) -> Entry:
    key, rows = entry.key, []
    # A text cannot carry the condition of its member.
    key_conditions = (
        (key.condition,) if converts_key and isinstance(key, Member) and key.condition else ()
    )
    for row in entry.rows:
        cells = (
            _to_text(cell) if converts else cell
            for cell, converts in zip(row.cells, converts_cells, strict=True)
        )
        rows.append(
            row._replace(
                cells=tuple(cells), member_conditions=row.member_conditions + key_conditions
            )
        )
    return Entry(_to_text(key) if converts_key else key, tuple(rows))


def _pack_cells(entry: Entry, key_index: int | None) -> Entry:
    def make_record(cells: tuple[Value, ...]) -> ListValue:
        if key_index is None:
            return ListValue(cells)
        return ListValue((*cells[:key_index], entry.key, *cells[key_index:]))

    return Entry(
        entry.key, tuple(row._replace(cells=(make_record(row.cells),)) for row in entry.rows)
    )


def _to_text(value: Value) -> Value:
    if isinstance(value, ListValue):
        return ListValue(tuple(map(_to_text, value.items)))
    return value.text if isinstance(value, Member) else value


def _check_unconditional(miss_value: Value, function: Function) -> None:
    for value in flatten_value(miss_value):
        if isinstance(value, Member) and value.condition:
            message = (
                f"`{function.name}` returns `{value.name}` on a miss, but that member has `if`"
            )
            hint = "return a member that exists in every build"
            raise make_error(function.location, "signature", message, hint)


def _check_unique_texts(enum: Enum, function: Function) -> None:
    by_text: dict[str, Member] = {}
    for member in enum.members:
        if (first := by_text.setdefault(member.text, member)) is not member:
            message = (
                f"function `{function.name}` takes `{enum}` by text, "
                f"but two members have the text `{member.text}`"
            )
            note = Note(first.location, f"`{first.name}` has the same text")
            raise make_error(member.location, "ambiguous", message, f"give `{enum}` ids", note)
