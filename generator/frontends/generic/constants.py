"""Resolves names, and converts syntax nodes to expressions for the constant evaluator."""

from collections.abc import Iterator, Mapping

from tree_sitter import Node

from generator.frontends.evaluation import (
    Binary,
    Cast,
    Conditional,
    ConstantEvaluator,
    Expression,
    Integer,
    Name,
    Unary,
)
from generator.frontends.generic.literals import parse_character
from generator.frontends.generic.model import Arithmetic, Declaration, Scope
from generator.frontends.generic.source import SourceFile, split_qualified_name
from generator.frontends.syntax_trees import get_children, get_field, get_text
from generator.frontends.validation import MAX_DEPTH
from generator.ir import IntType


class NameTable:
    def __init__(self, source: SourceFile) -> None:
        self._source = source
        # None marks a name with several declarations, as in the branches of an `#if`.
        self._declarations: dict[Scope, Declaration | None] = {}
        for declaration in source.declarations:
            name = (*declaration.scope, declaration.name)
            self._declarations[name] = None if name in self._declarations else declaration

    def find_declaration(self, name: Scope, scope: Scope) -> Declaration | None:
        key = next(_iter_matches(self._declarations, name, scope), None)
        return self._declarations[key] if key else None

    def find_reference(self, node: Node, owner: Declaration) -> Declaration | None:
        """Return the declaration that `node`, a name in the value of `owner`, refers to."""
        name, scope = self._source.split_name(node), owner.scope
        if len(name) == 1 and name[0] in owner.arguments:
            return owner.arguments[name[0]]
        if name[:1] == ("Self",):
            return self._declarations.get(scope + name[1:])
        if owner.lookup_scope is not None:
            scope = owner.lookup_scope
        return self.find_declaration(name, scope) if name else None

    def resolve_type_name(self, type_name: str, scope: Scope) -> str:
        """Follow aliases and enums; return the last part of the name that they end with."""
        types, name = self._source.underlying_types, split_qualified_name(type_name)
        for _ in range(MAX_DEPTH):
            key = next(_iter_matches(types, () if name == ("Self",) else name, scope), None)
            if not name or key is None:
                return name[-1] if name else type_name
            type_name, scope = types[key], key[:-1]
            name = split_qualified_name(type_name)
        return ""

    def find_integer_type(self, type_name: str, scope: Scope) -> IntType | None:
        return self._source.syntax.integer_types.get(self.resolve_type_name(type_name, scope))


class ExpressionConverter:
    """Evaluates declarations and literals under one arithmetic."""

    def __init__(self, source: SourceFile, names: NameTable, arithmetic: Arithmetic) -> None:
        self.source, self.names, self._arithmetic = source, names, arithmetic
        self._referenced: dict[str, Declaration] = {}
        self._depth = 0
        self.evaluator = ConstantEvaluator(
            arithmetic.semantics, lambda key: self._convert_declaration(self._referenced[key])
        )

    def evaluate_declaration(self, declaration: Declaration) -> int | None:
        return self.evaluator.evaluate_value(self._make_reference(declaration))

    def evaluate_literal(self, node: Node) -> int | None:
        """Evaluate an expression that refers to no declaration."""
        return self.evaluator.evaluate_value(self.convert_node(node, None))

    def convert_typed(
        self, node: Node, owner: Declaration | None, type_name: str, *, is_cast: bool
    ) -> Expression:
        """Convert an initializer, or the operand of a cast, to the type `type_name`."""
        int_type = self.names.find_integer_type(type_name, owner.scope if owner else ())
        return Cast(int_type, self.convert_node(node, owner)) if int_type else None

    def convert_node(
        self, node: Node | None, owner: Declaration | None, literal_type: IntType | None = None
    ) -> Expression:
        """Convert `node` in the value of `owner`. Untyped literals get `literal_type`."""
        if node is None or node.has_error or self._depth > 2 * MAX_DEPTH:
            return None
        self._depth += 1
        expression = self.convert_operation(self.source.skip_wrappers(node), owner, literal_type)
        self._depth -= 1
        return expression

    def convert_operation(
        self, node: Node, owner: Declaration | None, literal_type: IntType | None
    ) -> Expression:
        syntax, arithmetic = self.source.syntax, self._arithmetic
        if node.type in syntax.numbers:
            literal = arithmetic.parse_integer(get_text(node))
            return literal and Integer(literal.value, literal.type or literal_type)
        if node.type in syntax.characters:
            value = parse_character(get_text(node), has_octal_escapes=syntax.has_octal_escapes)
            return None if value is None else Integer(value, arithmetic.character_type)
        if name := self.source.split_name(node):
            if owner and (declaration := self.names.find_reference(node, owner)):
                return self._make_reference(declaration)
            return syntax.limits.get(".".join(name[-2:]))
        if node.type in syntax.casts and (operand := get_field(node, "value")):
            type_name = get_text(get_field(node, "type"))
            return self.convert_typed(operand, owner, type_name, is_cast=True)
        operands = get_children(node)
        if node.type in syntax.unary_expressions and operands:
            symbol = {"+": "+", "-": "-", arithmetic.complement: "~"}.get(node.children[0].type)
            inner = self.convert_node(operands[0], owner, literal_type)
            return Unary(symbol, inner) if symbol else None
        if node.type in syntax.conditionals and len(operands) == 3:
            return Conditional(*(self.convert_node(operand, owner) for operand in operands))
        operator = get_text(get_field(node, "operator"))
        if node.type != "binary_expression" or operator not in arithmetic.binary_operators:
            return None
        right_type = None if operator in ("<<", ">>") else literal_type
        result = Binary(
            operator,
            self.convert_node(operands[0], owner, literal_type),
            self.convert_node(operands[-1], owner, right_type),
        )
        exact_type = arithmetic.exact_type
        return Binary("+", result, Integer(0, exact_type)) if exact_type else result

    def _make_reference(self, declaration: Declaration) -> Name:
        key = str(id(declaration))
        self._referenced[key] = declaration
        return Name(key)

    def _convert_declaration(self, declaration: Declaration) -> Expression:
        value, type_name = declaration.value, declaration.type_name
        if not declaration.is_constant:
            return None
        if value and type_name:
            return self.convert_typed(value, declaration, type_name, is_cast=False)
        if value or declaration.offset is None:
            return self.convert_node(value, declaration)
        result: Expression = self._arithmetic.parse_integer(str(declaration.offset))
        if declaration.base:
            result = Binary("+", self._make_reference(declaration.base), result)
        int_type = self.names.find_integer_type(type_name, declaration.scope)
        return Cast(int_type, result) if int_type else result


class ConstantTable:
    """The values of a file's declarations and literals."""

    def __init__(self, source: SourceFile, converter_class: type[ExpressionConverter]) -> None:
        self.source, self.names = source, NameTable(source)
        enums = (enum for enum in source.enums if enum.style != "constants")
        self._enum_members = {member for enum in enums for member in enum.members}
        self._converters = [
            converter_class(source, self.names, arithmetic)
            for arithmetic in source.syntax.arithmetics
        ]

    def evaluate_declaration(self, declaration: Declaration) -> int | None:
        values = (converter.evaluate_declaration(declaration) for converter in self._converters)
        return next((value for value in values if value is not None), None)

    def get_string(self, declaration: Declaration) -> str | None:
        value = declaration.value if declaration.is_constant else None
        return self.source.decode_string(self.source.skip_wrappers(value)) if value else None

    def find_plain_constant(self, name: Scope, scope: Scope) -> int | str | None:
        """Return the value of a constant that is not a member of an enum type."""
        declaration = self.names.find_declaration(name, scope)
        if declaration is None or declaration in self._enum_members:
            return None
        text = self.get_string(declaration)
        return self.evaluate_declaration(declaration) if text is None else text

    def evaluate_literal(self, node: Node) -> int | None:
        values = (converter.evaluate_literal(node) for converter in self._converters)
        return next((value for value in values if value is not None), None)


def _iter_matches(table: Mapping[Scope, object], name: Scope, scope: Scope) -> Iterator[Scope]:
    """Yield the keys that `name` may mean in `scope`, innermost first."""
    keys = (scope[:length] + name for length in range(len(scope), -1, -1))
    return (key for key in keys if key in table)
