"""The rule registry. A rule is a pure function from one IR subject to its violations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, get_type_hints

from generator.diagnostics import Diagnostic, Location, Note, RuleId, Severity
from generator.ir import Table


class TableRows(NamedTuple):
    """The subject of the rules that ignore cells. A rule for `Table` runs once for each column."""

    table: Table


class Violation(NamedTuple):
    """What a check yields. The registry adds the rule's id and severity."""

    location: Location
    message: str
    hint: str
    note: Note | None = None
    # The table key that it concerns; None if it concerns no single key.
    key: str | None = None
    # Overrides the rule's severity, for code that is often intentional.
    severity: Severity | None = None
    rank: int = 0


@dataclass(frozen=True)
class RuleDiagnostic(Diagnostic):
    # The table key that it concerns; None if it concerns no single key.
    key: str | None = None


type Check[S] = Callable[[S], Iterator[Violation]]


class Rule(NamedTuple):
    id: RuleId
    severity: Severity
    check: Check[Any]


_RULES_BY_SUBJECT_TYPE: dict[type, list[Rule]] = {}


def register_rule[S](rule_id: RuleId, severity: Severity) -> Callable[[Check[S]], Check[S]]:
    """Register a check for the type that annotates its parameter, as `singledispatch` does."""

    def register_check(check: Check[S]) -> Check[S]:
        subject_type, _ = get_type_hints(check).values()
        _RULES_BY_SUBJECT_TYPE.setdefault(subject_type, []).append(Rule(rule_id, severity, check))
        return check

    return register_check


def run_rules(*subjects: object) -> list[RuleDiagnostic]:
    """Run every rule that is registered for the type of each of `subjects`."""
    return [
        RuleDiagnostic(
            where=violation.location,
            rule=rule.id,
            message=violation.message,
            hint=violation.hint,
            notes=(violation.note,) if violation.note else (),
            severity=violation.severity or rule.severity,
            rank=violation.rank,
            key=violation.key,
        )
        for subject in subjects
        for rule in _RULES_BY_SUBJECT_TYPE[type(subject)]
        for violation in rule.check(subject)
    ]
