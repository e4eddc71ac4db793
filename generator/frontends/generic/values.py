"""Evaluates the keys and cells of tables, and assembles their rows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from generator.diagnostics import Location
from generator.frontends.generic.constants import ConstantTable
from generator.frontends.generic.literals import parse_float
from generator.frontends.generic.model import Composite, Item
from generator.frontends.generic.source import Context
from generator.frontends.scan import UnreadTable
from generator.frontends.syntax_trees import get_children, get_field, get_text
from generator.frontends.tables import UnsupportedTableError, format_excerpt
from generator.ir import NULL_SYMBOL, ListValue, Row, Symbol, Value

# Maps column names to values. The only column of a mapping is named "".
type Cells = Mapping[str, Value]

_KEYWORDS: frozendict[str, Value] = frozendict(
    {"true": True, "false": False}
    | dict.fromkeys(("null", "nil", "None", "undefined"), NULL_SYMBOL)
)
_MAX_KEYWORD_SIZE = 9
_MAX_EXPRESSION_SIZE = 200


class SourceRow(NamedTuple):
    key: Value
    cells: Cells
    node: Node


class ValueReader:
    """Reads values in one `context`, which gives `Self` its meaning."""

    def __init__(self, constants: ConstantTable, context: Context) -> None:
        self.constants, self.source, self.context = constants, constants.source, context

    def skip_conversions(self, node: Node) -> Node:
        """Remove the calls and wrappers that only convert a value, such as `Some(...)`."""
        source = self.source
        while True:
            node = source.skip_wrappers(node)
            call = source.read_call(node)
            if not call or not {call.name, f".{call.method}"} & source.syntax.identity_calls:
                return node
            operand = call.arguments[0] if call.arguments else call.receiver
            if operand is None or len(call.arguments) > 1:
                return node
            node = operand

    def read_constant(self, node: Node) -> Value | None:
        """Return the value of a literal or a name, or else None."""
        source, syntax = self.source, self.source.syntax
        node = self.skip_conversions(node)
        if (text := source.decode_string(node)) is not None:
            return text
        if node.end_byte - node.start_byte <= _MAX_KEYWORD_SIZE and get_text(node) in _KEYWORDS:
            return _KEYWORDS[get_text(node)]
        if name := source.split_name(node):
            if name[0] == "Self":
                name = self.context.type_scope[-1:] + name[1:] or name
            return Symbol(name[-1], name[:-1])
        if (value := self.constants.evaluate_literal(node)) is not None:
            return value
        if node.type in syntax.casts and (operand := get_field(node, "value")):
            constant = self.read_constant(operand)
            return constant if isinstance(constant, Symbol) else None
        if node.end_byte - node.start_byte > _MAX_EXPRESSION_SIZE:
            return None
        if node.type == "negative_literal":
            value = self.constants.evaluate_literal(get_children(node)[0])
            return parse_float(get_text(node)) if value is None else -value
        return parse_float(get_text(node))

    def read_value(self, node: Node) -> Value:
        """Return a constant, a list, or a symbol with the text of any other expression."""
        if (constant := self.read_constant(node)) is not None:
            return constant
        composite = self.read_composite(node)
        if composite and composite.kind == "list":
            return ListValue(tuple(self.read_value(item.value) for item in composite.items))
        return Symbol(" ".join(get_text(node).split()))

    def read_composite(self, node: Node) -> Composite | None:
        return self.source.read_composite(self.skip_conversions(node))

    def read_cells(self, node: Node) -> Cells:
        composite = self.read_composite(node)
        is_record = composite and (composite.kind == "record" or composite.has_text_keys)
        if composite and is_record and composite.items:
            return self.read_fields(composite.items)
        return {"": self.read_value(node)}

    def read_fields(self, items: Sequence[Item]) -> Cells:
        return {
            get_text(key).strip("'\"") or str(index): self.read_value(value)
            for index, (value, key) in enumerate(items)
        }

    def build_rows(self, rows: Sequence[SourceRow]) -> tuple[list[tuple[Value, Row]], list[str]]:
        """Return the rows and the column names. A field that a record omits is null."""
        source = self.source
        column_names = list(dict.fromkeys(name for row in rows for name in row.cells))
        if "" in column_names and len(column_names) > 1:
            scalars = [row for row in rows if "" in row.cells]
            if other := next((row for row in scalars if row.cells[""] != NULL_SYMBOL), None):
                raise self.make_error(other.node, "{} has no fields, but other rows do")
            column_names.remove("")
        if len(column_names) > 16 + 4 * max(len(row.cells) for row in rows):
            raise self.make_error(rows[0].node, "{} and the other rows have different fields")
        result = []
        for key, cells, node in rows:
            values = tuple(cells.get(name, NULL_SYMBOL) for name in column_names)
            why = source.get_doc(node, is_member=True)
            result.append((key, Row(values, source.get_location(node), why=why)))
        return result, column_names

    def make_error(self, node: Node, reason: str) -> UnsupportedTableError:
        """`reason` has `{}` in place of the code of `node`."""
        code = self.source.data[node.start_byte : node.end_byte][:_MAX_EXPRESSION_SIZE]
        excerpt = format_excerpt(code.decode(errors="replace"))
        return UnsupportedTableError(self.source.get_location(node), reason.format(excerpt))

    def make_unread(self, variable: str, location: Location, reason: str) -> UnreadTable:
        local_name = variable or self.context.function_name
        name = ".".join((*self.context.type_scope, local_name)) if local_name else ""
        return UnreadTable(name, location, reason)


def are_constants(values: Iterable[Value]) -> bool:
    """Whether no value is an expression, or a name that starts as that of a variable does."""
    return all(
        are_constants(value.items)
        if isinstance(value, ListValue)
        else not isinstance(value, Symbol)
        or value == NULL_SYMBOL
        or (
            value.name.isidentifier()
            and any(part[0].isupper() for part in (*value.scope, value.name))
        )
        for value in values
    )
