"""Validators that expand the shorthand forms of a schema to their full forms.

`input_type` is the union of the accepted forms, which pydantic publishes in the JSON Schema.
"""

from typing import Any

from pydantic import BeforeValidator

from generator.schema.fields import make_validation_error, require_value


def accept_scalar(key: str, input_type: Any) -> BeforeValidator:
    """Expand a scalar to `{key: scalar}`."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str) else value, input_type
    )


def accept_empty(input_type: Any) -> BeforeValidator:
    """Expand a key without a value to an empty mapping."""
    return BeforeValidator(lambda value: value or {}, input_type)


def accept_name_list(input_type: Any) -> BeforeValidator:
    """Expand a list of names to a mapping with empty values."""
    return BeforeValidator(_expand_name_list, input_type)


def accept_list_type() -> BeforeValidator:
    """Convert the type `[name]`, which YAML parses as a list, back to a string."""
    return BeforeValidator(_format_list_type, str | list[str])


def _format_list_type(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    if len(value) != 1 or not isinstance(value[0], str):
        raise make_validation_error("a list type has one element type", "write `[string]`")
    return f"[{value[0]}]"


def accept_positions(input_type: Any) -> BeforeValidator:
    """Expand a list of names to a mapping of each name to its index. `_` skips an index."""

    def expand_positions(value: Any) -> Any:
        if not isinstance(value, list):
            return value
        _expand_name_list([name for name in value if name != "_"])
        return {name: str(index) for index, name in enumerate(value) if name != "_"}

    return BeforeValidator(expand_positions, input_type)


def _expand_name_list(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    for index, item in enumerate(value):
        if not isinstance(item, str):
            hint = "to add attributes, write a mapping of `name: {...}` entries instead"
            raise make_validation_error(f"item {index + 1} must be a name", hint, item_index=index)
    indexes: dict[str, int] = {}
    for index, name in enumerate(map(require_value, value)):
        if (first_index := indexes.setdefault(name, index)) != index:
            raise make_validation_error(
                f"duplicate name `{name}`",
                "remove one of them",
                first_index=first_index,
                duplicate_index=index,
            )
    return dict.fromkeys(value, "")
