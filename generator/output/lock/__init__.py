"""The id lock: detects breaking changes to enums, and computes the next lock."""

import hashlib
import os
from collections.abc import Collection, Iterator
from pathlib import Path
lazy import secrets

from generator.diagnostics import Diagnostic, Location
from generator.ir import Enum, Member, Model
from generator.naming import is_range_marker
from generator.output.lock.breaking_changes import ACCEPT_HINT, EnumComparison
from generator.output.lock.file import (
    EntryState,
    Lock,
    LockedEnum,
    LockEntry,
    format_lock,
    get_lock_path,
    read_lock,
)
from generator.output.lock.location import check_missing_lock, check_symlink_lock

__all__ = [
    "Lock",
    "check_lock",
    "check_symlink_lock",
    "create_schema_id",
    "format_lock",
    "get_lock_path",
    "is_lock_required",
    "load_lock",
    "read_lock",
    "update_lock",
]


def create_schema_id() -> str:
    return secrets.token_hex(8)


def is_lock_required(model: Model) -> bool:
    """A lock records ids, and identifies the schema as the owner of its outputs."""
    has_lock = os.path.lexists(get_lock_path(model.schema_path))
    return has_lock or bool(model.outputs) or any(map(_is_lockable, model.enums.values()))


def load_lock(model: Model) -> Lock:
    """Read the schema's lock, or return an empty lock if there is no file."""
    path = get_lock_path(model.schema_path)
    return read_lock(path) if os.path.lexists(path) else Lock(_compute_schema_id(model))


def check_lock(
    lock: Lock, model: Model, invalid_enums: Collection[str], directory: Path | None
) -> Iterator[Diagnostic]:
    """Report breaking changes. `invalid_enums` failed to resolve, so they are not compared."""
    path = get_lock_path(model.schema_path)
    if not os.path.lexists(path) and any(map(_is_lockable, model.enums.values())):
        yield from check_missing_lock(model, directory)
    for name, locked in lock.enums.items():
        enum = model.enums.get(name)
        if enum and _is_lockable(enum):
            yield from EnumComparison(enum, locked, path, lock.has_texts).find_breaking_changes()
        elif not (locked.is_former or name in invalid_enums or (enum and not enum.stable)):
            message = f"enum `{name}` {'no longer has ids' if enum else 'was removed'}"
            hint = f"restore it, {ACCEPT_HINT}"
            yield Diagnostic(Location(path, locked.line), "removed", message, hint)


def update_lock(lock: Lock, model: Model) -> Lock:
    """Return a lock with the model's ids and, as history, every id in `lock`."""
    enums = {
        name: _update_enum(enum, lock.enums.get(name, LockedEnum()), lock.has_texts)
        for name, enum in model.enums.items()
        if _is_lockable(enum)
    }
    for name in lock.enums.keys() - enums.keys():
        locked = lock.enums[name]
        entries = {entry._replace(state=EntryState.FORMER): 0 for entry in locked.entries}
        enums[name] = LockedEnum(locked.type, is_former=True, entries=entries)
    return Lock(lock.schema_id, enums)


def _is_lockable(enum: Enum) -> bool:
    return enum.has_ids and enum.stable


def _update_enum(enum: Enum, locked: LockedEnum, has_texts: bool) -> LockedEnum:
    entries = []
    for entry in locked.entries:
        member = enum.by_name.get(entry.name)
        is_current = member is not None and member.value == entry.value
        if member and is_current and has_texts:
            is_current = entry.text in (member.text, *member.aliases)
        if not is_current:
            is_retired = enum.retired_ids.get(entry.name) == entry.value
            state = EntryState.RETIRED if is_retired else EntryState.FORMER
            entries.append(entry._replace(state=state))
    locked_ids = {(entry.name, entry.value) for entry in locked.entries}
    entries += (
        LockEntry(member.name, member.value or 0, EntryState.RETIRED, member.text or member.name)
        for member in enum.retired
        if (member.name, member.value) not in locked_ids
    )
    for member in enum.members:
        value = member.value or 0
        entries.append(LockEntry(member.name, value, EntryState.MEMBER, member.text))
        entries += (
            LockEntry(alias, value, EntryState.ALIAS, alias)
            for alias in member.aliases
            if (alias, value) in locked_ids or not _is_movable_alias(alias, member)
        )
    return LockedEnum(str(enum.type), entries=dict.fromkeys(entries, 0))


def _is_movable_alias(alias: str, member: Member) -> bool:
    """An imported alias such as `LAST` is meant to move when a member is added."""
    return bool(member.declared_name and is_range_marker(alias))


def _compute_schema_id(model: Model) -> str:
    """Hash the content, so that two people who add the same schema write the same lock."""
    enums = [
        (name, [(member.name, member.value) for member in enum.members])
        for name, enum in model.enums.items()
    ]
    outputs = [
        (output.path, [function.name for function in output.functions]) for output in model.outputs
    ]
    content = (model.schema_path.name, sorted(enums), sorted(model.mappings), sorted(outputs))
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:16]
