"""Findings, and the comments that suppress them."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

from generator.commands.repository.scanning import ScannedFile
from generator.diagnostics import Diagnostic, Location, RuleId


@dataclass(frozen=True)
class Finding(Diagnostic):
    """A diagnostic with an identity that does not depend on its line."""

    # The name of the enum or table.
    subject: str = ""
    # The members or keys that it concerns.
    keys: tuple[str, ...] = ()

    @property
    def locations(self) -> tuple[Location, ...]:
        return self.where, *(note.where for note in self.notes)


def make_finding(diagnostic: Diagnostic, subject: str, keys: Iterable[str]) -> Finding:
    values = {field.name: getattr(diagnostic, field.name) for field in fields(Diagnostic)}
    return Finding(**values, subject=subject, keys=tuple(keys))


class SuppressionIndex:
    def __init__(self, files: Iterable[ScannedFile]) -> None:
        self._comments = {
            (file.source.path, line, rule) for file in files for line, rule in file.suppressions
        }
        self._used_comments: set[object] = set()

    @property
    def used_count(self) -> int:
        return len(self._used_comments)

    def is_suppressed(self, rule: RuleId, *locations: Location) -> bool:
        """Whether one of `locations` has an `opmap:ignore` comment for `rule`."""
        matches = self._comments & {(location.file, location.line, rule) for location in locations}
        self._used_comments |= matches
        return bool(matches)
