"""Derives entries by composing tables: `through`."""

from generator.diagnostics import Location, make_error
from generator.ir import (
    BuildCondition,
    Column,
    Entry,
    Enum,
    Member,
    Row,
    Table,
    UnsupportedKey,
    Value,
    format_value,
    get_default_cells,
)
from generator.schema.resolution.derivation import require_single_result
from generator.schema.resolution.draft import DerivationGap, TableDraft
from generator.schema.resolution.selectors import (
    RowSequence,
    collect_member_conditions,
    collect_row_conditions,
    covers_every_build,
)


def compose_tables(steps: list[Table], location: Location) -> TableDraft:
    """Apply `steps` in order: each result is the key of the next step."""
    if sum(map(_has_overloads, steps)) > 1:
        message = "more than one step has `when` or `since` rows"
        raise make_error(location, "conflict", message, "list the rows in one mapping")
    for step in steps[:-1]:
        require_single_result(step, location)
    first, *remaining = steps
    draft = TableDraft(
        first.key_type,
        first.columns,
        first.overload_on,
        "through",
        dict(first.entries),
        dict(first.unsupported),
    )
    for step in remaining:
        _apply_step(draft, step, location, is_set=steps[-1].is_set)
    return draft


def _has_overloads(table: Table) -> bool:
    return any(row.is_overload for _, rows in table.entries.values() for row in rows)


def _apply_step(draft: TableDraft, step: Table, location: Location, *, is_set: bool) -> None:
    """If the composition `is_set`, a key for which `step` has no result is outside that set."""
    if draft.result_type != step.key_type:
        message = (
            f"mapping `{step.name}` has the key type `{step.key_type}`, "
            f"but the previous step returns `{draft.result_type}`"
        )
        raise make_error(location, "conflict", message, "check the order of the steps")
    if not draft.overload_on or any(row.when for _, rows in step.entries.values() for row in rows):
        draft.overload_on = step.overload_on
    columns = _compose_columns(draft, step, location)
    # For a scalar key, a function returns the default in place of every miss.
    has_default = bool(get_default_cells(columns)) and not isinstance(draft.key_type, Enum)
    entries = {}
    for name, entry in draft.entries.items():
        unmapped_rows = [row for row in entry.rows if not _find_rows(step, row.result)]
        is_partial = len(unmapped_rows) < len(entry.rows)
        if is_set and not is_partial:
            draft.unsupported[name] = UnsupportedKey(entry.key, location, is_implicit=True)
        elif unmapped_rows and not is_set:
            reason = _format_miss(step, unmapped_rows[0].result)
            draft.gaps[name] = DerivationGap("gap", reason, is_partial=is_partial)
        elif isinstance(composed := _compose_entry(entry, step, has_default), DerivationGap):
            draft.gaps[name] = composed
        else:
            entries[name] = composed
    draft.columns = columns
    draft.entries = entries


def _find_rows(step: Table, key: Value) -> tuple[Row, ...]:
    """Return the rows of `key`. The defaults of `step` apply to a scalar key without a result."""
    name = format_value(key)
    rows = step.entries[name].rows if name in step.entries else ()
    defaults = get_default_cells(step.columns)
    if defaults is None or isinstance(key, Member) or name in step.unsupported:
        return rows
    default_row = Row(defaults, step.location)
    return (*rows, default_row) if RowSequence(rows).is_reachable(default_row) else rows


def _compose_columns(draft: TableDraft, step: Table, location: Location) -> tuple[Column, ...]:
    """Return the columns of `step`, whose defaults become its result for the previous `default`."""
    default = draft.columns[0].default
    if default is None:
        return tuple(Column(column.type, column.name) for column in step.columns)
    rows = _find_rows(step, default)
    is_constant = len(rows) == 1 and not (rows[0].is_overload or collect_row_conditions(rows[0]))
    # The members of an enum already have the previous `default` as a row.
    if rows and (step.is_set or not is_constant) and not isinstance(draft.key_type, Enum):
        outcome = "is in the set" if step.is_set else "has `if`, `when` or `since` in"
        message = (
            f"cannot derive a result for unlisted keys: the `default` "
            f"`{format_value(default)}` {outcome} `{step.name}`"
        )
        raise make_error(location, "conflict", message, "list the rows in one mapping")
    return tuple(
        Column(column.type, column.name, rows[0].cells[index] if is_constant else None)
        for index, column in enumerate(step.columns)
    )


def _format_miss(step: Table, key: Value) -> str:
    name = format_value(key)
    if name in step.entries:
        verb = "has only for some builds or queries"
    elif step.is_set:
        verb = "does not contain"
    else:
        verb = "lists as unsupported" if name in step.unsupported else "does not map"
    return f"its intermediate result is `{name}`, which `{step.name}` {verb}"


def _compose_entry(entry: Entry, step: Table, has_default: bool) -> Entry | DerivationGap:
    """No row represents a miss, so a query that `step` rejects must not reach a later result."""
    composed = RowSequence()
    # The rows whose result `step` rejects for some query.
    rejected_rows: list[Row] = []
    for row in entry.rows:
        step_rows = _find_rows(step, row.result)
        for step_row in step_rows:
            conditions = _collect_conditions(entry.key, row, step_row)
            # A row that needs several conditions is unreachable if it is so with any one of them.
            alternatives = [_compose_rows(row, step_row, item) for item in (None, *conditions)]
            if not all(map(composed.is_reachable, alternatives)):
                continue
            if len(conditions) > 1:
                reason = f"it would need both `if: {conditions[0]}` and `if: {conditions[1]}`"
                return DerivationGap("conflict", reason)
            for rejected in rejected_rows:
                if _can_fall_through(rejected, alternatives[-1], step):
                    reason = f"{_format_miss(step, rejected.result)}, but a later row has a result"
                    return DerivationGap("conflict", reason)
            composed.append_if_reachable(alternatives[-1])
        assumed = collect_row_conditions(row) | collect_member_conditions([entry.key])
        if not covers_every_build((item for item in step_rows if not item.is_overload), assumed):
            rejected_rows.append(row)
    if has_default and rejected_rows:
        reason = f"{_format_miss(step, rejected_rows[0].result)}, but a miss returns the `default`"
        return DerivationGap("conflict", reason)
    return Entry(entry.key, tuple(composed.rows))


def _can_fall_through(rejected: Row, later: Row, step: Table) -> bool:
    """Whether a query that selects `rejected`, and that `step` rejects, can select `later`."""
    is_exclusive = rejected.condition and rejected.condition.negate() == later.condition
    # Without a preprocessor, rows with opposite conditions are both active.
    return not is_exclusive or all(row.is_overload for row in _find_rows(step, rejected.result))


def _collect_conditions(key: Value, first: Row, second: Row) -> list[BuildCondition]:
    """Return the distinct conditions of both rows and of the intermediate member."""
    conditions = [first.condition, second.condition]
    key_condition = key.condition if isinstance(key, Member) else None
    if isinstance(first.result, Member) and first.result.condition != key_condition:
        conditions.append(first.result.condition)
    return [condition for condition in dict.fromkeys(conditions) if condition]


def _compose_rows(first: Row, second: Row, condition: BuildCondition | None) -> Row:
    """Combine the selectors of whichever row is an overload with the cells of `second`."""
    return (first if first.is_overload else second)._replace(
        cells=second.cells,
        location=first.location,
        lossy=_merge_reasons(first.lossy, second.lossy),
        why=first.why or second.why,
        condition=condition,
    )


def _merge_reasons(first: str, second: str) -> str:
    """List each reason once. Otherwise the length doubles with each level of `through: [m, m]`."""
    return "; ".join(filter(None, dict.fromkeys(f"{first}; {second}".split("; "))))
