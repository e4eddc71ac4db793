"""Class creation: what the base classes and `EnumType` do to the assignments in a class body."""

import ast

from generator.frontends.python.objects import ExternalName, Scope, to_primitive
from generator.frontends.python.values import evaluate_expression

AUTO_HOOK = "_generate_next_value_"
_BOUNDARIES = ("STRICT", "CONFORM", "EJECT", "KEEP")
# The mixin type and the flag boundary of each base class in the `enum` module.
_ENUM_BASES = frozendict(
    Enum=("", ""),
    ReprEnum=("", ""),
    IntEnum=("int", ""),
    StrEnum=("str", ""),
    Flag=("", "STRICT"),
    IntFlag=("int", "KEEP"),
)
ENUM_EXPORTS = (
    *_ENUM_BASES,
    *_BOUNDARIES,
    "FlagBoundary",
    "auto",
    "member",
    "nonmember",
    "property",
)


def create_class_scope(node: ast.ClassDef, parent: Scope) -> Scope:
    scope = Scope(parent.module or parent, node.name)
    for base in reversed(node.bases):
        match evaluate_expression(base, parent):
            case Scope() as base_scope:
                _inherit_class(scope, base_scope)
            case ExternalName("builtins.int" | "builtins.str" as name):
                scope.mixin = name.removeprefix("builtins.")
            case ExternalName(name) if name[:5] == "enum." and name[5:] in _ENUM_BASES:
                mixin, boundary = _ENUM_BASES[name[5:]]
                _inherit_class(scope, Scope(is_enum=True, mixin=mixin, boundary=boundary))
            case ExternalName("builtins.object"):
                pass
            case _:
                scope.is_dynamic = True
    for keyword in node.keywords:
        match keyword.arg, evaluate_expression(keyword.value, parent):
            case "boundary", ExternalName(name) if name.startswith("enum."):
                scope.boundary = scope.boundary and name.rpartition(".")[2]
            case _:
                scope.is_dynamic = True
    return scope


def complete_class(scope: Scope, node: ast.ClassDef, *, may_set_value: bool) -> None:
    """Replace the assigned values with the values that the members finally have."""
    scope.has_value_hook |= (
        "__new__" in scope.values
        or (may_set_value and "__init__" in scope.values and _assigns_value_attribute(node))
        # The decorator of a mixin, such as `dataclass`, may add a constructor.
        or bool(node.decorator_list and not scope.is_enum)
    )
    if not scope.is_enum:
        return
    scope.is_dynamic |= scope.has_value_hook or "_ignore_" in scope.values
    for name in scope.members:
        value = to_primitive(scope.values[name])
        is_converted = scope.mixin and type(value).__name__ != scope.mixin
        scope.values[name] = None if is_converted else value
    if scope.boundary:
        # A negative flag denotes the bits that it shares with the other members.
        masks = scope.flag_masks
        for name in scope.members:
            if isinstance(flag := scope.values[name], int) and flag < 0:
                scope.values[name] = masks[0] & flag if masks else None
        del scope.flag_masks


def _inherit_class(scope: Scope, base: Scope) -> None:
    scope.is_enum |= base.is_enum
    scope.mixin = base.mixin or scope.mixin
    scope.boundary = base.boundary or scope.boundary
    scope.has_value_hook |= base.has_value_hook
    # Inherited members and an inherited `auto()` hook are not modeled.
    scope.is_dynamic |= base.is_dynamic or bool(base.members) or AUTO_HOOK in base.values


def _assigns_value_attribute(class_node: ast.ClassDef) -> bool:
    for node in ast.walk(class_node):
        match node:
            case ast.Attribute(attr="_value_", ctx=ast.Store()) | ast.Constant("_value_"):
                return True
    return False
