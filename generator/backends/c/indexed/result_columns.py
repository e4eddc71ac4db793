"""The columns that store a function's results."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from generator.backends.c.indexed.data import DataArray, DataColumn, DataNames, make_pool_array
from generator.backends.c.signature import Signature
from generator.backends.lowering.query import to_integer
from generator.ir import Symbol, Value, format_value


class ResultColumns(NamedTuple):
    columns: list[DataColumn]
    # Maps the expression for a row to the expression for its result.
    format_result: Callable[[str], str]
    # Whether row 0 stores the miss value, so that the lookup needs no branch.
    stores_miss: bool = False
    arrays: Sequence[DataArray] = ()
    # Whether the only column has an integer or enum type.
    is_integral: bool = False


def plan_result_columns(
    signature: Signature, names: DataNames, results: list[Value]
) -> ResultColumns | None:
    """Return None if the results cannot be stored as constant data."""
    lowered, name = signature.lowered, names.locals.value
    if lowered.function.is_predicate:
        return ResultColumns([], lambda row: "true")
    miss_value, type_ = lowered.query.miss_value, lowered.result_type
    if lowered.constant_miss is None or isinstance(miss_value, Symbol):
        miss_value = None
    if lowered.query.result_type == "string":
        return _plan_text_columns(signature, names, list(map(str, results)), miss_value)
    if type_.is_constant_data:
        values = [results[0] if miss_value is None else miss_value, *results]
        column = DataColumn(name, type_.value_name, list(map(type_.format_initializer, values)))
        return ResultColumns(
            [column],
            lambda row: signature.format_stored_result(f"{row}.{name}"),
            miss_value is not None,
            is_integral=type_.is_integer or type_.is_enum,
        )
    if type_.parts or lowered.query.result_type == "float":
        return None

    # A user-defined type may not be a literal type, so it is constructed on return.
    if type_.enum:
        cells = [type_.enum.members[format_value(result)] for result in results]
        column = DataColumn(name, type_.enum.type, [cells[0], *cells])
    else:
        column = DataColumn.from_integers(
            name, [0, *(int(to_integer(result)) for result in results)]
        )
    return ResultColumns([column], lambda row: type_.format_cast(f"{row}.{name}"))


def can_store_texts(signature: Signature) -> bool:
    """An external macro can change without a new run, and stored texts are read-only."""
    lowered, enum = signature.lowered, signature.key_type.enum
    uses_macros = lowered.function.kind == "name" and enum and enum.is_external and enum.text_macros
    return not (uses_macros or lowered.result_type.is_mutable_pointer)


def _plan_text_columns(
    signature: Signature, names: DataNames, texts: list[str], miss_value: Value | None
) -> ResultColumns | None:
    type_ = signature.lowered.result_type
    is_sized = type_.is_sized_string
    encoded = [text.encode() for text in (str(miss_value or ""), *texts)]
    needs_length = not is_sized and any(b"\0" in text for text in encoded)
    pool = names.plan_pool(encoded) if can_store_texts(signature) and not needs_length else None
    if pool is None:
        return None

    def format_result(row: str) -> str:
        array = f"{names.qualifier}{names.expression}.{names.locals.texts}"
        pointer = names.format_pool_pointer(array, pool, f"{row}.{names.locals.text}")
        return f"{type_.value_name}({pointer}, {row}.{names.locals.size})" if is_sized else pointer

    columns = [DataColumn.from_integers(names.locals.text, list(pool.offsets))]
    columns += (
        [DataColumn.from_integers(names.locals.size, list(map(len, encoded)))] if is_sized else []
    )
    array = make_pool_array(
        names.locals.texts, "The results. Each row stores an offset into them.", pool
    )
    return ResultColumns(columns, format_result, miss_value is not None, [array])
