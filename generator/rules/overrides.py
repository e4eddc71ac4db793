"""Explicit keys that replace an entry derived by `inverse` or `through`."""

from collections.abc import Iterator

from generator.diagnostics import Note
from generator.ir import Row, Table, format_value
from generator.rules.messages import format_table
from generator.rules.registry import Violation, register_rule


@register_rule("conflict", "error")
def check_conflicting_overrides(table: Table) -> Iterator[Violation]:
    """Report an entry that contradicts the derived entry without `why`."""
    for name, (_, (derived, *_)) in table.overridden.items():
        entry = table.entries.get(name)
        if entry and not any(row.why or row.result == derived.result for row in entry.rows):
            row = entry.rows[0]
            yield Violation(
                row.location,
                f"{_format_derivation(table, name, derived)}, "
                f"but this entry maps it to `{format_value(row.result)}`",
                "remove the entry, or give the reason in `why`",
                Note(derived.location, "derived from this entry"),
                name,
            )


@register_rule("stale", "error")
def check_unsupported_overrides(table: Table) -> Iterator[Violation]:
    """Report a key that is `unsupported` without `why` although its entry can be derived."""
    for name, (_, (derived, *_)) in table.overridden.items():
        unsupported = table.unsupported.get(name)
        if unsupported and not unsupported.why:
            yield Violation(
                unsupported.location,
                f"{_format_derivation(table, name, derived)}, but lists it as unsupported",
                "remove it from `unsupported`, or give the reason in `why`",
                Note(derived.location, "derived from this entry"),
                name,
            )


def _format_derivation(table: Table, name: str, row: Row) -> str:
    return f"{format_table(table)} derives `{format_value(row.result)}` for `{name}`"
