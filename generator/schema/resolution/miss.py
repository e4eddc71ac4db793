"""Resolves the `miss` key of a function."""

import re

from generator.diagnostics import DiagnosticList, Location, make_error
from generator.ir import KEY_COLUMN, Enum, Function, MissPolicy, Symbol, Type, Value
from generator.schema.document import QuotedString, YamlNode
from generator.schema.fields import NULL_WORDS, is_qualified_name, is_symbol
from generator.schema.function_models import ConstantSpec, FunctionSpec, MissSpec
from generator.schema.resolution.cells import resolve_cell
from generator.schema.resolution.scope import require_resolved
from generator.schema.resolution.values import resolve_integer

_INTEGER_START = re.compile(r"[-+]?[0-9]")


def resolve_miss_policy(
    function: Function, spec: FunctionSpec, node: YamlNode, diagnostics: DiagnosticList
) -> MissPolicy:
    if spec.miss is None:
        return MissPolicy()
    if isinstance(spec.miss, str):
        return MissPolicy(spec.miss)
    miss = spec.miss
    _check_keys(miss, node)
    args = None
    if miss.args is not None:
        nodes = (node / "args" / index for index in range(len(miss.args)))
        args = tuple(_resolve_argument(argument, diagnostics) for argument in nodes)
    if miss.is_throw:
        return MissPolicy("throw", args=args, exception=miss.throw, message=miss.message)
    value = _resolve_result(function, miss, node / "return", diagnostics)
    return MissPolicy("return", miss.call, value, args)


def build_default_miss_policy(function: Function) -> MissPolicy:
    """Return the policy without `miss`. A `default` has no rows for `string` or `int` keys."""
    table = function.table
    if function.kind != "lookup" or isinstance(table.key_type, Enum):
        return MissPolicy()
    default = table.default_result
    # A row that contains its key is not a constant.
    if default is None or KEY_COLUMN in dict(function.columns):
        return MissPolicy()
    if table.unsupported:
        message = (
            f"function `{function.name}` would return the `default` of `{table.name}` "
            f"for the unsupported key `{next(iter(table.unsupported))}`"
        )
        hint = "add `miss` to the function, or remove `default` or `unsupported`"
        raise make_error(function.location, "conflict", message, hint)
    return MissPolicy("return", value=default)


def _check_keys(miss: MissSpec, node: YamlNode) -> None:
    if not node.data:
        raise make_error(node.key_location, "shape", "`miss` is empty", "add `return` or `call`")
    excluded_keys = ("return", "call") if miss.message is None else ("return", "call", "args")
    for key in excluded_keys:
        if miss.is_throw and key in node.data:
            message = f"key `{key}` is not supported with `throw` or `message`"
            raise make_error((node / key).key_location, "shape", message, "remove it")
    if miss.args is not None and miss.call is None and miss.throw is None:
        location = (node / "args").key_location
        raise make_error(location, "shape", "`args` requires `call` or `throw`", "add `call`")


def _resolve_argument(node: YamlNode, diagnostics: DiagnosticList) -> Value:
    text = node.data
    if isinstance(text, QuotedString):
        return str(text)
    if _INTEGER_START.match(text):
        return require_resolved(resolve_integer(text, node.value_location, diagnostics))
    if not is_qualified_name(text):
        message = f"argument `{text}` is neither a name nor an integer"
        raise make_error(node.value_location, "shape", message, "quote a string")
    return Symbol(text)


def _resolve_result(
    function: Function, miss: MissSpec, node: YamlNode, diagnostics: DiagnosticList
) -> Value | None:
    result = miss.return_
    type_ = function.table.result_type
    if result is None or isinstance(result, ConstantSpec):
        return Symbol(result.constant) if result else None
    if function.table.is_record:
        message = f"`{function.name}` returns a row, so its miss value must be a constant"
        raise make_error(node.value_location, "shape", message, "write `{constant: NAME}`")
    if isinstance(result, str) and type_ == "symbol" and not is_symbol(result):
        # The symbols may be string macros.
        type_ = "string" if isinstance(node.data, QuotedString) else type_
    elif isinstance(result, str) and type_ != "symbol":
        _check_unquoted_null(function, node)
        type_ = _infer_type(function, result, node.value_location)
    return require_resolved(resolve_cell(type_, node, diagnostics))


def _infer_type(function: Function, text: str, location: Location) -> Type:
    """Return the type of the miss value `text`, which need not be a member with `returns`."""
    result_type = function.table.result_type
    if not isinstance(result_type, Enum) or text in result_type.by_name:
        return result_type
    if function.returns == "text":
        return "string"
    if not _INTEGER_START.match(text):
        return result_type
    if function.returns == "member":
        message = f"function `{function.name}` returns members of `{result_type}`, not integers"
        raise make_error(location, "shape", message, "use a member, or add `returns: value`")
    return "int"


def _check_unquoted_null(function: Function, node: YamlNode) -> None:
    """Reject an unquoted `NULL` or equivalent, which is rarely meant as a string here."""
    text = node.data
    result_type = function.table.result_type
    is_member = isinstance(result_type, Enum) and text in result_type.by_name
    if text in NULL_WORDS and not (is_member or isinstance(text, QuotedString)):
        constant = text if text in ("NULL", "nullptr") else "None"
        message = f"`{text}` could be a constant or a string"
        hint = f'write `{{constant: {constant}}}` for the constant, or `"{text}"` for the string'
        raise make_error(node.value_location, "ambiguous", message, hint)
