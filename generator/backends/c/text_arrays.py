"""Function bodies that index an array of fixed-size texts: one line per key, and no relocation."""

from collections.abc import Mapping
from typing import NamedTuple

from generator.backends.c.indexed import can_pass_keys
from generator.backends.c.indexed.data import DataNames, get_storage_type
from generator.backends.c.indexed.key_search import format_rebase
from generator.backends.c.indexed.result_columns import can_store_texts
from generator.backends.c.signature import Body, Signature
from generator.backends.c.syntax import format_string, format_trailing_comment
from generator.backends.c.target import CTarget
from generator.backends.comments import describe_row
from generator.backends.hashing.integers import is_dense
from generator.backends.lowering.layout import can_index
from generator.backends.lowering.query import to_integer
from generator.ir import Entry, format_value

# The array may always have this size. A larger one may be this many times the size of its texts.
_MIN_SIZE_LIMIT, _MAX_PADDING_FACTOR = 8192, 3


class TextRow(NamedTuple):
    literal: str
    size: int
    comment: str


class TextArrayView(NamedTuple):
    names: DataNames
    rows: list[TextRow]
    width: int
    # The type of each row's length; empty if the result is a pointer.
    size_type: str
    offset: str
    # The function body's expression for the array; in C++, a local reference.
    array: str
    hit_condition: str
    result: str
    data_template: str = "c/indexed/text_array.j2"
    load_function: str = ""


def plan_text_array_body(target: CTarget, signature: Signature) -> Body | None:
    lowered, query = signature.lowered, signature.lowered.query
    function = lowered.function
    is_text_lookup = query.result_type == "string" and not (function.is_predicate or signature.text)
    if (
        not is_text_lookup
        or function.layout != "auto"
        or query.is_overloaded
        or not can_index(query)
    ):
        return None
    entries = {to_integer(entry.key): entry for entry in query.entries}
    bounds = min(entries), max(entries)
    texts = [str(result).encode() for result in query.results]
    span, width = bounds[1] - bounds[0] + 1, max(map(len, texts)) + 1
    has_gaps = span > len(entries)
    # An empty text marks a gap.
    if (
        not is_dense(entries)
        or (has_gaps and not all(texts))
        or any(b"\0" in text for text in texts)
    ):
        return None
    max_size = max(_MIN_SIZE_LIMIT, _MAX_PADDING_FACTOR * sum(map(len, texts)))
    if (
        span * width > max_size
        or not can_pass_keys(signature, bounds)
        or not can_store_texts(signature)
    ):
        return None

    names, is_sized = DataNames(target, signature), lowered.result_type.is_sized_string
    array = lowered.locals.rows if target.dialect.is_cpp else names.expression
    row = f"{array}[{lowered.locals.index}]"
    pointer = f"{row}.text" if is_sized else row
    in_bounds = f"{lowered.locals.index} < sizeof {array} / sizeof {array}[0]"
    view = TextArrayView(
        names=names,
        rows=_plan_rows(entries),
        width=width,
        size_type=get_storage_type([width]) if is_sized else "",
        offset=target.dialect.format_cast("uint64_t", signature.key) + format_rebase(bounds[0]),
        array=array,
        hit_condition=f"{in_bounds} && {pointer}[0] != '\\0'" if has_gaps else in_bounds,
        result=f"{lowered.result_type.value_name}({pointer}, {row}.size)" if is_sized else pointer,
    )
    enum = signature.key_type.enum
    asserted = (enum,) if enum and enum.is_external else ()
    return Body("c/bodies/text_array.j2", view, is_constexpr=True, asserted_enums=asserted)


def _plan_rows(entries: Mapping[int, Entry]) -> list[TextRow]:
    rows = []
    for key in range(min(entries), max(entries) + 1):
        entry = entries.get(key)
        text = str(entry.rows[0].result) if entry else ""
        labels = (format_value(entry.key), describe_row(entry.rows[0])) if entry else ()
        # A text that is its member's name identifies the row by itself.
        comment = ": ".join(label for label in labels if label and label != text)
        rows.append(
            TextRow(format_string(text), len(text.encode()), format_trailing_comment(comment))
        )
    return rows
