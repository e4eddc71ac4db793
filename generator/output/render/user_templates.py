"""Runs a user's template in a sandbox, and locates its errors."""

import json
import re
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath
from typing import Any, override

from jinja2 import BaseLoader, ChoiceLoader, Environment, TemplateNotFound, TemplateSyntaxError
from jinja2.exceptions import SecurityError
from jinja2.loaders import split_template_path
from jinja2.sandbox import ImmutableSandboxedEnvironment

from generator.backends.comments import BANNER_WIDTH, format_line_comments, terminate_comment
from generator.diagnostics import Location, OpmapError, make_error
from generator.files import read_text
from generator.ir import Model, Output
from generator.output.render.context import build_context
from generator.output.render.environment import create_builtin_loader, create_environment

_DEFAULT_HINT = "the variables are `enums`, `mappings`, `output`, `banner` and `builtin`"
_HINTS: dict[type, str] = {
    TemplateSyntaxError: "check that each `{{`, `{%` and block is closed",
    TemplateNotFound: "templates are searched in the directory of the output's template",
    SecurityError: "a template can only read its variables",
}


class _Sandbox(ImmutableSandboxedEnvironment):
    @override
    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # The built-in views contain locations, and the methods of a path access the file system.
        return not isinstance(obj, PurePath) and super().is_safe_attribute(obj, attr, value)


class _RecordingLoader(BaseLoader):
    """Loads templates from one directory, and records their paths."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self.loaded_paths: list[Path] = []

    @override
    def get_source(
        self, environment: Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        path = self._directory.joinpath(*split_template_path(template))
        if not path.is_file():
            raise TemplateNotFound(template, f"template `{template}` not found")
        self.loaded_paths.append(path)
        return read_text(path), str(path), lambda: True


def render_user_template(
    model: Model, output: Output, context: dict[str, Any], inputs: list[Path]
) -> str:
    """Render `output.template`, and append the templates that it loads to `inputs`."""
    assert output.template is not None
    # Reports an unreadable template at the schema's line.
    read_text(output.template, output.location)
    loader = _RecordingLoader(output.template.parent)
    sandbox = create_environment(_Sandbox, ChoiceLoader([create_builtin_loader(), loader]))
    format_comment = partial(_format_comment, is_c=output.language in ("c", "cpp", "xmacro"))
    sandbox.filters |= {"quote": _quote_string, "comment": format_comment}
    try:
        text = sandbox.get_template(output.template.name).render(
            context | build_context(model, output)
        )
    except OpmapError:
        raise
    except Exception as error:  # A template expression can raise any exception.
        message = getattr(error, "message", None) or f"{type(error).__name__}: {error}"
        location = _locate_error(error, loader.loaded_paths)
        hint = _HINTS.get(type(error), _DEFAULT_HINT)
        raise make_error(location, "template", message, hint) from None
    inputs += loader.loaded_paths
    return re.sub(r"\r+\n", "\n", text)


def _locate_error(error: Exception, templates: list[Path]) -> Location:
    if isinstance(error, TemplateSyntaxError) and error.filename:
        return Location(Path(error.filename), error.lineno)
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename) in templates:
            return Location(Path(frame.filename), frame.lineno or 1)
    return Location(templates[0])


def _quote_string(text: object) -> str:
    return json.dumps(str(text), ensure_ascii=False).replace("\ufeff", "\\ufeff")


def _format_comment(text: str, marker: str, *, is_c: bool) -> str:
    lines = format_line_comments(text, marker, BANNER_WIDTH)
    return "\n".join(terminate_comment(line, marker, is_c=is_c) for line in lines)
