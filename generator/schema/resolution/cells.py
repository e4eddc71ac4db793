"""Converts the YAML of one cell: a scalar, a list, or an integer with a C expression."""

from typing import Literal

from generator.diagnostics import DiagnosticList
from generator.ir import CheckedConstant, ListType, ListValue, Type, Value
from generator.schema.document import YamlNode
from generator.schema.fields import MISSING_VALUE_HINT, MISSING_VALUE_MESSAGE, is_missing_value
from generator.schema.resolution.values import resolve_integer, resolve_symbol, resolve_value

_EXPRESSION_KEYS: tuple[Literal["sizeof", "constant"], ...] = ("sizeof", "constant")
CHECKED_CONSTANT_KEYS = frozenset({"value", *_EXPRESSION_KEYS})


def resolve_cell(type_: Type, node: YamlNode, diagnostics: DiagnosticList) -> Value | None:
    """Return the data of `node` as a value of `type_`, or report an error and return None."""
    if isinstance(type_, ListType):
        return _resolve_list(type_, node, diagnostics)
    if isinstance(node.data, dict) and node.data.keys() & CHECKED_CONSTANT_KEYS:
        return resolve_checked_constant(type_, set(node.data), node, diagnostics)
    return _resolve_scalar(type_, node, diagnostics)


def resolve_checked_constant(
    type_: Type, keys: set[str], node: YamlNode, diagnostics: DiagnosticList
) -> CheckedConstant | None:
    """Resolve the `keys` of `node`, which must be `value` and either `sizeof` or `constant`."""
    if type_ != "int":
        message = f"`sizeof` and `constant` cells require the type `int`, not `{type_}`"
        diagnostics.add_error(node.value_location, "shape", message, "write the value alone")
        return None
    kind = next((kind for kind in _EXPRESSION_KEYS if keys == {"value", kind}), None)
    if kind is None or not all(isinstance(node.data[key], str) for key in keys):
        message = "this cell requires `value` and exactly one of `sizeof` and `constant`"
        hint = "write `{value: 4, sizeof: float}` or `{value: 32, constant: NAME}`"
        diagnostics.add_error(node.value_location, "shape", message, hint)
        return None
    value = resolve_integer(node.data["value"], (node / "value").value_location, diagnostics)
    operand = resolve_symbol(node.data[kind], (node / kind).value_location, diagnostics)
    if value is None or operand is None:
        return None
    return CheckedConstant(value, kind, operand.name)


def _resolve_list(type_: ListType, node: YamlNode, diagnostics: DiagnosticList) -> ListValue | None:
    if not isinstance(node.data, list):
        message = f"expected a list of `{type_.element}`"
        diagnostics.add_error(node.value_location, "shape", message, "write `[a, b]` or `[]`")
        return None
    items = [_resolve_scalar(type_.element, node / i, diagnostics) for i in range(len(node.data))]
    valid_items = tuple(item for item in items if item is not None)
    return ListValue(valid_items) if len(valid_items) == len(items) else None


def _resolve_scalar(type_: Type, node: YamlNode, diagnostics: DiagnosticList) -> Value | None:
    if not isinstance(node.data, str):
        actual = "list" if isinstance(node.data, list) else "mapping"
        message = f"expected a value of type `{type_}`, not a {actual}"
        hint = "write one value; quote a string that starts with a bracket"
        diagnostics.add_error(node.value_location, "shape", message, hint)
        return None
    if is_missing_value(node.data):
        diagnostics.add_error(node.key_location, "shape", MISSING_VALUE_MESSAGE, MISSING_VALUE_HINT)
        return None
    return resolve_value(type_, node.data, node.value_location, diagnostics)
