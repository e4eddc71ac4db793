"""Rejects annotations that do not parse, and references to names that the module lacks."""

import builtins
from collections.abc import Iterable, Iterator

from generator.backends.lowering.query import flatten_value
from generator.backends.python.syntax import parse_annotation
from generator.backends.python.tables import PythonFunction
from generator.backends.python.target import PythonTarget
from generator.diagnostics import Location
from generator.ir import NULL_SYMBOL, Symbol


def check_names(target: PythonTarget, functions: Iterable[PythonFunction]) -> None:
    """Run after every name of the module is declared."""
    output = target.output
    for function in (*output.functions, *output.tables):
        parameters = (*function.params, *function.columns)
        for annotation in filter(None, (function.type, *(item.type for item in parameters))):
            if parse_annotation(annotation) is None:
                message = f"function `{function.name}`: `{annotation}` is not a Python annotation"
                hint = "write it like `int` or `dict[str, int]`"
                target.diagnostics.add_error(function.location, "signature", message, hint)
    # A template or a wildcard import can add any definition.
    declared = {*target.scope, *target.host_names, *dir(builtins)}
    if output.template or "*" in declared:
        return
    for name, location in _find_references(target, functions):
        if name.partition(".")[0] not in declared:
            message = f"`{name}` is not defined in {output.path}"
            hint = f"add `imports: [its_module.{name.partition('.')[0]}]`"
            hint = "define or import it outside the region" if output.site else hint
            if not all(part.isidentifier() for part in name.split(".")):
                hint = "it is not a Python name; give Python its own mapping or column"
            hint = "separate Python names with `.`" if "::" in name else hint
            target.diagnostics.add_error(location, "undefined", message, hint)


def _find_references(
    target: PythonTarget, functions: Iterable[PythonFunction]
) -> Iterator[tuple[str, Location]]:
    wrapper = target.output.wrapper
    if wrapper and wrapper.base:
        yield wrapper.base, wrapper.location
    for lowered in functions:
        function, miss, result_type = lowered.function, lowered.function.miss, lowered.result_type
        values = [miss.value, *(miss.args or ())]
        if result_type.fields or result_type.element or lowered.query.result_type == "symbol":
            values += (*flatten_value(result) for result in lowered.query.results)
        names = [miss.call, miss.exception]
        names += (
            value.name for value in values if isinstance(value, Symbol) and value != NULL_SYMBOL
        )
        if result_type.fields and not result_type.is_generated and "[" not in result_type.name:
            names.append(result_type.name)
        local_names = {item.name for item in function.params}
        if wrapper:
            local_names.add("self")
        local_names.update(name for name, _ in lowered.parameters.values())
        for name in dict.fromkeys(filter(None, names)):
            if name.partition(".")[0] not in local_names:
                yield name, function.location
