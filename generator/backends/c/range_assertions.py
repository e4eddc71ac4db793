"""Static assertions that results fit a type whose range only the compiler knows."""

from collections.abc import Iterator
from typing import NamedTuple

from generator.backends.c.signature import Signature
from generator.backends.c.syntax import format_integer
from generator.backends.c.type_checks import ResultColumn, list_result_columns
from generator.backends.c.types import CType
from generator.backends.lowering.query import to_integer
from generator.ir import Enum, IntType, Member

# Every integer type except bool represents these.
_UNIVERSAL_RANGE = range(128)


class RangeAssertion(NamedTuple):
    function: str
    condition: str


def plan_range_assertions(signature: Signature) -> Iterator[RangeAssertion]:
    for column in list_result_columns(signature):
        if column.value_type == "int" or isinstance(column.value_type, Enum):
            for condition in _list_conditions(column):
                yield RangeAssertion(signature.lowered.name, condition)


def _list_conditions(column: ResultColumn) -> Iterator[str]:
    type_, value_type, results = column
    if isinstance(value_type, Enum) and not value_type.has_ids:
        # Only the compiler knows the values of these enumerators.
        if type_.enum and type_.int_type and type_.int_type.bits < 32:
            for member in dict.fromkeys(item for item in results if isinstance(item, Member)):
                yield _format_condition(type_, type_.enum.members[member.name], "int64_t")
    elif not (type_.int_type or type_.is_enum or type_.is_floating or type_.is_pointer):
        values = [to_integer(result) for result in results]
        # `long` and `size_t` have at least 32 bits.
        known = (
            IntType(32, not type_.is_unsigned) if type_.value_name != "char" else IntType(7, False)
        )
        for bound in dict.fromkeys((min(values, default=0), max(values, default=0))):
            if not (known.can_represent(bound) if type_.is_integer else bound in _UNIVERSAL_RANGE):
                wide_type = "int64_t" if bound < 0 else "uint64_t"
                yield _format_condition(
                    type_, format_integer(bound), wide_type, is_negative=bound < 0
                )


def _format_condition(
    type_: CType, value: str, wide_type: str, *, is_negative: bool = False
) -> str:
    """Return a test that a conversion to `type_` preserves `value`, compared in `wide_type`."""
    name, format_cast, one = type_.value_name, type_.dialect.format_cast, "1"
    if type_.dialect.is_cpp:
        # A class type may have no constant conversion, so the test is trivially true for one.
        is_scalar = f"std::is_integral<{name}>::value || std::is_enum<{name}>::value"
        name = f"std::conditional<{is_scalar}, {name}, {wide_type}>::type"
        one = format_cast(name, one)
    converted = format_cast(name, value)
    condition = f"{format_cast(wide_type, converted)} == {format_cast(wide_type, value)}"
    return f"{condition} && {converted} < {one}" if is_negative else condition
