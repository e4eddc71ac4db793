"""Errors and warnings about users' files: a location, a rule id, a message and a hint."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

type Severity = Literal["error", "warning"]
# Every public rule id. mypy checks each use against this list, and a test checks the manual.
type RuleId = Literal[
    "ambiguous",
    "clash",
    "conflict",
    "crossed",
    "cycle",
    "disagree",
    "duplicate",
    "edited",
    "encoding",
    "extra",
    "falls-off",
    "file",
    "flags",
    "formatter",
    "gap",
    "import",
    "language",
    "limit",
    "lock",
    "loss",
    "manifest",
    "marker",
    "merge",
    "mirror",
    "missing",
    "no-id",
    "one-way",
    "only",
    "outdated",
    "overlap",
    "overwrite",
    "path",
    "punctuation",
    "range",
    "removed",
    "renamed",
    "renumbered",
    "retired",
    "reused",
    "shape",
    "shifted",
    "signature",
    "skipped",
    "stale",
    "syntax",
    "template",
    "type-changed",
    "undefined",
    "unknown-key",
    "unknown-name",
    "unmapped",
    "untracked",
    "version",
    "yaml",
]


def format_path(path: Path) -> str:
    """Format `path` relative to the working directory if it is below it, else as absolute."""
    absolute, cwd = Path(os.path.abspath(path)), Path.cwd()
    return str(absolute.relative_to(cwd) if absolute.is_relative_to(cwd) else absolute)


def format_list(items: Iterable[object], limit: int = 8) -> str:
    """Join the first `limit` items with commas, and count the remainder."""
    # Many errors may each list the same large enum, so a collection is not copied.
    collection = items if isinstance(items, Collection) else list(items)
    remainder = f" and {len(collection) - limit} more" if len(collection) > limit else ""
    return ", ".join(map(str, islice(collection, limit))) + remainder


class Location(NamedTuple):
    file: Path
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{format_path(self.file)}:{self.line}:{self.column}"


class Note(NamedTuple):
    """A secondary location of a diagnostic."""

    where: Location
    message: str


@dataclass(frozen=True)
class Diagnostic:
    where: Location
    rule: RuleId
    message: str
    hint: str = ""
    notes: tuple[Note, ...] = ()
    diff: str = ""
    severity: Severity = "error"
    # Diagnostics are reported in the order of their rank, then of their location.
    rank: int = 0

    def __str__(self) -> str:
        return f"{self.where}: {self.severity}[{self.rule}]: {self.message}"


class OpmapError(Exception):
    """One or more diagnostics that abort the run."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def make_error(
    location: Location, rule: RuleId, message: str, hint: str = "", *notes: Note
) -> OpmapError:
    return OpmapError(Diagnostic(location, rule, message, hint, notes))


class DiagnosticList(list[Diagnostic]):
    """Accumulates errors, so that one run reports all of them."""

    def add_error(
        self, location: Location, rule: RuleId, message: str, hint: str = "", *notes: Note
    ) -> None:
        self.append(Diagnostic(location, rule, message, hint, notes))

    @contextmanager
    def collect_errors(self) -> Iterator[None]:
        """Add the diagnostics of an OpmapError that ends the block, and continue after it."""
        try:
            yield
        except OpmapError as error:
            self.extend(error.diagnostics)

    def raise_if_any(self) -> None:
        if self:
            raise OpmapError(*sorted(dict.fromkeys(self), key=lambda item: (item.rank, item.where)))
