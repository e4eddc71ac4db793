"""Function bodies that read their result from constant data through an index."""

from typing import NamedTuple

from generator.backends.c.indexed.data import DataArray, DataNames, make_struct_array
from generator.backends.c.indexed.key_search import KeySearch, plan_integer_search
from generator.backends.c.indexed.overloads import OverloadSelector, plan_overload_selector
from generator.backends.c.indexed.result_columns import ResultColumns, plan_result_columns
from generator.backends.c.indexed.string_search import Selection, plan_string_search
from generator.backends.c.signature import Body, Signature
from generator.backends.c.syntax import format_string
from generator.backends.c.target import CTarget
from generator.backends.comments import describe_row
from generator.backends.hashing.integers import has_gaps, is_dense
from generator.backends.hashing.strings import StringIndex
from generator.backends.lowering.layout import IndexedLayout, plan_indexed_layout
from generator.backends.lowering.query import to_integer
from generator.ir import Entry, IntType, Row, format_value

_MISS_COMMENT = "A miss."
_MAX_KEY_COMMENT_LENGTH = 100


class IndexedView(NamedTuple):
    names: DataNames
    arrays: list[DataArray]
    search: KeySearch
    selector: OverloadSelector | None
    search_arguments: str
    # The initializer of the variable that `result` refers to, if it uses one.
    entry: str
    result: str
    stores_miss: bool
    # The type to convert the search's result to, if that is the value and not the row.
    value_type: str
    data_template: str = "c/indexed/lookup_data.j2"

    @property
    def load_function(self) -> str:
        return self.search.load_function


def plan_indexed_body(target: CTarget, signature: Signature) -> Body | None:
    """Return None if a switch is as fast, or is the only correct layout."""
    lowered = signature.lowered
    if not signature.text and _prefers_switch(signature):
        return None
    layout = plan_indexed_layout(lowered.query)
    if layout is None:
        return None
    names = DataNames(target, signature)
    results = plan_result_columns(
        signature, names, [row.result for _, rows in layout.entries for row in rows]
    )
    if results is None:
        return None
    is_compact, keys = lowered.function.layout == "compact", [entry.key for entry in layout.entries]
    selection = _choose_selection(signature, results)
    if isinstance(layout.key_index, StringIndex):
        texts = [str(key).encode() for key in keys]
        search = plan_string_search(names, layout.key_index, texts, is_compact, selection)
    else:
        search = plan_integer_search(
            names, layout.key_index, list(map(to_integer, keys)), is_compact
        )
    selector = (
        plan_overload_selector(signature, names, layout) if lowered.query.is_overloaded else None
    )

    array = names.locals.overloads if selector else names.locals.rows
    entry = f"{names.qualifier}{names.expression}.{array}[{lowered.locals.row}]"
    # C cannot name the type of a row, and has no namespace that makes the expression long.
    uses_variable = target.dialect.is_cpp and bool(results.columns)
    key_bits = target.dialect.format_cast("uint64_t", signature.key)
    view = IndexedView(
        names=names,
        arrays=[
            *_plan_row_arrays(names, layout, search, selector, results),
            *results.arrays,
            *search.arrays,
        ],
        search=search,
        selector=selector,
        search_arguments=", ".join(signature.text) if signature.text else key_bits,
        entry=entry if uses_variable else "",
        result=results.format_result(lowered.locals.entry if uses_variable else entry),
        stores_miss=results.stores_miss,
        value_type=lowered.result_type.value_name if selection == "value" else "",
    )
    indexed_types = (lowered.dtype_type if layout.packing else None, signature.key_type)
    enums = (type_.enum for type_ in indexed_types if type_ and type_.enum)
    return Body(
        "c/bodies/indexed.j2",
        view,
        is_constexpr=not signature.is_terminated_text,
        headers=("string.h",) if signature.text else (),
        asserted_enums=tuple(enum for enum in enums if enum.is_external),
    )


def _choose_selection(signature: Signature, results: ResultColumns) -> Selection:
    lowered = signature.lowered
    if not signature.text or lowered.function.is_predicate:
        return "row"
    # Overload selection is a long dependency chain, which starts sooner after a branch.
    if lowered.query.is_overloaded or not results.stores_miss:
        return "branch"
    return "value" if results.is_integral else "row"


def _prefers_switch(signature: Signature) -> bool:
    lowered, query = signature.lowered, signature.lowered.query
    keys = [to_integer(entry.key) for entry in query.entries]
    if not keys or not can_pass_keys(signature, (min(keys), max(keys))):
        return True
    returns_data = (
        query.result_type == "string" or bool(lowered.result_type.parts)
    ) and not lowered.function.is_predicate
    if returns_data or query.is_overloaded or not is_dense(keys):
        return False
    # With gaps, GCC emits an indirect jump unless a miss is one more constant. A switch is still
    # preferred for an external enum, where -Wswitch reports a new member.
    has_constant_miss = lowered.constant_miss is not None and lowered.convention != "optional"
    is_external = signature.key_type.enum is not None and signature.key_type.enum.is_external
    return has_constant_miss or not has_gaps(keys) or is_external


def can_pass_keys(signature: Signature, bounds: tuple[int, int]) -> bool:
    """Return whether the parameter preserves all keys. Only a switch converts them as it does."""
    key_type = signature.key_type
    if key_type.is_enum:
        return True
    is_signed = key_type.int_type or key_type.value_name == "long"
    int_type = key_type.int_type or IntType()
    return bool(is_signed or bounds[0] >= 0) and all(map(int_type.can_represent, bounds))


def _plan_row_arrays(
    names: DataNames,
    layout: IndexedLayout,
    search: KeySearch,
    selector: OverloadSelector | None,
    results: ResultColumns,
) -> list[DataArray]:
    entries, arrays = layout.entries, []
    # A row that contains its key as a literal needs no comment to identify it.
    comments = [
        _describe_key(entry) if index >= search.literal_row_count else ""
        for index, entry in enumerate(entries)
    ]
    if not selector:
        comments = [
            _add_row_comment(text, entry.rows[0])
            for text, entry in zip(comments, entries, strict=True)
        ]
    if columns := search.columns + (selector.range_columns if selector else results.columns):
        comments = [_MISS_COMMENT, *comments]
        title, order = "One row per key.", search.row_order
        if order:
            title = "One row per key, in the order of their hashes."
            columns = [
                column._replace(cells=[column.cells[row] for row in order]) for column in columns
            ]
            comments = [_MISS_COMMENT, *(comments[row] if row else "" for row in order[1:])]
        arrays.append(
            make_struct_array(names.locals.rows, title, columns, comments, search.row_count)
        )
    if selector:
        comments = [
            _MISS_COMMENT,
            *(_describe_overload(entry, row) for entry in entries for row in entry.rows),
        ]
        size = len(comments) + max(selector.unrolled_count - 1, 0)
        columns = selector.condition_columns + results.columns
        title = "Each key's overloads, in priority order."
        arrays.append(make_struct_array(names.locals.overloads, title, columns, comments, size))
    return arrays


def _describe_key(entry: Entry) -> str:
    key = entry.key
    return (
        format_string(key[:_MAX_KEY_COMMENT_LENGTH]) if isinstance(key, str) else format_value(key)
    )


def _describe_overload(entry: Entry, row: Row) -> str:
    dtypes = f" ({', '.join(dtype.name for dtype in row.when)})" if row.when else ""
    return _add_row_comment(_describe_key(entry) + dtypes, row)


def _add_row_comment(text: str, row: Row) -> str:
    return ": ".join(filter(None, (text, describe_row(row))))
