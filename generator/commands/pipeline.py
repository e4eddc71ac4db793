"""The steps that `generate` and `check` share: from a schema file to a plan."""

import gc
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import filterfalse
from pathlib import Path

from generator.diagnostics import (
    Diagnostic,
    DiagnosticList,
    Location,
    OpmapError,
    format_list,
    format_path,
    make_error,
)
from generator.files import get_overlay, overlay_files
from generator.ir import Model
from generator.output.change import FileChange
from generator.output.filesystem import resolve_path
from generator.output.lock import (
    Lock,
    check_lock,
    check_symlink_lock,
    is_lock_required,
    load_lock,
    update_lock,
)
from generator.output.manifest import read_manifest
from generator.output.plan import ExpectedOutputs, Plan, diff_outputs
from generator.output.regions.hosts import attach_sites, read_hosts
from generator.output.regions.plan import ExpectedHost
lazy from generator.frontends import share_worker
lazy from generator.frontends.scan_reader import share_scans
lazy from generator.output.render import render_outputs
lazy from generator.output.render.selection import finish_outputs
lazy from generator.schema import load_schema
lazy from generator.schema.resolution import resolve_schema
lazy from generator.schema.resolution.regions import list_hosts

type StrPath = str | os.PathLike[str]
DEFAULT_SCHEMA = "schema/ops.yaml"


@dataclass(frozen=True)
class OutputFilter:
    """The `only` globs. No glob selects every output."""

    globs: Sequence[str]

    def matches(self, path: str) -> bool:
        return not self.globs or any(fnmatchcase(path, glob) for glob in self.globs)

    def find_unmatched(self, paths: Collection[str]) -> list[str]:
        return [glob for glob in self.globs if not any(fnmatchcase(path, glob) for path in paths)]


@dataclass(frozen=True)
class Compilation:
    """A schema's rendered outputs. Independent of the lock and of the generated files on disk."""

    model: Model
    directory: Path | None
    selection: OutputFilter
    # `build_plan` raises these together with the lock's errors.
    diagnostics: Sequence[Diagnostic]
    invalid_enums: Collection[str]
    all_paths: Collection[str] = ()
    # The selected outputs and their dependencies.
    files: Mapping[str, bytes] = frozendict()
    inputs: tuple[Path, ...] = ()
    hosts: Mapping[str, ExpectedHost] = frozendict()

    @property
    def is_default_directory(self) -> bool:
        default = self.model.output_directory
        return bool(
            default and self.directory and resolve_path(default) == resolve_path(self.directory)
        )

    @property
    def standards(self) -> tuple[str, ...]:
        standards = {
            f"{output.language}{output.standard}"
            for output in self.model.outputs
            if output.language in ("c", "cpp") and output.path in self.files
        }
        return tuple(sorted(standards))


@contextmanager
def disable_garbage_collection() -> Iterator[None]:
    """A run allocates many objects and frees none, so collection would double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@disable_garbage_collection()
def compile_schema(
    path: Path,
    out: StrPath | None,
    only: Sequence[str],
    host_edits: Sequence[FileChange] = (),
    accept_error: Callable[[Diagnostic], bool] | None = None,
) -> Compilation:
    """Load, resolve and render the schema at `path` in memory.

    Each of `host_edits` is an unsaved change to a file with regions: the schema sees `expected`,
    and the plan writes it with its regions filled, provided that the file still has `current`.
    An error of the resolver for which `accept_error` returns true is omitted.
    """
    if not (os.path.lexists(path) or resolve_path(path) in get_overlay()):
        message = f"schema `{format_path(path)}` does not exist"
        hint = "pass its path with `--schema`, or create it with `opmap init`"
        raise make_error(Location(path), "file", message, hint)
    # A schema has one lock and one meaning, regardless of the symlink that names it.
    schema_path = resolve_path(path) if path.is_symlink() else path
    with share_worker(), share_scans():
        schema = load_schema(schema_path)
        directory = schema.output_directory if out is None else Path(out)
        selection = OutputFilter([only] if isinstance(only, str) else only)
        edits = {resolve_path(edit.path): edit for edit in host_edits}
        directories = filter(None, (directory, schema.output_directory))
        host_set = read_hosts(list_hosts(schema), schema_path, directories, edits)
        # These come first, because a host with invalid markers cannot be imported correctly.
        host_set.raise_errors(selection.matches)
        with overlay_files(host_set.masked_contents):
            model, diagnostics, invalid_enums = resolve_schema(schema)
    if directory and host_set.errors:
        inputs = set(map(resolve_path, model.inputs))
        host_set.raise_errors(lambda host: resolve_path(directory / host) in inputs)
    if accept_error:
        diagnostics = DiagnosticList(filterfalse(accept_error, diagnostics))
    model = attach_sites(model, host_set.hosts)
    rendered = None if diagnostics else render_outputs(model, diagnostics)
    diagnostics.extend(check_symlink_lock(path, schema_path))
    if directory is None and model.outputs:
        hint = "add it, or pass `--out`"
        diagnostics.add_error(Location(schema_path), "shape", "missing key `out`", hint)
    compilation = Compilation(model, directory, selection, diagnostics, invalid_enums)
    if diagnostics or rendered is None:
        return compilation
    all_paths = dict.fromkeys([*rendered.files, *(output.path for output in model.outputs)])
    selected = finish_outputs(
        model, rendered, directory or Path(), selection.matches, host_set.hosts
    )
    return replace(
        compilation,
        all_paths=all_paths,
        files=selected.files,
        hosts={
            name: host._replace(edit=edits.get(resolve_path(host.host.path)))
            for name, host in selected.hosts.items()
        },
        inputs=tuple(dict.fromkeys([path, *model.inputs, *rendered.inputs, *selected.inputs])),
    )


@disable_garbage_collection()
def build_plan(compilation: Compilation, accept_breaking: bool = False) -> Plan:
    """Compute the file changes without writing to disk."""
    model, directory = compilation.model, compilation.directory
    lock = _load_checked_lock(compilation, accept_breaking)
    DiagnosticList(_check_globs(compilation, lock.schema_id)).raise_if_any()
    expected = ExpectedOutputs(
        schema_path=model.schema_path,
        directory=directory,
        is_default_directory=compilation.is_default_directory,
        files=compilation.files,
        is_selected=compilation.selection.matches,
        lock=update_lock(lock, model),
        is_lock_required=is_lock_required(model),
        inputs=compilation.inputs,
        hosts=compilation.hosts,
    )
    return diff_outputs(expected)


def _load_checked_lock(compilation: Compilation, accept_breaking: bool) -> Lock:
    """Return the lock, or raise the errors of both the schema and the lock."""
    model, diagnostics = compilation.model, DiagnosticList(compilation.diagnostics)
    try:
        lock = load_lock(model)
        if not accept_breaking:
            diagnostics += check_lock(lock, model, compilation.invalid_enums, compilation.directory)
    except OpmapError as error:
        diagnostics += error.diagnostics
    diagnostics.raise_if_any()
    return lock


def _check_globs(compilation: Compilation, schema_id: str) -> Iterator[Diagnostic]:
    """Each glob must match an output, or an obsolete output that the run removes."""
    paths = list(compilation.all_paths)
    if compilation.directory and compilation.selection.globs:
        manifest = read_manifest(compilation.directory)
        paths += (path for path, owner in manifest.owners.items() if owner == schema_id)
        paths += (key.path for key, record in manifest.regions.items() if record.owner == schema_id)
    for glob in compilation.selection.find_unmatched(paths):
        location, message = Location(compilation.model.schema_path), f"no output matches `{glob}`"
        outputs = format_list(compilation.all_paths) or "none"
        hint = f"correct or remove that `--only`; the outputs are: {outputs}"
        yield Diagnostic(location, "only", message, hint)
