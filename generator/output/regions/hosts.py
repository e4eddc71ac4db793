"""Reads the files that contain a schema's regions."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

from generator.backends.registry import BACKENDS, locate_region
from generator.diagnostics import (
    Diagnostic,
    DiagnosticList,
    Location,
    Note,
    OpmapError,
    format_path,
    make_error,
)
from generator.files import read_bytes
from generator.ir import Model, Output, RegionSite
from generator.markers import Host, convert_newlines, format_markers, parse_host
from generator.naming import NameSuggester
from generator.output.change import FileChange
from generator.output.filesystem import resolve_host_path, resolve_path
from generator.output.manifest import read_manifest
lazy from generator.schema.resolution.regions import HostDeclaration


@dataclass(frozen=True)
class HostSet:
    # Both are keyed by path relative to the output directory.
    hosts: dict[str, Host] = field(default_factory=dict)
    errors: dict[str, Collection[Diagnostic]] = field(default_factory=dict)
    # What the front ends read instead of each host, by resolved path.
    masked_contents: dict[Path, bytes] = field(default_factory=dict)

    def raise_errors(self, is_used: Callable[[str], bool]) -> None:
        paths = filter(is_used, self.errors)
        DiagnosticList(*self.errors[path] for path in paths).raise_if_any()


def read_hosts(
    declarations: Collection[HostDeclaration],
    schema_path: Path,
    directories: Iterable[Path],
    edits: Mapping[Path, FileChange],
) -> HostSet:
    """Read the hosts in the output directory, which is the first of `directories`.

    The others contain copies that the schema may import. `edits` replace files by resolved path.
    """
    host_set = HostSet()
    host_set.masked_contents.update((path, edit.expected or b"") for path, edit in edits.items())
    for index, directory in enumerate(dict.fromkeys(directories)):
        recorded = _list_recorded_regions(directory, schema_path)
        for declaration in declarations:
            path, names = declaration.path, declaration.regions.keys()
            _, recorded_names = recorded.pop(path, ("", set()))
            try:
                host = _read_host(
                    directory, path, declaration.language, declaration.location, edits
                )
                _mask_regions(host_set, host, {*names, *recorded_names})
                _check_regions_exist(host, declaration)
                host_set.hosts.setdefault(path, host)
            except OpmapError as error:
                if index == 0:
                    host_set.errors[path] = error.diagnostics
        for path, (language, recorded_names) in recorded.items():
            with suppress(OpmapError):
                host = _read_host(directory, path, language, Location(schema_path), edits)
                _mask_regions(host_set, host, recorded_names)
    return host_set


def attach_sites(model: Model, hosts: Mapping[str, Host]) -> Model:
    """Give each region of `model` the hand-written text that surrounds it."""
    names: dict[str, set[str]] = {}
    for output in model.outputs:
        names.setdefault(output.path, set()).add(output.region or "")
    texts = {
        path: convert_newlines(host.mask_regions(names.get(path, ())))
        for path, host in hosts.items()
    }
    # Rows do not depend on the code around them.
    paths = {output.path for output in model.outputs if output.path in hosts and not output.rows}
    codes = {path: hosts[path].syntax.blank_tokens(texts[path]) for path in paths}
    line_offsets = {
        path: [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        for path, text in texts.items()
    }

    def attach_site(output: Output) -> Output:
        if output.region is None or output.path not in hosts:
            return output
        location = hosts[output.path].regions[output.region].location
        text, code = texts[output.path], codes.get(output.path, "")
        offset = line_offsets[output.path][location.line - 1]
        return locate_region(replace(output, site=RegionSite(location, text, code, offset)))

    return replace(model, outputs=tuple(map(attach_site, model.outputs)))


def _read_host(
    directory: Path, path: str, language: str, location: Location, edits: Mapping[Path, FileChange]
) -> Host:
    resolved = resolve_host_path(directory, path)
    if resolved not in edits and not resolved.exists():
        message = f"`{format_path(directory / path)}` does not exist, so it has no regions"
        hint = "create it with the markers, or correct the path, which is relative to `out`"
        raise make_error(location, "marker", message, hint)
    edit = edits.get(resolved)
    content = edit.expected or b"" if edit else read_bytes(resolved, location)
    return parse_host(directory / path, content, BACKENDS[language].syntax)


def _mask_regions(host_set: HostSet, host: Host, names: Collection[str]) -> None:
    masked = host.encoding.encode(host.mask_regions(names))
    host_set.masked_contents[resolve_path(host.path)] = masked


def _check_regions_exist(host: Host, declaration: HostDeclaration) -> None:
    diagnostics = DiagnosticList()
    suggester = NameSuggester([name for name in host.regions if name not in declaration.regions])
    for name, location in declaration.regions.items():
        if name not in host.regions:
            begin, end = format_markers(name, host.syntax).splitlines()
            hint = suggester.format_hint(name, f"add the lines `{begin}` and `{end}`")
            message = f"`{format_path(host.path)}` has no markers for region `{name}`"
            note = Note(Location(host.path), "each marker must be a comment on a line of its own")
            diagnostics.add_error(location, "marker", message, hint, note)
    diagnostics.raise_if_any()


def _list_recorded_regions(directory: Path, schema_path: Path) -> dict[str, tuple[str, set[str]]]:
    """Return each host's language and the regions of the last run, which may now be obsolete."""
    recorded: dict[str, tuple[str, set[str]]] = {}
    # The plan reports an invalid manifest.
    with suppress(OpmapError):
        manifest = read_manifest(directory)
        for (path, name), (owner, language) in manifest.regions.items():
            owner_path = directory / manifest.schema_paths.get(owner, "")
            if resolve_path(owner_path) == resolve_path(schema_path):
                recorded.setdefault(path, (language, set()))[1].add(name)
    return recorded
