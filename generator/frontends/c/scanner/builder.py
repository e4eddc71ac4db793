"""Collects the rows of one table, and adds their locations, conditions and comments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from generator.diagnostics import Diagnostic
from generator.frontends.c.scanner.source import Source
from generator.frontends.comments import find_documentable_locations
from generator.frontends.scan import ScannedTable, TableForm, UnreadTable, build_table
from generator.ir import MissPolicy, Row, UnsupportedKey, Value

MIN_KEY_COUNT = 2


@dataclass
class TableBuilder:
    source: Source
    form: TableForm
    start: int
    end: int
    variable: str = ""
    column_names: Sequence[str] = ("",)
    miss: MissPolicy | None = None
    is_complete: bool = True
    # Each key with its cells and its offset. The cells of an explicit miss are None.
    rows: list[tuple[Value, tuple[Value, ...] | None, int]] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)

    def build_unread(self, reason: str, offset: int | None = None) -> UnreadTable:
        context = self.source.blocks.get_context(self.start)
        parts = (*context.scope, context.function, self.variable or context.lambda_name)
        location = self.source.get_location(self.start if offset is None else offset)
        return UnreadTable(".".join(filter(None, parts)), location, reason)

    def build_table(self, **facts: Any) -> ScannedTable:
        """`facts` are further fields of `ScannedTable`."""
        source, preprocessor = self.source, self.source.preprocessor
        context = source.blocks.get_context(self.start)
        location = source.get_location(self.start)
        comments = source.index_comments(self.start, self.end)
        locations = [source.get_location(offset) for _, _, offset in self.rows]
        documentable = find_documentable_locations([location, *locations])
        rows, unsupported = [], []
        for (key, cells, offset), row_location in zip(self.rows, locations, strict=True):
            why = comments.get_doc(row_location.line) if row_location in documentable else ""
            if cells is None:
                unsupported.append(UnsupportedKey(key, row_location, why))
            else:
                condition = preprocessor.get_condition(offset, self.start)
                rows.append((key, Row(cells, row_location, why=why, condition=condition)))
        # The offset of a row inside a macro's definition does not tell which branch calls it.
        has_unknown_conditions = preprocessor.has_conditional(self.start, self.end) and any(
            offset < self.start for _, _, offset in self.rows
        )
        has_include = preprocessor.has_include(self.start, self.end)
        variable = self.variable or context.lambda_name
        table = build_table(
            variable or context.function or self.form,
            location,
            rows,
            column_names=self.column_names,
            unsupported=unsupported,
            miss_value=self.miss and self.miss.value,
            last_row_wins=self.form == "designated",
        )
        return ScannedTable(
            table,
            self.form,
            (self.start, self.end),
            variable,
            context.function,
            context.scope,
            miss=self.miss,
            condition=preprocessor.get_condition(self.start),
            is_complete=self.is_complete and not (has_include or has_unknown_conditions),
            diagnostics=tuple(self.diagnostics),
            **facts,
        )


def strip_qualifiers(type_name: str) -> str:
    return " ".join(re.sub(r"\b(?:const|volatile)\b|&", " ", type_name).split())


def is_mostly_distinct(cells: Sequence[Value]) -> bool:
    """Whether `cells` can be keys. A few repetitions may be defects that a rule reports."""
    return 4 * len(set(cells)) >= 3 * len(cells)
