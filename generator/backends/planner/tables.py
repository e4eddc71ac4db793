"""The constant data of a file: public tables, and those that its functions search."""

from collections.abc import Hashable, Sequence
from itertools import batched
from typing import NamedTuple

from generator.backends.comments import describe_row
from generator.backends.hashing.code_units import CodeUnitIndex, build_code_unit_index
from generator.backends.hashing.strings import LoadPlan, StringIndex, build_string_index
from generator.backends.lowering.query import flatten_value
from generator.backends.planner.target import CodeFunction, CodeTarget, Details, Search
from generator.backends.planner.text import to_code_units
from generator.backends.planner.types import CodeType
from generator.ir import Entry, IntType, Member

_SLOTS_PER_LINE = 16
# With more inner words, comparing strings is as fast, and needs no second copy of the keys.
_MAX_COMPARED_WORDS = 10


class Item(NamedTuple):
    key: str
    value: str
    comment: Sequence[str] = ()
    # The number of scalars in `value`.
    size: int = 1


class HashView(NamedTuple):
    key_index: StringIndex | CodeUnitIndex
    # The function that searches the table, and the array that maps a hash to its row.
    function: str
    slots: str
    slot_type: IntType
    slot_count: int
    slot_lines: list[str]
    # The array of each hashed key's length, boundary word and inner words, and its rows. Without
    # it, keys are compared as strings.
    words: str = ""
    word_lines: Sequence[str] = ()


class TableView(NamedTuple):
    name: str
    key_type: CodeType
    value_type: CodeType
    items: Sequence[Item]
    # Whether only the keys matter. Every value is then true.
    is_set: bool
    is_public: bool = False
    doc: Sequence[str] = ()
    hash: HashView | None = None
    details: Details = frozendict()


class ConstantView(NamedTuple):
    name: str
    type: CodeType
    value: int
    doc: list[str]


def list_entries(target: CodeTarget, function: CodeFunction) -> list[Entry]:
    """Omit retired members if the key's type has no value for them."""
    can_be_retired = target.has_open_enums or function.key.type.kind != "enum"
    return [
        entry
        for entry in function.query.entries
        if can_be_retired or not (isinstance(entry.key, Member) and entry.key.is_retired)
    ]


def plan_public_table(target: CodeTarget, table: CodeFunction) -> TableView | ConstantView:
    doc = target.format_doc(table.function.description)
    if table.function.kind == "count":
        return ConstantView(table.name, table.result_type, len(table.query.entries), doc)
    is_set = table.function.is_predicate and table.result_type.kind != "record"
    items = _format_items(target, table, is_set=is_set)
    return TableView(table.name, table.key.type, table.result_type, items, is_set, True, doc)


class TablePlanner:
    """Creates the tables that functions search. Functions with the same rows share one."""

    def __init__(self, target: CodeTarget) -> None:
        self._target = target
        self._tables: dict[Hashable, TableView | None] = {}

    @property
    def tables(self) -> list[TableView]:
        return list(filter(None, self._tables.values()))

    def get_table(self, function: CodeFunction, *, stores_results: bool) -> TableView | None:
        """Return None for a switch on the key. Without `stores_results`, values are indexes."""
        target, search = self._target, self._target.choose_search(function)
        keys = [str(key) for key, _ in function.query.entries if isinstance(key, str)]
        is_hashed = target.string_hash is not None and len(keys) >= target.min_hashed_keys
        if search == "switch" and not is_hashed:
            return None
        is_set = function.function.is_predicate and stores_results
        if stores_results:
            value_type, items = function.result_type, _format_items(target, function, is_set=is_set)
        else:
            value_type = target.get_scalar_type("size")
            format_key = function.key.type.format_literal
            entries = enumerate(list_entries(target, function))
            items = [Item(format_key(entry.key), str(index)) for index, entry in entries]
        identity = (function.key.type.name, value_type.name, is_set, *(item[:2] for item in items))
        if identity not in self._tables:
            view = TableView("", function.key.type, value_type, items, is_set)
            index = _build_index(target.string_hash, keys) if is_hashed else None
            has_table = index is not None or search == "map"
            self._tables[identity] = self._name_table(function, view, index) if has_table else None
        return self._tables[identity]

    def _name_table(
        self, function: CodeFunction, view: TableView, index: StringIndex | CodeUnitIndex | None
    ) -> TableView:
        target = self._target
        view = view._replace(name=target.declare_helper(function, "{}_rows", target.table_case))
        if index is None:
            return view
        if isinstance(index, StringIndex):
            view = view._replace(
                items=[view.items[row] for row in (*index.hashed, *index.outliers)]
            )
        slots = index.hash.slots if isinstance(index, StringIndex) else index.slots
        slot_bits = next(bits for bits in (8, 16, 32) if max(slots) < 1 << bits)
        hash_view = HashView(
            index,
            target.declare_helper(function, "find_{}", target.helper_case),
            target.declare_helper(function, "{}_slots", target.table_case),
            IntType(slot_bits, signed=False),
            len(slots),
            [", ".join(map(str, line)) for line in batched(slots, _SLOTS_PER_LINE, strict=False)],
        )
        if isinstance(index, StringIndex) and len(index.loads.word_starts) <= _MAX_COMPARED_WORDS:
            keys = (str(function.query.entries[row].key).encode() for row in index.hashed)
            hash_view = hash_view._replace(
                words=target.declare_helper(function, "{}_words", target.table_case),
                word_lines=[_format_words(index.loads, key) for key in keys],
            )
        return view._replace(hash=hash_view)


def format_row_comment(target: CodeTarget, entry: Entry, row_index: int = 0) -> list[str]:
    row = entry.rows[row_index]
    # The prefix keeps a reason from being read as a directive.
    prefix = "why: " if row.why and not row.lossy else ""
    return target.format_comment(prefix + describe_row(row))


def _format_words(loads: LoadPlan, key: bytes) -> str:
    inner_words = (loads.load_inner_word(start, key) for start in loads.word_starts)
    return ", ".join([str(len(key)), *map(hex, (loads.load_boundary_word(key), *inner_words))])


def _build_index(search: Search | None, keys: list[str]) -> StringIndex | CodeUnitIndex | None:
    if search == "words":
        return build_string_index([key.encode() for key in keys])
    return build_code_unit_index([*map(to_code_units, keys)])


def _format_items(target: CodeTarget, function: CodeFunction, *, is_set: bool) -> list[Item]:
    format_key = function.key.type.format_literal
    format_result = function.result_type.format_literal
    entries = list_entries(target, function)
    if is_set:
        return [Item(format_key(entry.key), "true") for entry in entries]
    return [
        Item(
            format_key(entry.key),
            format_result(entry.rows[0].result),
            format_row_comment(target, entry),
            len(flatten_value(entry.rows[0].result)),
        )
        for entry in entries
    ]
