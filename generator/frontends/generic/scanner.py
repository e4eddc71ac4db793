"""Scans a file with the `SourceFile` subclass of its language."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from generator.frontends.generic.constants import ConstantTable, ExpressionConverter
from generator.frontends.generic.containers import iter_container_tables
from generator.frontends.generic.enums import iter_enums
from generator.frontends.generic.source import SourceFile
from generator.frontends.generic.spans import Span
from generator.frontends.generic.switches import iter_switch_tables
from generator.frontends.line_index import LineIndex
from generator.frontends.scan import ScannedTable, SourceScan, UnreadTable
from generator.ir import Symbol


class Scanner(NamedTuple):
    source_class: type[SourceFile]
    converter_class: type[ExpressionConverter] = ExpressionConverter

    def scan_candidates(self, path: Path, data: bytes) -> SourceScan:
        """Parse only what the language's `candidate_pattern` selects."""
        lines, data = LineIndex(path, data), self.source_class.syntax.lexer.normalize_source(data)
        if not (candidates := self._find_candidates(data)):
            return SourceScan()
        spans = self.source_class.syntax.lexer.select_spans(data, candidates)
        return self._scan_spans(lines, data, candidates, spans, is_exhaustive=False)

    def scan_exhaustively(self, path: Path, data: bytes) -> SourceScan:
        lines, data = LineIndex(path, data), self.source_class.syntax.lexer.normalize_source(data)
        spans = [(0, len(data))]
        return self._scan_spans(lines, data, self._find_candidates(data), spans, is_exhaustive=True)

    def _find_candidates(self, data: bytes) -> list[int]:
        return [
            match.start() for match in self.source_class.syntax.candidate_pattern.finditer(data)
        ]

    def _scan_spans(
        self,
        lines: LineIndex,
        data: bytes,
        candidates: Sequence[int],
        spans: Sequence[Span],
        *,
        is_exhaustive: bool,
    ) -> SourceScan:
        source = self.source_class(lines, data, candidates, spans)
        source.read_declarations()
        constants = ConstantTable(source, self.converter_class)
        enums = tuple(iter_enums(constants))
        results = [*iter_switch_tables(constants), *iter_container_tables(constants, is_exhaustive)]
        results.sort(key=lambda result: result.location)
        tables = (result for result in results if isinstance(result, ScannedTable))
        if is_exhaustive:
            tables = (source.index.apply_overrides(table) for table in tables)
        return SourceScan(
            enums,
            tuple(_attach_symbol_values(constants, table) for table in tables),
            tuple(result for result in results if isinstance(result, UnreadTable)),
        )


def _attach_symbol_values(constants: ConstantTable, scanned: ScannedTable) -> ScannedTable:
    scope = (*scanned.scope, *filter(None, scanned.function.split(".")))
    values = {
        value: constant
        for key, rows in scanned.table.entries.values()
        for value in (key, *(cell for row in rows for cell in row.cells))
        if isinstance(value, Symbol)
        and (constant := constants.find_plain_constant((*value.scope, value.name), scope))
        is not None
    }
    return replace(scanned, symbol_values=values)
