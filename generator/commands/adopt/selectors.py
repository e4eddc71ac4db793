"""The `file`, `name` and `index` by which a schema selects a hand-written table."""

from collections.abc import Iterable
from typing import Any

from generator.commands.adopt.candidates import Candidate
from generator.commands.adopt.rewrite.edits import HostEdit
from generator.commands.adopt.sources import TableFile
from generator.frontends.c.cell_values import has_symbol_cells
from generator.frontends.scan import ScannedTable
from generator.frontends.scan_reader import TableFinder, prefers_search_scan, scan_content


class TableSelectors:
    def __init__(self, edits: Iterable[HostEdit]) -> None:
        self._edits = {edit.file: edit for edit in edits}
        self._finders: dict[TableFile, TableFinder] = {}

    def select_table(self, candidate: Candidate) -> dict[str, Any]:
        """Return the shortest name that is unique, or else the table's index among its matches."""
        file, scanned, edit = candidate.file, candidate.scanned, self._edits.get(candidate.file)
        if file not in self._finders:
            # An import does not see the rows of regions.
            content, is_exhaustive = (
                edit.content if edit else file.data,
                not prefers_search_scan(file.path),
            )
            self._finders[file] = TableFinder(
                scan_content(file.path, content, is_exhaustive=is_exhaustive)
            )
        start = edit.shift_offset(scanned.span[0]) if edit else scanned.span[0]
        selector = self._find_selector(self._finders[file], scanned, start)
        # The schema declares such cells as symbols or members, so their values are not needed.
        has_symbols = file.is_c_family and has_symbol_cells(scanned)
        return {"file": file.path, **selector, **({"compile": False} if has_symbols else {})}

    def _find_selector(
        self, finder: TableFinder, scanned: ScannedTable, start: int
    ) -> dict[str, Any]:
        qualified = scanned.names[0] if scanned.names else ""
        parts = qualified.split(".")
        for name in (".".join(parts[index:]) for index in reversed(range(len(parts)))):
            if [table.span[0] for table in finder.list_matches(name)[:2]] == [start]:
                return {"name": name}
        starts = [table.span[0] for table in finder.list_matches(qualified)]
        # An index that selects nothing fails validation.
        return {"name": qualified, "index": starts.index(start) if start in starts else -1}
