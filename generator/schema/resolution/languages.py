"""Determines an output's language, and rejects the options that its back end lacks."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from generator.backends.registry import BACKENDS, COMMON_OPTIONS, OPTIONAL_FEATURES
from generator.diagnostics import DiagnosticList, RuleId, format_list, make_error
from generator.naming import NameSuggester
from generator.schema.document import YamlNode
from generator.schema.function_models import MissSpec
from generator.schema.models import OutputSpec

TEMPLATE_LANGUAGE = "template"


def resolve_language(path: str, spec: OutputSpec, node: YamlNode) -> str:
    """Return a built-in language, or `TEMPLATE_LANGUAGE` if the output is only a template."""
    suffix = PurePosixPath(path).suffix
    implied = (name for name, backend in BACKENDS.items() if suffix in backend.extensions)
    language = spec.language or next(implied, None)
    if language in BACKENDS and (BACKENDS[language].is_extensible or not spec.template):
        return language
    if spec.formatter and spec.template:
        message = f"key `formatter` is not supported for `{path}`, which has no built-in language"
        raise make_error((node / "formatter").key_location, "language", message, "remove it")
    if spec.template:
        return TEMPLATE_LANGUAGE
    if language is None:
        hint = f"add `language:` with one of {format_list(BACKENDS, 20)}, or add `template:`"
        hint = "add `language: c` or `language: cpp`" if suffix == ".h" else hint
        message = f"cannot infer the language of `{path}` from its extension"
        raise make_error(node.key_location, "language", message, hint)
    default_hint = f"use one of {format_list(BACKENDS, 20)}, or add `template:`"
    hint = NameSuggester(BACKENDS).format_hint(language, default_hint)
    location = (node / "language").value_location
    raise make_error(location, "language", f"unknown language `{language}`", hint)


def check_options(
    language: str, spec: OutputSpec, node: YamlNode, diagnostics: DiagnosticList
) -> None:
    backend = BACKENDS[language]
    for option, label, option_node in _find_used_options(spec, node):
        if option not in backend.options:
            rule: RuleId = "signature" if option.startswith("function.") else "language"
            languages = format_list(
                name for name, other in BACKENDS.items() if option in other.options
            )
            message = f"key `{label}` is not supported for language `{language}`"
            diagnostics.add_error(
                option_node.key_location, rule, message, f"remove it; it applies to {languages}"
            )
    if "formatter" in node.data and spec.formatter not in (None, *backend.syntax.formatters):
        message = f"formatter `{spec.formatter}` is not supported for language `{language}`"
        names = format_list(backend.syntax.formatters)
        location = (node / "formatter").value_location
        hint = f"use {names}" if names else "remove it"
        diagnostics.add_error(location, "language", message, hint)
    pattern, hint = backend.import_syntax
    for index, item in enumerate(spec.imports):
        if "imports" in backend.options and not re.fullmatch(pattern, item):
            location = (node / "imports" / index).value_location
            diagnostics.add_error(location, "shape", f"`{item}` is not an import", hint)
    if backend.standards and spec.standard not in (None, *backend.standards):
        message = f"standard {spec.standard} is not supported for language `{language}`"
        hint = f"use {format_list(sorted(backend.standards))}"
        diagnostics.add_error((node / "standard").value_location, "language", message, hint)


def _find_used_options(spec: OutputSpec, node: YamlNode) -> Iterator[tuple[str, str, YamlNode]]:
    """Yield each language-dependent option: its registry name, its YAML form and its node."""
    yield from ((key, key, node / key) for key in node.data if key not in COMMON_OPTIONS)
    if spec.class_ and spec.class_.table:
        yield "class.table", "table", node / "class" / "table"
    for section, functions in (("functions", spec.functions or {}), ("tables", spec.tables)):
        for name, function in functions.items():
            function_node = node / section / name
            miss = function.miss
            for key in function_node.data:
                if f"function.{key}" in OPTIONAL_FEATURES:
                    yield f"function.{key}", key, function_node / key
            if miss == "throw" or (isinstance(miss, MissSpec) and miss.is_throw):
                yield "function.miss.throw", "miss: throw", function_node / "miss"
