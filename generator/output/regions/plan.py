"""Plans the changes to hosts: fills the schema's regions, and empties its obsolete ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from generator.backends.registry import BACKENDS
from generator.diagnostics import DiagnosticList, Location, OpmapError, format_path, make_error
from generator.markers import Host, parse_host
from generator.output import checksum
from generator.output.atomic import ConcurrentEditError
from generator.output.change import FileChange
from generator.output.conflicts import OWNER_CONFLICT, Conflict, find_merge_in_region
from generator.output.filesystem import read_if_exists, resolve_host_path
from generator.output.manifest import Manifest, RegionKey, RegionRecord
from generator.output.regions import body


class ExpectedHost(NamedTuple):
    # The file as it was when `bodies` were rendered.
    host: Host
    language: str
    bodies: Mapping[str, str]
    # Set if `host` is the `expected` of this edit, and not what is on disk.
    edit: FileChange | None = None


@dataclass(frozen=True)
class HostPlan:
    # The manifest's regions after the run.
    records: dict[RegionKey, RegionRecord]
    # Keyed by resolved path.
    changes: dict[Path, FileChange] = field(default_factory=dict)
    conflicts: list[Conflict] = field(default_factory=list)


class HostPlanner:
    def __init__(
        self, directory: Path, manifest: Manifest, schema_id: str, diagnostics: DiagnosticList
    ) -> None:
        self._directory, self._manifest, self._schema_id = directory, manifest, schema_id
        self._diagnostics = diagnostics
        self._plan = HostPlan(dict(manifest.regions))

    def build_plan(
        self, hosts: Mapping[str, ExpectedHost], is_selected: Callable[[str], bool]
    ) -> HostPlan:
        obsolete: dict[str, dict[str, str]] = {}
        for key, (owner, language) in self._manifest.regions.items():
            if owner == self._schema_id and (key.path in hosts or is_selected(key.path)):
                del self._plan.records[key]
                obsolete.setdefault(key.path, {})[key.name] = language
        for path, expected in hosts.items():
            try:
                self._plan_host(path, expected, obsolete.pop(path, {}))
            except ConcurrentEditError:
                raise
            except OpmapError as error:
                self._diagnostics.extend(error.diagnostics)
        for path, languages in obsolete.items():
            self._plan_former_host(path, languages)
        return self._plan

    def _plan_host(self, path: str, expected: ExpectedHost, recorded: Mapping[str, str]) -> None:
        resolved = resolve_host_path(self._directory, path)
        if other := self._plan.changes.get(resolved):
            message = f"outputs `{path}` and `{format_path(other.path)}` overlap via a symlink"
            hint = "list all regions of a file under one path"
            raise make_error(Location(expected.host.path), "path", message, hint)
        current = read_if_exists(resolved)
        host = _refresh_host(expected, current)
        bodies = _empty_regions(host, recorded.keys() - expected.bodies.keys())
        for name, expected_body in expected.bodies.items():
            if not body.is_current(host, name, expected_body):
                bodies[name] = expected_body
            self._check_overwrite(RegionKey(path, name), host, bodies.get(name))
            self._plan.records[RegionKey(path, name)] = RegionRecord(
                self._schema_id, expected.language
            )
        self._add_change(resolved, host, current, bodies)

    def _plan_former_host(self, path: str, languages: Mapping[str, str]) -> None:
        """A file that is gone, or whose markers are, is already the user's alone."""
        try:
            resolved = resolve_host_path(self._directory, path)
            current = read_if_exists(resolved)
            syntax = BACKENDS[next(iter(languages.values()))].syntax
            host = parse_host(self._directory / path, current or b"", syntax)
        except OpmapError:
            return
        bodies = _empty_regions(host, set(languages))
        # Another path of the schema may name the same file.
        if bodies and resolved not in self._plan.changes:
            self._add_change(resolved, host, current, bodies)

    def _add_change(
        self, resolved: Path, host: Host, current: bytes | None, bodies: Mapping[str, str]
    ) -> None:
        change = FileChange(host.path, current, host.replace_bodies(bodies), is_host=True)
        self._plan.changes[resolved] = change

    def _check_overwrite(self, key: RegionKey, host: Host, new_body: str | None) -> None:
        """`new_body` is None if the region is up to date."""
        current_body, record = host.get_body(key.name), self._manifest.regions.get(key)
        if record and record.owner != self._schema_id:
            reason = OWNER_CONFLICT
        elif new_body is None or not current_body.strip():
            return
        elif merge := find_merge_in_region(host, *key):
            self._plan.conflicts.append(merge)
            return
        elif not body.has_checksum(current_body):
            reason = "contains hand-written text"
        elif not (
            body.is_intact(host, key.name) or body.has_expected_code(host, key.name, new_body)
        ):
            reason = "was edited by hand"
        elif not record and _find_schema_name(current_body) != _find_schema_name(new_body):
            reason = "was generated from another schema"
        else:
            return
        new_content = host.replace_bodies({key.name: new_body or current_body})
        change = FileChange(host.path, host.replace_bodies({}), new_content)
        self._plan.conflicts.append(Conflict.from_change(change, reason, key.name))


def _find_schema_name(text: str) -> str | None:
    return checksum.find_schema_name(text.encode(errors="replace"))


def _empty_regions(host: Host, names: set[str]) -> dict[str, str]:
    """An edited region contains hand-written text, so it remains."""
    return {name: "" for name in names if name in host.regions and body.is_intact(host, name)}


def _refresh_host(expected: ExpectedHost, current: bytes | None) -> Host:
    """Return the file to fill. Other schemas may have filled their regions since rendering."""
    old = expected.host
    if current == (expected.edit.current if expected.edit else old.replace_bodies({})):
        return old
    if current is not None and not expected.edit:
        new, empty = parse_host(old.path, current, old.syntax), dict.fromkeys(old.regions, "")
        is_unedited = all(
            name in new.regions and new.get_body(name) == old.get_body(name)
            for name in expected.bodies
        )
        if is_unedited and new.replace_bodies(empty) == old.replace_bodies(empty):
            return new
    raise ConcurrentEditError.from_path(old.path)
