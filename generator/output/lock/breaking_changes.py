"""Changes to an enum that invalidate data stored with its locked ids, texts or aliases."""

import json
from collections.abc import Iterator
from pathlib import Path

from generator.diagnostics import Diagnostic, Location, Note, RuleId
from generator.ir import Enum, Member
from generator.output.lock.file import EntryState, LockedEnum, LockEntry

ACCEPT_HINT = "or run `opmap --accept-breaking`"


class EnumComparison:
    """Compares an enum with its entries in the lock."""

    def __init__(self, enum: Enum, locked: LockedEnum, lock_path: Path, has_texts: bool) -> None:
        self._has_texts = has_texts
        self._enum, self._locked, self._lock_path = enum, locked, lock_path
        self._members_by_value = {member.value: member for member in enum.members}
        self._excluded_ids = {(member.name, member.value) for member in enum.excluded}
        self._active_ids = {(e.name, e.value) for e in locked.entries if e.is_active}
        self._locked_names = {entry.name for entry in locked.entries}
        self._active_names = {name for name, _ in self._active_ids}
        self._locked_ids = {(entry.name, entry.value) for entry in locked.entries}
        active_texts = {(entry.text, entry.value) for entry in locked.entries if entry.is_active}
        # The members that have a text or an alias that the lock does not give them.
        self._new_text_owners: dict[str, list[Member]] = {}
        if not has_texts:
            return
        for member in enum.members:
            for text in (member.text, *member.aliases):
                if (text, member.value) not in active_texts:
                    self._new_text_owners.setdefault(text, []).append(member)

    def find_breaking_changes(self) -> Iterator[Diagnostic]:
        enum, locked = self._enum, self._locked
        if locked.type != str(enum.type) and not locked.is_former:
            message = f"type of enum `{enum}` changed from `{locked.type}` to `{enum.type}`"
            hint = f"restore `type: {locked.type}`"
            yield self._make_diagnostic(enum.location, "type-changed", message, hint, None)
        entries_by_offset: dict[int, list[LockEntry]] = {}
        for entry in locked.entries:
            member = enum.by_name.get(entry.name)
            if not entry.is_active:
                yield from self._check_reused_id(entry)
                yield from self._check_restored_name(entry)
                yield from self._check_reused_text(entry)
            elif member is None:
                yield from self._check_missing_name(entry) or self._check_reused_text(entry)
            elif offset := (member.value or 0) - entry.value:
                entries_by_offset.setdefault(offset, []).append(entry)
            elif self._has_texts and entry.text != member.text:
                yield from self._check_changed_text(entry, member)
        for offset, entries in entries_by_offset.items():
            yield from self._report_renumbering(offset, sorted(entries, key=lambda e: e.value))

    def _check_reused_id(self, entry: LockEntry) -> Iterator[Diagnostic]:
        member = self._members_by_value.get(entry.value)
        if member is None or entry.name in (member.name, *member.aliases):
            return
        if not self._is_locked(member):
            message = f"`{self._enum}.{member.name}` reuses id {entry.value} of `{entry.name}`"
            hint = "choose an id that was never used"
            yield self._make_diagnostic(member.location, "reused", message, hint, entry)

    def _check_restored_name(self, entry: LockEntry) -> Iterator[Diagnostic]:
        member = self._enum.by_name.get(entry.name)
        if member is None or entry.name in self._active_names:
            return
        # A version 1 lock may omit an alias that already existed.
        is_new = self._has_texts or entry.name == member.name
        if is_new and (entry.name, member.value) not in self._locked_ids:
            yield self._report_changed_id(entry)

    def _check_changed_text(self, entry: LockEntry, member: Member) -> Iterator[Diagnostic]:
        if entry.text in member.aliases:
            yield from self._check_reused_text(entry)
        else:
            subject = f"`{self._enum}.{member.name}`"
            message = f"text of {subject} changed from `{entry.text}` to `{member.text}`"
            hint = f"restore `text: {json.dumps(entry.text, ensure_ascii=False)}`"
            if entry.text.isidentifier() and entry.text not in self._enum.by_name:
                hint += f" or add `aliases: [{entry.text}]`"
            yield self._make_diagnostic(member.location, "renamed", message, hint, entry)

    def _check_reused_text(self, entry: LockEntry) -> Iterator[Diagnostic]:
        """Report other members that acquire the text of `entry`, which its member gave up."""
        # Each is reported once, even if many entries shared the text.
        members = self._new_text_owners.pop(entry.text, [])
        for member in members:
            if member.value == entry.value or member is self._enum.by_name.get(entry.name):
                self._new_text_owners.setdefault(entry.text, []).append(member)
                continue
            subject = f"`{self._enum}.{member.name}`"
            message = f"{subject} reuses text `{entry.text}` of `{entry.name}` (id {entry.value})"
            hint = "choose a text that was never used"
            yield self._make_diagnostic(member.location, "reused", message, hint, entry)

    def _check_missing_name(self, entry: LockEntry) -> list[Diagnostic]:
        enum = self._enum
        member = self._members_by_value.get(entry.value)
        subject = f"`{enum}.{entry.name}` (id {entry.value})"
        if entry.state is EntryState.ALIAS:
            # If the member is missing too, its own entry reports that.
            if member is None:
                return []
            message, hint = f"alias {subject} was removed", f"add `aliases: [{entry.name}]`"
            return [self._make_diagnostic(member.location, "renamed", message, hint, entry)]
        is_retired = enum.retired_ids.get(entry.name) == entry.value
        if is_retired or (entry.name, entry.value) in self._excluded_ids:
            return []
        if member and (
            member.name not in self._locked_names or (member.name, entry.value) in self._active_ids
        ):
            message = f"{subject} was renamed to `{member.name}`"
            hint = f"if it is the same member, add `aliases: [{entry.name}]`"
            return [self._make_diagnostic(member.location, "renamed", message, hint, entry)]
        message, hint = f"{subject} was removed", f"add `retired: {{{entry.name}: {entry.value}}}`"
        return [self._make_diagnostic(enum.location, "removed", message, hint, entry)]

    def _report_renumbering(self, offset: int, entries: list[LockEntry]) -> Iterator[Diagnostic]:
        """Report ids that shift by the same `offset` once, since they have one cause."""
        enum = self._enum
        first = entries[0]
        id_count = len({entry.value for entry in entries})
        noun = "ids" if id_count > 1 else "id"
        shift = f"{id_count} {noun} by {offset:+}, starting at `{first.name}`"
        if inserted := self._find_inserted_member(first.value, offset):
            message = f"inserting `{enum}.{inserted.name}` at id {inserted.value} shifts {shift}"
            hint = "give it an id after the last member"
            yield self._make_diagnostic(inserted.location, "renumbered", message, hint, first)
        elif id_count > 2:
            location = enum.by_name[first.name].location
            message = f"enum `{enum}` shifts {shift}"
            yield self._make_diagnostic(location, "renumbered", message, "restore the ids", first)
        else:
            yield from map(self._report_changed_id, entries)

    def _report_changed_id(self, entry: LockEntry) -> Diagnostic:
        member = self._enum.by_name[entry.name]
        message = f"id of `{self._enum}.{entry.name}` changed from {entry.value} to {member.value}"
        hint = f"restore id {entry.value}"
        return self._make_diagnostic(member.location, "renumbered", message, hint, entry)

    def _find_inserted_member(self, start: int, count: int) -> Member | None:
        """Return the member with id `start` if the `count` ids from there all have new members."""
        for value in range(start, start + count):
            member = self._members_by_value.get(value)
            if member is None or member.name in self._locked_names:
                return None
        return self._members_by_value[start] if count > 0 else None

    def _is_locked(self, member: Member) -> bool:
        names = (member.name, *member.aliases)
        return any((name, member.value) in self._active_ids for name in names)

    def _make_diagnostic(
        self, location: Location, rule: RuleId, message: str, hint: str, entry: LockEntry | None
    ) -> Diagnostic:
        line = self._locked.entries[entry] if entry else self._locked.line
        note = Note(Location(self._lock_path, line), "locked here")
        return Diagnostic(location, rule, message, f"{hint}, {ACCEPT_HINT}", (note,))
