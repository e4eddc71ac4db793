"""Selects the body template of each Python function, and the expressions that it uses."""

from collections.abc import Mapping
from typing import NamedTuple

from generator.backends.lowering.miss import MissStep
from generator.backends.python.syntax import format_docstring
from generator.backends.python.tables import PythonFunction
from generator.backends.python.target import PythonTarget
from generator.ir import NULL_SYMBOL, Function, Symbol


class FunctionView(NamedTuple):
    lowered: PythonFunction
    parameters: list[str]
    return_type: str
    doc: list[str]
    template: str
    table: str
    # The tables of entries registered at run time, which are searched first.
    registries: list[str]
    # The template's other variables.
    body: Mapping[str, str]


def plan_function(
    target: PythonTarget, lowered: PythonFunction, tables: Mapping[Function, str]
) -> FunctionView:
    function = lowered.function
    template, body = _choose_body(target, lowered)
    registers = target.output.find_register_functions(function)
    parameters = _format_parameters(lowered)
    return FunctionView(
        lowered=lowered,
        parameters=["self", *parameters] if target.output.wrapper else parameters,
        return_type=_format_return_type(lowered),
        doc=format_docstring(function.description),
        template=f"python/bodies/{template}.j2",
        table=tables.get(function, ""),
        registries=[tables[register] for register in registers if register in tables],
        body=body,
    )


def _format_parameters(lowered: PythonFunction) -> list[str]:
    parameters = [f"{name}: {type_}" for name, type_ in lowered.parameters.values()]
    if [*lowered.parameters][-1:] == ["dtypes"]:
        parameters[-1] += " = ()"
    return parameters


def _format_return_type(lowered: PythonFunction) -> str:
    if lowered.convention == "none":
        return "None"
    is_optional = lowered.query.miss_value in (Symbol("None"), NULL_SYMBOL)
    result_type = lowered.result_type
    if result_type.annotation and not result_type.fields:
        return result_type.annotation
    return f"{result_type.name} | None" if is_optional else result_type.name


def _choose_body(target: PythonTarget, lowered: PythonFunction) -> tuple[str, dict[str, str]]:
    function = lowered.function
    if function.kind in ("count", "register"):
        return function.kind, {}
    if function.flag_enum:
        kind = "contains" if function.is_predicate else function.kind
        return f"flags_{kind}", _plan_flag_body(target, lowered)
    if lowered.query.is_overloaded:
        return "overloads", _plan_overload_body(lowered)
    if function.is_predicate:
        return "contains", {}
    if lowered.constant_miss and not lowered.result_type.is_mutable:
        return "get", {}
    template = "subscript" if lowered.miss == (MissStep("throw"),) else "try_subscript"
    return template, {"copy": _format_copy(lowered)}


def _format_copy(lowered: PythonFunction) -> str:
    """A caller that mutated the stored list would change the results of later calls."""
    return ".copy()" if lowered.result_type.is_mutable else ""


def _plan_flag_body(target: PythonTarget, lowered: PythonFunction) -> dict[str, str]:
    key, key_type = lowered.key
    if key_type.name == "int":
        bits = key
    else:
        # `int` also accepts a plain integer, as a dict keyed by an IntEnum does.
        bits = (
            f"int({key})" if lowered.function.flag_enum in target.output.define else f"{key}.value"
        )
    result, type_name = lowered.locals.result, lowered.result_type.name
    return {"bits": bits, "result": result if type_name == "int" else f"{type_name}({result})"}


def _plan_overload_body(lowered: PythonFunction) -> dict[str, str]:
    names, conditions = lowered.locals, {}
    if lowered.query.uses_version:
        version = lowered.parameters["version"].name
        conditions[names.since] = f"{names.since} is None or {names.since} <= {version}"
    if lowered.query.uses_dtypes:
        dtypes = lowered.parameters["dtypes"].name
        conditions[names.when] = f"not {dtypes} or {names.when} in (None, list({dtypes}))"
    operand = "({})" if len(conditions) > 1 else "{}"
    return {
        "fields": ", ".join([*conditions, names.result]),
        "condition": " and ".join(map(operand.format, conditions.values())),
        "result": "True" if lowered.function.is_predicate else names.result + _format_copy(lowered),
    }
