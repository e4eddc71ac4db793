"""Scans Go: typed constants, `iota` blocks and tables."""

import re
from functools import cached_property

import tree_sitter_go
from tree_sitter import Node

from generator.frontends.evaluation import Expression, Integer, IntegerSemantics, Unary
from generator.frontends.generic import model
from generator.frontends.generic.constants import ExpressionConverter
from generator.frontends.generic.literals import split_integer
from generator.frontends.generic.model import Arm, Composite, Declaration, EnumSyntax, Item
from generator.frontends.generic.scanner import Scanner
from generator.frontends.generic.source import SourceFile
from generator.frontends.generic.spans import C_CHARACTER, C_COMMENT, C_STRING, Lexer
from generator.frontends.syntax_trees import Grammar, get_children, get_field, get_text
from generator.ir import IntType

_SIZED_TYPES = {
    f"{sign}int{bits}": IntType(bits, not sign) for sign in ("", "u") for bits in (8, 16, 32, 64)
}
_ALIASES = {"int": "int64", "uint": "uint64", "uintptr": "uint64", "byte": "uint8", "rune": "int32"}
_INTEGER_TYPES = frozendict(_SIZED_TYPES | {k: _SIZED_TYPES[v] for k, v in _ALIASES.items()})
# The other types, and the functions, that a constant expression can call.
_NON_INTEGERS = re.compile(
    r"float\d*|double|complex\d*|string|bool|len|cap|min|max|real|imag|Sizeof|Alignof|Offsetof"
)
_NAME_OTHER_THAN_IOTA = re.compile(r"\b(?!iota\b)[^\W\d]")
_FLAG_VALUE = re.compile(r"\b1\)?\s*<<\s*\(?iota\b(?!\s*\*)")


def _parse_integer(literal: str) -> Integer | None:
    parts = split_integer(literal, has_octal_prefix=True)
    return Integer(parts[0]) if parts and not parts[1] else None


class GoSource(SourceFile):
    syntax = model.Syntax(
        language="go",
        grammar=Grammar(tree_sitter_go.language()),
        lexer=Lexer(C_COMMENT, rb"`[^`]*+`?", C_STRING, C_CHARACTER),
        candidate_pattern=re.compile(
            rb"const\b|switch\s|map\[[^\n{}()]{0,200}+\{|\]string\{|\[\.\.\.\]|\s=\s*+\["
            rb"|\[[A-Z\"][\w.\"]{0,99}+\]\s*+=[^=]"
        ),
        arithmetics=[
            model.Arithmetic(
                IntegerSemantics(), _parse_integer, model.INTEGER_OPERATORS | {"&^"}, "^"
            )
        ],
        integer_types=_INTEGER_TYPES,
        limits={
            name: Integer(limit.value)
            for name, limit in model.build_limits(
                {name.capitalize(): int_type for name, int_type in _SIZED_TYPES.items()},
                "math.Min{}",
                "math.Max{}",
            ).items()
        },
        has_octal_escapes=True,
        deprecation_pattern=r"(?m)^Deprecated:",
        declarations={
            *("const_declaration", "var_spec", "short_var_declaration", "type_spec", "type_alias"),
        },
        functions={"function_declaration", "method_declaration", "func_literal"},
        numbers={"int_literal"},
        characters={"rune_literal"},
        strings={"interpreted_string_literal", "raw_string_literal"},
        names={"identifier", "selector_expression", "iota"},
        wrappers={"parenthesized_expression", "literal_element"},
        calls={"call_expression"},
        switches={"expression_switch_statement"},
        blocks={"block", "statement_list"},
        assignments={"assignment_statement"},
        subscripts={"index_expression"},
        failure_pattern=(
            r"panic\(|log\.(?:Fatal|Panic)"
            r"|return\s(?:[^,\n]*,\s*(?:false\s*$|[Ee]rr\w*)|(?:.*,)?\s*(?:fmt\.Errorf|errors\.))"
        ),
    )

    @cached_property
    def _constant_types(self) -> dict[str, str]:
        return {}

    @property
    def module(self) -> str:
        clauses = (node for node in self.root.named_children if node.type == "package_clause")
        return get_text(next(clauses, None)).removeprefix("package").strip()

    def get_scope_name(self, node: Node) -> str:
        """Methods such as `String` differ only in their receivers."""
        receivers = get_children(get_field(node, "receiver"))
        types = (
            get_text(get_field(item, "type")).strip("*").partition("[")[0] for item in receivers
        )
        return ".".join((*types, super().get_scope_name(node)))

    def unwrap_node(self, node: Node) -> Node | None:
        if node.type == "expression_list" and len(children := get_children(node)) == 1:
            return children[0]
        if node.type == "unary_expression" and node.children[0].type == "&":
            return get_field(node, "operand")
        return super().unwrap_node(node)

    def decode_string(self, node: Node) -> str | None:
        if node.type == "raw_string_literal":
            return get_text(node)[1:-1].replace("\r", "")
        return super().decode_string(node)

    def read_returned_value(self, statement: Node) -> Node | None:
        """Drop the `true` or the nil error that reports success."""
        result = super().read_returned_value(statement)
        values = get_children(result)
        if len(values) == 2 and values[1].type in ("true", "nil"):
            return values[0]
        operand = get_field(values[0], "operand") if len(values) == 1 else None
        # `return [...]string{"a", "b"}[index]`
        return operand if operand and operand.type == "composite_literal" else result

    def read_declaration(self, node: Node) -> None:
        scope, type_name = self.get_context(node).scope, get_text(get_field(node, "type"))
        if node.type == "const_declaration":
            self._read_constants(node, scope)
        elif node.type in ("type_spec", "type_alias"):
            self.add_type((*scope, get_text(get_field(node, "name"))), type_name, node)
        else:
            names = get_children(get_field(node, "left")) or _list_names(node)
            values = get_children(get_field(node, "right") or get_field(node, "value"))
            for index, name in enumerate(names):
                value = values[index] if len(values) == len(names) else None
                self.declarations.append(
                    Declaration(get_text(name), name, node, scope, value, type_name, False)
                )

    def _read_constants(self, node: Node, scope: model.Scope) -> None:
        specs = [child for child in get_children(node) if child.type == "const_spec"]
        values: list[Node] = []
        declared_type = ""
        for index, spec in enumerate(specs):
            # A line without values repeats the previous type and values.
            if value_list := get_field(spec, "value"):
                values, declared_type = get_children(value_list), get_text(get_field(spec, "type"))
            # A line that was not parsed would have advanced `iota`.
            offset = None if node.has_error else index
            arguments = {"iota": Declaration("iota", spec, spec, scope, offset=offset)}
            for name, value in zip(_list_names(spec), values, strict=False):
                if get_text(name) == "_":
                    continue
                constant = Declaration(
                    get_text(name),
                    name,
                    spec,
                    scope,
                    value,
                    declared_type,
                    arguments=arguments,
                    is_damaged=node.has_error,
                )
                type_name = declared_type or self._infer_type(value)
                self._constant_types[constant.name] = type_name
                group = EnumSyntax((), node, [], "constants", "constants", type_name)
                if type_name.isidentifier() and type_name not in _INTEGER_TYPES:
                    group = EnumSyntax((*scope, type_name), node, [], "enum", "typed", type_name)
                group.flags = bool(_FLAG_VALUE.search(get_text(value)))
                if group.name and _NON_INTEGERS.fullmatch(type_name):
                    group = EnumSyntax((), node, [], "constants", "constants")
                if group.name or len(specs) == 1:
                    group.type_name = type_name if group.name else ""
                    self.add_constant(constant, group, scope)
                else:
                    self.add_constant(constant, group, (node.id, group.type_name))

    def _infer_type(self, value: Node) -> str:
        """Return the type of the first operand that is a conversion or a typed constant."""
        stack = [value]
        while stack:
            node = self.skip_wrappers(stack.pop())
            if call := self.read_call(node):
                return "" if _NON_INTEGERS.fullmatch(call.method) else call.name
            if node.type == "identifier" and (name := self._constant_types.get(get_text(node))):
                return name
            if node.type in ("unary_expression", "binary_expression"):
                is_shift = get_text(get_field(node, "operator")) in ("<<", ">>")
                stack += reversed(get_children(node)[: 1 if is_shift else 2])
        return ""

    def list_arms(self, switch: Node) -> list[Arm]:
        arms = []
        for node in get_children(switch) if get_field(switch, "value") else ():
            if node.type in ("expression_case", "default_case"):
                labels = get_children(get_field(node, "value"))
                arms.append(Arm(node, labels or [None], get_children(node)[bool(labels) :]))
        return arms

    def read_composite(self, node: Node) -> Composite | None:
        if node.type == "expression_list":
            return Composite("record", list(map(Item, get_children(node))))
        if node.type not in ("composite_literal", "literal_value"):
            return None
        items = [
            Item(get_field(child, "value") or child, get_field(child, "key"))
            for child in get_children(get_field(node, "body") or node)
        ]
        type_node = _find_literal_type(node)
        type_kind = type_node.type if type_node else ""
        if type_kind == "map_type":
            return Composite("map", items)
        is_list = type_kind.endswith(("array_type", "slice_type"))
        return Composite("list" if is_list else "record", items)


def _list_names(spec: Node) -> list[Node]:
    return [name for name in spec.children_by_field_name("name") if name.is_named]


def _find_literal_type(literal: Node) -> Node | None:
    """Return the type of `literal`, which an element of another literal may omit."""
    if literal.type == "composite_literal":
        return get_field(literal, "type")
    parent = literal.parent
    while parent and parent.type in ("literal_element", "keyed_element"):
        parent = parent.parent
    if parent and parent.parent and parent.parent.type == "composite_literal":
        parent = parent.parent
    outer_type = parent and _find_literal_type(parent)
    return get_field(outer_type, "element") or get_field(outer_type, "value")


class GoConverter(ExpressionConverter):
    """A conversion keeps a constant's value, so that only `^` depends on the integer type."""

    def convert_typed(
        self, node: Node, owner: Declaration | None, type_name: str, *, is_cast: bool
    ) -> Expression:
        underlying_type = self.names.resolve_type_name(type_name, owner.scope if owner else ())
        if underlying_type in _INTEGER_TYPES and not type_name.startswith("C."):
            return super().convert_typed(node, owner, type_name, is_cast=is_cast)
        return None if _NON_INTEGERS.fullmatch(underlying_type) else self.convert_node(node, owner)

    def convert_operation(
        self, node: Node, owner: Declaration | None, literal_type: IntType | None
    ) -> Expression:
        call = self.source.read_call(node)
        # Outside of a constant, a name that is not a built-in type may be a function.
        if call and len(call.arguments) == 1 and (owner or call.name in _INTEGER_TYPES):
            return self.convert_typed(call.arguments[0], owner, call.name, is_cast=True)
        expression = super().convert_operation(node, owner, literal_type)
        if isinstance(expression, Unary) and expression.operator == "~":
            operand = self.evaluator.evaluate(expression.operand)
            # The operand may have a type that another file declares.
            if operand and not operand.type and _NAME_OTHER_THAN_IOTA.search(get_text(node)):
                return None
        return expression


SCANNER = Scanner(GoSource, GoConverter)
