"""Derives entries from one other table: `inverse` and `extends`."""

from generator.diagnostics import Location, make_error
from generator.ir import (
    CheckedConstant,
    Column,
    Entry,
    Enum,
    ListType,
    ListValue,
    Member,
    Row,
    Table,
    Type,
    Value,
    format_value,
)
from generator.rules.messages import format_names
from generator.schema.resolution.columns import check_inherited_default
from generator.schema.resolution.draft import DerivationGap, TableDraft


def is_key_type(type_: Type) -> bool:
    return isinstance(type_, Enum) or type_ in ("string", "int")


def require_single_result(table: Table, location: Location) -> None:
    """Reject a set or a record table where a result has to become a key."""
    if table.is_set:
        message = f"mapping `{table.name}` is a set, which has no result to use as a key"
        raise make_error(location, "conflict", message, "use a mapping that has `to`")
    if table.is_record:
        message = f"mapping `{table.name}` has `columns`, and a row cannot be a key"
        hint = f"select one column, such as `{table.name}.{table.columns[0].name}`"
        raise make_error(location, "conflict", message, hint)


def invert_table(base: Table, location: Location) -> TableDraft:
    """Swap the keys and results of the rows of `base` that are neither `lossy` nor retired."""
    require_single_result(base, location)
    if not is_key_type(base.result_type):
        message = f"mapping `{base.name}` returns `{base.result_type}`, which is not a key type"
        raise make_error(location, "conflict", message, "remove `inverse`")
    rows_by_key: dict[str, dict[str, list[Row]]] = {}
    for name, (key, rows) in base.entries.items():
        for row in rows:
            if not (row.lossy or (isinstance(key, Member) and key.is_retired)):
                candidates = rows_by_key.setdefault(format_value(row.result), {})
                candidates.setdefault(name, []).append(row)
    draft = TableDraft(base.result_type, (Column(base.key_type),), derivation="inverse")
    for name, candidates in rows_by_key.items():
        if len(candidates) == 1:
            ((base_name, base_rows),) = candidates.items()
            draft.entries[name] = _invert_rows(base.entries[base_name].key, base_rows)
        else:
            reason = f"`{base.name}` maps {format_names(candidates)} to it"
            hint = f"select one in `pairs`, such as `{name}: {next(iter(candidates))}`"
            draft.gaps[name] = DerivationGap("ambiguous", reason, hint)
    return draft


def extend_table(base: Table, draft: TableDraft, location: Location) -> TableDraft:
    """Copy the entries of `base` to `draft` by member name; their enums may differ."""
    _check_replacement(base, base.key_type, draft.key_type, location)
    draft.columns = _merge_columns(base, draft.columns, location)
    draft.added_column_count = len(draft.columns) - len(base.columns)
    draft.derivation = "extends"
    for unsupported in base.unsupported.values():
        key = _convert_key(unsupported.key, draft.key_type)
        if key is not None and not (isinstance(key, Member) and key.is_retired):
            draft.unsupported[format_value(key)] = unsupported._replace(key=key)
    for base_key, rows in base.entries.values():
        if (key := _convert_key(base_key, draft.key_type)) is None:
            continue
        name = format_value(key)
        try:
            entry = Entry(key, tuple(_rebind_row(row, draft) for row in rows))
        except KeyError as error:
            reason = f"its row in `{base.name}` uses `{error.args[0]}`, which is not a member here"
            draft.gaps[name] = DerivationGap("gap", reason, is_partial=len(rows) > 1)
            continue
        first = draft.entries.setdefault(name, entry)
        if name in draft.unsupported or _list_results(first) != _list_results(entry):
            reason = f"`{base.name}` has different entries for this member and its alias"
            draft.gaps[name] = DerivationGap("ambiguous", reason)
    for name in draft.gaps:
        draft.entries.pop(name, None)
        draft.unsupported.pop(name, None)
    return draft


def _list_results(entry: Entry) -> list[object]:
    return [(row.cells, row.when, row.since, row.condition) for row in entry.rows]


def _invert_rows(key: Value, rows: list[Row]) -> Entry:
    """Invert `rows`, which all map `key` to one result, into one row for each `if`."""
    inverted = {
        row.condition: Row((key,), row.location, why=row.why, condition=row.condition)
        for row in rows
    }
    result = rows[0].result
    return Entry(
        result.value if isinstance(result, CheckedConstant) else result,
        (inverted[None],) if None in inverted else tuple(inverted.values()),
    )


def _merge_columns(
    base: Table, columns: tuple[Column, ...], location: Location
) -> tuple[Column, ...]:
    """Return the columns of `base`, with those that `columns` redefines, then the new ones."""
    if columns and (base.is_set or base.is_record != bool(columns[0].name)):
        key = "columns" if columns[0].name else "to"
        message = f"this mapping has `{key}`, but mapping `{base.name}` does not"
        hint = f"remove `{key}`" + (f", or extend `{base.name}.COLUMN`" if base.is_record else "")
        raise make_error(location, "conflict", message, hint)
    merged = {column.name: column for column in base.columns}
    for column in columns:
        if inherited := merged.get(column.name):
            _check_replacement(base, inherited.type, column.type, location)
            if column.default is None and column.type == inherited.type:
                column = column._replace(default=inherited.default)
            check_inherited_default(inherited, column.default, location)
        merged[column.name] = column
    return tuple(merged.values())


def _check_replacement(base: Table, base_type: Type, type_: Type, location: Location) -> None:
    types = (base_type, type_)
    are_enums = all(isinstance(each, Enum) for each in types)
    are_enum_lists = all(isinstance(t, ListType) and isinstance(t.element, Enum) for t in types)
    if type_ != base_type and not (are_enums or are_enum_lists):
        message = f"mapping `{base.name}` has `{base_type}` where this mapping has `{type_}`"
        raise make_error(location, "conflict", message, "only an enum can replace an enum")


def _convert_key(key: Value, key_type: Type) -> Value | None:
    if not (isinstance(key, Member) and isinstance(key_type, Enum)):
        return key
    # The row of a member that only the new enum retires is dropped.
    return key_type.find_key(key.name) if key.is_retired else key_type.by_name.get(key.name)


def _convert_cell(cell: Value, type_: Type) -> Value:
    if isinstance(type_, ListType) and isinstance(cell, ListValue):
        return ListValue(tuple(_convert_cell(item, type_.element) for item in cell.items))
    return type_.by_name[format_value(cell)] if isinstance(type_, Enum) else cell


def _rebind_row(row: Row, draft: TableDraft) -> Row:
    """Replace members with those of the draft's enums. Raise KeyError if one is missing."""
    # The columns that the draft adds have no cells yet.
    cells = tuple(_convert_cell(cell, draft.columns[i].type) for i, cell in enumerate(row.cells))
    when = row.when
    if when and draft.overload_on:
        when = tuple(draft.overload_on.by_name[dtype.name] for dtype in when)
    return row._replace(cells=cells, when=when)
