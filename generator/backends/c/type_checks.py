"""Rejects signatures that cannot compile, or whose types cannot represent the results."""

from math import isinf
from typing import NamedTuple
lazy from ctypes import c_float

from generator.backends.c.signature import Signature
from generator.backends.c.types import CType
from generator.backends.lowering.query import RecordType, flatten_value, to_integer
from generator.diagnostics import make_error
from generator.ir import ListType, ListValue, Type, Value

# The C++ standard that introduces each header.
_MIN_STANDARDS = frozendict(string_view=17, optional=17, span=20)
# C99 guarantees only 4,095 bytes in one string literal.
_MAX_TEXT_BYTES = 4000


class ResultColumn(NamedTuple):
    type: CType
    value_type: Type | RecordType
    values: list[Value]


def find_type_error(signature: Signature) -> str | None:
    lowered = signature.lowered
    result_type = lowered.result_type
    if any(not type_.name for type_ in (result_type, *_get_generated_parts(result_type))):
        return "a `symbol` needs its type, in `type` or as `columns: {name: type}`"
    for type_ in (
        signature.return_type,
        result_type,
        *(item.type for item in lowered.parameters.values()),
    ):
        if error := _find_syntax_error(type_):
            return f"type `{type_}` {error}"
    if "key" in lowered.parameters and _is_mismatched(signature.key_type, lowered.query.key_type):
        return f"a parameter of type `{signature.key_type}` cannot pass `{lowered.query.key_type}`"
    for type_, value_type, values in list_result_columns(signature):
        if _is_mismatched(type_, value_type):
            return f"type `{type_}` cannot represent `{value_type}`"
        if type_.is_floating and (value := _find_inexact_value(type_, values)):
            return f"type `{type_}` cannot represent {value}"
    return None


def check_signature(signature: Signature) -> None:
    """Raise an error if the function cannot be compiled, or would truncate a result."""
    lowered, result_type = signature.lowered, signature.lowered.result_type
    output = lowered.parameters.get("out")
    if output and not (output.type.is_pointer or output.type.is_reference):
        message = f"output parameter `{output.name}` is passed by value"
        raise signature.make_error(message, "declare it as a pointer or a reference")
    if (
        lowered.function.kind == "name"
        and lowered.function.flag_enum
        and "view" in result_type.name
    ):
        message = f"`{result_type}` would refer to a local buffer"
        raise signature.make_error(message, "use `type: std::string`")
    if lowered.function.kind == "register" and result_type.parts:
        raise signature.make_error(
            "a list or a row cannot be registered", "register a single column"
        )
    if lowered.function.kind not in ("count", "register"):
        _check_texts(signature)


def _check_texts(signature: Signature) -> None:
    query, result_type = signature.lowered.query, signature.lowered.result_type
    truncates_nul = result_type.is_pointer or bool(result_type.parts)
    results = [(row.result, row.location) for _, rows in query.entries for row in rows]
    if query.miss_value is not None:
        results.append((query.miss_value, signature.lowered.function.location))
    keys = [(key, rows[0].location) for key, rows in query.entries if isinstance(key, str)]
    for index, (value, location) in enumerate(results + keys):
        for text in flatten_value(value):
            if isinstance(text, str) and len(text.encode()) > _MAX_TEXT_BYTES:
                message = f"a text in C or C++ is limited to {_MAX_TEXT_BYTES} bytes"
                raise make_error(location, "limit", message, "shorten it")
            if isinstance(text, str) and "\0" in text and truncates_nul and index < len(results):
                message = f"`{result_type}` would truncate a text at its NUL"
                raise signature.make_error(message, "use C++17, or remove the NUL")


def list_result_columns(signature: Signature) -> list[ResultColumn]:
    """Return the result, and for a record each of its fields."""
    lowered, query = signature.lowered, signature.lowered.query
    if lowered.function.kind not in ("lookup", "name", "parse"):
        return []
    # By convention, -1 is the maximum value of an unsigned type.
    miss_values = [] if query.miss_value is None or query.miss_value == -1 else [query.miss_value]
    columns = [ResultColumn(lowered.result_type, query.result_type, query.results + miss_values)]
    if isinstance(query.result_type, RecordType):
        fields = zip(lowered.result_type.fields.values(), query.result_type.columns, strict=True)
        for index, (type_, column) in enumerate(fields):
            values = [row.items[index] for row in columns[0].values if isinstance(row, ListValue)]
            columns.append(ResultColumn(type_, column.type, values))
    return columns


def _find_inexact_value(type_: CType, values: list[Value]) -> float | None:
    """Return an integer that a floating-point type would round, or a number that it overflows."""
    convert = (lambda x: c_float(x).value) if type_.value_name == "float" else float
    for value in values:
        number = value if isinstance(value, float) else to_integer(value)
        if isinf(convert(number)) or (isinstance(number, int) and convert(number) != number):
            return number
    return None


def _get_generated_parts(type_: CType) -> list[CType]:
    parts = type_.parts if type_.is_generated else []
    return [*parts, *[*_get_generated_parts(part) for part in parts]]


def _find_syntax_error(type_: CType) -> str | None:
    dialect = type_.dialect
    if any(type_.name.count(left) != type_.name.count(right) for left, right in ("<>", "[]")):
        return "has unbalanced brackets"
    if "." in type_.name or "|" in type_.name or ":" in type_.name.replace("::", ""):
        return "is not a C or C++ type name"
    if not dialect.is_cpp and any(token in type_.name for token in ("::", "<", "&")):
        return "requires C++"
    standard = max((_MIN_STANDARDS.get(header, 0) for header in type_.headers), default=0)
    return (
        f"requires `standard: {standard}`" if standard and not dialect.has_cpp(standard) else None
    )


def _is_mismatched(type_: CType, value_type: Type | RecordType) -> bool:
    is_number = type_.is_integer or type_.is_floating or type_.value_name == "bool"
    if value_type == "string":
        return is_number
    if isinstance(value_type, ListType | RecordType):
        # A view of a list would refer to a temporary.
        is_view = not {"initializer_list", "span"}.isdisjoint(type_.headers)
        return is_number or type_.is_pointer or is_view
    is_string = type_.is_pointer or type_.is_sized_string
    return value_type != "symbol" and (is_string or (value_type == "float" and type_.is_integer))
