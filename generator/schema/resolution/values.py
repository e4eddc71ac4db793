"""Converts the scalars of a schema to typed keys and cells."""

import math
import re

from pydantic_core import PydanticCustomError

from generator.diagnostics import DiagnosticList, Location, format_list
from generator.ir import Enum, Member, Symbol, Type, Value, find_narrowest_type
from generator.schema.fields import is_symbol, parse_integer

_FLOAT = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")


def resolve_member(
    enum: Enum, name: str, location: Location, diagnostics: DiagnosticList
) -> Member | None:
    member = enum.by_name.get(name)
    if member is None:
        hint = enum.suggester.format_hint(name, f"its members are {format_list(enum.by_name)}")
        if name in enum.retired_ids:
            hint = "it is retired; remove this reference"
        message = f"enum `{enum}` has no member `{name}`"
        diagnostics.add_error(location, "unknown-name", message, hint)
    return member


def resolve_value(
    type_: Type, text: str, location: Location, diagnostics: DiagnosticList
) -> Value | None:
    """Return `text` as a value of `type_`, or report an error and return None."""
    match type_:
        case Enum():
            return resolve_member(type_, text, location, diagnostics)
        case "string":
            return text
        case "bool":
            return _resolve_bool(text, location, diagnostics)
        case "float":
            return _resolve_float(text, location, diagnostics)
        case "symbol":
            return resolve_symbol(text, location, diagnostics)
        case _:
            return resolve_integer(text, location, diagnostics)


def resolve_symbol(text: str, location: Location, diagnostics: DiagnosticList) -> Symbol | None:
    if is_symbol(text):
        return Symbol(str(text))
    hint = "write a name or a type, such as `a::name` or `unsigned char`; a schema contains no code"
    diagnostics.add_error(location, "shape", f"`{text}` is not a symbol", hint)
    return None


def resolve_integer(text: str, location: Location, diagnostics: DiagnosticList) -> int | None:
    try:
        value = parse_integer(text)
    except PydanticCustomError as error:
        diagnostics.add_error(location, "shape", str(error), (error.context or {})["hint"])
        return None
    if find_narrowest_type([value]) is None:
        message = f"`{value}` does not fit in 64 bits"
        diagnostics.add_error(location, "range", message, "use a smaller integer")
        return None
    return value


def _resolve_bool(text: str, location: Location, diagnostics: DiagnosticList) -> bool | None:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    diagnostics.add_error(location, "shape", f"`{text}` is not a bool", "write `true` or `false`")
    return None


def _resolve_float(text: str, location: Location, diagnostics: DiagnosticList) -> float | None:
    if not _FLOAT.fullmatch(text):
        hint = "write a finite number such as 0.5 or 1e-3"
        diagnostics.add_error(location, "shape", f"`{text}` is not a float", hint)
        return None
    if not math.isfinite(value := float(text)):
        message = f"`{text}` does not fit a 64-bit float"
        diagnostics.add_error(location, "range", message, "use a smaller number")
        return None
    return value
