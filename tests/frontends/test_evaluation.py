"""The constant evaluator follows each language's semantics, and is bounded."""

import pytest

from generator.frontends.evaluation import (
    Binary,
    ConstantEvaluator,
    Integer,
    IntegerSemantics,
    Name,
)
from generator.ir import IntType

INT = IntType()
C = IntegerSemantics(promoted_type=INT, wraps_unsigned=True)
JAVA = IntegerSemantics(promoted_type=INT, wraps_signed=True, masks_shift_count=True)
PYTHON = IntegerSemantics(floors_remainder=True, has_true_division=True)
JAVASCRIPT = IntegerSemantics(bitwise_type=INT, masks_shift_count=True, has_true_division=True)


@pytest.mark.parametrize(
    ("semantics", "left", "operator", "right", "expected_value"),
    [
        (C, -7, "%", 2, -1),
        (PYTHON, -7, "%", 2, 1),
        (C, -7, "/", 2, -3),
        (PYTHON, -7, "//", 2, -4),
        (JAVASCRIPT, 7, "/", 2, None),
        (C, 2**31 - 1, "+", 1, None),
        (JAVA, 2**31 - 1, "+", 1, -(2**31)),
        (C, 1, "<<", 33, None),
        (JAVA, 1, "<<", 33, 2),
        (PYTHON, 1, "<<", 33, 2**33),
        (JAVASCRIPT, -1, ">>>", 0, 2**32 - 1),
        (PYTHON, 1, "<<", 10**9, None),
        (PYTHON, 9, "**", 10**9, None),
    ],
)
def test_operator_follows_semantics(semantics, left, operator, right, expected_value):
    operands = (Integer(value, semantics.promoted_type) for value in (left, right))
    expression = Binary(operator, *operands)
    assert ConstantEvaluator(semantics).evaluate_value(expression) == expected_value


def test_cyclic_and_endless_definitions_are_unknown():
    assert ConstantEvaluator(C, Name).evaluate(Name("A")) is None
    assert ConstantEvaluator(C, lambda name: Name(name + "x")).evaluate(Name("A")) is None
