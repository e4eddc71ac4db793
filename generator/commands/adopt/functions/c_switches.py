"""Recognizes a C or C++ function that consists of one `switch` over its parameter."""

import re
from collections.abc import Iterator
from dataclasses import replace

from generator.commands.adopt.candidates import PreservedFunctions
from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.functions.c_maps import split_registry_lookup
from generator.commands.adopt.functions.c_syntax import (
    Definition,
    get_output_options,
    read_definition,
)
from generator.commands.adopt.functions.c_traces import Call, Trace, Tracer
from generator.commands.adopt.sources import TableFile
from generator.diagnostics import Diagnostic
from generator.frontends.c.scanner.builder import strip_qualifiers
from generator.frontends.c.scanner.outcomes import iter_statements
from generator.frontends.c.scanner.tokens import Token, Tokens, find_token, format_code
from generator.frontends.scan import ScannedTable
from generator.ir import Function, MissPolicy, StatusCodes, Symbol, Value, format_value


def read_switch_function(file: TableFile, scanned: ScannedTable) -> PreservedFunctions:
    """Verify that each row and the miss of `scanned` are all that its function does."""
    definition, table = read_definition(file, scanned.span[0]), scanned.table
    offsets = [statement[0].offset for statement in definition.statements]
    if scanned.span[0] not in offsets or scanned.unread_row:
        raise InexactError("its function is not a pure lookup")
    tracer = Tracer(file, definition)
    register, traces = _trace_cases(file, definition, tracer, offsets.index(scanned.span[0]))
    miss = traces.pop(None)
    hits = [traces.get(name, Trace()) for name in table.entries]
    target = next(iter(hits[0].assignments), "")
    status = hits[0].result if target else None
    for trace, (_, (row, *_)) in zip(hits, table.entries.values(), strict=True):
        value = row.cells[0] if row.cells else True
        expected = (
            Trace("return", {target: value}, [], status)
            if target
            else Trace("return", result=value)
        )
        if trace != expected:
            raise InexactError("a case does more than return its result")
    if any(trace != miss for name, trace in traces.items() if name not in table.entries):
        raise InexactError("a case without a result differs from the default")
    lookup = definition.to_function(
        Function("", scanned.location, "lookup", table), type=definition.return_type
    )
    sample = hits[0].assignments.get(target, hits[0].result)
    assert not isinstance(sample, Call | None)
    result_type, diagnostics = strip_qualifiers(definition.return_type), []
    if target:
        lookup, result_type = _convert_status(lookup, tracer, miss, target, status, sample)
    elif miss.assignments or result_type == "void" or "&" in definition.return_type:
        raise InexactError("its function has other outputs than its result")
    elif table.is_set:
        if miss != Trace("return", result=False):
            raise InexactError("its miss does more than return false")
        lookup = replace(lookup, kind="contains")
    elif miss.exit == "end" and not miss.calls:
        message = f"control can reach the end of `{lookup.name}`; the generated function aborts"
        hint = "a key without a case is undefined behavior; set `miss` in the schema"
        diagnostics.append(Diagnostic(scanned.location, "falls-off", message, hint))
        lookup = replace(lookup, miss=MissPolicy("abort"))
    else:
        lookup = replace(lookup, miss=tracer.convert_miss(miss, miss.result, sample))
    if optional := re.fullmatch(r"std::optional<(.*)>", result_type):
        if lookup.miss != MissPolicy():
            raise InexactError("it returns an optional that is not empty on a miss")
        result_type, lookup = optional[1], replace(lookup, type=None)
    functions = [lookup]
    if register:
        functions.append(
            register.to_function(
                Function("", scanned.location, "register", table), overrides=lookup
            )
        )
    key_type = strip_qualifiers(definition.parameters[0].type or "")
    options = get_output_options(file, definition)
    return PreservedFunctions(
        functions, options, key_type, result_type, diagnostics=tuple(diagnostics)
    )


def _trace_cases(
    file: TableFile, definition: Definition, tracer: Tracer, index: int
) -> tuple[Definition | None, dict[str | None, Trace]]:
    """Return the function that registers entries, and the trace of each key. None is any other."""
    statements = definition.statements
    _, subject, body = statements[index]
    if format_code(subject.children) != definition.parameters[0].name:
        raise InexactError("the `switch` is not over the first parameter")
    register, prologue = split_registry_lookup(file, definition, statements[:index])
    start = tracer.trace_statements(prologue)
    if start.exit != "end" or start.calls:
        raise InexactError("its function is not a pure lookup")
    labels, tokens = _split_labels(body.children)
    traces: dict[str | None, Trace] = {}
    by_position: dict[int, Trace] = {}
    for key, position in [*labels, ((), len(tokens))]:
        if position not in by_position:
            trace = tracer.trace_statements(iter_statements(_iter_from(tokens, position)), start)
            if trace.exit in ("end", "break"):
                trace = tracer.trace_statements(statements[index + 1 :], trace)
            by_position[position] = trace
        name = format_value(tracer.evaluate_constant(key)) if key else None
        traces.setdefault(name, by_position[position])
    return register, traces


def _iter_from(tokens: Tokens, position: int) -> Iterator[Token]:
    return (tokens[index] for index in range(position, len(tokens)))


def _split_labels(tokens: Tokens) -> tuple[list[tuple[Tokens, int]], list[Token]]:
    """Return the key and the position of each label, and the tokens without the labels."""
    labels, remaining, index = list[tuple[Tokens, int]](), list[Token](), 0
    while index < len(tokens):
        if tokens[index].text in ("case", "default"):
            colon = find_token(tokens, ":", index)
            labels.append((tokens[index + 1 : colon], len(remaining)))
            index = colon
        else:
            remaining.append(tokens[index])
        index += 1
    return labels, remaining


def _convert_status(
    lookup: Function, tracer: Tracer, miss: Trace, target: str, status: object, sample: Value
) -> tuple[Function, str]:
    """Return `lookup` with its status codes, and the type of the output parameter `target`."""
    name, type_name = lookup.params[-1]
    pointer = (type_name or "")[-1:]
    is_output = len(lookup.params) > 1 and target == {"*": f"*{name}", "&": name}.get(pointer)
    codes = [
        "::".join((*code.scope, code.name)) if isinstance(code, Symbol) else str(code).lower()
        for code in (status, miss.result)
        if isinstance(code, Symbol | int)
    ]
    if (
        not is_output
        or len(codes) < 2
        or miss.exit != "return"
        or miss.assignments.keys() - {target}
    ):
        raise InexactError("its status is not one constant for a hit and one for a miss")
    value = miss.assignments.get(target)
    policy = (
        tracer.convert_miss(miss, value, sample)
        if miss.calls or value is not None
        else MissPolicy()
    )
    return replace(lookup, miss=policy, status=StatusCodes(*codes)), (type_name or "")[:-1]
