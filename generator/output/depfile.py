"""The dependency file that Make, Ninja and CMake read.

The depfile is the only target, because unchanged outputs keep their modification times. Its first
rule lists the inputs, and its second the generated files, so that deleting one triggers a run.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from generator.diagnostics import Diagnostic, Location, format_path, make_error
from generator.files import get_relative_path
from generator.output.change import FileChange
from generator.output.conflicts import Conflict
from generator.output.filesystem import read_before_write, resolve_path
from generator.output.plan import Plan

# Make has no escape for these that works in both targets and prerequisites.
_UNESCAPABLE = r"[;=%|\\\t\n\r]"
# Ninja also ends a path at these, and then always reruns the command.
_UNPORTABLE = rf"""{_UNESCAPABLE}|['"&^<>`*?]"""
_RULE = r"\S.*: \\\n(?:  \S.* \\\n)*+  \S.*\n"
# Version 1 has only the first rule.
_DEPFILE_SYNTAX = rf"{_RULE}(?:\n{_RULE})?(?:\n(?:\S.*:\n)++)?"


def plan_depfile(target: str, plan: Plan) -> FileChange:
    """Return the depfile at `target`, spelled as in the build file: Make compares strings."""
    if os.path.basename(target) in ("", ".", "..") or os.path.isdir(target):
        message = f"depfile path `{target}` does not name a file"
        raise make_error(Location(Path(target)), "path", message, "use `--depfile ops.d`")
    path = resolve_path(Path(target))
    for used_path in (*plan.expected.inputs, *(change.path for change in plan.all_changes)):
        resolved = resolve_path(used_path)
        if resolved.is_relative_to(path) or path.is_relative_to(resolved):
            message = f"depfile `{target}` would replace `{format_path(used_path)}`"
            hint = "give the depfile its own path, such as `--depfile ops.d`"
            raise make_error(Location(Path(target)), "overwrite", message, hint)
    host_paths = {change.path for change in plan.outputs if change.is_host}
    generated_paths = [path for path in plan.expected_paths if path not in host_paths]
    content = _format_depfile(target, plan.expected.inputs, generated_paths)
    return FileChange(path, read_before_write(path), content)


def check_depfile_overwrite(target: str, change: FileChange) -> list[Diagnostic]:
    """Ninja allows no comments, so a depfile has no banner and is recognized by its syntax."""
    text = os.fsdecode(change.current or b"")
    first_target = re.match(r"(?:\\.|\S)*", text)
    assert first_target is not None
    name = os.path.basename(target)
    is_own_target = first_target[0].removesuffix(":").endswith((name, _escape_path(name)))
    if not text or (is_own_target and re.fullmatch(_DEPFILE_SYNTAX, text)):
        return []
    return [Conflict.from_change(change, "is not a depfile of opmap").diagnostic]


def _format_depfile(target: str, inputs: Iterable[Path], generated_paths: Iterable[Path]) -> bytes:
    is_absolute = os.path.isabs(target)
    input_names = [_format_prerequisite(path, is_absolute) for path in inputs]
    # The other form than the build file's, where these may depend on the depfile: a cycle.
    generated_names = [_format_prerequisite(path, not is_absolute) for path in generated_paths]
    rules = [
        " \\\n  ".join([f"{_escape_path(target)}:", *names]) + "\n"
        for names in (input_names, generated_names)
        if names
    ]
    # With an empty rule, a missing prerequisite triggers a run and not an error.
    rules.append("".join(f"{name}:\n" for name in dict.fromkeys(input_names + generated_names)))
    return os.fsencode("\n".join(rules))


def _format_prerequisite(path: Path, prefer_absolute: bool) -> str:
    # A symlink to a file keeps its name, so that deleting the symlink triggers a run.
    path = resolve_path(path.parent) / path.name
    absolute = path.as_posix()
    relative = get_relative_path(path, resolve_path(Path()))
    forms = (absolute, relative) if prefer_absolute else (relative, absolute)
    return _escape_path(min(forms, key=lambda form: len(re.findall(_UNPORTABLE, form))))


def _escape_path(path: str) -> str:
    drive, rest = os.path.splitdrive(path.replace(os.sep, "/"))
    # Make expands the wildcard to the original character.
    rest = re.sub(_UNESCAPABLE, "?", rest)
    return drive + re.sub(r"[ #:]", r"\\\g<0>", rest).replace("$", "$$")
