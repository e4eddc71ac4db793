"""Guards against starting a new lock for a schema that already has one."""

import os
from collections.abc import Iterator
from pathlib import Path

from generator.diagnostics import Diagnostic, Location, Note, format_path
from generator.ir import Model
from generator.output import checksum, git
from generator.output.filesystem import read_if_exists, resolve_path
from generator.output.lock.file import get_lock_path


def check_missing_lock(model: Model, directory: Path | None) -> Iterator[Diagnostic]:
    """Report evidence of an earlier run, given that the lock does not exist."""
    path = get_lock_path(model.schema_path)
    message = f"lock `{format_path(path)}` is missing, so the ids cannot be checked"
    hint = "restore it from version control, or start a new lock with `opmap --accept-breaking`"
    if output_path := _find_earlier_output(model, directory):
        note = Note(Location(output_path), "an earlier run generated this file")
        yield Diagnostic(Location(path), "lock", message, hint, (note,))
    elif git.was_ever_tracked(path):
        yield Diagnostic(Location(path), "lock", f"{message}; git has tracked it", hint)


def check_symlink_lock(symlink_path: Path, schema_path: Path) -> Iterator[Diagnostic]:
    """Report a lock beside a symlink to the schema, since its ids would be ignored."""
    ignored_path, path = get_lock_path(symlink_path), get_lock_path(schema_path)
    if ignored_path.is_file() and resolve_path(ignored_path) != resolve_path(path):
        message = f"lock `{format_path(ignored_path)}` is beside a symlink, not beside the schema"
        hint = f"move it to `{format_path(path)}`"
        if os.path.lexists(path):
            hint = f"copy the ids that `{format_path(path)}` lacks into that file, then delete it"
        yield Diagnostic(Location(ignored_path), "lock", message, hint)


def _find_earlier_output(model: Model, directory: Path | None) -> Path | None:
    for candidate in filter(None, dict.fromkeys([directory, model.output_directory])):
        for path in filter(Path.is_file, (candidate / output.path for output in model.outputs)):
            schema_name = checksum.find_schema_name(read_if_exists(path) or b"")
            # In `directory`, a file of another schema is an overwrite conflict instead.
            if schema_name == model.schema_path.name or (schema_name and candidate != directory):
                return path
    return None
