"""Recognizes the C++ functions that only look up their parameter in a map."""

import re
from collections.abc import Sequence
from dataclasses import replace

from generator.commands.adopt.candidates import PreservedFunctions
from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.functions.c_syntax import (
    Definition,
    get_output_options,
    is_integer_type,
    read_definition,
)
from generator.commands.adopt.functions.c_traces import Trace, Tracer, flatten_blocks
from generator.commands.adopt.row_syntax.layout import read_layout
from generator.commands.adopt.sources import TableFile
from generator.frontends.c.scanner.builder import strip_qualifiers
from generator.frontends.c.scanner.tokens import Tokens, find_token, format_code
from generator.frontends.scan import ScannedTable
from generator.ir import Function, MissPolicy, Value

_FIND_STATEMENT = re.compile(
    r"[\w :<>,&]*[ &>](?P<iterator>\w+)=(?P<map>\w+)\.find\((?P<key>\w+)\)"
)
_PLAIN_MAP = re.compile(r"\b(?:unordered_)?map\s*<[^<>,*]*,[^<>,]*>")
_FLOAT_SUFFIXES = frozendict(float=("", "f"), double=("",))


class _LookupMatcher:
    """Matches statements against the idioms that look up `key` in the map `name`."""

    def __init__(self, name: str, key: str, statements: Sequence[Tokens]) -> None:
        iterator, self._statements = rf"{name}\.find\({key}\)", list(statements)
        match = _FIND_STATEMENT.fullmatch(format_code(statements[0])) if statements else None
        if match and (match["map"], match["key"]) == (name, key):
            iterator, self._statements = match["iterator"], self._statements[1:]
        end, count = rf"{name}\.c?end\(\)", rf"{name}\.(?:count|contains)\({key}\)"
        self.hit_test = rf"{iterator}!={end}|{end}!={iterator}|{count}(?:>0|!=0)?"
        self._miss_test = rf"{iterator}=={end}|{end}=={iterator}|!{count}|{count}==0"
        self.at_call, self.subscript = rf"{name}\.at\({key}\)", rf"{name}\[{key}\]"
        self.value = rf"{iterator}->second|{self.at_call}|{self.subscript}"

    def returns(self, pattern: str, statements: Sequence[Tokens] | None = None) -> bool:
        items = list(flatten_blocks(self._statements if statements is None else statements))
        is_return = len(items) == 1 and items[0][0].text == "return"
        return is_return and bool(re.fullmatch(pattern, format_code(items[0][1:])))

    def find_miss_branch(self) -> list[Tokens] | None:
        """Return the statements for a miss, if a hit only returns the mapped value."""
        first, *rest = self._statements or [()]
        if len(first) > 2 and first[0].text == "if":
            test, branch = format_code(first[1].children), [first[2:]]
            others = [item[1:] if item[0].text == "else" else item for item in rest]
        elif first and first[0].text == "return" and not rest:
            operator = find_token(first, "?")
            colon = find_token(first, ":", operator)
            test = format_code(first[1:operator])
            branch, others = (
                [[first[0], *first[operator + 1 : colon]]],
                [[first[0], *first[colon + 1 :]]],
            )
        else:
            return None
        if re.fullmatch(self.hit_test, test) and self.returns(self.value, branch):
            return others
        is_miss_first = re.fullmatch(self._miss_test, test) and self.returns(self.value, others)
        last = list(flatten_blocks(branch))[-1:]
        return branch if is_miss_first and last and last[0][0].text in ("return", "throw") else None


def read_map_functions(file: TableFile, scanned: ScannedTable) -> PreservedFunctions:
    source, (start, end) = file.c_source, scanned.span
    if not _PLAIN_MAP.search(source.code, start, end):
        raise InexactError("it has pointer keys, a custom comparator or another type")
    has_directive = re.search(r"\n\s*#", file.text[start:end])
    if scanned.condition or has_directive or re.search(r"_cast\b|\)\s*\w", source.code[start:end]):
        raise InexactError("it has a cast, or depends on the preprocessor")
    if scanned.table.result_type == "float":
        _check_float_literals(file, scanned)
    offsets = (
        offset for offset in file.c_words.get(scanned.variable, ()) if not start <= offset < end
    )
    if scanned.function:
        braces = source.blocks.get_context(start).braces
        offsets = (
            item
            for item in offsets
            if source.blocks.get_context(item).braces[: len(braces)] == braces
        )
    definitions = {
        item.offset: item for item in (read_definition(file, offset) for offset in offsets)
    }
    if not definitions:
        raise InexactError("no function queries it")
    functions = [
        _read_function(file, scanned, item, len(definitions)) for item in definitions.values()
    ]
    options = [get_output_options(file, item) for item in definitions.values()]
    if any(item["namespace"] != options[0]["namespace"] for item in options):
        raise InexactError("its functions are in different namespaces")
    return PreservedFunctions(
        functions, options[-1], scanned.key_type_name, scanned.result_type_name
    )


def _check_float_literals(file: TableFile, scanned: ScannedTable) -> None:
    """A scan reads `0.1f` as the double 0.1, which is another value unless a float stores it."""
    pattern = read_layout(file.text, scanned, is_python=False).patterns[-1]
    suffixes = _FLOAT_SUFFIXES.get(strip_qualifiers(scanned.result_type_name), ())
    if pattern.opening or pattern.suffix.lower() not in suffixes:
        raise InexactError("its literals have another floating-point type than its results")


def _read_function(
    file: TableFile, scanned: ScannedTable, definition: Definition, function_count: int
) -> Function:
    (key, key_type), *others = definition.parameters
    if others or strip_qualifiers(key_type or "") != scanned.key_type_name:
        raise InexactError(f"`{definition.name}` has other parameters than a key")
    start, end = scanned.span
    statements = [item for item in definition.statements if not start <= item[-1].offset < end]
    matcher = _LookupMatcher(scanned.variable, key, statements)
    lookup = definition.to_function(
        Function("", scanned.location, "lookup", scanned.table), type=definition.return_type
    )
    if matcher.returns(matcher.hit_test):
        return replace(lookup, kind="contains")
    result_type = strip_qualifiers(definition.return_type)
    if "&" in definition.return_type or result_type.replace(" *", "*") != strip_qualifiers(
        scanned.result_type_name
    ):
        raise InexactError(f"`{definition.name}` returns another type than the map's")
    if matcher.returns(matcher.at_call):
        return replace(lookup, miss=MissPolicy("throw"))
    # A subscript inserts its key, which another function would then find.
    if matcher.returns(matcher.subscript) and function_count == 1:
        is_string = result_type in ("std::string", "string")
        if is_string or is_integer_type(result_type):
            return replace(lookup, miss=MissPolicy("return", value="" if is_string else 0))
    branch, tracer = matcher.find_miss_branch(), Tracer(file, definition)
    trace = Trace() if branch is None else tracer.trace_statements(branch)
    if trace.exit not in ("return", "throw") or trace.assignments:
        raise InexactError(f"`{definition.name}` is not a pure lookup")
    sample: Value = next(iter(scanned.table.entries.values())).rows[0].result
    return replace(lookup, miss=tracer.convert_miss(trace, trace.result, sample))


def split_registry_lookup(
    file: TableFile, definition: Definition, statements: Sequence[Tokens]
) -> tuple[Definition | None, Sequence[Tokens]]:
    """Split off an initial lookup in a run-time map.

    Return the only function that inserts into that map, and the remainder of `statements`.
    """
    match = _FIND_STATEMENT.fullmatch(format_code(statements[0])) if statements else None
    if not match:
        return None, statements
    name, blocks = match["map"], file.c_source.blocks
    matcher = _LookupMatcher(name, definition.parameters[0].name, statements[:2])
    offsets = [
        item
        for item in file.c_words[name]
        if definition.offset not in blocks.get_context(item).braces
    ]
    # One declaration and one insertion: any other reference could read or modify the entries.
    is_empty = len(offsets) == 2 and re.compile(r"\w+\s*;").match(file.c_source.code, offsets[0])
    if matcher.find_miss_branch() != [] or not is_empty:
        raise InexactError("its function is not a pure lookup")
    register = read_definition(file, offsets[1])
    names = [parameter.name for parameter in register.parameters]
    insertion = f"{name}[{names[0]}]={names[-1]}"
    if (
        len(names) != 2
        or register.return_type != "void"
        or [*map(format_code, register.statements)] != [insertion]
    ):
        raise InexactError(f"`{register.name}` does more than insert an entry")
    return register, statements[2:]
