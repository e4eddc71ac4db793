"""Mappings as Markdown support tables, below a Mermaid graph of their types."""

import re
from typing import NamedTuple

from generator.backends.comments import escape_invisible, to_single_line, wrap_comment
from generator.backends.output_file import OutputFile
from generator.diagnostics import DiagnosticList
from generator.ir import Enum, Member, Model, Output, Row, Table, Type, Value, format_value

# An underscore inside a word is the only punctuation that needs no escape.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)]")


class GraphNode(NamedTuple):
    id: str
    title: str


class TableView(NamedTuple):
    title: str
    doc: str
    headers: list[str]
    rows: list[list[str]]
    source: GraphNode
    target: GraphNode
    name: str
    mapped_count: int
    lossy_count: int
    unsupported_count: int


class FileView(NamedTuple):
    doc: str
    nodes: list[GraphNode]
    tables: list[TableView]


def plan_files(model: Model, output: Output, diagnostics: DiagnosticList) -> list[OutputFile]:
    tables = [_plan_table(table) for table in output.mappings or model.mappings.values()]
    nodes = dict.fromkeys(node for table in tables for node in (table.source, table.target))
    view = FileView(_escape_text(to_single_line(output.doc)), [*nodes], tables)
    return [OutputFile(output.path, "markdown/mappings.j2", view, _format_comment)]


def _format_comment(text: str, width: int) -> list[str]:
    return ["<!--", *(re.sub("(?<=-)-", " -", line) for line in wrap_comment(text, width)), "-->"]


def _escape_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", escape_invisible(text))


def _make_node(type_: Type, scalar_id: str) -> GraphNode:
    """Give each mapping its own scalar nodes, so that they do not all connect at `string`."""
    if isinstance(type_, Enum):
        return GraphNode(f"enum_{type_}", f"{type_} ({len(type_.members)})")
    return GraphNode(scalar_id, str(type_))


def _make_result_node(table: Table) -> GraphNode:
    if table.is_record:
        return GraphNode(f"to_{table.name}", ", ".join(column.name for column in table.columns))
    return _make_node(table.result_type, f"to_{table.name}")


def _plan_table(table: Table) -> TableView:
    entries, unsupported = table.entries, table.unsupported
    members = table.key_type.by_name if isinstance(table.key_type, Enum) else {}
    titles = [column.name or str(column.type) for column in table.columns]
    rows = [[str(table.key_type), "When", *titles, "Status", "Why"]]
    for key in dict.fromkeys([*members, *entries, *unsupported]):
        if key in entries:
            rows += [_format_row(entries[key].key, row) for row in entries[key].rows]
        elif key in unsupported and not (table.is_set and unsupported[key].is_implicit):
            reason = to_single_line(unsupported[key].why)
            rows.append([key, "", *[""] * len(titles), "unsupported", reason])
    # "When" and "Why" are omitted if all their cells are empty.
    optional_indexes = (1, len(rows[0]) - 1)
    indexes = [
        index
        for index in range(len(rows[0]))
        if index not in optional_indexes or any(row[index] for row in rows[1:])
    ]
    headers, *rows = [[_escape_text(row[index]) for index in indexes] for row in rows]
    return TableView(
        title=_escape_text(table.name),
        doc=_escape_text(to_single_line(table.doc)),
        headers=headers,
        rows=rows,
        source=_make_node(table.key_type, f"from_{table.name}"),
        target=_make_result_node(table),
        name=table.name,
        mapped_count=len(entries),
        lossy_count=sum(any(row.lossy for row in entry.rows) for entry in entries.values()),
        unsupported_count=len(unsupported),
    )


def _format_row(key: Value, row: Row) -> list[str]:
    conditions = [f"since {row.since}"] if row.since is not None else []
    conditions += [f"dtypes {', '.join(dtype.name for dtype in row.when)}"] if row.when else []
    member = key if isinstance(key, Member) else None
    build_conditions = dict.fromkeys([member and member.condition, row.condition])
    conditions += [f"if {condition}" for condition in build_conditions if condition]
    status = "lossy" if row.lossy else "retired" if member and member.is_retired else "mapped"
    reason = to_single_line("; ".join(filter(None, (row.lossy, row.why))))
    return [format_value(key), "; ".join(conditions), *map(format_value, row.cells), status, reason]
