"""The plan: the file changes that bring the disk up to date, and their conflicts."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from generator.diagnostics import (
    Diagnostic,
    DiagnosticList,
    Location,
    OpmapError,
    format_path,
    make_error,
)
from generator.files import MANIFEST, get_relative_path, normalize_path
from generator.output import checksum
from generator.output.change import FileChange
from generator.output.conflicts import (
    Conflict,
    find_merge_in_file,
    get_overwrite_conflict,
    is_copy_of,
    make_copy_conflict,
    report_conflicts,
)
from generator.output.filesystem import (
    join_output_path,
    read_before_write,
    read_if_exists,
    resolve_path,
)
from generator.output.lock import Lock, format_lock, get_lock_path
from generator.output.manifest import Manifest, format_manifest, read_manifest
from generator.output.regions.plan import ExpectedHost, HostPlan, HostPlanner


@dataclass(frozen=True)
class ExpectedOutputs:
    """What a run must leave on disk, independent of what is there now."""

    schema_path: Path
    # None if the schema has neither outputs nor `out`.
    directory: Path | None
    # Whether `directory` is the schema's `out`, and so has the same relative path in every clone.
    is_default_directory: bool
    # Keyed by path relative to `directory`.
    files: Mapping[str, bytes]
    # Whether the run covers a relative path, and so may remove it if it is obsolete.
    is_selected: Callable[[str], bool]
    lock: Lock
    is_lock_required: bool
    inputs: tuple[Path, ...]
    # The hand-written files that contain regions, keyed as `files` is.
    hosts: Mapping[str, ExpectedHost] = frozendict()

    @property
    def host_paths(self) -> tuple[Path, ...]:
        return tuple(self.directory / path for path in self.hosts) if self.directory else ()

    @property
    def output_paths(self) -> tuple[Path, ...]:
        paths = (*self.files, *self.hosts)
        return tuple(self.directory / path for path in paths) if self.directory else ()


@dataclass(frozen=True)
class Plan:
    expected: ExpectedOutputs
    lock: FileChange
    # One change per file. Hosts are first, since an editor can make them fail. Removals are next:
    # an obsolete file may occupy a new file's path.
    outputs: Sequence[FileChange] = ()
    manifest: FileChange | None = None
    # Lists both the old and the new files, so that an interrupted run orphans neither.
    interim_manifest: bytes | None = None
    # The changes that would lose data and therefore require `force`.
    conflicts: Sequence[Diagnostic] = ()

    @property
    def all_changes(self) -> list[FileChange]:
        """One for each file, including those that are up to date."""
        return list(filter(None, (self.lock, *self.outputs, self.manifest)))

    @property
    def changes(self) -> list[FileChange]:
        return [change for change in self.all_changes if change.is_outdated]

    @property
    def expected_paths(self) -> list[Path]:
        """The files that exist after the run, and that belong in version control."""
        return [change.path for change in self.all_changes if change.expected is not None]


def diff_outputs(expected: ExpectedOutputs) -> Plan:
    """Compare `expected` with the disk, without writing."""
    lock_path = resolve_path(get_lock_path(expected.schema_path))
    lock_content = format_lock(expected.lock) if expected.is_lock_required else None
    lock = FileChange(lock_path, read_if_exists(lock_path), lock_content)
    if expected.directory is None:
        return Plan(expected, lock)
    return _DirectoryPlanner(expected, expected.directory).build_plan(lock)


class _DirectoryPlanner:
    """Plans the changes to an output directory. Paths are compared with symlinks resolved."""

    def __init__(self, expected: ExpectedOutputs, directory: Path) -> None:
        self._expected, self._directory = expected, directory
        self._schema_id = expected.lock.schema_id
        self._manifest = read_manifest(directory)
        self._resolved_inputs = set(map(resolve_path, expected.inputs))
        self._resolved_paths = {
            path: resolve_path(directory / path)
            for path in (*self._manifest.owners, *expected.files)
        }
        # The manifest after the run, without this run's outputs.
        self._retained_owners = {
            path: owner
            for path, owner in self._manifest.owners.items()
            if owner != self._schema_id
            or not (path in expected.files or expected.is_selected(path))
        }
        self._diagnostics = DiagnosticList()

    def build_plan(self, lock: FileChange) -> Plan:
        removals = self._plan_removals()
        writes = self._plan_writes(removals.keys(), lock.path)
        host_planner = HostPlanner(
            self._directory, self._manifest, self._schema_id, self._diagnostics
        )
        hosts = host_planner.build_plan(self._expected.hosts, self._expected.is_selected)
        self._check_foreign_paths()
        self._check_host_paths(hosts, writes)
        self._diagnostics.raise_if_any()
        changes = removals | writes
        conflicts = report_conflicts(
            [*self._find_conflicts(changes), *hosts.conflicts],
            self._expected.schema_path,
            None if self._expected.is_default_directory else self._directory,
        )
        changes = hosts.changes | changes
        new_owners = dict.fromkeys(self._expected.files, self._schema_id)
        owners = self._retained_owners | new_owners
        has_changes = (owners, hosts.records) != (
            self._manifest.owners,
            self._manifest.regions,
        ) or any(change.is_outdated for change in changes.values())
        original_path = self._find_original_schema(changes)
        if original_path and has_changes:
            schema_path = self._expected.schema_path
            conflicts.append(make_copy_conflict(schema_path, original_path, self._directory))
        schema_paths = self._update_schema_paths(
            has_changes or (self._expected.is_default_directory and not original_path)
        )
        manifest_path = join_output_path(self._directory, MANIFEST)
        manifest_content = format_manifest(Manifest(owners, schema_paths, hosts.records))
        return Plan(
            expected=self._expected,
            lock=lock,
            outputs=list(changes.values()),
            manifest=FileChange(manifest_path, read_if_exists(manifest_path), manifest_content),
            interim_manifest=format_manifest(
                Manifest(
                    self._manifest.owners | new_owners,
                    schema_paths,
                    self._manifest.regions | hosts.records,
                )
            ),
            conflicts=conflicts,
        )

    def _plan_removals(self) -> dict[Path, FileChange]:
        """Return the removals by resolved path. An obsolete output that is now an input stays."""
        used_paths = (*self._retained_owners, *self._expected.files)
        kept_paths = {self._resolved_paths[path] for path in used_paths} | self._resolved_inputs
        removals = {}
        for relative_path in sorted(self._manifest.owners):
            if (resolved := self._resolved_paths[relative_path]) not in kept_paths:
                with self._diagnostics.collect_errors():
                    path = join_output_path(self._directory, relative_path)
                    content = None if path.is_dir() else read_if_exists(path)
                    removals[resolved] = FileChange(path, content, None)
        return removals

    def _plan_writes(self, removed_paths: Set[Path], lock_path: Path) -> dict[Path, FileChange]:
        """Return the outputs by resolved path."""
        protected_paths = {lock_path, resolve_path(self._expected.schema_path)}
        writes: dict[Path, FileChange] = {}
        for relative_path, content in self._expected.files.items():
            resolved = self._resolved_paths[relative_path]
            with self._diagnostics.collect_errors():
                path = join_output_path(self._directory, relative_path)
                change = FileChange(path, read_before_write(path, removed_paths), content)
                is_source = not checksum.has_checksum(change.current or b"")
                if resolved in protected_paths or (is_source and resolved in self._resolved_inputs):
                    message = f"output `{relative_path}` would overwrite an input or the lock"
                    raise make_error(Location(path), "overwrite", message, "rename the output")
                if (other := writes.setdefault(resolved, change)) is not change:
                    raise _make_collision_error(path, other.path)
        for resolved, change in writes.items():
            for ancestor in filter(writes.__contains__, resolved.parents):
                error = _make_collision_error(change.path, writes[ancestor].path)
                self._diagnostics.extend(error.diagnostics)
        return writes

    def _check_foreign_paths(self) -> None:
        """Reject an output that is another schema's file on a case-insensitive file system."""
        foreign_paths = {
            normalize_path(path): path
            for path, owner in self._manifest.owners.items()
            if owner != self._schema_id
        }
        for path in self._expected.files:
            if (other_path := foreign_paths.get(normalize_path(path), path)) != path:
                message = (
                    f"`{path}` and `{other_path}` of another schema differ only in case or "
                    "Unicode normalization"
                )
                location = Location(self._directory / path)
                self._diagnostics.add_error(location, "path", message, "rename one")

    def _check_host_paths(self, hosts: HostPlan, writes: Mapping[Path, FileChange]) -> None:
        """Reject a file that would be both generated entirely and a host, by any schema."""
        generated_paths = {*writes, *map(self._resolved_paths.__getitem__, self._retained_owners)}
        for path in dict.fromkeys(key.path for key in hosts.records):
            if resolve_path(self._directory / path) in generated_paths:
                message = f"`{path}` has regions, but is also an entirely generated output"
                hint = "remove one of the outputs from its schema, and run opmap"
                self._diagnostics.add_error(Location(self._directory / path), "path", message, hint)

    def _find_conflicts(self, changes: Mapping[Path, FileChange]) -> Iterator[Conflict]:
        owners: dict[Path, str] = {}
        for path, owner in self._manifest.owners.items():
            # If two paths resolve to one file, another schema's claim takes precedence.
            if owner != self._schema_id or self._resolved_paths[path] not in owners:
                owners[self._resolved_paths[path]] = owner
        for resolved, change in changes.items():
            if reason := get_overwrite_conflict(change, owners.get(resolved), self._schema_id):
                path = change.path.relative_to(self._directory).as_posix()
                merge = find_merge_in_file(change.path, path, change.current or b"")
                yield merge or Conflict.from_change(change, reason)

    def _find_original_schema(self, changes: Mapping[Path, FileChange]) -> Path | None:
        """Return the schema that wrote here, if this one is a copy of it with the same id."""
        schema_path = self._expected.schema_path
        if recorded_path := self._manifest.schema_paths.get(self._schema_id):
            candidates = {self._directory / recorded_path}
        else:
            # Version 1 records no path, but the banners have the schema's file name.
            names = (checksum.find_schema_name(c.current or b"") for c in changes.values())
            candidates = {schema_path.parent / name for name in names if name}
        originals = (path for path in candidates if is_copy_of(schema_path, path, self._schema_id))
        return min(map(resolve_path, originals), default=None)

    def _update_schema_paths(self, replace_recorded_path: bool) -> dict[str, str]:
        """Vendoring from a clone at another path must not make the manifest outdated."""
        schema_paths = dict(self._manifest.schema_paths)
        if replace_recorded_path or self._schema_id not in schema_paths:
            schema_paths[self._schema_id] = get_relative_path(
                resolve_path(self._expected.schema_path), resolve_path(self._directory)
            )
        return schema_paths


def _make_collision_error(path: Path, other_path: Path) -> OpmapError:
    message = f"outputs `{format_path(path)}` and `{format_path(other_path)}` overlap via a symlink"
    return make_error(Location(path), "path", message, "rename one, or remove the symlink")
