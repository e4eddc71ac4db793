"""`opmap generate`."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from generator.commands.pipeline import (
    DEFAULT_SCHEMA,
    Compilation,
    StrPath,
    build_plan,
    compile_schema,
)
from generator.commands.report import Report
from generator.diagnostics import DiagnosticList
from generator.output.apply import apply_plan
from generator.output.atomic import ConcurrentEditError
from generator.output.change import FileChange
from generator.output.depfile import check_depfile_overwrite, plan_depfile
from generator.output.filesystem import convert_os_errors
from generator.output.git import check_tracked
from generator.output.mutex import acquire_mutex
from generator.output.plan import Plan

# How often a run starts again because an editor or another run has changed a host.
_MAX_RETRIES = 8


def generate(
    schema: StrPath = DEFAULT_SCHEMA,
    *,
    out: StrPath | None = None,
    only: Sequence[str] = (),
    force: bool = False,
    accept_breaking: bool = False,
    depfile: StrPath | None = None,
    tracked: bool = False,
) -> Report:
    """Write the outputs that changed and remove obsolete ones, or raise `OpmapError`."""

    def run() -> Report:
        compilation = compile_schema(Path(schema), out, only)
        return write_outputs(
            compilation,
            force=force,
            accept_breaking=accept_breaking,
            depfile=depfile,
            tracked=tracked,
        )

    # `force` was given for the text that the user saw, not for what an editor has saved since.
    for _ in range(0 if force else _MAX_RETRIES):
        with suppress(ConcurrentEditError):
            return run()
    return run()


def write_outputs(
    compilation: Compilation,
    *,
    force: bool = False,
    accept_breaking: bool = False,
    depfile: StrPath | None = None,
    tracked: bool = False,
) -> Report:
    schema_path, directory = compilation.model.schema_path, compilation.directory

    def build_checked_plan() -> tuple[Plan, FileChange | None]:
        plan, depfile_change = build_plan(compilation, accept_breaking), None
        conflicts = DiagnosticList(plan.conflicts)
        if depfile is not None:
            depfile_change = plan_depfile(os.fspath(depfile), plan)
            conflicts += check_depfile_overwrite(os.fspath(depfile), depfile_change)
        if not force:
            conflicts.raise_if_any()
        return plan, depfile_change

    # Always the lock's mutex before the directory's, so that runs cannot deadlock.
    with ExitStack() as mutexes:
        mutexes.enter_context(acquire_mutex(schema_path.parent, f".{schema_path.stem}.lock"))
        if directory is not None:
            if compilation.files and not directory.is_dir():
                # The mutex needs the directory, but a rejected run must not create it.
                build_checked_plan()
                with convert_os_errors(directory, "create"):
                    directory.mkdir(parents=True, exist_ok=True)
            mutexes.enter_context(acquire_mutex(directory))
        plan, depfile_change = build_checked_plan()
        apply_plan(plan, depfile_change)
    if tracked:
        DiagnosticList(check_tracked(plan.expected_paths)).raise_if_any()
    return Report(
        outputs=plan.expected.output_paths,
        inputs=compilation.inputs,
        written=tuple(change.path for change in plan.changes if change.expected is not None),
        removed=tuple(change.path for change in plan.changes if change.expected is None),
        standards=compilation.standards,
        hosts=plan.expected.host_paths,
    )
