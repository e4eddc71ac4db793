"""The mutable state of a table while it is resolved."""

from dataclasses import dataclass, field
from typing import NamedTuple

from generator.diagnostics import RuleId
from generator.ir import Column, Derivation, Entry, Enum, Type, UnsupportedKey


class DerivationGap(NamedTuple):
    """Why a key has no derived entry. It is an error unless the mapping defines the key."""

    rule: RuleId
    reason: str
    hint: str = "add it to `pairs` or to `unsupported`"
    # Whether some rows of the key have a result, so that a pattern must not cover it.
    is_partial: bool = False


@dataclass
class TableDraft:
    """A table's types and inherited entries, before its own keys are applied."""

    key_type: Type
    columns: tuple[Column, ...]
    overload_on: Enum | None = None
    derivation: Derivation | None = None
    entries: dict[str, Entry] = field(default_factory=dict)
    unsupported: dict[str, UnsupportedKey] = field(default_factory=dict)
    gaps: dict[str, DerivationGap] = field(default_factory=dict)
    # The trailing columns that an extension adds, which the inherited rows lack.
    added_column_count: int = 0

    @property
    def is_mapping(self) -> bool:
        """Whether it has one unnamed column, unlike a set or a record table."""
        return bool(self.columns) and not self.columns[0].name

    @property
    def result_type(self) -> Type:
        """The type of a single-column table's results, or bool for a set."""
        return self.columns[0].type if self.columns else "bool"
