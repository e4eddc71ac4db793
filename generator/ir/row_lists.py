"""The rows of a table alone, for a region inside a hand-written statement or initializer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from generator.diagnostics import Location
from generator.ir.tables import Table

# Not `type` statements: the JSON Schema needs the literals themselves.
RowForm = Literal["switch", "if-chain", "map", "structs", "set", "array", "designated"]
Comparison = Literal["==", "strcmp"]
# In `cells`, the name of a mapping's only column, and that of a record around all columns.
RESULT_COLUMN = "to"
# The `why` that only excuses a row from a rule, and so is not a comment in the source.
PRESERVED_REASON = "as in the original table"

_CELL_PATTERN = re.compile(
    r"(?P<opening>(?:[A-Za-z_:][\w:.]*)?[(\[{])?(?P<prefix>&?[\w:.]*)\*(?P<suffix>\w*)"
    r"(?P<closing>[)\]}])?",
    re.ASCII,
)


class CellPattern(NamedTuple):
    """The names and brackets around a cell, such as `ns::Type::*`, `std::string(*)` or `[*]`.

    The brackets enclose a complete list, and the affixes apply to each of its items.
    """

    opening: str = ""
    prefix: str = ""
    suffix: str = ""
    closing: str = ""

    @classmethod
    def parse(cls, text: str) -> Self | None:
        match = _CELL_PATTERN.fullmatch(text)
        pattern = match and cls(*match.groups(""))
        is_balanced = pattern and pattern.opening[-1:] + pattern.closing in ("", "()", "[]", "{}")
        return pattern if pattern and is_balanced else None

    def __str__(self) -> str:
        return f"{self.opening}{self.prefix}*{self.suffix}{self.closing}"


class RowStyle(NamedTuple):
    """Everything about the syntax of rows that does not depend on their values."""

    form: RowForm
    # By column name, `KEY_COLUMN` or `RESULT_COLUMN`.
    patterns: Mapping[str, CellPattern] = frozendict()
    # The variables that a branch assigns, one for each column. Without any, it returns.
    targets: tuple[str, ...] = ()
    # The constant that a branch returns after its assignments.
    status: str = ""
    # For an if-chain: the variable that is compared with each key, and how.
    subject: str = ""
    comparison: Comparison = "=="
    # What precedes each statement of a branch on its own line. Empty for one-line branches.
    indent: str = ""


@dataclass(frozen=True, eq=False)
class RowList:
    table: Table
    location: Location
    style: RowStyle
