"""The module-level tables that Python functions read."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from generator.backends.comments import describe_row
from generator.backends.lowering import LoweredFunction
from generator.backends.lowering.miss import reject_table_miss
from generator.backends.python.formatting import LINE_LENGTH
from generator.backends.python.syntax import format_comment, format_string
from generator.backends.python.target import PythonTarget, is_dict_type
from generator.backends.python.types import PythonType
from generator.ir import Entry, Member, Row

type PythonFunction = LoweredFunction[PythonType]


class Item(NamedTuple):
    """A dict item, or a list or set element if `key` is empty."""

    key: str
    value: str
    comment: str = ""
    # Set in place of `value` for a list with one element per line.
    elements: Sequence[Item] = ()
    # Set in place of `comment` if that does not fit beside the item.
    leading_comment: Sequence[str] = ()


class TableView(NamedTuple):
    type: str
    items: list[Item]
    # Without items, this is the complete value.
    brackets: str = "{}"
    doc: Sequence[str] = ()
    # Whether formatters are told to keep each of its long rows on one line.
    is_unformatted: bool = False


class TablePlanner:
    """Creates tables. Functions that query a mapping with the same types share one."""

    def __init__(self, target: PythonTarget) -> None:
        self._target = target
        self._names: dict[Hashable, str] = {}
        self.tables: dict[str, TableView] = {}

    def add_public_table(self, lowered: PythonFunction) -> None:
        function = lowered.function
        reject_table_miss(function)
        if function.kind == "count":
            view = TableView(str(lowered.result_type), [], str(len(lowered.query.entries)))
        else:
            view = _plan_lookup(lowered)
            keys = (function.table, function.exact, lowered.key.type.name)
            self._names.setdefault(keys, lowered.name)
            self._names.setdefault((*keys, lowered.result_type.name), lowered.name)
        is_container_type = is_dict_type(function) or function.is_predicate
        type_name = (
            function.type
            if function.type and is_container_type and "[" in function.type
            else view.type
        )
        self.tables[lowered.name] = view._replace(
            type=type_name, doc=format_comment(function.description)
        )

    def get_table_name(self, lowered: PythonFunction) -> str:
        function = lowered.function
        if function.overrides:
            return self._get_or_create(function, lowered, _plan_registry_table)
        if function.flag_enum:
            return self._get_or_create(function, lowered, _plan_flags)
        key_type = lowered.key.type
        # The members of an IntEnum equal their ids, so `valid` can search a table of members.
        by_id = function.kind == "valid" and function.table.key_type in self._target.output.define
        keys = (function.table, function.exact, key_type.enum_class if by_id else key_type.name)
        identity = keys if function.is_predicate else (*keys, lowered.result_type.name)
        plan = _plan_overloads if lowered.query.is_overloaded else _plan_lookup
        name = self._get_or_create(identity, lowered, plan)
        self._names.setdefault(keys, name)
        return name

    def _get_or_create(
        self,
        identity: Hashable,
        lowered: PythonFunction,
        plan: Callable[[PythonFunction], TableView],
    ) -> str:
        if identity not in self._names:
            scope, function = self._target.scope, lowered.function
            name = scope.make_unique("_" + function.name.upper().strip("_"))
            scope.declare(name, f"the table of `{function.name}`", function.location)
            self._names[identity], self.tables[name] = name, plan(lowered)
        return self._names[identity]


def _format_row_comment(row: Row) -> str:
    # The prefix keeps a reason from being read as a directive, such as `type: ignore`.
    return f"why: {describe_row(row)}" if row.why and not row.lossy else describe_row(row)


def _plan_registry_table(lowered: PythonFunction) -> TableView:
    return TableView(f"dict[{lowered.key.type.name}, {lowered.result_type.name}]", [])


def _get_entries(lowered: PythonFunction) -> list[Entry]:
    """An enum class has no member for a retired id, so only an integer key can query one."""
    is_int = lowered.key.type.name == "int"
    entries = lowered.query.entries
    return [
        entry
        for entry in entries
        if is_int or not (isinstance(entry.key, Member) and entry.key.is_retired)
    ]


def _make_item(key: str, value: str, row: Row) -> Item:
    comment = _format_row_comment(row)
    if len(key) + len(value) + len(comment) + len("    : ,  # ") <= LINE_LENGTH:
        return Item(key, value, comment)
    return Item(key, value, leading_comment=format_comment(comment))


def _plan_lookup(lowered: PythonFunction) -> TableView:
    key_type, result_type, entries = lowered.key.type, lowered.result_type, _get_entries(lowered)
    if lowered.function.is_predicate and not result_type.fields:
        keys = [Item("", key_type.format_literal(key)) for key, _ in entries]
        return TableView(f"set[{key_type.name}]", keys, "{}" if keys else "set()")
    items = [
        _make_item(key_type.format_literal(key), result_type.format_literal(row.result), row)
        for key, (row,) in entries
    ]
    has_long_row = bool(result_type.fields) and any(
        len(item.key) + len(item.value) + len("    : ,") > LINE_LENGTH for item in items
    )
    return TableView(
        f"dict[{key_type.name}, {result_type.name}]", items, is_unformatted=has_long_row
    )


def _plan_overloads(lowered: PythonFunction) -> TableView:
    query, key_type, items = lowered.query, lowered.key.type, []
    for key, rows in _get_entries(lowered):
        first, *rest = elements = [_format_overload(lowered, row) for row in rows]
        value, comment = ("", "") if rest else (f"[{first.value}]", first.comment)
        items.append(Item(key_type.format_literal(key), value, comment, elements if rest else ()))
    columns = {"first version": "int | None"} if query.uses_version else {}
    columns |= {"dtypes": f"list[{lowered.dtype_type}] | None"} if query.uses_dtypes else {}
    columns["result"] = lowered.result_type.name + (" | None" if lowered.function.exact else "")
    type_name = f"dict[{key_type.name}, list[tuple[{', '.join(columns.values())}]]]"
    return TableView(
        type_name, items, doc=[f"# Rows of ({', '.join(columns)}); the first match is used."]
    )


def _format_overload(lowered: PythonFunction, row: Row) -> Item:
    function, query = lowered.function, lowered.query
    fields = [str(row.since)] if query.uses_version else []
    if query.uses_dtypes and lowered.dtype_type:
        dtypes = map(lowered.dtype_type.format_literal, row.when or ())
        fields.append(f"[{', '.join(dtypes)}]" if row.when else "None")
    result = lowered.result_type.format_literal(True if function.is_predicate else row.result)
    fields.append(result if function.accepts_row(row) else "None")
    return Item("", f"({', '.join(fields)})", _format_row_comment(row))


def _plan_flags(lowered: PythonFunction) -> TableView:
    parts, function = lowered.query.flag_parts, lowered.function
    format_key, format_result = lowered.key.type.format_id, lowered.result_type.format_id
    if function.kind == "parse":
        items = [Item(format_string(str(text)), format_result(flag)) for flag, text, _ in parts]
        return TableView("dict[str, int]", items)
    if function.kind == "name":
        items = [
            Item("", f"({format_key(flag)}, {is_exact}, {format_string(str(text))})")
            for flag, text, is_exact in parts
        ]
        doc = ["# Rows of (bits, matches only an equal value, text)."]
        return TableView("list[tuple[int, bool, str]]", items, "[]", doc)
    items = [
        Item(format_key(flag), format_result(result) if isinstance(result, Member) else "0")
        for flag, result, _ in parts
    ]
    return TableView("dict[int, int]", items)
