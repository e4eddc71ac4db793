"""Reduces each function to a search, cases with conditions, and literals."""

from collections.abc import Sequence
from typing import NamedTuple

from generator.backends.planner.tables import (
    TablePlanner,
    TableView,
    format_row_comment,
    list_entries,
)
from generator.backends.planner.target import CodeFunction, CodeTarget, Details
from generator.ir import Entry, Member, Row


class Branch(NamedTuple):
    # Empty for a row that accepts every query.
    condition: str
    # None for a row that `exact` rejects, which ends the search with a miss.
    result: str | None
    comment: Sequence[str] = ()


class Case(NamedTuple):
    labels: list[str]
    branches: list[Branch]

    @property
    def is_conditional(self) -> bool:
        """Whether a query can pass all branches, and then miss."""
        return bool(self.branches[-1].condition)


class FlagPartView(NamedTuple):
    flag: str
    # The text for `name` and `parse`, the mapped flags for `lookup`, and else empty.
    result: str


class FlagsView(NamedTuple):
    parts: list[FlagPartView]
    # For `name`: the values that have a text of their own.
    exact_parts: list[FlagPartView]
    # The empty set of flags, as a key and as a result.
    empty_key: str
    empty_result: str


class FunctionView(NamedTuple):
    lowered: CodeFunction
    doc: list[str]
    # The body's template: count, table, switch, flags_lookup, flags_name or flags_parse.
    body: str
    # With "table" it holds the results. With "switch" it holds the labels of `cases`, if it is set.
    table: TableView | None = None
    cases: Sequence[Case] = ()
    flags: FlagsView | None = None
    details: Details = frozendict()

    @property
    def is_optional(self) -> bool:
        return self.lowered.convention == "optional"

    @property
    def covers_all_ids(self) -> bool:
        """Whether each value of an 8-bit or 16-bit key has a case, so that a default is dead."""
        key_type = self.lowered.key.type
        int_type = key_type.int_type or (key_type.enum and key_type.enum.type)
        return bool(int_type and sum(len(case.labels) for case in self.cases) >> int_type.bits)

    @property
    def is_predicate(self) -> bool:
        return self.lowered.function.is_predicate


def plan_function(target: CodeTarget, tables: TablePlanner, lowered: CodeFunction) -> FunctionView:
    function = lowered.function
    doc = target.format_doc(function.description)
    if function.kind == "count":
        return FunctionView(lowered, doc, "count")
    if function.flag_enum:
        kind = "lookup" if function.is_predicate else function.kind
        return FunctionView(lowered, doc, f"flags_{kind}", flags=_plan_flags(target, lowered))
    # A symbol need not be a constant, so it is evaluated only when it is returned.
    stores_results = not (lowered.query.is_overloaded or lowered.result_type.has_kind("symbol"))
    table = tables.get_table(lowered, stores_results=stores_results)
    if table and stores_results:
        return FunctionView(lowered, doc, "table", table)
    entries = list_entries(target, lowered)
    format_key = lowered.key.type.format_literal
    labels = [str(index) if table else format_key(key) for index, (key, _) in enumerate(entries)]
    if function.is_predicate and stores_results:
        cases = [Case(labels, [Branch("", "true")])] if labels else []
    else:
        cases = [
            Case([label], _plan_branches(target, lowered, entry))
            for label, entry in zip(labels, entries, strict=True)
        ]
    return FunctionView(lowered, doc, "switch", table, cases)


def _plan_branches(target: CodeTarget, lowered: CodeFunction, entry: Entry) -> list[Branch]:
    function, branches = lowered.function, []
    for index, row in enumerate(entry.rows):
        result = lowered.result_type.format_literal(True if function.is_predicate else row.result)
        condition = _format_condition(target, lowered, row)
        comment = format_row_comment(target, entry, index)
        branches.append(Branch(condition, result if function.accepts_row(row) else None, comment))
        if not condition:
            break
    return branches


def _format_condition(target: CodeTarget, lowered: CodeFunction, row: Row) -> str:
    tests = []
    if row.since is not None:
        name, type_ = lowered.parameters["version"]
        tests.append(f"{name} >= {type_.format_literal(row.since)}")
    if row.when and lowered.dtype_type:
        dtypes = [*map(lowered.dtype_type.format_literal, row.when)]
        test = target.format_dtype_test(lowered.parameters["dtypes"].name, dtypes)
        tests.append(f"({test})" if tests and "||" in test else test)
    return " && ".join(tests)


def _plan_flags(target: CodeTarget, lowered: CodeFunction) -> FlagsView:
    function, key_type, result_type = lowered.function, lowered.key.type, lowered.result_type
    text_type = target.get_scalar_type("string")
    flag_type = result_type if function.kind == "parse" else key_type
    parts: dict[bool, list[FlagPartView]] = {False: [], True: []}
    for flag, result, is_exact in lowered.query.flag_parts:
        if function.is_predicate:
            literal = ""
        elif isinstance(result, Member):
            literal = result_type.format_literal(result)
        else:
            literal = (result_type if is_exact else text_type).format_literal(result)
        parts[is_exact].append(FlagPartView(flag_type.format_literal(flag), literal))
    empty_key, empty_result = (
        type_.format_literal(0) if type_.kind in ("int", "enum") else ""
        for type_ in (key_type, result_type)
    )
    return FlagsView(parts[False], parts[True], empty_key, empty_result)
