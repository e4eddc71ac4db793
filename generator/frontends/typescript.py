"""Scans TypeScript: enums, `as const` objects and tables."""

import re
from dataclasses import replace
from itertools import pairwise

import tree_sitter_typescript
from tree_sitter import Node

from generator.frontends.evaluation import Integer, IntegerSemantics
from generator.frontends.generic import model
from generator.frontends.generic.enums import number_members
from generator.frontends.generic.literals import parse_float, split_integer
from generator.frontends.generic.model import Arm, Composite, Declaration, EnumSyntax, Item
from generator.frontends.generic.scanner import Scanner
from generator.frontends.generic.source import SourceFile
from generator.frontends.generic.spans import C_CHARACTER, C_COMMENT, C_STRING, Lexer
from generator.frontends.syntax_trees import Grammar, get_children, get_field, get_text
from generator.ir import IntType

# The integers that a double represents exactly.
_SAFE_INTEGER = IntType(54)
_OPERATORS = model.INTEGER_OPERATORS | {"**"}
_CONST_ASSERTION = re.compile(rb"\s*+as\s++const\b")
_NON_INTEGERS = frozenset({"object", "array", "arrow_function", "true", "false", "null"})


def _parse_number(literal: str) -> Integer | None:
    number = parse_float(literal)
    is_integral = number is not None and number.is_integer()
    parts = (int(number or 0), "") if is_integral else split_integer(literal)
    is_safe = parts and not parts[1] and _SAFE_INTEGER.can_represent(parts[0])
    return Integer(parts[0]) if parts and is_safe else None


def _parse_bigint(literal: str) -> Integer | None:
    parts = split_integer(literal)
    return Integer(parts[0]) if parts and parts[1] == "n" else None


class TypeScriptSource(SourceFile):
    syntax = model.Syntax(
        language="typescript",
        grammar=Grammar(tree_sitter_typescript.language_typescript()),
        lexer=Lexer(C_COMMENT, rb"`(?:[^`\\]++|\\(?s:.))*+`?|\\.", C_STRING, C_CHARACTER),
        candidate_pattern=re.compile(
            rb"enum\s|switch\s*+\(|as\s++const\b|freeze\(|new\s++Map\b|Record<[^=;{}()]{0,200}+="
            rb"|=\s*+\[\s*+[\"']|\{\s*+\[[A-Z][\w.]{0,99}+\]:|set\(\s*+[\"'A-Z][\w.\"']{0,99}+,"
            rb"|\}[\]\[>]*+ = [{\[]\s|\[[A-Z][\w.]{0,99}+\]\s*+=[^=]"
            # A literal that initializes a field, or a constant that is exported or not indented.
            rb"|const(?<![\t(]const)(?<!  const)\s[^=;{}()]{0,200}+=\s*+[{\[]"
            rb"|static\s[^=;{}()]{0,200}+=\s*+[{\[]"
        ),
        # A bigint and a number never meet in one expression.
        arithmetics=[
            model.Arithmetic(
                IntegerSemantics(
                    bitwise_type=IntType(), masks_shift_count=True, has_true_division=True
                ),
                _parse_number,
                _OPERATORS | {">>>"},
                exact_type=_SAFE_INTEGER,
            ),
            model.Arithmetic(IntegerSemantics(), _parse_bigint, _OPERATORS),
        ],
        deprecation_pattern=r"@deprecated\b",
        declarations={"enum_declaration", "variable_declarator", "public_field_definition"},
        namespaces={"internal_module", "module"},
        classes={"class_declaration", "abstract_class_declaration"},
        functions={
            *("function_declaration", "method_definition"),
            *("arrow_function", "function_expression"),
        },
        numbers={"number"},
        strings={"string", "template_string"},
        names={"identifier", "member_expression", "shorthand_property_identifier"},
        wrappers={
            *("parenthesized_expression", "as_expression", "satisfies_expression"),
            *("non_null_expression", "computed_property_name"),
        },
        calls={"call_expression", "new_expression"},
        identity_calls={"Object.freeze", "Map"},
        insert_methods={"set"},
        switches={"switch_statement"},
        blocks={"statement_block"},
        subscripts={"subscript_expression"},
    )

    @property
    def module(self) -> str:
        return self.path.name

    def get_scope_name(self, node: Node) -> str:
        is_value = node.type in ("arrow_function", "function_expression")
        return get_text(get_field(node.parent if is_value else node, "name"))

    def read_declaration(self, node: Node) -> None:
        name, parent, scope = get_field(node, "name"), node.parent, self.get_context(node).scope
        if name is None or parent is None:
            return
        qualified_name = (*scope, get_text(name))
        if node.type == "enum_declaration":
            nodes = ((child, False) for child in get_children(get_field(node, "body")))
            members = number_members(self, nodes, qualified_name)
            # In `declare enum`, a member without a value is defined elsewhere.
            if parent.type == "ambient_declaration" and node.children[0].type != "const":
                members = [replace(member, offset=None) for member in members]
            self.add_enum(EnumSyntax(qualified_name, node, members))
            return
        value = get_field(node, "value")
        is_constant = get_text(get_field(parent, "kind")) == "const"
        type_name = get_text(get_field(node, "type")).lstrip(": ")
        is_number = type_name in ("number", "bigint")
        self.declarations.append(
            Declaration(
                get_text(name),
                name,
                node,
                scope,
                value,
                "" if is_number else type_name,
                is_constant,
            )
        )
        if value and (members := self._read_frozen_object(value, scope, qualified_name)):
            self.add_enum(EnumSyntax(qualified_name, node, members, style="object"))

    def _read_frozen_object(
        self, value: Node, scope: model.Scope, name: model.Scope
    ) -> list[Declaration]:
        """Return the members of an `as const` or frozen object of only numbers or only strings."""
        call = self.read_call(self.skip_wrappers(value))
        is_frozen = call and call.name == "Object.freeze" and call.arguments
        literal = self.skip_wrappers(call.arguments[0] if call and is_frozen else value)
        if literal.type != "object":
            return []
        if not is_frozen and not _CONST_ASSERTION.match(self.data, literal.end_byte):
            return []
        members = []
        for pair in get_children(literal):
            key, item = get_field(pair, "key"), get_field(pair, "value")
            if not key or not item or key.type not in ("property_identifier", "string"):
                return []
            if item.type in _NON_INTEGERS or parse_float(get_text(item)[:40]) is not None:
                return []
            member_name = self.decode_string(key) or get_text(key)
            members.append(Declaration(member_name, key, pair, name, item, lookup_scope=scope))
        is_string = {bool(item.value and item.value.type == "string") for item in members}
        return members if len(is_string) == 1 else []

    def list_arms(self, switch: Node) -> list[Arm]:
        return [
            Arm(
                node,
                [get_field(node, "value")],
                [child for child in get_children(node) if child != get_field(node, "value")],
                falls_through=True,
            )
            for node in get_children(get_field(switch, "body"))
        ]

    def read_composite(self, node: Node) -> Composite | None:
        if node.type == "array":
            # An elision, as in `[1, , 2]`, has an index but no node.
            types = [child.type for child in node.children if not child.is_extra]
            if any(pair in (("[", ","), (",", ",")) for pair in pairwise(types)):
                return None
            return Composite("list", list(map(Item, get_children(node))))
        children = get_children(node) if node.type == "object" else None
        if children is None or any(child.type == "method_definition" for child in children):
            return None
        items = [
            Item(child, child)
            if child.type == "shorthand_property_identifier"
            else Item(get_field(child, "value") or child, get_field(child, "key"))
            for child in children
        ]
        return Composite("map", items, has_text_keys=True)


class TsxSource(TypeScriptSource):
    syntax = replace(
        TypeScriptSource.syntax, grammar=Grammar(tree_sitter_typescript.language_tsx())
    )


SCANNER, TSX_SCANNER = Scanner(TypeScriptSource), Scanner(TsxSource)
