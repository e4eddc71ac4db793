"""Renders the bytes of every output, in memory."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment

from generator.backends.comments import BANNER_WIDTH
from generator.backends.output_file import OutputFile
from generator.backends.registry import BACKENDS, plan_files
from generator.diagnostics import DiagnosticList, Location, make_error
from generator.ir import Model, Output
from generator.output import checksum
from generator.output.formatters import guard_file, remove_guards
from generator.output.render.environment import create_builtin_environment
lazy from generator.output.render.user_templates import render_user_template


class RenderedOutputs(NamedTuple):
    files: dict[str, bytes]
    # The user templates that were read.
    inputs: list[Path]
    dependencies: dict[str, list[str]]
    # By path and name: each region's code, without indentation, checksum or guards.
    regions: dict[str, dict[str, str]]

    def add_dependencies(self, paths: Iterable[str]) -> set[str]:
        """Return `paths` and the outputs that they include or import, transitively."""
        visited = set[str]()
        pending = list(paths)
        while pending:
            if (path := pending.pop()) not in visited:
                visited.add(path)
                pending += self.dependencies.get(path, ())
        return visited


def render_outputs(model: Model, diagnostics: DiagnosticList) -> RenderedOutputs:
    """A region is rendered only if it has its `site`."""
    environment = create_builtin_environment()
    rendered = RenderedOutputs({}, [], {}, {})
    declared_names: dict[object, set[str]] = {}
    for output in model.outputs:
        names = declared_names.setdefault(
            (output.path, output.namespace, output.enclosing_classes), set()
        )
        if site := output.site:
            site = site._replace(reserved_names=site.reserved_names | names)
        elif output.region:
            continue
        with diagnostics.collect_errors():
            output_diagnostics = DiagnosticList()
            files = plan_files(
                model, replace(output, site=site) if site else output, output_diagnostics
            )
            output_diagnostics.raise_if_any()
            for file in files:
                text = _render_file(model, output, file, environment, rendered.inputs)
                rendered.dependencies.setdefault(file.path, []).extend(file.dependencies)
                names.update(file.declared_names)
                if output.region:
                    rendered.regions.setdefault(file.path, {})[output.region] = text
                else:
                    rendered.files[file.path] = _finish_file(output, file, text)
    return rendered


def _finish_file(output: Output, file: OutputFile, text: str) -> bytes:
    if backend := BACKENDS.get(output.language):
        if output.formatter:
            text = remove_guards(text, backend.syntax)
        else:
            text = guard_file(text, backend.syntax, output.template is not None)
    return checksum.insert_checksum(text.encode(errors="backslashreplace"), file.path)


def _format_banner(model: Model, output: Output, file: OutputFile) -> str:
    notice = checksum.format_notice(model.schema_path.name)
    if not output.region:
        notice = f"{output.banner.rstrip()}\n\n{notice}\n{checksum.format_placeholder()}"
    return "\n".join(file.format_comment(notice, BANNER_WIDTH))


def _render_file(
    model: Model, output: Output, file: OutputFile, environment: Environment, inputs: list[Path]
) -> str:
    banner = _format_banner(model, output, file)
    context = {"file": file.view, "banner": banner, "is_region": output.region is not None}
    if output.template is None or file.path != output.path:
        return file.format_builtin(environment.get_template(file.template).render(context))

    text = render_user_template(model, output, context | {"builtin": file.template}, inputs)
    location = Location(output.template)
    encoded = text.encode(errors="replace")
    if not (
        checksum.find_schema_name(encoded) if output.region else checksum.has_checksum(encoded)
    ):
        if not file.template:
            hint = 'start it with `{{ banner | comment("//") }}`, using your comment marker'
            raise make_error(
                location, "template", "the output has no banner for its checksum", hint
            )
        text = f"{banner}\n\n{text}"
    try:
        return file.format_custom(text)
    except ValueError as error:
        message = f"the output is not valid {output.language}: {error}"
        raise make_error(location, "template", message, "correct the template") from None
