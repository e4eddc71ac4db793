"""Binds a hand-written table to the key type and the columns of a mapping."""

from collections.abc import Iterable, Mapping, Sequence, Set

from generator import rules
from generator.diagnostics import DiagnosticList, Location, Note, OpmapError
from generator.frontends.languages import C_FAMILY, get_language_name
from generator.frontends.tables import format_excerpt
from generator.ir import (
    NULL_SYMBOL,
    Column,
    Entry,
    Enum,
    ListType,
    Member,
    Row,
    Symbol,
    Table,
    Type,
    UnsupportedKey,
    Value,
    format_value,
)
from generator.schema.resolution.source_columns import SelectedRows, TableSource, select_rows
from generator.schema.resolution.source_values import ValueConverter

# The cells that a source writes where it has no result.
_EMPTY_CELLS = (NULL_SYMBOL, "", 0)


class TableBinder:
    def __init__(
        self, source: TableSource, mirrors: Sequence[rules.Mirror], diagnostics: DiagnosticList
    ) -> None:
        self._source = source
        self._scanned = source.scanned
        self._diagnostics = diagnostics
        self._mirrors = mirrors
        self._entries: dict[str, Entry] = {}
        self._unsupported: dict[str, UnsupportedKey] = {}
        self._shadowed_keys: dict[str, list[Location]] = {}
        self._invalid_keys: set[str] = set()

    def bind_table(
        self,
        key_type: Type,
        columns: Sequence[Column],
        unsupported: Set[str],
        pairs: Mapping[str, str] = frozendict(),
    ) -> Table:
        """Return the table with those of `columns` that it has. `pairs` renames its keys."""
        source_table = self._scanned.table
        self._diagnostics.extend(self._scanned.diagnostics)
        selected = select_rows(self._source, columns)
        self._check_positions(selected, key_type, unsupported)
        self._key_type = key_type
        self._columns = [columns[i] for i in selected.column_indexes]
        misses = [] if not columns else source_table.unsupported.values()
        keys = [*(key for key, _ in selected.rows), *(item.key for item in misses)]
        self._keys = self._create_converter(key_type, keys, pairs)
        self._scalar_keys = {} if isinstance(key_type, Enum) else {v: k for k, v in pairs.items()}
        self._cells = [
            self._create_converter(column.type, [row.cells[index] for _, row in selected.rows], {})
            for index, column in enumerate(self._columns)
        ]
        for key, row in selected.rows:
            self._add_row(key, row)
        for item in misses:
            if (member := self._convert_key(item.key, item.location)) is not None:
                self._add_miss(member, item.location)
        return Table(
            source_table.name,
            source_table.location,
            key_type,
            tuple(self._columns),
            self._entries,
            self._unsupported,
            hand_written=True,
            miss_value=self._convert_miss_value(),
            shadowed_keys=self._shadowed_keys,
            invalid_keys=self._invalid_keys,
        )

    def _check_positions(self, selected: SelectedRows, key_type: Type, names: Set[str]) -> None:
        """Abort if the rows are shifted, since each later row would be reported too."""
        if selected.is_positional and isinstance(key_type, Enum):
            array = rules.PositionalArray(self._scanned.table, key_type, names)
            if diagnostics := rules.check_positions(array):
                raise OpmapError(*diagnostics)

    def _create_converter(
        self, type_: Type, values: Iterable[Value], pairs: Mapping[str, str]
    ) -> ValueConverter:
        enum = type_.element if isinstance(type_, ListType) else type_
        language = get_language_name(self._scanned.location.file)
        values = list(values)
        used_names = {value.name for value in values if isinstance(value, Symbol)}
        # The table may refer to a mirror of `enum` in its own language, which renames members.
        renamings = [
            {
                member.name: mirror.members[name].declared_name
                for name, members in mirror.counterparts.items()
                for member in members
                if member.name in mirror.options.pairs
            }
            for mirror in self._mirrors
            if mirror.enum is enum
            and get_language_name(mirror.declaration.location.file) == language
        ]
        inherited = max(renamings, key=lambda item: len(used_names & {*item.values()}), default={})
        inherited = {name: other for name, other in inherited.items() if other in used_names}
        return ValueConverter(type_, values, self._scanned.symbol_values, {**inherited, **pairs})

    def _convert_key(self, value: Value, location: Location) -> Value | None:
        """Return None for a key that is invalid, or that the mapping cannot have."""
        key_type = self._key_type
        if isinstance(value, str):
            value = self._scalar_keys.get(value, value)
        key = self._keys.convert_value(value)
        is_gap = type(value) is int and self._scanned.form in ("array", "designated")
        if key is None and not (is_gap and isinstance(key_type, Enum)):
            self._report_invalid_value(value, key_type, location)
        if isinstance(key, Member) and isinstance(key_type, Enum):
            is_excluded = key_type.find_key(key.name) is not key
            return None if is_excluded or (is_gap and key.is_retired) else key
        return key

    def _add_row(self, source_key: Value, row: Row) -> None:
        key = self._convert_key(source_key, row.location)
        if key is None:
            return
        name = format_value(key)
        earlier_rows = self._entries[name].rows if name in self._entries else ()
        if any(earlier.condition in (None, row.condition) for earlier in earlier_rows):
            self._shadowed_keys.setdefault(name, []).append(row.location)
        elif self._is_miss_row(row):
            self._add_miss(key, row.location)
        elif (cells := self._convert_cells(row)) is None:
            self._invalid_keys.add(name)
        else:
            # A comment is not a reason, so it must not silence a rule as `why` does.
            self._entries[name] = Entry(key, (*earlier_rows, row._replace(cells=cells, why="")))

    def _add_miss(self, key: Value, location: Location) -> None:
        name = format_value(key)
        if name in self._entries:
            self._shadowed_keys.setdefault(name, []).append(location)
        else:
            self._unsupported[name] = UnsupportedKey(key, location)

    def _is_miss_row(self, row: Row) -> bool:
        """Whether `row` has the placeholder for "no result" instead of a value of its type."""
        if not row.cells or not all(
            cell in (*_EMPTY_CELLS, self._scanned.table.miss_value) for cell in row.cells
        ):
            return False
        return any(self._convert_cell(index, cell) is None for index, cell in enumerate(row.cells))

    def _convert_cell(self, index: int, value: Value) -> Value | None:
        column = self._columns[index]
        is_c = self._scanned.location.file.suffix.lower() in C_FAMILY.extensions
        if is_c and value == NULL_SYMBOL and column.type != "string":
            # A field that an initializer omits is zero.
            value = 0 if self._scanned.table.is_record else value
        cell = self._cells[index].convert_value(value)
        if isinstance(cell, Member) and isinstance(column.type, Enum):
            return cell if column.type.by_name.get(cell.name) is cell else None
        if isinstance(cell, Symbol) and cell.scope:
            return Symbol(("::" if is_c else ".").join((*cell.scope, cell.name)))
        return cell

    def _convert_cells(self, row: Row) -> tuple[Value, ...] | None:
        cells = []
        for index, (column, value) in enumerate(zip(self._columns, row.cells, strict=True)):
            cell = self._convert_cell(index, value)
            if cell is None and value == NULL_SYMBOL:
                cell = column.default
            if cell is None:
                self._report_invalid_value(value, column.type, row.location)
            else:
                cells.append(cell)
        return tuple(cells) if len(cells) == len(row.cells) else None

    def _convert_miss_value(self) -> Value | None:
        value = self._scanned.table.miss_value
        if value is None or len(self._columns) != 1:
            return None
        type_ = self._columns[0].type
        cells = [
            row.result
            for _, rows in self._scanned.table.entries.values()
            for row in rows
            if row.cells
        ]
        miss_value = self._create_converter(type_, [*cells, value], {}).convert_value(value)
        is_excluded = isinstance(type_, Enum) and miss_value not in type_.members
        return None if is_excluded else miss_value

    def _report_invalid_value(self, value: Value, type_: Type, location: Location) -> None:
        subject = f"{format_excerpt(format_value(value))} in table `{self._scanned.table.name}`"
        note = Note(self._source.node.key_location, "the table is named here")
        if isinstance(type_, Enum):
            name = value.name if isinstance(value, Symbol) else format_value(value)
            hint = type_.suggester.format_hint(name, f"add it to `{type_}`, or correct the row")
            message = f"{subject} is not a member of `{type_}`"
            self._diagnostics.add_error(location, "unknown-name", message, hint, note)
        else:
            message = f"cannot evaluate {subject} as `{type_}`"
            hint = "write a constant of that type, or correct the mapping's types"
            self._diagnostics.add_error(location, "import", message, hint, note)
