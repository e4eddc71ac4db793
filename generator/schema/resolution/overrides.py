"""Merges rows that omit inherited cells with the rows that they override."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from generator.diagnostics import Note, make_error
from generator.ir import Row, Value
from generator.schema.resolution.selectors import RowSequence

_HINT = "write every cell, so that the rows replace the inherited entry"

# The cells of a row by column index. None is an invalid cell, which is already reported.
type PartialCells = Mapping[int, Value | None]


class PartialRow(NamedTuple):
    # Its `cells` are unordered, and serve only to find the conditions of their members.
    row: Row
    cells: PartialCells

    def find_omitted_indexes(self, column_count: int) -> list[int]:
        return [index for index in range(column_count) if index not in self.cells]


def merge_rows(
    key: str, overrides: Sequence[PartialRow], inherited_rows: Sequence[Row]
) -> list[PartialRow]:
    """Return rows that select an inherited row, then apply the first override that is selected.

    Without such an override the inherited row is unchanged. Without an inherited row, only an
    override that has every cell applies.
    """
    for override in overrides:
        if override.find_omitted_indexes(len(inherited_rows[0].cells)) and all(
            _are_disjoint(override.row, inherited) for inherited in inherited_rows
        ):
            message = f"this row omits cells, but no inherited row of `{key}` accepts its queries"
            note = Note(inherited_rows[0].location, "the inherited entry is defined here")
            raise make_error(override.row.location, "conflict", message, _HINT, note)
    merged: list[PartialRow] = []
    sequence = RowSequence()
    for candidate, inherited in _iter_candidates(overrides, inherited_rows):
        row = candidate.row
        if not sequence.is_reachable(row):
            continue
        if inherited and inherited.condition not in (None, row.condition):
            # The row requires both conditions, so it is also unreachable if the other one is.
            if not sequence.is_reachable(row._replace(condition=inherited.condition)):
                continue
            message = (
                f"this row of `{key}` would need both `if: {row.condition}` "
                f"and the inherited `if: {inherited.condition}`"
            )
            note = Note(inherited.location, "the inherited row is defined here")
            raise make_error(row.location, "conflict", message, _HINT, note)
        merged.append(candidate)
        sequence.append_if_reachable(row)
    return merged


def _iter_candidates(
    overrides: Sequence[PartialRow], inherited_rows: Sequence[Row]
) -> Iterator[tuple[PartialRow, Row | None]]:
    """Yield each merged row in priority order, with the inherited row that it depends on."""
    for inherited in inherited_rows:
        for override in overrides:
            if not _are_disjoint(override.row, inherited):
                yield _apply_override(override, inherited), inherited
        yield PartialRow(inherited, dict(enumerate(inherited.cells))), None
    for override in overrides:
        if not override.find_omitted_indexes(len(inherited_rows[0].cells)):
            yield override, None


def _are_disjoint(first: Row, second: Row) -> bool:
    if first.condition and first.condition.negate() == second.condition:
        return True
    return None not in (first.when, second.when) and first.when != second.when


def _apply_override(override: PartialRow, inherited: Row) -> PartialRow:
    row = override.row
    cells = {**dict(enumerate(inherited.cells)), **override.cells}
    if override.find_omitted_indexes(len(inherited.cells)):
        row = row._replace(lossy=row.lossy or inherited.lossy, why=row.why or inherited.why)
    versions = [since for since in (row.since, inherited.since) if since is not None]
    row = row._replace(
        cells=tuple(cell for cell in cells.values() if cell is not None),
        when=inherited.when if row.when is None else row.when,
        since=max(versions, default=None),
        condition=row.condition or inherited.condition,
    )
    return PartialRow(row, cells)
