"""Evaluates integer constant expressions of any language. None means unknown: it never guesses.

A front end converts its syntax to an `Expression`, and describes its language's arithmetic as
`IntegerSemantics`.
"""

import operator
from collections.abc import Callable
from typing import NamedTuple

from generator.frontends.validation import MAX_DEPTH
from generator.ir import IntType

# The limit for values of unbounded types, such as Python's integers and Go's untyped constants.
_MAX_BITS = 512
_MAX_NODE_COUNT = 10_000
_MAX_RECURSION = 3 * MAX_DEPTH


class Integer(NamedTuple):
    value: int
    # None if it is unbounded, or takes the type of the other operand.
    type: IntType | None = None


class Name(NamedTuple):
    identifier: str


class Unary(NamedTuple):
    # One of + - ~ !
    operator: str
    operand: Expression


class Binary(NamedTuple):
    # As C writes it, or one of // ** >>> &^
    operator: str
    left: Expression
    right: Expression


class Conditional(NamedTuple):
    condition: Expression
    if_true: Expression
    if_false: Expression


class Cast(NamedTuple):
    """Truncates `operand` to `type`."""

    type: IntType
    operand: Expression


# None stands for syntax that the front end cannot convert.
type Expression = Integer | Name | Unary | Binary | Conditional | Cast | None


class IntegerSemantics(NamedTuple):
    # Narrower operands are converted to this type: int32 in C, Java and C#.
    promoted_type: IntType | None = None
    # Bitwise operands are converted to this type, and the result is unbounded: JavaScript.
    bitwise_type: IntType | None = None
    # Whether arithmetic overflow wraps around. Otherwise its result is unknown.
    wraps_signed: bool = False
    wraps_unsigned: bool = False
    # Whether a shift count is taken modulo the width. Otherwise a larger one gives unknown.
    masks_shift_count: bool = False
    # Whether `%` has the sign of the divisor, as in Python.
    floors_remainder: bool = False
    # Whether `/` is floating-point division, so that only an exact quotient is an integer.
    has_true_division: bool = False
    # Whether a negative int32 and a uint32 combine to int64 (C#) instead of uint32 (C).
    widens_mixed_signs: bool = False


_ARITHMETIC = frozendict({"+": operator.add, "-": operator.sub, "*": operator.mul})
_BITWISE: frozendict[str, Callable[[int, int], int]] = frozendict(
    {"&": operator.and_, "|": operator.or_, "^": operator.xor, "&^": lambda a, b: a & ~b}
)
_COMPARISONS = frozendict(
    {
        "==": operator.eq,
        "!=": operator.ne,
        "<": operator.lt,
        "<=": operator.le,
        ">": operator.gt,
        ">=": operator.ge,
    }
)


def wrap_integer(value: int, int_type: IntType) -> int:
    """Truncate `value` to `int_type`, in two's complement."""
    return (value - int_type.min_value) % (1 << int_type.bits) + int_type.min_value


class ConstantEvaluator:
    """Evaluates expressions whose names `get_definition` resolves, each name at most once."""

    def __init__(
        self,
        semantics: IntegerSemantics,
        get_definition: Callable[[str], Expression] = lambda identifier: None,
    ) -> None:
        self._semantics, self._get_definition = semantics, get_definition
        self._values: dict[str, Integer | None] = {}
        self._remaining_nodes = 0

    def evaluate(self, expression: Expression) -> Integer | None:
        self._remaining_nodes = _MAX_NODE_COUNT
        return self._evaluate(expression, 0)

    def evaluate_value(self, expression: Expression) -> int | None:
        result = self.evaluate(expression)
        return None if result is None else result.value

    def _evaluate(self, expression: Expression, depth: int) -> Integer | None:
        self._remaining_nodes -= 1
        if depth > _MAX_RECURSION or self._remaining_nodes < 0:
            return None
        depth += 1
        match expression:
            case Integer(value):
                return expression if value.bit_length() <= _MAX_BITS else None
            case Name(identifier):
                if identifier not in self._values:
                    # A cyclic definition finds this placeholder.
                    self._values[identifier] = None
                    definition = self._get_definition(identifier)
                    self._values[identifier] = self._evaluate(definition, depth)
                return self._values[identifier]
            case Cast(int_type, operand) if result := self._evaluate(operand, depth):
                return Integer(wrap_integer(result.value, int_type), int_type)
            case Unary(symbol, operand) if result := self._evaluate(operand, depth):
                return self._apply_unary(symbol, self._promote(result))
            case Binary(symbol, left, right):
                first = self._evaluate(left, depth)
                if first and (second := self._evaluate(right, depth)):
                    return self._apply_binary(symbol, self._promote(first), self._promote(second))
            case Conditional():
                # Both branches determine the type of the result.
                test, first, second = (self._evaluate(part, depth) for part in expression)
                if test and first and second:
                    first, second = self._balance(self._promote(first), self._promote(second))
                    return first if test.value else second
        return None

    def _promote(self, operand: Integer) -> Integer:
        promoted_type = self._semantics.promoted_type
        if promoted_type and operand.type and operand.type.bits < promoted_type.bits:
            return Integer(operand.value, promoted_type)
        return operand

    def _balance(self, left: Integer, right: Integer) -> tuple[Integer, Integer]:
        """Convert both operands to their common type."""
        if not left.type or not right.type:
            common = left.type or right.type
            return Integer(left.value, common), Integer(right.value, common)
        common = max(left.type, right.type, key=lambda item: (item.bits, not item.signed))
        is_negative = min(left.value, right.value) < 0
        if self._semantics.widens_mixed_signs and is_negative and not common.signed:
            common = IntType(64)
        first, second = (wrap_integer(operand.value, common) for operand in (left, right))
        return Integer(first, common), Integer(second, common)

    def _check_overflow(self, value: int, int_type: IntType | None) -> Integer | None:
        if int_type is None:
            return Integer(value) if value.bit_length() <= _MAX_BITS else None
        wraps = self._semantics.wraps_signed if int_type.signed else self._semantics.wraps_unsigned
        if wraps or int_type.can_represent(value):
            return Integer(wrap_integer(value, int_type), int_type)
        return None

    def _truncate_bits(self, value: int, int_type: IntType | None) -> Integer | None:
        if bitwise_type := self._semantics.bitwise_type:
            return Integer(wrap_integer(value, bitwise_type))
        return self._check_overflow(wrap_integer(value, int_type) if int_type else value, int_type)

    def _apply_unary(self, symbol: str, operand: Integer) -> Integer | None:
        match symbol:
            case "+":
                return operand
            case "-" if self._semantics.widens_mixed_signs and operand.type == IntType(32, False):
                return Integer(-operand.value, IntType(64))
            case "-":
                return self._check_overflow(-operand.value, operand.type)
            case "~":
                return self._truncate_bits(~operand.value, operand.type)
            case "!":
                return Integer(int(not operand.value), self._semantics.promoted_type)
        return None

    def _apply_binary(self, symbol: str, left: Integer, right: Integer) -> Integer | None:
        if symbol in ("<<", ">>", ">>>"):
            return self._apply_shift(symbol, left, right.value)
        (first, int_type), (second, _) = self._balance(left, right)
        if symbol in _BITWISE:
            return self._truncate_bits(_BITWISE[symbol](first, second), int_type)
        if symbol in _ARITHMETIC:
            return self._check_overflow(_ARITHMETIC[symbol](first, second), int_type)
        if symbol in _COMPARISONS:
            return Integer(int(_COMPARISONS[symbol](first, second)), self._semantics.promoted_type)
        if symbol in ("&&", "||"):
            is_true = (all if symbol == "&&" else any)((first, second))
            return Integer(int(is_true), self._semantics.promoted_type)
        if symbol == "**" and 0 <= second <= _MAX_BITS:
            return self._check_overflow(first**second, int_type)
        value = self._divide(symbol, first, second) if second else None
        return None if value is None else self._check_overflow(value, int_type)

    def _divide(self, symbol: str, dividend: int, divisor: int) -> int | None:
        quotient = abs(dividend) // abs(divisor) * (-1 if (dividend < 0) != (divisor < 0) else 1)
        remainder = dividend - quotient * divisor
        match symbol:
            case "/":
                return None if remainder and self._semantics.has_true_division else quotient
            case "//":
                return dividend // divisor
            case "%":
                return dividend % divisor if self._semantics.floors_remainder else remainder
        return None

    def _apply_shift(self, symbol: str, operand: Integer, count: int) -> Integer | None:
        int_type = self._semantics.bitwise_type or operand.type
        width = int_type.bits if int_type else _MAX_BITS
        if self._semantics.masks_shift_count and int_type:
            count %= width
        if not 0 <= count < width:
            return None
        value = wrap_integer(operand.value, int_type) if int_type else operand.value
        if symbol == ">>>":
            value = wrap_integer(value, IntType(width, signed=False))
            if self._semantics.bitwise_type:
                return Integer(value >> count)
        return self._truncate_bits(value << count if symbol == "<<" else value >> count, int_type)
