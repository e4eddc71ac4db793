"""Name resolution: interprets the statements of a module and its classes to find their bindings."""

import ast
import re
from inspect import cleandoc
from itertools import zip_longest
from typing import Literal, NamedTuple

from generator.frontends.python.bindings import (
    find_rebindings,
    get_bound_name,
    iter_scope_nodes,
)
from generator.frontends.python.classes import (
    AUTO_HOOK,
    ENUM_EXPORTS,
    complete_class,
    create_class_scope,
)
from generator.frontends.python.objects import (
    Descriptor,
    ExternalName,
    Scope,
    StaticValue,
    to_primitive,
)
from generator.frontends.python.values import (
    DESCRIPTOR_FACTORIES,
    evaluate_expression,
    unpack_sequence,
)

_MEMBER, _NONMEMBER, _AUTO = (ExternalName(f"enum.{n}") for n in ("member", "nonmember", "auto"))


class _RightSide(NamedTuple):
    value: StaticValue
    # The wrapper from the `enum` module, if any.
    wrapper: Literal["member", "nonmember", ""] = ""
    is_auto: bool = False
    # The name in the same scope that it repeats.
    alias_of: str = ""


def build_module_scope(tree: ast.Module, source: str) -> Scope:
    scope = Scope()
    _ModuleBuilder(tree, source).visit_body(scope, tree.body)
    return scope


class _ModuleBuilder:
    def __init__(self, tree: ast.Module, source: str) -> None:
        self._rebindings = find_rebindings(tree, source)
        self._has_named_expression = ":=" in source
        self._may_set_value = "_value_" in source and bool(re.search(r"\b_value_\b", source))
        # The largest member value of each enum so far, for `auto()`; None once one is unknown.
        self._max_values: dict[Scope, int | None] = {}
        # The constants that the next `import *` may replace.
        self._constant_names: dict[Scope, set[str]] = {}

    def visit_body(self, scope: Scope, body: list[ast.stmt]) -> None:
        for statement, next_statement in zip_longest(body, body[1:]):
            if self._has_named_expression:
                for node in iter_scope_nodes(statement):
                    if isinstance(node, ast.NamedExpr):
                        self._bind_value(scope, node.target.id, _RightSide(None), node.target)
            self._visit_statement(scope, statement)
            match statement, next_statement:
                case (
                    ast.Assign(targets=[ast.Name(id=name)])
                    | ast.AnnAssign(target=ast.Name(id=name)),
                    ast.Expr(value=ast.Constant(value=str(docstring))),
                ):
                    scope.docstrings[name] = cleandoc(docstring).strip()

    def _visit_statement(self, scope: Scope, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets=targets, value=expression):
                self._visit_assignment(scope, targets, expression)
            case ast.AnnAssign(target=target, value=initializer):
                if initializer:
                    self._visit_assignment(scope, [target], initializer)
            case ast.AugAssign(target=ast.Name(id=name) as target, op=op, value=expression):
                self._visit_assignment(scope, [target], ast.BinOp(ast.Name(name), op, expression))
            case ast.Import(names=aliases):
                for alias in aliases:
                    module = alias.name if alias.asname else alias.name.partition(".")[0]
                    self._bind_import(scope, alias.asname or module, module, node)
                    scope.imports.append(alias.name)
            case ast.ImportFrom(module="enum", names=[ast.alias(name="*")], level=0):
                for name in ENUM_EXPORTS:
                    self._bind_import(scope, name, f"enum.{name}", node)
            case ast.ImportFrom(module=origin, names=aliases, level=level) if (
                aliases[0].name != "*"
            ):
                for alias in aliases:
                    name = "." * level + ".".join(filter(None, (origin, alias.name)))
                    self._bind_import(scope, alias.asname or alias.name, name, node)
                    scope.imports.append(name)
            case ast.ClassDef():
                class_scope = create_class_scope(node, scope)
                self.visit_body(class_scope, node.body)
                complete_class(class_scope, node, may_set_value=self._may_set_value)
                self._bind_definition(scope, node, class_scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._bind_definition(scope, node, Descriptor())
            case ast.Delete(targets=targets) if all(isinstance(t, ast.Name) for t in targets):
                for name in map(scope.mangle_name, map(ast.unparse, targets)):
                    scope.values.pop(name, None)
                    scope.members.pop(name, None)
            case _:
                self._invalidate_targets(scope, node)

    def _bind_import(self, scope: Scope, name: str, qualified_name: str, node: ast.stmt) -> None:
        self._bind_value(scope, name, _RightSide(ExternalName(qualified_name)), node)

    def _bind_definition(
        self,
        scope: Scope,
        node: ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef,
        value: StaticValue,
    ) -> None:
        decorators = [evaluate_expression(item, scope) for item in node.decorator_list]
        if scope.is_enum and decorators[:1] == [_MEMBER]:
            self._bind_value(scope, node.name, _RightSide(None, "member"), node)
            return
        if isinstance(value, Scope):
            # A decorator that this module defines may return any object.
            value.is_dynamic |= any(isinstance(item, Descriptor) for item in decorators)
        elif decorators and decorators[0] not in {*DESCRIPTOR_FACTORIES, _NONMEMBER}:
            self._max_values[scope] = None
        self._bind_value(scope, node.name, _RightSide(value, "nonmember"), node)

    def _invalidate_targets(self, scope: Scope, root: ast.stmt | ast.expr) -> None:
        """Mark everything that `root` may assign as unknown; control flow is not evaluated."""
        for node in iter_scope_nodes(root):
            name = get_bound_name(node)
            if name == "*":
                self._invalidate_constants(scope, root)
            elif name:
                self._bind_value(scope, name, _RightSide(None), root)
            elif isinstance(node, ast.Attribute):
                is_store = not isinstance(node.ctx, ast.Load)
                owner = evaluate_expression(node.value, scope) if is_store else None
                if isinstance(owner, Scope) and not owner.is_enum:
                    self._bind_value(owner, node.attr, _RightSide(None), node)

    def _invalidate_constants(self, scope: Scope, node: ast.stmt | ast.expr) -> None:
        scope.is_dynamic |= scope.module is not None
        for name in self._constant_names.pop(scope, set()) & scope.values.keys():
            scope.bind_name(name, None, node, is_member=name in scope.members)

    def _visit_assignment(self, scope: Scope, targets: list[ast.expr], source: ast.expr) -> None:
        right_side = _evaluate_right_side(source, scope)
        for target in targets:
            match target:
                case ast.Name(id=name):
                    value = self._bind_value(scope, name, right_side, target)
                    alias_of = right_side.alias_of or name
                    right_side = _RightSide(value, right_side.wrapper, alias_of=alias_of)
                case ast.Tuple(elts=names) | ast.List(elts=names) if all(
                    isinstance(name, ast.Name) for name in names
                ) and (items := unpack_sequence(source, scope, len(names))):
                    right_sides = [_evaluate_right_side(item, scope) for item in items]
                    for element, item in zip(names, right_sides, strict=True):
                        # Further targets would share the `auto()` instances.
                        value_item = _RightSide(None) if item.is_auto and targets[1:] else item
                        self._bind_value(scope, ast.unparse(element), value_item, element)
                case _:
                    self._invalidate_targets(scope, target)

    def _bind_value(
        self, scope: Scope, name: str, right_side: _RightSide, node: ast.stmt | ast.expr
    ) -> StaticValue:
        name = scope.mangle_name(name)
        value, wrapper, is_auto, alias_of = right_side
        is_data = wrapper == "member" or not (wrapper or isinstance(value, Descriptor))
        is_member = is_data and scope.is_member_name(name)
        if is_auto and is_member:
            value = self._compute_auto_value(scope)
        if rebinding := self._find_rebinding(scope, name):
            value, node = None, rebinding
        if scope.is_enum and is_member:
            self._record_member_value(scope, to_primitive(value))
        scope.bind_name(name, value, node, is_member=is_member)
        if to_primitive(value) is not None or isinstance(value, Scope):
            self._constant_names.setdefault(scope, set()).add(name)
            if alias_of in scope.members and alias_of != name:
                scope.aliases[name] = alias_of
        return value

    def _find_rebinding(self, scope: Scope, name: str) -> ast.stmt | ast.expr | None:
        if scope.module is None or scope.is_enum:
            return None if scope.is_enum else self._rebindings.global_names.get(name)
        attributes = self._rebindings.attributes
        keys = ((scope.class_name, name), (scope.class_name, ""), ("cls", name))
        return next(filter(None, map(attributes.get, keys)), None)

    def _record_member_value(self, scope: Scope, value: int | str | None) -> None:
        previous = self._max_values.get(scope, value)
        is_known = isinstance(value, int) and isinstance(previous, int)
        self._max_values[scope] = max(int(value or 0), int(previous or 0)) if is_known else None

    def _compute_auto_value(self, scope: Scope) -> int | None:
        max_value = self._max_values.get(scope, 0)
        if max_value is None or not scope.is_enum or scope.mixin == "str":
            return None
        if AUTO_HOOK in scope.values:
            return None
        if scope.boundary:
            return 1 << max_value.bit_length() if max_value < 2**64 else None
        return max_value + 1


def _evaluate_right_side(node: ast.expr, scope: Scope) -> _RightSide:
    match node:
        case ast.Name(id=name):
            return _RightSide(scope.resolve_name(name), alias_of=name)
        case ast.Call(func=function, args=arguments, keywords=[]) if scope.is_enum:
            callee = evaluate_expression(function, scope)
            if callee == _AUTO and not arguments:
                return _RightSide(None, is_auto=True)
            if callee in (_MEMBER, _NONMEMBER) and len(arguments) == 1:
                right_side = _evaluate_right_side(arguments[0], scope)
                return right_side._replace(wrapper="member" if callee == _MEMBER else "nonmember")
    return _RightSide(evaluate_expression(node, scope))
