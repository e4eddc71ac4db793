"""Scans Rust: enums, constant groups, `bitflags!` and tables."""

import re
from dataclasses import replace
from functools import cached_property

import tree_sitter_rust
from tree_sitter import Node

from generator.frontends.evaluation import Cast, Expression, Integer, IntegerSemantics
from generator.frontends.generic import model
from generator.frontends.generic.constants import ExpressionConverter
from generator.frontends.generic.enums import number_members
from generator.frontends.generic.literals import split_integer
from generator.frontends.generic.model import Arm, Composite, Declaration, EnumSyntax, Item
from generator.frontends.generic.scanner import Scanner
from generator.frontends.generic.source import SourceFile, split_qualified_name
from generator.frontends.generic.spans import C_COMMENT, Lexer
from generator.frontends.syntax_trees import Grammar, get_children, get_field, get_text
from generator.ir import IntType

_WIDTHS = {"8": 8, "16": 16, "32": 32, "64": 64, "128": 128, "size": 64}
_PRIMITIVES = {
    sign + name: IntType(bits, sign == "i") for name, bits in _WIDTHS.items() for sign in "iu"
}
_C_WIDTHS = {"short": 16, "int": 32, "longlong": 64}
_INTEGER_TYPES = frozendict(
    _PRIMITIVES
    | {"c_uchar": IntType(8, signed=False), "c_schar": IntType(8), "char": IntType(32, False)}
    | {
        f"c_{sign}{name}": IntType(bits, not sign)
        for name, bits in _C_WIDTHS.items()
        for sign in ("", "u")
    }
)
_REPRESENTATION = re.compile(r"\brepr\([^)]*?\b([iu](?:\d+|size))\b")
_LITERAL = re.compile(r"-?\d\w*")
_CONDITION = re.compile(r"\[\s*cfg\s*\(")
_BITFLAGS_HEADER = re.compile(rb"struct\s++(\w++)\s*+:\s*+([\w:]++)\s*+\Z")


def _parse_integer(literal: str) -> Integer | None:
    parts = split_integer(literal)
    return parts and Integer(parts[0], _PRIMITIVES.get(parts[1]))


class RustSource(SourceFile):
    syntax = model.Syntax(
        language="rust",
        grammar=Grammar(tree_sitter_rust.language()),
        lexer=Lexer(
            C_COMMENT,
            rb'r(#++)"(?s:.*?)(?:"\1|\Z)|"(?:[^"\\]++|\\(?s:.))*+"?',
            rb"'(?:\\.[^'\n]{0,8}+|[^\\\n])'",
        ),
        candidate_pattern=re.compile(
            rb"enum\s|match\s|const\s++\w++\s*+[:=]|static\s++(?:mut\s++)?\w++\s*+:|bitflags!"
            rb"|Map::from|insert\(\s*+[\"'A-Z\d]|=\s*+(?:&|vec!)?\[\s*+(?:\"|\(\s*+[\"A-Z\d])"
        ),
        arithmetics=[model.Arithmetic(IntegerSemantics(), _parse_integer, complement="!")],
        integer_types=_INTEGER_TYPES,
        limits=model.build_limits(_PRIMITIVES, "{}.MIN", "{}.MAX"),
        scope_separator="::",
        deprecation_pattern=r"#\[deprecated\b",
        declarations={
            *("enum_item", "const_item", "static_item", "let_declaration"),
            *("type_item", "struct_item", "macro_invocation"),
        },
        namespaces={"mod_item"},
        classes={"impl_item", "trait_item"},
        functions={"function_item", "closure_expression"},
        comments={"line_comment", "block_comment"},
        attributes={"attribute_item"},
        numbers={"integer_literal"},
        characters={"char_literal"},
        strings={"string_literal", "raw_string_literal"},
        names={"identifier", "scoped_identifier"},
        wrappers={"parenthesized_expression", "reference_pattern"},
        casts={"type_cast_expression"},
        calls={"call_expression"},
        identity_calls={
            *("Some", "Ok", "String.from", "HashMap.from", "BTreeMap.from", "LazyLock.new"),
            *("Lazy.new", ".into", ".to_string", ".to_owned", ".into_iter", ".iter", ".copied"),
            *(".cloned", ".collect", "Cow.from", "Cow.Borrowed"),
        },
        insert_methods={"insert"},
        switches={"match_expression"},
        returns={"return_expression"},
        subscripts={"index_expression"},
        failure_pattern=r"(?:\w+::)*(?:panic|unreachable|unimplemented|todo|bail)!|Err\(",
    )

    @property
    def module(self) -> str:
        return self.path.parent.name if self.path.stem == "mod" else self.path.stem

    def get_scope_name(self, node: Node) -> str:
        name = get_text(get_field(node, "type" if node.type == "impl_item" else "name"))
        return name.partition("<")[0]

    def list_attributes(self, node: Node) -> list[Node]:
        attributes = super().list_attributes(node)
        sibling = node.prev_named_sibling
        while sibling and sibling.type in ("attribute_item", *self.syntax.comments):
            if sibling.type == "attribute_item":
                attributes.append(sibling)
            sibling = sibling.prev_named_sibling
        return attributes

    def unwrap_node(self, node: Node) -> Node | None:
        if node.type == "reference_expression":
            return get_field(node, "value")
        if node.type == "closure_expression" and get_text(get_field(node, "parameters")) == "||":
            return get_field(node, "body")
        if node.type == "block" and len(children := get_children(node)) == 1:
            return children[0]
        return super().unwrap_node(node)

    def read_declaration(self, node: Node) -> None:
        if node.type == "macro_invocation":
            if get_text(get_field(node, "macro")).endswith("bitflags"):
                self._read_bitflags(node)
            return
        name, context = (
            get_field(node, "name") or get_field(node, "pattern"),
            self.get_context(node),
        )
        if name is None:
            return
        qualified_name = (*context.scope, get_text(name))
        type_name = get_text(get_field(node, "type"))
        if node.type == "enum_item":
            self._read_enum(node, qualified_name)
        elif node.type == "type_item":
            self.add_type(qualified_name, type_name, node)
        elif node.type == "struct_item":
            body = get_field(node, "body")
            if body and len(fields := body.children_by_field_name("type")) == 1:
                self.add_type(qualified_name, get_text(fields[0]), node)
        else:
            # An associated constant is visible only as `Self::NAME`.
            lookup_scope = context.scope[:-1] if context.owner == "class" else None
            variable = Declaration(
                get_text(name),
                name,
                node,
                context.scope,
                get_field(node, "value"),
                type_name,
                is_constant=node.type == "const_item",
                lookup_scope=lookup_scope,
            )
            self._add_variable(variable, is_associated=context.owner == "class")

    def _add_variable(self, variable: Declaration, *, is_associated: bool) -> None:
        value, scope = variable.value, variable.scope
        type_name = split_qualified_name(variable.type_name)
        if not variable.is_constant or not value or variable.name == "_":
            self.declarations.append(variable)
        elif value.type in self.syntax.strings or (type_name and type_name[-1] in _INTEGER_TYPES):
            self.add_class_constant(variable)
        elif type_name and (value.type != "struct_expression"):
            name = scope if is_associated and type_name in (("Self",), scope[-1:]) else ()
            name = name or (*scope, type_name[-1])
            group = EnumSyntax(name, variable.node, [], style="typed", type_name=variable.type_name)
            self.add_constant(variable, group)
        else:
            self.declarations.append(variable)

    def _read_enum(self, node: Node, scope: model.Scope) -> None:
        body = get_children(get_field(node, "body"))
        variants = [child for child in body if child.type == "enum_variant"]
        match = _REPRESENTATION.search(self.format_attributes(node))
        # Variants with fields have discriminants that other code can rely on only with `repr`.
        if not match and any(get_field(variant, "body") for variant in variants):
            return
        type_name = match[1] if match else "isize"
        nodes = ((item, bool(_CONDITION.search(self.format_attributes(item)))) for item in variants)
        members = number_members(self, nodes, scope, type_name, lookup_scope=scope[:-1])
        self.add_enum(EnumSyntax(scope, node, members, type_name=type_name if match else ""))

    def _read_bitflags(self, node: Node) -> None:
        """Read `struct Name: u32 { const A = 1; }`. Without `const`, a flag is a statement."""
        start = node.start_byte
        for body in get_children(get_children(node)[-1]):
            if body.type != "token_tree":
                continue
            header = _BITFLAGS_HEADER.search(self.data, start, body.start_byte)
            start = body.end_byte
            if header is None:
                continue
            outer_scope, type_name = self.get_context(node).scope, header[2].decode()
            scope, members, flag = (*outer_scope, header[1].decode()), [], None
            for previous, token in zip(body.children, body.children[1:], strict=False):
                if previous.type == "const" and token.type == "identifier":
                    flag = Declaration(get_text(token), token, previous, scope, None, type_name)
                elif token.type == ";" and flag:
                    assignment = self.parse_fragment(flag.name_node.start_byte, token.end_byte)
                    value = get_field(assignment, "right")
                    members.append(replace(flag, value=value, lookup_scope=outer_scope))
                    flag = None
            self.add_enum(EnumSyntax(scope, body, members, "enum", "object", type_name, flags=True))

    def list_arms(self, switch: Node) -> list[Arm]:
        arms = []
        for node in get_children(get_field(switch, "body")):
            pattern, value = get_field(node, "pattern"), get_field(node, "value")
            if pattern is None or value is None:
                continue
            labels: list[Node | None] = []
            stack = [pattern.children[0]]
            while stack:
                part = stack.pop()
                if part.type == "or_pattern":
                    stack += reversed([child for child in part.children if not child.is_extra])
                elif part.type != "|":
                    is_binding = part.type == "identifier" and not get_text(part)[0].isupper()
                    labels.append(None if is_binding or part.type == "_" else part)
            arms.append(
                Arm(
                    node,
                    labels,
                    [value],
                    is_expression=True,
                    has_guard=get_field(pattern, "condition") is not None,
                    is_conditional=bool(_CONDITION.search(self.format_attributes(node))),
                )
            )
        return arms

    def read_composite(self, node: Node) -> Composite | None:
        if node.type == "macro_invocation" and get_text(get_field(node, "macro")) == "vec":
            tokens = get_children(node)[-1]
            node = self.parse_fragment(tokens.start_byte, tokens.end_byte)
        if node.type == "struct_expression":
            fields = get_children(get_field(node, "body"))
            items = [Item(get_field(f, "value") or f, get_field(f, "field") or f) for f in fields]
            return Composite("record", items)
        is_list = node.type == "array_expression" and not get_field(node, "length")
        if not is_list and node.type != "tuple_expression":
            return None
        items = [Item(child) for child in get_children(node) if child.type != "attribute_item"]
        return Composite("list" if is_list else "record", items)


class RustConverter(ExpressionConverter):
    """An integer literal without a suffix has the type that its context requires."""

    @cached_property
    def _operand_types(self) -> dict[Node, IntType | None]:
        return {}

    def convert_typed(
        self, node: Node, owner: Declaration | None, type_name: str, *, is_cast: bool
    ) -> Expression:
        int_type = self.names.find_integer_type(type_name, owner.scope if owner else ())
        operand = self.source.skip_wrappers(node)
        if int_type is None:
            # An alias from another file cannot change the value of a literal.
            is_literal = _LITERAL.fullmatch(get_text(operand))
            return self.convert_node(node, owner) if is_literal and not is_cast else None
        while operand.type == "unary_expression":
            operand = self.source.skip_wrappers(get_children(operand)[0])
        if not is_cast or operand.type != "binary_expression":
            return Cast(int_type, self.convert_node(node, owner, int_type))
        # A cast does not constrain the operands of an operator: a typed one does, or else `i32`.
        if node not in self._operand_types:
            result = self.evaluator.evaluate(self.convert_node(node, owner))
            self._operand_types[node] = result and (result.type or IntType())
        literal_type = self._operand_types[node]
        return literal_type and Cast(int_type, self.convert_node(node, owner, literal_type))

    def convert_operation(
        self, node: Node, owner: Declaration | None, literal_type: IntType | None
    ) -> Expression:
        """Also see through a newtype: `Type(1)`, `Self::A.0` and `Self::A.bits()`."""
        operand = None
        if node.type == "field_expression" and get_text(get_field(node, "field")) in ("0", "bits"):
            operand = get_field(node, "value")
        elif owner and (call := self.source.read_call(node)):
            if call.method == "bits" and not call.arguments:
                operand = call.receiver
            elif len(call.arguments) == 1 and self.names.find_integer_type(call.name, owner.scope):
                return self.convert_typed(call.arguments[0], owner, call.name, is_cast=False)
        if operand:
            return self.convert_node(operand, owner, literal_type)
        return super().convert_operation(node, owner, literal_type)


SCANNER = Scanner(RustSource, RustConverter)
