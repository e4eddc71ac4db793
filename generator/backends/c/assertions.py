"""Static assertions that the user's declarations match the values in the schema."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from generator.backends.c.references import EnumReference
from generator.backends.c.signature import Signature
from generator.backends.c.syntax import format_guard, format_integer, get_conditions
from generator.backends.c.target import CTarget
from generator.backends.identifiers import to_ascii_identifier
from generator.backends.lowering.query import flatten_value
from generator.ir import CheckedConstant


class Assertion(NamedTuple):
    # In C, the name of the array whose size is negative if the condition is false.
    name: str
    condition: str
    guard: str = ""
    message: str = "run opmap again"


def plan_id_assertions(target: CTarget, asserted: Iterable[EnumReference]) -> list[Assertion]:
    unchecked = (
        reference for reference in target.references.values() if reference.has_unchecked_ids
    )
    assertions = []
    for enum, reference in {item.enum: item for item in (*unchecked, *asserted)}.items():
        wide_type = "int64_t" if enum.type.signed else "uint64_t"
        for member in enum.members:
            expression = reference.members[member.name]
            if reference.style == "scoped":
                expression = target.dialect.format_cast(wide_type, expression)
            name = to_ascii_identifier(f"{enum}_{member.name}_is_unchanged")
            condition = f"{expression} == {format_integer(member.value or 0)}"
            assertions.append(Assertion(name, condition, format_guard(get_conditions(member))))
    return assertions


def plan_field_assertions(target: CTarget, signatures: Sequence[Signature]) -> list[Assertion]:
    """C++ initializes the user's struct by position, so its fields must start with the columns."""
    conditions: dict[str, None] = {}
    for signature in signatures:
        type_ = signature.lowered.result_type
        # The fields of a template such as `std::pair` have no relation to the column names.
        if not target.dialect.is_cpp or type_.is_generated or "<" in type_.name:
            continue
        name, end = type_.value_name.removeprefix("struct "), ""
        for field in type_.fields:
            offset = f"offsetof({name}, {field})"
            member = f"{name}::{field}"
            condition = f"{offset}{end} < alignof(decltype({member}))" if end else f"{offset} == 0"
            conditions[condition] = None
            end = f" - {offset} - sizeof({member})"
    message = "`columns` must list the first fields of the struct, in order"
    return [Assertion("", condition, message=message) for condition in conditions]


def plan_constant_assertions(target: CTarget, signatures: Sequence[Signature]) -> list[Assertion]:
    """Assert each `sizeof` and `constant` cell once, in the builds that contain its row."""
    assertions: dict[Assertion, None] = {}
    format_literal = target.get_scalar_type("size").format_literal
    for signature in signatures:
        query = signature.lowered.query
        if query.function.is_predicate:
            continue
        results = [
            (row.result, (*get_conditions(key), *row.conditions))
            for key, rows in query.entries
            for row in rows
        ]
        results += ((value, ()) for value in (query.miss_value, query.default_value) if value)
        for result, conditions in results:
            for cell in flatten_value(result):
                if isinstance(cell, CheckedConstant):
                    expression = format_literal(cell)
                    name = "_".join(re.findall(r"[^\W_]+", f"{expression} is {cell.value}"))
                    condition = f"{expression} == {format_integer(cell.value)}"
                    assertions[Assertion(name, condition, format_guard(conditions))] = None
    return list(assertions)
