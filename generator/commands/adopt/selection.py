"""Selects the scanned tables to adopt, and reports the others."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from generator.backends.registry import BACKENDS
from generator.commands.adopt.candidates import Candidate
from generator.commands.adopt.catalog import EnumCatalog
from generator.commands.adopt.column_types import match_enum, split_symbol
from generator.commands.adopt.conversions import DEFAULT_STRATEGIES, REWRITE_STRATEGIES
from generator.commands.adopt.name_patterns import UniqueNames, to_schema_name
from generator.commands.adopt.sources import TableFile
from generator.commands.repository.scanning import RepositoryScan
from generator.diagnostics import Diagnostic, Location
from generator.frontends.scan import ScannedTable
from generator.ir import ListType, Symbol
from generator.markers import parse_host

# Fewer comparisons with integers are ordinary conditions.
_MIN_COMPARISONS = 3
# The markers of a region would be longer than fewer rows.
_MIN_REGION_ROWS = 3
_NAME = re.compile(r"&?[\w:.]+(?:<.*>)?|sizeof\([^()]*\)")


@dataclass
class Selection:
    candidates: list[Candidate] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


def make_skip_warning(name: str, location: Location, reason: str) -> Diagnostic:
    message = f"table `{name}` is skipped: {reason}" if name else f"a table is skipped: {reason}"
    return Diagnostic(location, "skipped", message, severity="warning")


def select_tables(repository: RepositoryScan, catalog: EnumCatalog, *, rewrite: bool) -> Selection:
    selection, names = Selection(), UniqueNames(separator="_")
    strategies = REWRITE_STRATEGIES if rewrite else DEFAULT_STRATEGIES
    for source, scan, _ in repository.files:
        file = TableFile(source)
        selection.diagnostics += (make_skip_warning(*item) for item in scan.unread)
        tables = [table for table in scan.tables if _is_data_table(file, table, catalog)]
        regions = _list_regions(file) if tables else {}
        for scanned in tables:
            first_line, last_line = (
                scanned.location.line,
                scanned.location.line + file.text.count("\n", *scanned.span),
            )
            if any(start <= last_line and first_line <= end for start, end in regions.values()):
                continue
            is_plain_array = scanned.form == "array" and not (
                source.is_explicit or _uses_enum(file, scanned, catalog)
            )
            # No rule applies to a plain array, except `punctuation` to its strings.
            if is_plain_array and not _has_strings(scanned):
                continue
            unknown_names = list(_check_members(file, scanned, catalog))
            reason = "it uses an undeclared member" if unknown_names else _find_obstacle(scanned)
            if reason:
                selection.diagnostics += unknown_names
                selection.diagnostics.append(
                    make_skip_warning(scanned.table.name, scanned.location, reason)
                )
                continue
            name = to_schema_name(scanned.variable or scanned.function, "table")
            if name in names or name in regions:
                name = f"{to_schema_name(file.path.stem, 'file')}_{name}"
            while (unique_name := names.add_name(name)) in regions:
                pass
            candidate = Candidate(file, scanned, unique_name, list(strategies))
            if rewrite and not source.is_explicit:
                _restrict_rewrite(candidate, is_plain_array=is_plain_array)
            selection.candidates.append(candidate)
    return selection


def _uses_enum(file: TableFile, scanned: ScannedTable, catalog: EnumCatalog) -> bool:
    """Whether the keys are names or the ids of an enum, or a column has an enum's members."""
    if scanned.table.key_type == "symbol" or catalog.find_array_source(scanned):
        return True
    rows = (entry.rows[0].cells for entry in scanned.table.entries.values())
    return any(match_enum(catalog, file, column) for column in zip(*rows, strict=True))


def _has_strings(scanned: ScannedTable) -> bool:
    return any(column.type in ("string", ListType("string")) for column in scanned.table.columns)


def _restrict_rewrite(candidate: Candidate, *, is_plain_array: bool) -> None:
    """A directory search also finds local constants, which gain nothing from a region."""
    if is_plain_array:
        reason = "it is an array without an enum"
    elif len(candidate.scanned.table.entries) < _MIN_REGION_ROWS:
        reason = f"it has fewer than {_MIN_REGION_ROWS} rows"
    else:
        return
    while candidate.strategies[0].kind == "region":
        candidate.reject_strategy(f"{reason}, and no argument names its file")


def _is_data_table(file: TableFile, scanned: ScannedTable, catalog: EnumCatalog) -> bool:
    """Exclude control flow, and the Python sequences that are arguments or shapes."""
    table = scanned.table
    if file.is_python and scanned.form == "array" and not catalog.find_array_source(scanned):
        return scanned.variable.isupper() and table.result_type != "int"
    if not scanned.has_branches:
        return True
    is_comparison = scanned.form != "switch" and table.key_type == "int"
    if scanned.is_dispatch or len(table.entries) < (_MIN_COMPARISONS if is_comparison else 1):
        return False
    cells = [cell for _, rows in table.entries.values() for cell in rows[0].cells]
    # `if (dims == 2) size = height;` selects variables, not data.
    if is_comparison and any(isinstance(cell, Symbol) for cell in cells):
        return False
    expressions = [
        cell for cell in cells if isinstance(cell, Symbol) and not _NAME.fullmatch(cell.name)
    ]
    return 2 * len(expressions) <= len(cells) - bool(cells)


def _find_obstacle(scanned: ScannedTable) -> str:
    if scanned.unread_row:
        return scanned.unread_row.reason
    if not scanned.is_complete:
        return "a macro, an `#if` or other code may change its rows"
    return ""


def _list_regions(file: TableFile) -> dict[str, tuple[int, int]]:
    """Return the first and the last line of each region that the file already has."""
    if "opmap:" not in file.text or not (file.is_python or file.is_c_family):
        return {}
    host = parse_host(file.path, file.data, BACKENDS[file.language].syntax)
    return {
        name: (region.location.line, region.location.line + host.get_body(name).count("\n"))
        for name, region in host.regions.items()
    }


def _check_members(
    file: TableFile, scanned: ScannedTable, catalog: EnumCatalog
) -> Iterator[Diagnostic]:
    entries = scanned.table.entries.values()
    for values in zip(*((key, *rows[0].cells) for key, rows in entries), strict=True):
        symbols = [
            (symbol, rows[0].location)
            for value, (_, rows) in zip(values, entries, strict=True)
            if (symbol := split_symbol(value))
        ]
        if symbols and (source := catalog.find_source({item for item, _ in symbols}, file.path)):
            yield from catalog.check_symbols(source, symbols)
