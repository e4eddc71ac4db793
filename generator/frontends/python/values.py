"""Evaluates constant Python expressions in a scope."""

import ast

from generator.frontends.evaluation import (
    Binary,
    ConstantEvaluator,
    Integer,
    IntegerSemantics,
    Unary,
)
from generator.frontends.python.objects import (
    Descriptor,
    EnumMember,
    ExternalName,
    Scope,
    StaticValue,
    construct_flag,
    invert_flag,
    to_primitive,
)

_MAX_NAME_LENGTH = 200
_EVALUATOR = ConstantEvaluator(IntegerSemantics(floors_remainder=True))
_OPERATORS: frozendict[type[ast.AST], str] = frozendict(
    {
        ast.Add: "+",
        ast.Sub: "-",
        ast.Mult: "*",
        ast.FloorDiv: "//",
        ast.Mod: "%",
        ast.Pow: "**",
        ast.LShift: "<<",
        ast.RShift: ">>",
        ast.BitAnd: "&",
        ast.BitOr: "|",
        ast.BitXor: "^",
        ast.USub: "-",
        ast.UAdd: "+",
        ast.Invert: "~",
    }
)
DESCRIPTOR_FACTORIES = frozenset(
    map(
        ExternalName,
        (
            "builtins.classmethod",
            "builtins.property",
            "builtins.staticmethod",
            "enum.property",
            "functools.cached_property",
            "functools.partial",
            "functools.partialmethod",
            "types.DynamicClassAttribute",
        ),
    )
)


def evaluate_expression(node: ast.expr, scope: Scope) -> StaticValue:
    match node:
        case ast.Constant(value=int(value) | str(value)) if not isinstance(value, bool):
            return value if isinstance(value, str) else _EVALUATOR.evaluate_value(Integer(value))
        case ast.Name(id=name):
            return scope.resolve_name(name)
        case ast.Attribute(value=owner, attr=name):
            return _get_attribute(evaluate_expression(owner, scope), scope.mangle_name(name))
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
            return _apply_unary_operator(op, evaluate_expression(operand, scope))
        case ast.BinOp(left=left, op=op, right=right):
            operands = evaluate_expression(left, scope), evaluate_expression(right, scope)
            return _apply_binary_operator(op, *operands)
        case ast.Lambda():
            return Descriptor()
        case ast.Call(func=function, args=arguments, keywords=keywords):
            callee = evaluate_expression(function, scope)
            if callee in DESCRIPTOR_FACTORIES:
                return Descriptor()
            if isinstance(callee, ExternalName) and len(arguments) == 1 and not keywords:
                return _call_builtin(callee.name, evaluate_expression(arguments[0], scope))
    return None


def unpack_sequence(node: ast.expr, scope: Scope, length: int) -> list[ast.expr] | None:
    """Split the right side of an assignment that unpacks into `length` targets."""
    match node:
        case ast.Tuple(elts=items) | ast.List(elts=items) if len(items) == length:
            if not any(isinstance(item, ast.Starred) for item in items):
                return items
        case ast.Call(func=function, args=[_] | [_, _] as arguments, keywords=[]):
            bounds = [evaluate_expression(argument, scope) for argument in arguments]
            start, stop = [0, *bounds][-2:]
            is_range = evaluate_expression(function, scope) == ExternalName("builtins.range")
            if is_range and isinstance(start, int) and stop == start + length:
                return [ast.Constant(value) for value in range(start, start + length)]
    return None


def _get_attribute(owner: StaticValue, name: str) -> StaticValue:
    match owner:
        case ExternalName():
            return ExternalName(f"{owner.name}.{name}"[-_MAX_NAME_LENGTH:])
        case Scope(is_dynamic=False):
            value = owner.values.get(name)
            is_member = owner.is_enum and name in owner.members
            return EnumMember(owner, to_primitive(value)) if is_member else value
        case EnumMember(value=value, owner=enum) if name in ("value", "_value_"):
            return None if name in enum.values else value
    return None


def _apply_unary_operator(op: ast.unaryop, operand: StaticValue) -> StaticValue:
    match op, operand:
        case ast.Invert(), EnumMember(owner, int(value)) if owner.boundary:
            return invert_flag(owner, value)
    if not isinstance(number := to_primitive(operand), int):
        return None
    return _EVALUATOR.evaluate_value(Unary(_OPERATORS[type(op)], Integer(number)))


def _apply_binary_operator(op: ast.operator, left: StaticValue, right: StaticValue) -> StaticValue:
    flag_classes = [
        item.owner for item in (left, right) if isinstance(item, EnumMember) and item.owner.boundary
    ]
    if not (flag_classes and isinstance(op, ast.BitOr | ast.BitAnd | ast.BitXor)):
        return _compute_integer(op, to_primitive(left), to_primitive(right))
    owner = flag_classes[0]
    operands = (
        item.value if isinstance(item, EnumMember) and item.owner is owner else to_primitive(item)
        for item in (left, right)
    )
    # A member of another enum on the left may handle the operator itself.
    if (isinstance(left, EnumMember) and left.owner is not owner) or flag_classes[-1] is not owner:
        return None
    return construct_flag(owner, _compute_integer(op, *operands))


def _compute_integer(op: ast.operator, left: StaticValue, right: StaticValue) -> int | None:
    if not isinstance(left, int) or not isinstance(right, int) or type(op) not in _OPERATORS:
        return None
    return _EVALUATOR.evaluate_value(Binary(_OPERATORS[type(op)], Integer(left), Integer(right)))


def _call_builtin(function_name: str, argument: StaticValue) -> StaticValue:
    match function_name, to_primitive(argument):
        case "builtins.ord", str(character) if len(character) == 1:
            return ord(character)
        case "builtins.int", int(number):
            return number
    return None
