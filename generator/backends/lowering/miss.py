"""Lowers a miss policy to a sequence of steps, which each language's template renders."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from generator.backends.lowering.query import Query
from generator.backends.lowering.target import Convention, Target, TargetType
from generator.diagnostics import make_error
from generator.ir import Function, StatusCodes, Symbol


class MissStep(NamedTuple):
    # "store" assigns to the `out` parameter.
    kind: Literal["abort", "throw", "call", "return_call", "store", "return"]
    # The function to call, the exception type (empty for the default), or the result.
    operand: str = ""
    # The arguments of a call or of an exception. None passes the key.
    arguments: str | None = None


def reject_table_miss(table: Function) -> None:
    """Only an array has gaps that `miss` can fill."""
    if table.miss.action != "report":
        message = f"table `{table.name}` is not an array, so it cannot have `miss`"
        raise make_error(table.location, "signature", message, "remove it, or use a function")


def lower_miss[T: TargetType](
    target: Target[T],
    query: Query,
    result_type: T,
    convention: Convention,
    status: StatusCodes | None,
    identifiers: Mapping[str, str],
) -> tuple[MissStep, ...]:
    """`identifiers` maps the schema's parameter names to those of the output."""
    policy = query.function.miss
    format_literal = target.get_scalar_type("stored string").format_literal
    if query.function.is_predicate:
        return (MissStep("return", result_type.format_literal(False)),)
    arguments = None
    if policy.args is not None:
        arguments = ", ".join(
            identifiers.get(argument.name, argument.name)
            if isinstance(argument, Symbol)
            else format_literal(argument)
            for argument in policy.args
        )
    if policy.action in ("abort", "throw"):
        arguments = arguments if policy.message is None else format_literal(policy.message)
        return (MissStep(policy.action, policy.exception or "", arguments),)
    if convention in ("optional", "nullable"):
        return (MissStep("return", target.format_empty_result(convention)),)

    steps = [MissStep("call", policy.call, arguments)] if policy.call else []
    if query.miss_value is not None:
        literal = result_type.format_literal(query.miss_value)
        steps.append(MissStep("store" if status else "return", literal))
    elif not status:
        return (steps[0]._replace(kind="return_call") if steps else MissStep("throw"),)
    return (*steps, MissStep("return", status.miss)) if status else tuple(steps)
