"""Writes a plan's changes in an order that an interrupted run can recover from."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from generator.output import atomic
from generator.output.change import FileChange
from generator.output.filesystem import resolve_path
from generator.output.plan import Plan


def apply_plan(plan: Plan, depfile: FileChange | None = None) -> None:
    changes = plan.changes
    directory = plan.expected.directory
    if plan.manifest and plan.manifest.is_outdated and plan.manifest.expected is not None:
        # After the lock, which defines the schema id, and before any output.
        index = int(plan.lock.is_outdated)
        changes.insert(index, replace(plan.manifest, expected=plan.interim_manifest))
    if depfile and depfile.is_outdated:
        changes.append(depfile)
    schema_id = plan.expected.lock.schema_id
    atomic.remove_staged_files(_list_staging_directories(plan, depfile), schema_id)
    atomic.commit_changes(changes, schema_id)
    for change in plan.outputs:
        if directory and change.expected is None:
            atomic.remove_empty_parents(change.path, directory)
    if depfile:
        atomic.touch_file(depfile.path)


def _list_staging_directories(plan: Plan, depfile: FileChange | None) -> Iterator[Path]:
    yield from (change.path.parent for change in (*plan.all_changes, depfile) if change)
    yield from (resolve_path(change.path).parent for change in plan.outputs if change.is_host)
    if directory := plan.expected.directory:
        for change in plan.outputs:
            yield from (directory / path for path in change.path.relative_to(directory).parents)
