"""Completes the outputs that a run covers: builds region bodies, and runs formatters."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from generator.ir import Model, Output
from generator.markers import Host
from generator.output.formatters import Formatter, guard_regions, remove_guards
from generator.output.regions import body
from generator.output.regions.plan import ExpectedHost
from generator.output.render import RenderedOutputs


class SelectedOutputs(NamedTuple):
    files: dict[str, bytes]
    hosts: dict[str, ExpectedHost]
    # The hosts, and the formatters' configuration files.
    inputs: list[Path]


def finish_outputs(
    model: Model,
    rendered: RenderedOutputs,
    directory: Path,
    is_selected: Callable[[str], bool],
    hosts: Mapping[str, Host],
) -> SelectedOutputs:
    """Return the selected outputs, and the generated files that they depend on."""
    paths = rendered.add_dependencies(filter(is_selected, rendered.dependencies))
    outputs = {path: item for item in model.outputs for path in (item.path, item.source)}
    selected = SelectedOutputs({}, {}, [])
    for path in filter(paths.__contains__, rendered.dependencies):
        output = outputs[path]
        name = output.formatter
        formatter = Formatter(name, output.location, directory / path) if name else None
        if path in rendered.files:
            content = rendered.files[path]
            selected.files[path] = formatter.format_file(content, path) if formatter else content
        elif is_selected(path):
            host = hosts[path]
            bodies = _build_bodies(host, output, rendered.regions[path])
            bodies = formatter.format_regions(host, bodies) if formatter else bodies
            selected.hosts[path] = ExpectedHost(host, output.language, bodies)
            selected.inputs.append(host.path)
        selected.inputs.extend(formatter.find_config_files() if formatter else ())
    return selected


def _build_bodies(host: Host, output: Output, codes: Mapping[str, str]) -> dict[str, str]:
    """`output` is any region of `host`."""
    assert output.site is not None
    is_legacy = body.uses_legacy_encoding(output.site.text)

    def prepare_code(code: str) -> str:
        code = code.encode(errors="backslashreplace").decode().strip("\n") + "\n"
        return remove_guards(body.escape_non_ascii(code) if is_legacy else code, host.syntax)

    codes = {name: prepare_code(code) for name, code in codes.items()}
    codes = codes if output.formatter else guard_regions(host, codes)
    return {name: body.build_body(host, name, code) for name, code in codes.items()}
