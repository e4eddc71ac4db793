"""Relates the selectors of rows: `if`, `when` and `since`."""

from collections.abc import Iterable, Set

from generator.ir import BuildCondition, ListValue, Member, Row, Value


def collect_member_conditions(values: Iterable[Value]) -> set[BuildCondition]:
    """Return the conditions of the members among `values`, including those in lists."""
    conditions = set()
    for value in values:
        if isinstance(value, ListValue):
            conditions |= collect_member_conditions(value.items)
        elif isinstance(value, Member) and value.condition:
            conditions.add(value.condition)
    return conditions


def collect_row_conditions(row: Row) -> set[BuildCondition]:
    """Return the `if` of `row` and of the members in its cells. A build must satisfy them all."""
    conditions = collect_member_conditions(row.cells)
    return conditions | {row.condition} if row.condition else conditions


def covers_every_build(rows: Iterable[Row], assumed: Set[BuildCondition]) -> bool:
    """Whether one of `rows` is active in each build that satisfies the `assumed` conditions."""
    return _is_exhaustive(map(collect_row_conditions, rows), assumed)


class RowSequence:
    """Rows in priority order, indexed so that a reachability test does not visit each row."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.rows: list[Row] = []
        # The lowest `since` of the rows, by `when` and then by conditions.
        self._versions: dict[object, dict[frozenset[BuildCondition], int]] = {}
        for row in rows:
            self.append_if_reachable(row)

    def is_reachable(self, row: Row) -> bool:
        """Whether some query would select `row` if it followed the current rows."""
        superseding = (
            conditions
            for when in (None, row.when)
            for conditions, version in self._versions.get(when, {}).items()
            if version <= _get_version(row)
        )
        return not _is_exhaustive(superseding, collect_row_conditions(row))

    def append_if_reachable(self, row: Row) -> None:
        if self.is_reachable(row):
            self.rows.append(row)
            conditions = frozenset(collect_row_conditions(row))
            self._versions.setdefault(row.when, {})[conditions] = _get_version(row)


def _get_version(row: Row) -> int:
    return -1 if row.since is None else row.since


def _is_exhaustive(
    alternatives: Iterable[Set[BuildCondition]], assumed: Set[BuildCondition]
) -> bool:
    """Whether `assumed` implies one of the conjunctions, or leaves a macro and its negation."""
    required = {frozenset(conditions - assumed) for conditions in alternatives}
    return frozenset() in required or any(
        frozenset(condition.negate() for condition in conditions) in required
        for conditions in required
        if len(conditions) == 1
    )
