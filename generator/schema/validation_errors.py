"""Converts pydantic validation errors to diagnostics at their schema locations."""

from collections.abc import Sequence
from functools import cache
from typing import Any, get_args, get_origin

from pydantic_core import ErrorDetails

from generator.diagnostics import Diagnostic, Note, format_list
from generator.naming import NameSuggester
from generator.schema.document import YamlNode
from generator.schema.fields import CUSTOM_ERROR_TYPE
from generator.schema.models import SchemaSpec
from generator.schema.spec import Spec

# The expected form and the hint, by pydantic error type.
_TYPE_ERRORS = frozendict(
    dict_type=("a mapping", "write `key: value` entries"),
    model_type=("a mapping", "write `key: value` entries"),
    tuple_type=("a list", "write `[a, b]`"),
    list_type=("a list", "write `[a, b]`"),
    string_type=("a string", "quote a string that starts with a bracket"),
    bool_type=("a boolean", "write `true` or `false`"),
    bool_parsing=("a boolean", "write `true` or `false`"),
)


def convert_validation_error(error: ErrorDetails, root: YamlNode) -> Diagnostic:
    path = error["loc"]
    context = error.get("ctx", {})
    node, subject = _find_node(root, path)
    if error["type"] == "extra_forbidden":
        hint = _suggest_key(error)
        return Diagnostic(node.key_location, "unknown-key", f"unknown key {subject}", hint)
    if error["type"] == "missing":
        message = f"{subject} requires the key `{path[-1]}`"
        return Diagnostic(node.key_location, "shape", message, f"add `{path[-1]}:`")
    if "duplicate_index" in context:
        note = Note((node / context["first_index"]).key_location, "first defined here")
        location = (node / context["duplicate_index"]).key_location
        return Diagnostic(location, "duplicate", context["message"], context["hint"], (note,))
    if "item_index" in context:
        location = (node / context["item_index"]).value_location
        return Diagnostic(location, "shape", f"in {subject}, {context['message']}", context["hint"])
    if error["type"] == CUSTOM_ERROR_TYPE:
        location = node.key_location if path[-1] == "[key]" else node.value_location
        return Diagnostic(location, "shape", context["message"], context["hint"])
    if error["type"] == "string_type" and isinstance(path[-1], int):
        subject = f"item {path[-1] + 1} of {subject}"
    if error["type"] == "literal_error":
        expected = context["expected"].replace("'", "`")
        suggester = NameSuggester(expected.split("`")[1::2])
        hint = suggester.format_hint(str(error["input"]), "use one of these values")
    else:
        expected, hint = _TYPE_ERRORS.get(error["type"], ("of another type", error["msg"]))
    return Diagnostic(node.value_location, "shape", f"{subject} must be {expected}", hint)


def _find_node(root: YamlNode, path: Sequence[str | int]) -> tuple[YamlNode, str]:
    """Return the deepest node on `path`, and its name for use in a message."""
    node = root
    subject = "the schema"
    for key in path:
        if (child := node / key) is not node:
            node = child
            subject = f"`{key}`" if isinstance(key, str) else subject
    return node, subject


def _suggest_key(error: ErrorDetails) -> str:
    model = _find_model(error["loc"][:-1])
    if error["input"] == "":
        default = "if this is part of a string that contains a comma, quote that string"
    else:
        default = f"the valid keys are {format_list(_get_key_types(model), 20)}"
    return _get_key_suggester(model).format_hint(str(error["loc"][-1]), default)


@cache
def _get_key_types(model: type[Spec]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


@cache
def _get_key_suggester(model: type[Spec]) -> NameSuggester:
    return NameSuggester(_get_key_types(model))


def _find_model(path: Sequence[str | int]) -> type[Spec]:
    """Return the model that validates the mapping at `path`."""
    model: type[Spec] = SchemaSpec
    keys = iter(path)
    for key in keys:
        if (annotation := _get_key_types(model).get(str(key))) is not None:
            types = _flatten_annotation(annotation)
            model = next((t for t in types if isinstance(t, type) and issubclass(t, Spec)), model)
            if any(get_origin(type_) is dict for type_ in types):
                next(keys, None)  # Skip a user-defined name, which may equal a schema key.
    return model


def _flatten_annotation(annotation: Any) -> list[Any]:
    nested = (type_ for argument in get_args(annotation) for type_ in _flatten_annotation(argument))
    return [annotation, *nested]
