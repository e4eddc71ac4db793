"""Function bodies as switch statements: the simplest layout, which supports every key type."""

from collections.abc import Sequence
from typing import NamedTuple

from generator.backends.c.signature import Body, Signature
from generator.backends.c.syntax import (
    format_guard,
    format_string,
    format_trailing_comment,
    get_conditions,
)
from generator.backends.comments import describe_row
from generator.backends.hashing.integers import has_gaps
from generator.backends.lowering.layout import (
    MIN_INDEXED_KEYS,
    find_missed_members,
    needs_default_case,
)
from generator.backends.lowering.query import to_integer
from generator.ir import Entry, Enum, Member, Row


class Branch(NamedTuple):
    # Empty if the branch is unconditional.
    condition: str
    # None if the row is a miss.
    result: str | None
    comment: str = ""
    guard: str = ""
    # The initializer of the static record that `result` refers to.
    record: str = ""


class Label(NamedTuple):
    # Empty for `default`.
    value: str
    comment: str = ""
    guard: str = ""


class Case(NamedTuple):
    labels: list[Label]
    branches: Sequence[Branch] = ()
    guard: str = ""

    @property
    def needs_break(self) -> bool:
        return not self.branches or bool(self.branches[-1].condition or self.branches[-1].guard)


class SwitchView(NamedTuple):
    subject: str
    cases: list[Case]
    # The tests for retired ids, which -Wswitch would reject as case labels.
    retired: Sequence[Branch] = ()


_DEFAULT_LABEL = Label("")


def plan_integer_switch(signature: Signature) -> Body:
    """List every enumerator and omit `default`, so that `-Wswitch` reports a new enumerator."""
    query, cases, retired = signature.lowered.query, list[Case](), list[Branch]()
    default = query.function.table.columns[0].default if query.function.table.columns else None
    # The members that have the default share one case, at the end.
    for entry in sorted(query.entries, key=lambda entry: entry.rows[0].result == default):
        label = signature.key_type.format_literal(entry.key)
        if isinstance(entry.key, Member) and entry.key.is_retired:
            retired += _plan_branches(signature, entry, f"{signature.key} == {label}")
            continue
        branches, guard = _plan_branches(signature, entry), format_guard(get_conditions(entry.key))
        if cases and cases[-1].branches == branches and cases[-1].guard == guard:
            cases[-1].labels.append(Label(label))
        else:
            cases.append(Case([Label(label)], branches, guard))
    if labels := _plan_miss_labels(signature) or ([] if cases else [_DEFAULT_LABEL]):
        # A `break` needs a label in every build.
        guards = {label.guard for label in labels}
        cases += (
            [Case(labels)]
            if "" in guards
            else (Case([label._replace(guard="")], (), label.guard) for label in labels)
        )
    template = "switch_assign" if not retired and _should_assign(signature) else "switch"
    view = SwitchView(signature.key, cases, retired)
    return Body(f"c/bodies/{template}.j2", view, _is_constexpr(signature), _find_unused(signature))


def plan_string_switch(signature: Signature) -> Body:
    """Switch on the length, then compare with each key of that length."""
    assert signature.text
    is_view = signature.key_type.name == "std::string_view"
    by_length: dict[int, list[Branch]] = {}
    uses_memcmp = False
    for entry in signature.lowered.query.entries:
        key = str(entry.key)
        length = len(key.encode())
        if is_view and "\0" not in key:
            key_test = f"{signature.key} == {format_string(key)}"
        else:
            key_test = f"memcmp({signature.text.data}, {format_string(key)}, {length}) == 0"
            uses_memcmp = True
        by_length.setdefault(length, []).extend(
            _plan_branches(signature, entry, key_test if length else "")
        )
    cases = [Case([Label(str(length))], branches) for length, branches in sorted(by_length.items())]
    return Body(
        "c/bodies/switch.j2",
        SwitchView(signature.text.length, cases or [Case([_DEFAULT_LABEL])]),
        is_constexpr=_is_constexpr(signature) and not uses_memcmp,
        unused_parameters=_find_unused(signature) if any(by_length) else (signature.key,),
        headers=("string.h",) if uses_memcmp else (),
    )


def _is_constexpr(signature: Signature) -> bool:
    """A constexpr function has no static variable, and at least one constant result."""
    query, result_type = signature.lowered.query, signature.lowered.result_type
    return bool(query.entries) and not (
        result_type.fields or result_type.is_symbol or query.has_build_conditions
    )


def _find_unused(signature: Signature) -> tuple[str, ...]:
    """Return the parameters that a build without the conditional rows might not use."""
    lowered = signature.lowered
    return (
        tuple(name for name, _ in lowered.parameters.values())
        if lowered.query.has_build_conditions
        else ()
    )


def _plan_branches(signature: Signature, entry: Entry, key_test: str = "") -> list[Branch]:
    lowered, branches = signature.lowered, []
    for row in entry.rows:
        condition = _format_condition(signature, row, key_test) if row.is_overload else key_test
        branch = Branch(
            condition, None, guard=format_guard(row.conditions) if row.conditions else ""
        )
        if lowered.function.accepts_row(row):
            branch = branch._replace(comment=format_trailing_comment(describe_row(row)))
            if lowered.result_type.fields:
                record = lowered.result_type.format_initializer(row.result)
                branch = branch._replace(
                    result=signature.format_stored_result(lowered.locals.row), record=record
                )
            else:
                branch = branch._replace(result=_format_result(signature, entry, row))
        branches.append(branch)
    return branches


def _format_result(signature: Signature, entry: Entry, row: Row) -> str:
    lowered, enum = signature.lowered, signature.key_type.enum
    if lowered.function.is_predicate:
        return "true"
    if lowered.function.kind == "name" and enum and isinstance(entry.key, Member):
        return enum.text_macros.get(entry.key.name) or lowered.result_type.format_literal(
            row.result
        )
    return lowered.result_type.format_literal(row.result)


def _format_condition(signature: Signature, row: Row, key_test: str) -> str:
    """Return the conjunction of `key_test` and the row's version and dtype conditions."""
    lowered, operands = signature.lowered, [key_test] if key_test else []
    if row.since is not None:
        operands.append(f"{lowered.parameters['version'].name} >= {row.since}")
    if row.when and lowered.dtype_type:
        data, count = signature.dtypes
        dtypes = map(lowered.dtype_type.format_literal, row.when)
        comparisons = (f"{data}[{index}] == {dtype}" for index, dtype in enumerate(dtypes))
        matches = f"{count} == 0 || ({' && '.join([f'{count} == {len(row.when)}', *comparisons])})"
        operands.append(f"({matches})" if operands else matches)
    return " && ".join(operands)


def _plan_miss_labels(signature: Signature) -> list[Label]:
    key_type, query = signature.key_type, signature.lowered.query
    if not (isinstance(query.key_type, Enum) and key_type.enum):
        return []
    if not query.key_type.has_ids:
        # Two names may have the same value, which would be a duplicate case label.
        return [_DEFAULT_LABEL]
    labels = [
        Label(
            key_type.format_literal(member),
            format_trailing_comment(reason),
            format_guard(get_conditions(member)),
        )
        for member, reason in find_missed_members(query)
    ]
    if needs_default_case(query):
        return [*labels, _DEFAULT_LABEL]
    return [*labels, *map(Label, key_type.enum.extra_labels if key_type.is_enum else ())]


def _should_assign(signature: Signature) -> bool:
    """GCC converts a switch to an array if it returns plain constants or assigns without gaps."""
    lowered, query = signature.lowered, signature.lowered.query
    if lowered.function.layout == "switch" or query.is_overloaded or lowered.convention == "direct":
        return False
    is_scalar = lowered.result_type.is_integer or lowered.result_type.is_enum
    is_scalar &= not (lowered.result_type.is_symbol or query.has_build_conditions)
    keys = [to_integer(entry.key) for entry in query.entries]
    return is_scalar and len(keys) >= MIN_INDEXED_KEYS and not has_gaps(keys)
