"""Executes straight-line C and C++ statements symbolically, and converts a miss to its policy."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from generator.commands.adopt.column_types import split_symbol
from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.functions.c_syntax import Definition, is_declared_in_file
from generator.commands.adopt.row_syntax.cells import POSITION_MACROS
from generator.commands.adopt.sources import TableFile
from generator.frontends.c.scanner.builder import strip_qualifiers
from generator.frontends.c.scanner.outcomes import iter_statements
from generator.frontends.c.scanner.tokens import (
    Tokens,
    find_token,
    format_code,
    split_arguments,
    strip_parentheses,
)
from generator.frontends.c.scanner.values import parse_value
from generator.frontends.tables import format_excerpt
from generator.ir import NULL_SYMBOL, ListValue, MissPolicy, Symbol, Value
from generator.schema.fields import is_qualified_name

EMPTY_BRACES = ListValue(())
_KEYWORDS = ("if", "while", "for", "switch", "sizeof", "do", "else", "return", "throw")


class Call(NamedTuple):
    name: str
    arguments: tuple[Value, ...]


@dataclass
class Trace:
    exit: Literal["end", "break", "return", "throw"] = "end"
    # By target, such as `*out`.
    assignments: dict[str, Value] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    # What is returned or thrown.
    result: Value | Call | None = None


def flatten_blocks(statements: Iterable[Tokens]) -> Iterator[Tokens]:
    for statement in statements:
        if statement[0].text == "{":
            yield from flatten_blocks(iter_statements(statement[0].children))
        else:
            yield statement


class Tracer:
    def __init__(self, file: TableFile, definition: Definition) -> None:
        self._file, self._definition = file, definition
        self._variables = {name for name, _ in definition.parameters}
        self._locals: set[str] = set()

    def trace_statements(self, statements: Iterable[Tokens], trace: Trace | None = None) -> Trace:
        """Continue a copy of `trace` with `statements`, up to the first one that jumps."""
        trace = trace or Trace()
        trace = Trace("end", dict(trace.assignments), list(trace.calls))
        for statement in flatten_blocks(statements):
            keyword, operand = statement[0].text, statement[1:]
            if keyword == "break":
                trace.exit = "break"
            elif keyword == "return":
                trace.exit, trace.result = "return", self._evaluate_result(operand, trace)
                trace.assignments = {
                    k: v for k, v in trace.assignments.items() if k not in self._locals
                }
            elif keyword == "throw":
                trace.exit, trace.result = "throw", self._parse_call(operand)
            elif (index := find_token(statement, "=")) < len(statement):
                target = self._declare_variable(statement[:index]) or format_code(statement[:index])
                trace.assignments[target] = self.evaluate_constant(statement[index + 1 :])
            elif format_code(statement) != "[[fallthrough]]" and not self._declare_variable(
                statement
            ):
                trace.calls.append(self._parse_call(statement))
            if trace.exit != "end":
                break
        return trace

    def evaluate_constant(self, tokens: Tokens) -> Value:
        tokens = strip_parentheses(tokens)
        value, code = parse_value(tokens), format_code(tokens)
        if value == NULL_SYMBOL and code not in ("nil", "null"):
            return Symbol(code)
        is_cast = isinstance(value, str | Symbol) and (code[0] == "(" or "_cast<" in code)
        is_name = split_symbol(value) and str(value) not in self._variables | self._locals
        is_literal = isinstance(value, str | int) and code not in ("YES", "NO")
        is_positional = is_name and POSITION_MACROS.search(code)
        if is_cast or is_positional or not (is_literal or is_name or code == "{}"):
            raise InexactError(f"{format_excerpt(code)} is not a constant")
        return value

    def _evaluate_result(self, tokens: Tokens, trace: Trace) -> Value | Call:
        code = format_code(tokens)
        if code in self._locals and code in trace.assignments:
            return trace.assignments[code]
        try:
            return self.evaluate_constant(tokens)
        except InexactError:
            return self._parse_call(tokens)

    def _declare_variable(self, tokens: Tokens) -> str:
        """Return the name that `tokens` declare with the function's result type, if they do."""
        type_name = format_code(tokens[:-1]).replace(" *", "*")
        if type_name != self._definition.return_type or not tokens[-1].text.isidentifier():
            return ""
        self._locals.add(tokens[-1].text)
        return tokens[-1].text

    def _parse_call(self, tokens: Tokens) -> Call:
        name, code = format_code(tokens[:-1]), format_code(tokens)
        is_call = tokens and tokens[-1].text == "(" and is_qualified_name(name)
        if not is_call or name in _KEYWORDS or POSITION_MACROS.search(code):
            raise InexactError(f"{format_excerpt(code)} is not a lookup or a plain call")
        arguments = [
            Symbol(text)
            if (text := format_code(item)) in self._variables
            else self.evaluate_constant(item)
            for item in split_arguments(tokens[-1].children)
        ]
        # A schema would write another literal than `1u`, `'a'` or `std::string("a")`.
        for item, value in zip(split_arguments(tokens[-1].children), arguments, strict=True):
            text = format_code(item)
            if (
                not (isinstance(value, Symbol) and "(" not in text)
                and text[0] != '"'
                and text != str(value)
            ):
                raise InexactError(f"a schema cannot state the argument {format_excerpt(text)}")
        return Call(name, tuple(arguments))

    def convert_miss(self, trace: Trace, value: Value | Call | None, sample: Value) -> MissPolicy:
        """Return the policy for `trace` with the result `value`. `sample` is any row's result."""
        calls = [*trace.calls, *([value] if isinstance(value, Call) else [])]
        symbols = [
            item
            for item in (value, *(item for call in calls for item in call.arguments))
            if isinstance(item, Symbol)
        ]
        names = {
            *(call.name for call in calls),
            *(symbol.name for symbol in symbols),
        } - self._variables
        if len(calls) > 1 or any(is_declared_in_file(self._file, name) for name in names):
            raise InexactError("its miss has several calls, or refers to its own file")
        name, arguments = calls[0] if calls else (None, None)
        if trace.exit == "throw":
            if arguments and len(arguments) == 1 and isinstance(arguments[0], str):
                return MissPolicy("throw", exception=name, message=arguments[0])
            return MissPolicy("throw", exception=name, args=arguments)
        result_type = strip_qualifiers(self._definition.return_type)
        if result_type.startswith("std::optional<"):
            if calls or not (value == EMPTY_BRACES or str(value).endswith("nullopt")):
                raise InexactError("it returns an optional that is not empty on a miss")
            return MissPolicy()
        if value == EMPTY_BRACES:
            if result_type not in ("std::string", "string"):
                raise InexactError("its miss returns `{}`")
            value = ""
        elif value == 0 and result_type.endswith("*"):
            value = Symbol("NULL")
        elif trace.exit == "end":
            # The call does not return, or else the original has undefined behavior.
            value = sample
        return MissPolicy("return", name, None if isinstance(value, Call) else value, arguments)
