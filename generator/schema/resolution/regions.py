"""Splits an output that has `regions` into one output spec per region."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from generator.backends.registry import BACKENDS
from generator.diagnostics import DiagnosticList, Location, OpmapError, format_list, make_error
from generator.files import is_contained_path
from generator.schema import Schema
from generator.schema.document import YamlNode
from generator.schema.models import OutputSpec
from generator.schema.resolution.languages import check_options, resolve_language

_HOST_KEYS = ("regions", "language", "standard", "formatter")
_FILE_KEYS = ("regions", "formatter", "banner", "guard", "source")


class HostDeclaration(NamedTuple):
    path: str
    location: Location
    language: str
    regions: Mapping[str, Location]


def list_hosts(schema: Schema) -> list[HostDeclaration]:
    """Return the valid outputs that have regions. Imports need them before any resolution."""
    hosts = []
    for path, definition in schema.outputs.items():
        spec, node = definition.spec, definition.node
        if spec and spec.regions and is_contained_path(path):
            with suppress(OpmapError):
                regions = {name: (node / "regions" / name).key_location for name in spec.regions}
                language = _resolve_host_language(path, spec, node)
                hosts.append(HostDeclaration(path, node.key_location, language, regions))
    return hosts


def split_regions(
    path: str, spec: OutputSpec, node: YamlNode, diagnostics: DiagnosticList
) -> Iterator[tuple[str | None, OutputSpec, YamlNode]]:
    """Yield each region's name, spec and node, or None with those of an entire file."""
    if spec.regions is None:
        yield None, spec, node
        return
    language = _resolve_host_language(path, spec, node)
    if not spec.regions:
        message = f"`regions` of `{path}` is empty"
        raise make_error(node.key_location, "shape", message, "add a region, or remove the output")
    if keys := [key for key in node.data if key not in _HOST_KEYS]:
        message = f"key `{keys[0]}` cannot be used beside `regions`"
        hint = f"move it into a region; the file itself takes {format_list(_HOST_KEYS)}"
        raise make_error((node / keys[0]).key_location, "shape", message, hint)
    check_options(language, spec, node, diagnostics)
    for name, region in spec.regions.items():
        region_node = node / "regions" / name
        for key in filter(region_node.data.__contains__, _FILE_KEYS):
            message = f"key `{key}` applies to a file, not to region `{name}`"
            hint = "move it beside `regions`" if key == "formatter" else "remove it"
            diagnostics.add_error((region_node / key).key_location, "shape", message, hint)
        own_language = resolve_language(path, region, region_node) if region.language else language
        backend = BACKENDS.get(own_language)
        if backend is None or backend.syntax is not BACKENDS[language].syntax:
            message = f"a `{language}` file cannot contain a `{own_language}` region"
            location = (region_node / "language").value_location
            raise make_error(location, "language", message, "remove `language`")
        if region.template and not backend.is_extensible:
            message = f"key `template` is not supported for a `{language}` region"
            raise make_error(
                (region_node / "template").key_location, "language", message, "remove it"
            )
        inherited: dict[str, object] = {"language": own_language, "formatter": spec.formatter}
        if region.standard is None and spec.standard in backend.standards:
            inherited["standard"] = spec.standard
        yield name, region.model_copy(update=inherited), region_node


def _resolve_host_language(path: str, spec: OutputSpec, node: YamlNode) -> str:
    # Only a built-in language has a known comment syntax.
    return resolve_language(path, spec.model_copy(update={"template": None}), node)
