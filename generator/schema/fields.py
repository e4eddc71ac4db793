"""Scalar field types. Every YAML scalar is loaded as a string, which these validate or parse."""

import re
from contextlib import suppress
from typing import Annotated, Any, Final

from pydantic import AfterValidator, BeforeValidator, WithJsonSchema
from pydantic_core import PydanticCustomError

from generator.ir import CellPattern
from generator.markers import REGION_NAME_PATTERN
from generator.schema.document import QuotedString

CUSTOM_ERROR_TYPE: Final = "opmap"
MISSING_VALUE_MESSAGE: Final = "the value is missing"
MISSING_VALUE_HINT: Final = (
    'add it, or write `""` for an empty string; inside `{}`, put a space after each colon '
    "and quote a value that contains a comma"
)
NULL_WORDS = ("NULL", "nullptr", "None", "null", "~")
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9_]{0,30}|0[xXbBoO][0-9a-fA-F_]{1,80})")
_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*"
_QUALIFIED_NAME = rf"(::)?{_IDENTIFIER}((::|\.){_IDENTIFIER})*"
VARIABLE_PATTERN = rf"\*?{_IDENTIFIER}(\(\))?((::|\.|->){_IDENTIFIER}(\(\))?)*"
_TYPE_NAME = r"[A-Za-z_:][A-Za-z0-9_:.<>\[\], *&|]*"
# A type name without its template arguments and array bounds.
_SYMBOL = re.compile(rf"(::)?{_IDENTIFIER}(( ?::|\.| ){_IDENTIFIER})*( ?[*&]( ?const)?)*")
_SCALAR_SCHEMA = frozendict(type=["string", "number", "boolean", "null"])


def make_validation_error(message: str, hint: str, **context: int) -> PydanticCustomError:
    details = {"message": message, "hint": hint, **context}
    return PydanticCustomError(CUSTOM_ERROR_TYPE, "{message}", details)


def parse_integer(text: Any) -> int:
    hint = "write an integer such as 7, -1 or 0x1F"
    if not isinstance(text, str):
        raise make_validation_error("expected an integer", hint)
    if _INTEGER.fullmatch(text):
        with suppress(ValueError):
            return int(text, 0)
    if re.fullmatch(r"-?0[0-9]+", text):
        message = f"`{text}` could be octal or decimal"
        raise make_validation_error(message, "remove the leading zero, or use the prefix `0o`")
    raise make_validation_error(f"`{text}` is not an integer", hint)


def is_missing_value(data: Any) -> bool:
    """Whether the YAML has no value at all, as opposed to an empty string in quotes."""
    return data == "" and not isinstance(data, QuotedString)


def require_value(data: Any) -> Any:
    if is_missing_value(data):
        raise make_validation_error(MISSING_VALUE_MESSAGE, MISSING_VALUE_HINT)
    return data


def is_qualified_name(text: str) -> bool:
    return bool(re.fullmatch(_QUALIFIED_NAME, text))


def is_symbol(text: str) -> bool:
    """Whether `text` is a qualified name or a type name, as opposed to an expression."""
    open_brackets = []
    outer_text = []
    for character in text:
        if character in "<[":
            open_brackets.append(character)
        elif character in ">]":
            if not open_brackets or open_brackets.pop() + character not in ("<>", "[]"):
                return False
        elif not open_brackets:
            outer_text.append(character)
    is_balanced = not open_brackets and re.fullmatch(_TYPE_NAME, text)
    return bool(is_balanced and _SYMBOL.fullmatch("".join(outer_text)))


def _require_pattern(pattern: str, description: str, hint: str) -> AfterValidator:
    def validate_text(text: str) -> str:
        if re.fullmatch(pattern, text):
            return text
        lacks_space = re.fullmatch(r"\w+:[-\w]+", text)
        raise make_validation_error(
            f"`{text}` is not {description}", "add a space after the colon" if lacks_space else hint
        )

    return AfterValidator(validate_text)


# Editors parse `NO`, `1.5` and `null` as other types, where opmap reads a string.
Text = Annotated[str, WithJsonSchema({**_SCALAR_SCHEMA})]
ExplicitText = Annotated[Text, BeforeValidator(require_value)]
# The resolver validates a cell, because its valid forms depend on the type of its column.
CELL_SCHEMA: Final[dict[str, Any]] = {
    "anyOf": [
        {**_SCALAR_SCHEMA},
        {"type": "array", "items": {**_SCALAR_SCHEMA}},
        {"type": "object", "propertyNames": {"enum": ["value", "sizeof", "constant"]}},
    ]
}
Cell = Annotated[Any, WithJsonSchema(CELL_SCHEMA)]
Integer = Annotated[
    int,
    BeforeValidator(parse_integer),
    WithJsonSchema({"type": ["integer", "string"], "pattern": f"^{_INTEGER.pattern}$"}),
]
Reason = Annotated[Text, _require_pattern(r"(?s)\s*\S.*", "a reason", "write a non-empty string")]
Identifier = Annotated[
    Text,
    _require_pattern(
        _IDENTIFIER, "an identifier", "use ASCII letters, digits and `_`, without a leading digit"
    ),
]
MemberName = Annotated[
    Text,
    _require_pattern(
        r"[A-Za-z0-9_]+",
        "a member name",
        "use ASCII letters, digits and `_`; `text` accepts any string",
    ),
]
QualifiedName = Annotated[
    Text, _require_pattern(_QUALIFIED_NAME, "a name", "write `name`, `a::name` or `a.name`")
]
Condition = Annotated[
    Text, _require_pattern(rf"!?{_IDENTIFIER}", "a condition", 'write `MACRO` or `"!MACRO"`')
]
MacroDefinition = Annotated[
    str, _require_pattern(r"(?s)[^:=]+(=.*)?", "a macro name", "write `NAME: value`")
]
StatusCode = Annotated[
    Text,
    _require_pattern(
        rf"{_QUALIFIED_NAME}|-?(0|[1-9][0-9]{{0,9}})", "a constant", "write a name or an integer"
    ),
]
ImportName = Annotated[
    str,
    _require_pattern(
        rf"\.*{_IDENTIFIER}(\.{_IDENTIFIER})*", "an import", "write `module` or `module.Name`"
    ),
]
TypeName = Annotated[
    str,
    _require_pattern(
        _TYPE_NAME,
        "a type name",
        "write a type such as `uint32_t` or `const std::string&`; a schema contains no code",
    ),
]
Pattern = Annotated[
    str,
    _require_pattern(r"[A-Za-z0-9_]*\*[A-Za-z0-9_]*", "a pattern", "write a name with one `*`"),
]
RegionName = Annotated[
    Text,
    _require_pattern(REGION_NAME_PATTERN, "a region name", "use ASCII letters, digits and `_.-`"),
]
FilePath = Annotated[Text, _require_pattern(r"[^\x00-\x1f]+", "a path", "write it on one line")]
HeaderName = Annotated[
    str,
    _require_pattern(
        r'<[^\x00-\x1f<>"\\]+>|[^\x00-\x1f<>"\\]+', "a header name", "write `a/b.h` or `<b.h>`"
    ),
]
Variable = Annotated[
    str, _require_pattern(VARIABLE_PATTERN, "a variable", "write `name`, `*name` or `a->b.name`")
]


def _validate_cell_pattern(text: str) -> str:
    if CellPattern.parse(text) is None:
        hint = "write names and at most one bracket around `*`, as in `ns::Type::*` or `[*]`"
        raise make_validation_error(f"`{text}` is not a cell pattern", hint)
    return text


CellPatternText = Annotated[str, AfterValidator(_validate_cell_pattern)]
