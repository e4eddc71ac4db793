"""The rules for enums, mirrors and tables, as pure functions of the IR."""

from generator.ir import Enum, Table

# Importing a module registers its rules.
from generator.rules import bitwise, crossed, overrides, punctuation, rows  # noqa: F401
from generator.rules.enums import has_missing_ids
from generator.rules.inverses import InversePair, is_inverse
from generator.rules.loss import Collision, TableCollisions, find_collisions
from generator.rules.mirror import Mirror
from generator.rules.name_matching import (
    find_members_by_name,
    find_results_by_name,
    match_names,
)
from generator.rules.registry import RuleDiagnostic, TableRows, run_rules
from generator.rules.shifted import PositionalArray
from generator.rules.table_copies import TableCopy
from generator.rules.table_mirror import TableMirror
from generator.rules.unmapped import find_unmapped_members, is_count_sentinel

__all__ = [
    "Collision",
    "Mirror",
    "PositionalArray",
    "RuleDiagnostic",
    "TableCopy",
    "TableMirror",
    "check_enum",
    "check_inverse",
    "check_mirror",
    "check_positions",
    "check_table",
    "find_collisions",
    "find_members_by_name",
    "find_results_by_name",
    "find_unmapped_members",
    "has_missing_ids",
    "is_count_sentinel",
    "is_inverse",
    "match_names",
]


def check_enum(enum: Enum) -> list[RuleDiagnostic]:
    return run_rules(enum)


def check_mirror(mirror: Mirror | TableMirror | TableCopy) -> list[RuleDiagnostic]:
    return run_rules(mirror)


def check_positions(array: PositionalArray) -> list[RuleDiagnostic]:
    return run_rules(array)


def check_table(table: Table, inverse: Table | None = None) -> list[RuleDiagnostic]:
    """Run the rules for one table. `inverse` only selects the keys that `loss` reports."""
    diagnostics = run_rules(TableRows(table))
    for mapping in table.column_mappings.values():
        diagnostics += run_rules(
            mapping, TableCollisions(mapping, find_collisions(mapping, inverse))
        )
    return diagnostics


def check_inverse(table: Table, other: Table) -> list[RuleDiagnostic]:
    """Report the entries of `table` that do not round-trip through `other`."""
    return run_rules(InversePair(table, other))
