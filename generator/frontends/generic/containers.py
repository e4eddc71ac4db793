"""Reads map and array literals, and the statements that fill a map, as tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from generator.frontends.generic.constants import ConstantTable
from generator.frontends.generic.model import Composite, Declaration, Item
from generator.frontends.generic.values import Cells, SourceRow, ValueReader, are_constants
from generator.frontends.scan import ScannedTable, TableForm, UnreadTable, build_table
from generator.frontends.syntax_trees import (
    contains_node,
    get_children,
    get_field,
    get_text,
    iter_ancestors,
)
from generator.frontends.tables import MIN_KEY_COUNT, UnsupportedTableError
from generator.ir import Symbol, Value

_MAP_TYPE = re.compile(
    r"(?:Map|Dictionary|Record)\s*+<\s*+([^,<>]++),\s*+(.+)>|map\[([^\[\]]++)\]([^{]++)"
)
_MAP_NAME = re.compile(r"(?:Map|Dictionary|Record)\b|\bmap\[")
_ARRAY_SIZE = re.compile(r"^&?\[(?:[^;]++;\s*+)?+([\w:. +]*\w)\](?!\s*$)|;\s*+([^;\]]++)\]$")
_BRANCH_TYPE = re.compile(r"^(?:if|for|foreach|while|switch|match)_|_(?:for|switch)_")
_DIRECTIVE = re.compile(rb"\n[ \t]*+#(?:if|endif)\b|#\[cfg\(")
_MAX_HEAD_SIZE = 200


@dataclass(eq=False)
class _Container:
    node: Node
    value: Node | None
    variable: str = ""
    type_name: str = ""
    # The entries that later statements add.
    inserted: list[Item] = field(default_factory=list)
    # Whether a statement adds an entry conditionally, or with a key that is not constant.
    has_dynamic_insertion: bool = False
    # Whether `value` comes from an assignment instead of the declaration.
    is_assigned: bool = False
    # The end of the variable's name in each statement that supplies `value` or an entry.
    row_offsets: set[int] = field(default_factory=set)


def iter_container_tables(
    constants: ConstantTable, is_exhaustive: bool
) -> Iterator[ScannedTable | UnreadTable]:
    for container in _list_containers(constants):
        reader = _ContainerReader(constants, container)
        try:
            if table := reader.read_table(is_exhaustive and bool(container.variable)):
                is_mutated = is_exhaustive and constants.source.index.is_mutated(
                    table, container.row_offsets
                )
                yield replace(table, is_complete=False) if is_mutated else table
        except UnsupportedTableError as error:
            if not reader.is_local or (is_exhaustive and container.variable):
                yield reader.make_unread(container.variable, error.location, error.reason)


def _list_containers(constants: ConstantTable) -> list[_Container]:
    source, syntax = constants.source, constants.source.syntax
    variables: dict[Declaration | None, _Container] = {
        item: _Container(item.node, item.value, item.name, item.type_name)
        for item in source.declarations
        if item.offset is None
    }
    containers = list(variables.values())

    def find_variable(node: Node | None) -> _Container | None:
        name = source.split_name(node and source.skip_wrappers(node))
        if not node or not name:
            return None
        name = name[1:] if name[0] == "this" else name
        return variables.get(constants.names.find_declaration(name, source.get_context(node).scope))

    def insert_item(node: Node, receiver: Node | None, key: Node, value: Node) -> None:
        if receiver is None or (container := find_variable(receiver)) is None:
            return
        constant = ValueReader(constants, source.get_context(node)).read_constant(key)
        if constant is None or not are_constants([constant]):
            container.has_dynamic_insertion = True
            return
        container.inserted.append(Item(value, key))
        container.row_offsets.add(constants.source.skip_wrappers(receiver).end_byte)
        container.has_dynamic_insertion |= any(
            _BRANCH_TYPE.search(parent.type) and not contains_node(parent, container.node)
            for parent in iter_ancestors(node)
        )

    for node in source.find_nodes({*syntax.returns, *syntax.assignments, *syntax.calls}):
        if node.type in syntax.returns:
            containers.append(_Container(node, source.read_returned_value(node)))
        elif call := source.read_call(node):
            if call.method in syntax.insert_methods and len(call.arguments) == 2:
                insert_item(node, call.receiver, *call.arguments)
        elif (left := get_field(node, "left")) and (right := get_field(node, "right")):
            if source.data[left.end_byte : right.start_byte].strip() != b"=":
                continue
            left = source.skip_wrappers(left)
            if left.type in syntax.subscripts and len(operands := get_children(left)) == 2:
                insert_item(node, operands[0], operands[1], right)
            elif (container := find_variable(left)) and container.value is None:
                container.value, container.is_assigned = right, True
                container.row_offsets.add(left.end_byte)
    return containers


class _ContainerReader(ValueReader):
    def __init__(self, constants: ConstantTable, container: _Container) -> None:
        super().__init__(constants, constants.source.get_context(container.node))
        self._container = container
        self.is_local = self.context.owner == "function" or container.is_assigned

    def read_table(self, accepts_any_data: bool) -> ScannedTable | None:
        """Return None for data that is probably no table, such as a local array of numbers."""
        source, container = self.source, self._container
        value = container.value
        composite = self.read_composite(value) if value else None
        items = composite.items if composite and composite.kind != "record" else ()
        if len(items) + len(container.inserted) < MIN_KEY_COUNT:
            return None
        if value and value.has_error:
            raise UnsupportedTableError(source.get_location(value), "it has a syntax error")
        head = source.data[value.start_byte : value.end_byte][:_MAX_HEAD_SIZE] if value else b""
        types = (container.type_name, re.split(r"[({]", head.decode(errors="replace"))[0].strip())
        is_map = any(_MAP_NAME.search(text) for text in types)
        form, rows = self._read_literal(composite, is_map) if composite and items else ("map", [])
        rows += (self._read_entry(item) for item in container.inserted)
        if not items and not is_map:
            form = "designated"
        function, scope = self.context.function_name, self.context.type_scope
        if self.is_local and not self._is_local_table(form, rows, is_map):
            if not accepts_any_data:
                return None
            # Only the variable's name selects it, so that it does not compete with a switch.
            function, scope = "", self.context.scope
        table_rows, column_names = self.build_rows(rows)
        location = source.get_location(container.node)
        table = build_table(
            container.variable or self.context.function_name or form,
            location,
            table_rows,
            column_names=column_names,
            last_row_wins=form != "structs",
        )
        key_type, result_type = (form == "map" and _find_groups(_MAP_TYPE, types)) or ("", "")
        return ScannedTable(
            table,
            form,
            (container.node.start_byte, container.node.end_byte),
            container.variable,
            function,
            scope,
            key_type,
            result_type,
            size_expression="" if form == "map" else "".join(_find_groups(_ARRAY_SIZE, types)),
            is_complete=not self._has_conditional_rows(),
        )

    def _has_conditional_rows(self) -> bool:
        container, data = self._container, self.source.data
        spans = [(container.node.start_byte, container.node.end_byte)]
        if items := container.inserted:
            spans.append((items[0].value.start_byte, items[-1].value.end_byte))
        has_directive = any(_DIRECTIVE.search(data, start, end) for start, end in spans)
        return has_directive or container.has_dynamic_insertion

    def _is_local_table(self, form: TableForm, rows: Sequence[SourceRow], is_map: bool) -> bool:
        """Most local literals are arguments or test data, with values known only at run time."""
        values = [value for row in rows for value in (row.key, *row.cells.values())]
        if not are_constants(values):
            return False
        if form == "array":
            return all(isinstance(row.cells.get(""), str) for row in rows)
        return (is_map and form == "map") or all(isinstance(row.key, Symbol) for row in rows)

    def _read_literal(
        self, composite: Composite, is_map: bool
    ) -> tuple[TableForm, list[SourceRow]]:
        items = composite.items
        if spread := next((item for item in items if "spread" in item.value.type), None):
            raise self.make_error(spread.value, "{} adds rows that are not listed")
        if composite.kind == "map":
            return "map", [self._read_entry(item, composite.has_text_keys) for item in items]
        if any(item.key for item in items):
            return "designated", self._read_designated(items)
        tuples = [self.read_composite(item.value) for item in items]
        elements = [element.items for element in tuples if element and len(element.items) > 1]
        if len(elements) == len(items):
            if is_map and all(len(element) == 2 for element in elements):
                pairs = (Item(second.value, first.value) for first, second in elements)
                return "map", list(map(self._read_entry, pairs))
            keys = [self.read_constant(element[0].value) for element in elements]
            if all(isinstance(key, Symbol | str) for key in keys) and 2 * len(set(keys)) > len(
                keys
            ):
                return "structs", list(map(self._read_struct, elements))
        rows = (SourceRow(i, self.read_cells(node), node) for i, (node, _) in enumerate(items))
        return "array", list(rows)

    def _read_struct(self, fields: Sequence[Item]) -> SourceRow:
        """Read a record whose first field is its key."""
        key = fields[0].value
        cells: Cells = self.read_fields(fields[1:])
        if len(fields) == 2:
            cells = self.read_cells(fields[1].value)
        return SourceRow(self.read_value(key), cells, key)

    def _read_designated(self, items: Sequence[Item]) -> list[SourceRow]:
        rows: list[SourceRow] = []
        for item in items:
            previous = rows[-1].key if rows else -1
            if item.key:
                rows.append(self._read_entry(item))
            elif isinstance(previous, int):
                rows.append(SourceRow(previous + 1, self.read_cells(item.value), item.value))
            else:
                raise self.make_error(item.value, "{} has no index, but follows a named index")
        return rows

    def _read_entry(self, item: Item, has_text_keys: bool = False) -> SourceRow:
        node = item.key
        if node is None:
            raise self.make_error(item.value, "{} is not a key with a value")
        is_text = has_text_keys and node.type.endswith("identifier")
        key: Value | None = get_text(node) if is_text else self.read_constant(node)
        if key is None:
            raise self.make_error(node, "key {} is not a constant")
        return SourceRow(key, self.read_cells(item.value), node)


def _find_groups(pattern: re.Pattern[str], texts: Sequence[str]) -> list[str]:
    """Return the groups that took part in the first match of `pattern` in `texts`."""
    match = next(filter(None, (pattern.search(text[:_MAX_HEAD_SIZE]) for text in texts)), None)
    return [group.strip() for group in match.groups() if group] if match else []
