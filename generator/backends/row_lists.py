"""A region with only the rows of a table, in C, C++ or Python."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from generator.backends.c import syntax as c_syntax
from generator.backends.comments import INVISIBLE_CHARACTER, escape_invisible, terminate_comment
from generator.backends.identifiers import get_identifier
from generator.backends.output_file import OutputFile
from generator.backends.python import syntax as python_syntax
from generator.diagnostics import OpmapError, make_error
from generator.ir import (
    KEY_COLUMN,
    NULL_SYMBOL,
    PRESERVED_REASON,
    RESULT_COLUMN,
    BuildCondition,
    CellPattern,
    CheckedConstant,
    Enum,
    EnumStyle,
    ListType,
    ListValue,
    Member,
    Output,
    Row,
    RowList,
    RowStyle,
    Symbol,
    Type,
    Value,
    format_value,
)
from generator.naming import NamePattern

# Formatters keep a line of this length as it is in any common configuration.
_LINE_LENGTH = 79
_INDENT = "    "


class Label(NamedTuple):
    # Empty for `default`.
    key: str
    leading_comments: Sequence[str] = ()
    trailing_comment: str = ""


class Branch(NamedTuple):
    """One row, or adjacent rows with equal cells in a form that can merge them."""

    labels: list[Label]
    cells: list[str]
    # The only cell, or the record of all cells.
    result: str
    # The body of a `case` or an `if`.
    statements: list[str]


class Block(NamedTuple):
    guard: str
    branches: list[Branch]


class RowListView(NamedTuple):
    style: RowStyle
    blocks: list[Block]


class _Dialect(NamedTuple):
    # The key of its identifiers in an enum.
    name: str
    comment_marker: str
    null: str
    booleans: tuple[str, str]
    brackets: CellPattern
    format_string: Callable[[str], str]
    format_comment: Callable[[str, int], list[str]]


def format_c_string(text: str) -> str:
    """Unlike in a generated file, visible non-ASCII characters stay readable."""
    pieces = re.findall(r"[\0-\x7f]+|.", text)
    escaped = (
        c_syntax.format_string(piece)[1:-1]
        if piece.isascii() or INVISIBLE_CHARACTER.match(piece)
        else piece
        for piece in pieces
    )
    return f'"{"".join(escaped)}"'


_C = _Dialect(
    "c",
    "//",
    "NULL",
    ("false", "true"),
    CellPattern("{", closing="}"),
    format_c_string,
    c_syntax.format_comment,
)
_DIALECTS = frozendict(
    c=_C,
    cpp=_C._replace(null="nullptr"),
    python=_Dialect(
        "python",
        "#",
        "None",
        ("False", "True"),
        CellPattern("(", closing=")"),
        python_syntax.format_string,
        python_syntax.format_comment,
    ),
)


def get_default_brackets(language: str) -> CellPattern:
    return _DIALECTS[language].brackets


def plan_row_list(output: Output, rows: RowList) -> OutputFile:
    dialect = _DIALECTS[output.language]
    indent = output.site.location.column - 1 if output.site else 0
    view = RowListView(rows.style, _RowPlanner(rows, dialect, indent).plan_blocks())
    return OutputFile(
        output.path, f"{dialect.name}/rows.j2", view, dialect.format_comment, [output.path]
    )


class _RowPlanner:
    def __init__(self, rows: RowList, dialect: _Dialect, indent: int) -> None:
        self._rows, self._table, self._style = rows, rows.table, rows.style
        self._dialect, self._indent = dialect, indent

    def plan_blocks(self) -> list[Block]:
        table, form = self._table, self._style.form
        rows = self._list_rows()
        default = table.columns[0].default if table.columns and not table.is_record else None
        has_default_case = form == "switch" and default is not None and not table.unsupported
        if has_default_case:
            rows = [(key, row) for key, row in rows if row.location != table.location]
        blocks = []
        for guard, group in groupby(rows, lambda item: self._format_guard(*item)):
            if guard and form in ("array", "if-chain"):
                raise self._make_error("has build conditions", "use another `form`")
            blocks.append(Block(guard, list(self._plan_branches(list(group)))))
        if has_default_case and default is not None:
            blocks.append(Block("", [self._plan_branch([Label("")], (default,))]))
        return blocks

    def _list_rows(self) -> list[tuple[Value, Row]]:
        """Return the rows in output order. A key's later rows exclude its earlier conditions."""
        table, rows = self._table, list[tuple[Value, Row]]()
        for key, alternatives in table.entries.values():
            excluded: tuple[BuildCondition, ...] = ()
            for row in alternatives:
                if row.is_overload:
                    raise self._make_error("has `when` or `since`", "generate a function")
                if not (isinstance(key, Member) and key.is_retired):
                    rows.append((key, row._replace(member_conditions=excluded)))
                if not row.condition or self._dialect.name == "python":
                    break
                excluded += (row.condition.negate(),)
        if self._style.form == "array":
            return self._sort_by_index(rows)
        locations = {row.location for _, row in rows}
        is_listed = len(locations) == len(rows) and table.derivation in (None, "extends")
        return sorted(rows, key=lambda item: item[1].location) if is_listed else rows

    def _sort_by_index(self, rows: list[tuple[Value, Row]]) -> list[tuple[Value, Row]]:
        by_index = {key.value if isinstance(key, Member) else key: (key, row) for key, row in rows}
        if any(row.condition for _, row in rows):
            raise self._make_error("has build conditions", "use another `form`")
        for index in range(len(rows)):
            if index not in by_index:
                hint = "its keys must be the indexes from 0, without gaps"
                raise self._make_error(f"has no row for index {index}", hint)
        return [by_index[index] for index in range(len(rows))]

    def _format_guard(self, key: Value, row: Row) -> str:
        if self._dialect.name == "python":
            return ""
        items = [*(cell.items if isinstance(cell, ListValue) else (cell,)) for cell in row.cells]
        members = [*c_syntax.get_conditions(value) for value in (key, *items)]
        return c_syntax.format_guard([*row.conditions, *members])

    def _plan_branches(self, rows: list[tuple[Value, Row]]) -> Iterator[Branch]:
        can_merge = self._style.form == "switch"
        for _, items in groupby(rows, lambda item: repr(item[1].cells) if can_merge else object()):
            group = list(items)
            yield self._plan_branch([self._plan_label(*item) for item in group], group[0][1].cells)

    def _plan_label(self, key: Value, row: Row) -> Label:
        """The last line of `why` is written beside the row, and any others above it."""
        marker, is_c = self._dialect.comment_marker, self._dialect.name == "c"
        comment = "" if row.why == PRESERVED_REASON else row.why
        *leading, trailing = (
            terminate_comment(f"{marker} {escape_invisible(line)}".rstrip(), marker, is_c=is_c)
            for line in comment.expandtabs(4).split("\n")
        )
        text = self._format_cell(key, self._table.key_type, KEY_COLUMN, _LINE_LENGTH)
        return Label(text, leading, "" if trailing == marker else f"  {trailing}")

    def _plan_branch(self, labels: list[Label], values: Sequence[Value]) -> Branch:
        table = self._table
        width = _LINE_LENGTH - self._indent - len(labels[-1].key) - len("{: },")
        cells = [
            self._format_cell(value, column.type, column.name or RESULT_COLUMN, width)
            for column, value in zip(table.columns, values, strict=True)
        ]
        if table.is_record:
            pattern = self._style.patterns.get(RESULT_COLUMN, self._dialect.brackets)
            result = self._format_items(cells, pattern, width)
        else:
            result = cells[0] if cells else self._dialect.booleans[True]
        return Branch(labels, cells, result, self._list_statements(cells, result))

    def _list_statements(self, cells: Sequence[str], result: str) -> list[str]:
        style = self._style
        if not style.targets:
            return [f"return {result};"]
        statements = [f"{name} = {cell};" for name, cell in zip(style.targets, cells, strict=True)]
        if style.status:
            return [*statements, f"return {style.status};"]
        return statements + ["break;"] * (style.form == "switch")

    def _format_cell(self, value: Value, type_: Type, name: str, width: int) -> str:
        pattern = self._style.patterns.get(name, CellPattern())
        if isinstance(value, ListValue) and isinstance(type_, ListType):
            items = [self._format_scalar(item, type_.element, pattern) for item in value.items]
            return self._format_items(items, pattern, width)
        return pattern.opening + self._format_scalar(value, type_, pattern) + pattern.closing

    def _format_items(self, items: list[str], pattern: CellPattern, width: int) -> str:
        opening, _, _, closing = pattern if pattern.opening else self._dialect.brackets
        is_single_tuple = opening == "(" and len(items) == 1
        line = f"{opening}{', '.join(items)}{',' if is_single_tuple else ''}{closing}"
        if not items or (len(line) <= width and "\n" not in line):
            return line
        lines = "".join(f"\n{item}," for item in items).replace("\n", f"\n{_INDENT}")
        return f"{opening}{lines}\n{closing}"

    def _format_scalar(self, value: Value, type_: Type, pattern: CellPattern) -> str:
        dialect = self._dialect
        match value:
            case Member() if isinstance(type_, Enum):
                member_pattern = type_.styles.get(dialect.name, EnumStyle()).member
                text = get_identifier(
                    value, value.name, dialect.name, member_pattern or NamePattern()
                )
                if value.declared_name and not (member_pattern or dialect.name in value.names):
                    text = value.declared_name
            case CheckedConstant() if dialect.name == "c":
                hint = 'use the type `symbol`, with a pattern such as "sizeof(*)" in `cells`'
                raise self._make_error("has a cell that needs a static assertion", hint)
            case Symbol() if value == NULL_SYMBOL:
                return dialect.null
            case Symbol():
                text = value.name
            case str():
                text = dialect.format_string(value)
            case bool():
                text = dialect.booleans[value]
            case int() if pattern.prefix == "0x":
                return f"{'-' if value < 0 else ''}0x{abs(value):X}{pattern.suffix}"
            case _:
                text = format_value(value).replace("e+", "e")
        return pattern.prefix + text + pattern.suffix

    def _make_error(self, problem: str, hint: str) -> OpmapError:
        message = f"mapping `{self._table.name}` {problem}, so it has no `{self._style.form}` rows"
        return make_error(self._rows.location, "shape", message, hint)
