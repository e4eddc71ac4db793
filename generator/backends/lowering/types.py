"""Chooses the types of a function's key and result, and checks that its values fit them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, cast

from generator.backends.lowering.query import Query, RecordType, flatten_value, to_integer
from generator.backends.lowering.target import Target, TargetType
from generator.diagnostics import Location, make_error
from generator.ir import (
    NULL_SYMBOL,
    Enum,
    IntType,
    ListType,
    ListValue,
    Type,
    Value,
    find_narrowest_type,
)


class _Cells(NamedTuple):
    """The values that one type must represent, and the location of each."""

    values: Sequence[Value]
    locations: Sequence[Location]


def choose_key_type[T: TargetType](target: Target[T], query: Query, declared_type: str | None) -> T:
    """Return the default type of an integer or enum key."""
    function, key_type = query.function, query.key_type
    if not isinstance(key_type, Enum):
        keys = [to_integer(entry.key) for entry in query.entries]
        return target.get_range_type(_choose_int_type(target, query, keys, min_bits=64), keys)
    as_int = None
    if function.kind == "valid" and key_type.has_ids:
        # A narrower parameter would silently truncate an invalid id into a valid one.
        as_int = IntType(64, signed=key_type.type != IntType(64, signed=False))
    elif declared_type and target.is_integer_type(declared_type):
        as_int = key_type.type
    return target.get_enum_type(key_type, function.location, as_int)


def check_key_range(query: Query, key_type: TargetType) -> None:
    """Require that the parameter distinguishes all keys. A change of sign alone preserves that."""
    if key_type.int_type is None:
        return
    keys, bits = [to_integer(entry.key) for entry in query.entries], key_type.int_type.bits
    bounds = min(keys, default=0), max(keys, default=0)
    if not any(all(map(IntType(bits, signed).can_represent, bounds)) for signed in (True, False)):
        function = query.function
        message = f"function `{function.name}`: key range {list(bounds)} does not fit `{key_type}`"
        raise make_error(function.location, "range", message, "declare a wider key type")


def choose_result_type[T: TargetType](
    target: Target[T], query: Query, declared_type: str | None, *, is_stored: bool = False
) -> T:
    """With `is_stored`, return the element type of a table instead of a return type."""
    function, result_type = query.function, query.result_type
    cells = _Cells(query.results, [row.location for _, rows in query.entries for row in rows])
    # It fills an array's gaps, and the functions of a mapping share one record type.
    if query.default_value is not None and (is_stored or isinstance(result_type, RecordType)):
        cells = _Cells([*cells.values, query.default_value], [*cells.locations, function.location])
    if function.kind == "count":
        default = target.get_scalar_type("size")
        cells = _Cells([len(query.entries)], [function.location])
    elif function.is_predicate and not isinstance(result_type, RecordType):
        default, cells = target.get_scalar_type("bool"), _Cells([], [])
    elif isinstance(result_type, RecordType):
        is_predicate = function.is_predicate and not is_stored
        default = (
            target.get_scalar_type("bool")
            if is_predicate
            else _choose_record_type(target, query, result_type, cells)
        )
    elif result_type == "string" and not is_stored:
        default = target.get_scalar_type("owned string" if function.flag_enum else "string")
    elif isinstance(result_type, Enum):
        default = _choose_enum_result_type(target, query, result_type, declared_type)
    else:
        miss_values = [] if query.miss_value is None else [query.miss_value]
        default = _choose_cell_type(
            target, query, result_type, [*cells.values, *miss_values], function.table.name
        )
    # By convention, -1 is the maximum value of an unsigned type.
    if query.miss_value is not None and query.miss_value != -1:
        cells = _Cells([*cells.values, query.miss_value], [*cells.locations, function.location])
    return _apply_declared_type(target, query, default, declared_type, cells)


def _choose_enum_result_type[T: TargetType](
    target: Target[T], query: Query, enum: Enum, declared_type: str | None
) -> T:
    as_int, miss_value = enum.type if query.function.returns == "value" else None, query.miss_value
    if (
        isinstance(miss_value, int)
        and not enum.type.can_represent(miss_value)
        and not declared_type
    ):
        as_int = _choose_int_type(target, query, [miss_value, *map(to_integer, enum.members)])
    return target.get_enum_type(enum, query.function.location, as_int)


def _choose_record_type[T: TargetType](
    target: Target[T], query: Query, record_type: RecordType, rows: _Cells
) -> T:
    function, fields = query.function, {}
    declared_types = dict(function.columns)
    for index, column in enumerate(record_type.columns):
        values = [cast("ListValue", row).items[index] for row in rows.values]
        default = _choose_cell_type(
            target, query, column.type, values, f"{function.table.name}_{column.name}"
        )
        cells = _Cells(values, rows.locations)
        fields[column.name] = _apply_declared_type(
            target, query, default, declared_types.get(column.name), cells
        )
    # Two selections of one mapping's columns are different types.
    return target.get_record_type(
        function.name if function.columns else function.table.name, fields
    )


def _choose_cell_type[T: TargetType](
    target: Target[T], query: Query, type_: Type, values: Sequence[Value], name: str
) -> T:
    if isinstance(type_, Enum):
        return target.get_enum_type(type_, query.function.location)
    if isinstance(type_, ListType):
        lists = [flatten_value(value) for value in values]
        element = _choose_cell_type(target, query, type_.element, [*items for items in lists], name)
        return target.get_list_type(name, element, max(map(len, lists), default=0))
    if type_ == "int":
        numbers = [*map(to_integer, values)]
        return target.get_range_type(_choose_int_type(target, query, numbers), numbers)
    if type_ == "symbol" and NULL_SYMBOL in values:
        return target.get_nullable_type(target.get_scalar_type("symbol"))
    return target.get_scalar_type("stored string" if type_ == "string" else type_)


def _apply_declared_type[T: TargetType](
    target: Target[T], query: Query, default: T, declared_type: str | None, cells: _Cells
) -> T:
    if declared_type is None:
        return default
    type_ = target.override_type(default, declared_type)
    if type_.int_type is None:
        return type_
    for value, location in zip(*cells, strict=True):
        if not type_.int_type.can_represent(number := to_integer(value)):
            message = f"`{query.function.name}`: result {number} does not fit `{declared_type}`"
            raise make_error(location, "range", message, "declare a wider type")
    return type_


def _choose_int_type[T: TargetType](
    target: Target[T], query: Query, values: Collection[int], min_bits: int = 32
) -> IntType:
    int_type = find_narrowest_type(values, min_bits)
    if int_type is None and not target.has_big_integers:
        function = query.function
        message = (
            f"function `{function.name}`: range [{min(values)}, {max(values)}] "
            "fits neither int64 nor uint64"
        )
        raise make_error(function.location, "signature", message, "keep the values within int64")
    return int_type or IntType(64)
