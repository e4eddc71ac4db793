"""Converts a table by the first of its strategies that is exact."""

import re
from collections.abc import Sequence

from generator.commands.adopt.candidates import (
    Candidate,
    Conversion,
    SchemaRow,
    Strategy,
    TypedColumn,
)
from generator.commands.adopt.catalog import EnumCatalog
from generator.commands.adopt.column_types import (
    EnumMatch,
    find_member_pattern,
    list_bindings,
    make_scalar_column,
    match_enum,
)
from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.escapes import is_escaping
from generator.commands.adopt.functions import convert_functions
from generator.commands.adopt.name_patterns import UniqueNames, to_schema_name
from generator.commands.adopt.row_syntax.layout import Layout, read_layout
from generator.commands.adopt.schema_enums import ImportedEnum
from generator.ir import KEY_COLUMN, RESULT_COLUMN, CellPattern, Value
from generator.schema.models import ROW_KEYS

# A dense array of numbers, such as a Huffman table, is more readable as it is.
_MAX_ROWS_PER_LINE, _MAX_ADDED_LINES = 4, 24
_IMPORT_STRATEGIES = (
    Strategy("import", "all"),
    Strategy("import", "key"),
    Strategy("import", "none"),
)
REWRITE_STRATEGIES = (Strategy("region", "all"), Strategy("region", "key"), *_IMPORT_STRATEGIES)
DEFAULT_STRATEGIES = (Strategy("function", "all"), *_IMPORT_STRATEGIES)


def select_conversion(candidate: Candidate, catalog: EnumCatalog) -> None:
    """Set `candidate.conversion`. It remains None if no strategy is left."""
    while candidate.strategies and not candidate.conversion:
        strategy = candidate.strategies[0]
        try:
            if strategy.kind == "region":
                candidate.conversion = _convert_region(candidate, catalog, strategy)
            elif strategy.kind == "function":
                candidate.conversion = convert_functions(candidate, catalog)
            else:
                candidate.conversion = _convert_import(candidate, catalog, strategy)
            if strategy.kind != "import" and is_escaping(candidate.file, candidate.scanned):
                raise InexactError("other code may change it")
        except InexactError as error:
            while candidate.strategies and candidate.strategies[0].kind == strategy.kind:
                candidate.reject_strategy(str(error))


def _name_columns(names: Sequence[str], *, is_record: bool) -> list[str]:
    if not is_record:
        return [RESULT_COLUMN] * len(names)
    unique = UniqueNames((KEY_COLUMN, RESULT_COLUMN, *ROW_KEYS), "_")
    words = (re.findall(r"\w+", name)[-1:] or [str(index)] for index, name in enumerate(names))
    return [unique.add_name(to_schema_name(word, "column")) for (word,) in words]


def _match_columns(
    candidate: Candidate,
    catalog: EnumCatalog,
    strategy: Strategy,
    columns: Sequence[Sequence[Value]],
) -> list[EnumMatch | None]:
    """Return the enum of the keys, which are `columns[0]`, and that of each other column."""
    scanned = candidate.scanned
    limit = {"all": len(columns), "key": 1, "none": 0}[strategy.enums]
    type_names = [scanned.key_type_name, scanned.result_type_name * (len(columns) == 2)]
    return [
        match_enum(catalog, candidate.file, values, type_names[min(index, 1)])
        if index < limit
        else None
        for index, values in enumerate(columns)
    ]


def _prefers_originals(catalog: EnumCatalog, matches: Sequence[EnumMatch | None]) -> bool:
    """Whether no two columns are different copies of one enum, which the table converts."""
    sources = {match.source for match in matches if match}
    originals = {catalog.originals.get(source) or catalog.get_enum(source) for source in sources}
    return len(originals) == len(sources)


def _find_index_enum(candidate: Candidate, catalog: EnumCatalog) -> ImportedEnum | None:
    source = catalog.find_array_source(candidate.scanned)
    enum = source and catalog.get_enum(source)
    return enum if enum and enum.readings and not enum.is_listed else None


def _convert_import(candidate: Candidate, catalog: EnumCatalog, strategy: Strategy) -> Conversion:
    scanned, table = candidate.scanned, candidate.scanned.table
    rows = [row for entry in table.entries.values() for row in entry.rows]
    keys = [entry.key for entry in table.entries.values()]
    keys += (item.key for item in table.unsupported.values())
    values = [keys, *([row.cells[index] for row in rows] for index in range(len(table.columns)))]
    names = _name_columns([column.name for column in table.columns], is_record=table.is_record)
    matches = _match_columns(candidate, catalog, strategy, values)
    prefers_original = strategy.enums == "all" and _prefers_originals(catalog, matches)
    columns = []
    for name, items, match in zip((KEY_COLUMN, *names), values, matches, strict=True):
        column = make_scalar_column(name, items)
        is_key = name == KEY_COLUMN
        if match and not (is_key and column.is_list):
            column = list_bindings(catalog, column, match, prefers_original=prefers_original)[0]
        elif (
            column.is_list or column.type not in ("string", "int")
            if is_key
            else strategy.enums != "all"
        ):
            column = TypedColumn(name, "symbol")
        columns.append(column)
    key, *results = columns
    if not results and strategy.enums != "all" and scanned.form != "set":
        # Other code may accept further keys, so it is not a complete set.
        results = [TypedColumn(RESULT_COLUMN, "bool")]
    if strategy.enums != "none" and (enum := _find_index_enum(candidate, catalog)):
        key = TypedColumn(KEY_COLUMN, enum)
    conversion = Conversion("import", key, results)
    if conversion.accepts_default(len(keys), table.miss_value):
        conversion.default = None if table.unsupported or scanned.is_nested else table.miss_value
    return conversion


def _convert_region(candidate: Candidate, catalog: EnumCatalog, strategy: Strategy) -> Conversion:
    file, scanned = candidate.file, candidate.scanned
    if not (file.is_python or file.is_c_family):
        raise InexactError("`rows` supports only C, C++ and Python")
    if scanned.diagnostics:
        raise InexactError("its text has a defect")
    if file.is_c_family:
        source = file.c_source
        for callee in source.index.list_enclosing_callees(scanned.span[0]):
            if callee.isupper() or callee in source.preprocessor.macros:
                raise InexactError(f"the macro `{callee}` may use its text")
    layout = read_layout(file.text, scanned, is_python=file.is_python)
    line_count = candidate.last_line - candidate.location.line + 1
    if len(layout.rows) > _MAX_ROWS_PER_LINE * line_count + _MAX_ADDED_LINES:
        raise InexactError("one row per line would make it much longer")
    values = [
        [row.key for row in layout.rows],
        *zip(*(row.cells for row in layout.rows), strict=True),
    ]
    names = _name_layout_columns(candidate, layout)
    matches = _match_columns(candidate, catalog, strategy, values)
    prefers_original = strategy.enums == "all" and _prefers_originals(catalog, matches)
    key, *columns = (
        _bind_cells(catalog, make_scalar_column(name, items), match, pattern, prefers_original)
        for name, items, match, pattern in zip(
            (KEY_COLUMN, *names), values, matches, layout.patterns, strict=True
        )
    )
    if matches[0] and not key.members:
        raise InexactError("its keys use aliases or different qualifiers")
    if enum := _find_index_enum(candidate, catalog):
        members = {member.value: member.name for member in enum.enum.members}
        if members.keys() != set(values[0]):
            raise InexactError(f"its rows are not the members of `{enum.name}`")
        key = TypedColumn(
            KEY_COLUMN, enum, members={index: members[index] for index in range(len(members))}
        )
    line, offset, rows = candidate.location.line, scanned.span[0], []
    for row in layout.rows:
        line, offset = line + file.text.count("\n", offset, row.offset), row.offset
        rows.append(SchemaRow(row.key, row.cells, line, row.why, row.condition))
    conversion = Conversion("region", key, columns, rows, layout=layout)
    is_predicate = all(row.cells == (True,) and row.cells[0] is True for row in rows)
    if layout.default and not (
        is_predicate or layout.is_ordered or any(row.condition for row in rows)
    ):
        value = layout.default[0]
        conversion.default = value if conversion.accepts_default(len(rows), value) else None
    return conversion


def _name_layout_columns(candidate: Candidate, layout: Layout) -> list[str]:
    count, table = len(layout.patterns) - 1, candidate.scanned.table
    names = layout.style.targets or [column.name for column in table.columns]
    return _name_columns(names if len(names) == count else [""] * count, is_record=count > 1)


def _bind_cells(
    catalog: EnumCatalog,
    column: TypedColumn,
    match: EnumMatch | None,
    pattern: CellPattern,
    prefers_original: bool,
) -> TypedColumn:
    """Return `column` with an enum whose members regenerate its text, or else unchanged."""
    for bound in (
        list_bindings(catalog, column, match, prefers_original=prefers_original) if match else ()
    ):
        if member_pattern := find_member_pattern(bound, pattern):
            return bound._replace(pattern=member_pattern)
    return column._replace(pattern=pattern)
