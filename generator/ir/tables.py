"""Tables: the one representation of schema mappings and hand-written lookup tables."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from generator.diagnostics import Location
from generator.ir.enums import Enum, Member
from generator.ir.symbols import BuildCondition
from generator.ir.values import ListValue, Type, Value, format_value

type Derivation = Literal["inverse", "through", "extends"]


class Column(NamedTuple):
    type: Type
    # Empty for the only column of a mapping.
    name: str = ""
    # Already applied to the cells of `entries`. For a key type other than an enum, a function
    # without `miss` returns it.
    default: Value | None = None
    # Whether a row without this cell has the result that `match: name` gives.
    matches_name: bool = False


def get_default_cells(columns: Sequence[Column]) -> tuple[Value, ...] | None:
    """Return the `default` of each column, or None unless there are columns and all have one."""
    cells = tuple(column.default for column in columns if column.default is not None)
    return cells if cells and len(cells) == len(columns) else None


class Row(NamedTuple):
    """One result of a key, and the conditions that select it."""

    # One value for each column of the table.
    cells: tuple[Value, ...]
    location: Location
    lossy: str = ""
    why: str = ""
    when: tuple[Member, ...] | None = None
    since: int | None = None
    condition: BuildCondition | None = None
    # The conditions of the members that the row refers to, once it is lowered.
    member_conditions: tuple[BuildCondition, ...] = ()

    @property
    def conditions(self) -> tuple[BuildCondition, ...]:
        return (
            (self.condition, *self.member_conditions) if self.condition else self.member_conditions
        )

    @property
    def result(self) -> Value:
        """The cell of a single-column table."""
        return self.cells[0]

    @property
    def is_overload(self) -> bool:
        """Whether the dtypes or the version of a query select this row."""
        return self.when is not None or self.since is not None


class Entry(NamedTuple):
    key: Value
    # In priority order: the first row that accepts a query supplies the result.
    rows: tuple[Row, ...]


class UnsupportedKey(NamedTuple):
    """A key that the table names explicitly as a miss."""

    key: Value
    location: Location
    why: str = ""
    # Whether a pattern matched it, so that the output need not list it.
    is_implicit: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """A mapping has one column, a set has none, and a record table has several."""

    name: str
    location: Location
    key_type: Type
    columns: tuple[Column, ...]
    # Both are keyed by `format_value(key)`. Enum keys are in member order, then retired ones.
    entries: Mapping[str, Entry]
    unsupported: Mapping[str, UnsupportedKey] = frozendict()
    overload_on: Enum | None = None
    doc: str = ""
    # Source code cannot declare `lossy` or `why`, so rules infer the intent of its rows.
    hand_written: bool = False
    # The constant that a hand-written table returns for a key without an entry.
    miss_value: Value | None = None
    # The locations of repeated keys that have no row of their own in `entries`.
    shadowed_keys: Mapping[str, Sequence[Location]] = frozendict()
    # How it is derived from other tables, and the keys that it inherits from them.
    derivation: Derivation | None = None
    derived_keys: Set[str] = frozenset()
    # The keys whose rows combine explicit rows with inherited ones.
    merged_keys: Set[str] = frozenset()
    # The entries of `inverse` or `through` that explicit keys replace.
    overridden: Mapping[str, Entry] = frozendict()
    # Keys whose entry could not be resolved, which `unmapped` does not report again.
    invalid_keys: Set[str] = frozenset()

    @property
    def is_set(self) -> bool:
        return not self.columns

    @property
    def is_record(self) -> bool:
        """Whether a result is a row of named cells, even if there is only one."""
        return bool(self.columns and self.columns[0].name)

    @property
    def result_type(self) -> Type:
        """The type of a single-column table's results, or bool for a set."""
        return self.columns[0].type if self.columns else "bool"

    @property
    def default_result(self) -> Value | None:
        """The `default` of a mapping, or as one ListValue those of every column of a record."""
        if (cells := get_default_cells(self.columns)) is None:
            return None
        return ListValue(cells) if self.is_record else cells[0]

    @cached_property
    def formatted_results(self) -> dict[str, str]:
        """The result of each key's first row, as the schema writes it."""
        return {name: format_value(rows[0].result) for name, (_, rows) in self.entries.items()}

    @cached_property
    def is_versioned(self) -> bool:
        return any(row.since is not None for _, rows in self.entries.values() for row in rows)

    @property
    def is_bitwise(self) -> bool:
        """Whether it maps flags to flags, one bit at a time."""
        types = (self.key_type, self.result_type)
        return not self.is_record and all(
            isinstance(type_, Enum) and type_.flags for type_ in types
        )

    @cached_property
    def column_mappings(self) -> dict[str, Table]:
        """Each column as a mapping, by name. A mapping contains itself, and a set nothing."""
        if not self.is_record:
            return {column.name: self for column in self.columns}
        return {
            column.name: replace(
                self.select_columns([index]),
                name=f"{self.name}.{column.name}",
                columns=(column._replace(name=""),),
                doc="",
            )
            for index, column in enumerate(self.columns)
        }

    def select_columns(self, indexes: Sequence[int]) -> Table:
        """Return a table with the same rows and only the columns at `indexes`, in that order."""

        def select_cells(row: Row) -> Row:
            return Row(tuple([row.cells[index] for index in indexes]), *row[1:])

        def select_entries(entries: Mapping[str, Entry]) -> dict[str, Entry]:
            return {
                name: Entry(key, tuple(map(select_cells, rows)))
                for name, (key, rows) in entries.items()
            }

        return replace(
            self,
            columns=tuple(self.columns[index] for index in indexes),
            entries=select_entries(self.entries),
            overridden=select_entries(self.overridden),
        )
