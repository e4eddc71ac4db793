"""Scans C#: enums, `const` groups and tables."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import tree_sitter_c_sharp
from tree_sitter import Node

from generator.frontends.evaluation import Cast, Expression, Integer, IntegerSemantics, Unary
from generator.frontends.generic import model
from generator.frontends.generic.constants import ExpressionConverter
from generator.frontends.generic.enums import number_members
from generator.frontends.generic.literals import split_integer
from generator.frontends.generic.model import Arm, Composite, Declaration, EnumSyntax, Item
from generator.frontends.generic.scanner import Scanner
from generator.frontends.generic.source import (
    SourceFile,
    list_leading_children,
    split_qualified_name,
)
from generator.frontends.generic.spans import C_CHARACTER, C_COMMENT, C_STRING, Lexer, Span
from generator.frontends.line_index import LineIndex
from generator.frontends.syntax_trees import Grammar, get_children, get_field, get_text
from generator.ir import IntType

_INTEGER_TYPES = frozendict(
    {
        name: IntType.parse(type_name)
        for type_name, names in {
            "int8": "sbyte SByte",
            "uint8": "byte Byte",
            "int16": "short Int16",
            "uint16": "ushort UInt16 char",
            "int32": "int Int32",
            "uint32": "uint UInt32",
            "int64": "long Int64",
            "uint64": "ulong UInt64",
        }.items()
        for name in names.split()
    }
)
_CONDITIONAL_DIRECTIVE = re.compile(rb"^[ \t]*+#[ \t]*+(?:if|elif|else|endif)\b", re.MULTILINE)
_ALTERNATIVE_DIRECTIVE = re.compile(rb"#[ \t]*+el(?:se|if)\b[^\r\n\"]*+(?=\r?\n)")
_MEMBER = "enum_member_declaration"
_NEW_OBJECTS = frozenset({"object_creation_expression", "implicit_object_creation_expression"})
_NEW_ARRAYS = frozenset({"array_creation_expression", "implicit_array_creation_expression"})


def _parse_integer(literal: str) -> Integer | None:
    """A literal has the first type that its suffix allows and that can represent it."""
    if (parts := split_integer(literal)) is None:
        return None
    value, suffix = parts
    types = (
        IntType(bits, signed)
        for bits in ((64,) if "l" in suffix else (32, 64))
        for signed in ((False,) if "u" in suffix else (True, False))
    )
    return next((Integer(value, item) for item in types if item.can_represent(value)), None)


class CSharpSource(SourceFile):
    syntax = model.Syntax(
        language="csharp",
        grammar=Grammar(tree_sitter_c_sharp.language()),
        lexer=Lexer(
            C_COMMENT,
            rb'"""(?s:.*?)(?:"""|\Z)|@\$?"(?:[^"]++|"")*+"?|#(?:region|error|warning)[^\n]*+',
            C_STRING,
            C_CHARACTER,
        ),
        candidate_pattern=re.compile(
            rb"enum\s|switch\s*+[({]|const\s|Dictionary\s*+<|Add\(\s*+[\"'A-Z\d(-][^,\n]{0,99}+,"
            rb"|static\s[^=;{}]{0,200}+[={]>?\s*+(?:new\b|[{\[]|get;)"
            rb"|\]\s*+(?:\w++\s*+)?(?:=\s*+)?[{\[]\s*+\"|\[[A-Z\"(][\w.()\" ]{0,99}+\]\s*+="
        ),
        arithmetics=[
            model.Arithmetic(
                # Overflow compiles only in `unchecked`, where it wraps.
                IntegerSemantics(
                    IntType(),
                    wraps_signed=True,
                    wraps_unsigned=True,
                    masks_shift_count=True,
                    widens_mixed_signs=True,
                ),
                _parse_integer,
                model.INTEGER_OPERATORS | model.BOOLEAN_OPERATORS | {">>>"},
                character_type=_INTEGER_TYPES["char"],
            )
        ],
        integer_types=_INTEGER_TYPES,
        limits=model.build_limits(_INTEGER_TYPES, "{}.MinValue", "{}.MaxValue"),
        deprecation_pattern=r"[\[,.]\s*Obsolete(?:Attribute)?\s*[\](,]",
        declarations={"enum_declaration", "variable_declarator", "property_declaration"},
        namespaces={"namespace_declaration"},
        classes={f"{kind}_declaration" for kind in ("class", "struct", "interface", "record")},
        functions={
            *("method_declaration", "constructor_declaration", "local_function_statement"),
            *("property_declaration", "lambda_expression", "conversion_operator_declaration"),
        },
        comments={"comment", "documentation_comment"},
        attributes={"attribute_list"},
        numbers={"integer_literal"},
        characters={"character_literal"},
        strings={"string_literal", "verbatim_string_literal"},
        names={"identifier", "member_access_expression", "qualified_name"},
        wrappers={
            *("parenthesized_expression", "checked_expression", "constant_pattern"),
            *("parenthesized_pattern", "collection_element", "expression_element"),
            *("bracketed_argument_list", "element_binding_expression", "arrow_expression_clause"),
        },
        unary_expressions={"prefix_unary_expression"},
        conditionals={"conditional_expression"},
        casts={"cast_expression"},
        calls={"invocation_expression"},
        identity_calls={".ToFrozenDictionary", ".ToImmutableDictionary", ".AsReadOnly"},
        insert_methods={"Add"},
        switches={"switch_statement", "switch_expression"},
        subscripts={"element_access_expression"},
    )

    def __init__(
        self, lines: LineIndex, data: bytes, candidates: Sequence[int], spans: Sequence[Span]
    ) -> None:
        # The grammar skips `#else` and `#elif` branches, but reads any `#if`. Offsets are kept.
        data = _ALTERNATIVE_DIRECTIVE.sub(lambda match: b"#if X".ljust(len(match[0])), data)
        super().__init__(lines, data, candidates, spans)

    @cached_property
    def package(self) -> model.Scope:
        nodes = (node for node in get_children(self.root) if node.type.startswith("file_scoped"))
        return split_qualified_name(get_text(get_field(next(nodes, None), "name")))

    def read_declaration(self, node: Node) -> None:
        name, scope = get_field(node, "name"), self.get_context(node).scope
        if name is None:
            return
        if node.type == "enum_declaration":
            self._read_enum(node, (*scope, get_text(name)))
            return
        typed, statement, value = node, node, get_field(node, "value")
        if node.type == "variable_declarator" and node.parent and node.parent.parent:
            typed, statement = node.parent, node.parent.parent
            value = get_children(node)[-1] if node.child_count > 2 else None
        modifiers = set(
            map(get_text, list_leading_children(statement, {"attribute_list", "modifier"}))
        )
        is_constant = "const" in modifiers or {"static", "readonly"} <= modifiers
        type_name = get_text(get_field(typed, "type"))
        variable = Declaration(
            get_text(name).lstrip("@"), name, statement, scope, value, type_name, is_constant
        )
        is_string = "const" in modifiers and value and value.type in self.syntax.strings
        if is_constant and (is_string or type_name.removeprefix("System.") in _INTEGER_TYPES):
            self.add_class_constant(variable)
        else:
            self.declarations.append(variable)

    def _read_enum(self, node: Node, scope: model.Scope) -> None:
        bases = _select_children(node, "base_list")
        type_name = get_text(bases[0]).lstrip(": ") if bases else "int"
        nodes = _select_children(get_field(node, "body"), _MEMBER)
        # A directive makes the member before it, or the next one, depend on the build.
        ends = [*(member.start_byte for member in nodes[1:]), node.end_byte]
        conditions = (
            bool(_CONDITIONAL_DIRECTIVE.search(self.data, member.end_byte, end))
            for member, end in zip(nodes, ends, strict=False)
        )
        members = number_members(self, zip(nodes, conditions, strict=True), scope, type_name)
        flags = bool(re.search(r"\bFlags(?:Attribute)?\b", self.format_attributes(node)))
        self.add_enum(EnumSyntax(scope, node, members, type_name=type_name, flags=flags))

    def unwrap_node(self, node: Node) -> Node | None:
        if node.type == "argument":
            return get_children(node)[-1]
        return super().unwrap_node(node)

    def decode_string(self, node: Node) -> str | None:
        call = self.read_call(node)
        if call and call.name == "nameof" and call.arguments:
            return "".join(self.split_name(self.skip_wrappers(call.arguments[0]))[-1:]) or None
        return super().decode_string(node)

    def list_arms(self, switch: Node) -> list[Arm]:
        is_expression = switch.type == "switch_expression"
        arm_type = "switch_expression_arm" if is_expression else "switch_section"
        is_conditional = bool(
            _CONDITIONAL_DIRECTIVE.search(self.data, switch.start_byte, switch.end_byte)
        )
        arms = []
        for node in _select_children(get_field(switch, "body") or switch, arm_type):
            children = get_children(node)
            is_default = node.children[0].type == "default" or children[0].type == "discard"
            has_pattern = node.children[0].type != "default"
            body = [child for child in children[has_pattern:] if child.type != "when_clause"]
            labels = [None] if is_default else list(_iter_alternatives(children[0]))
            has_guard = len(body) + has_pattern < len(children)
            arms.append(
                Arm(node, labels, body, is_expression, not is_expression, has_guard, is_conditional)
            )
        return arms

    def read_composite(self, node: Node) -> Composite | None:
        children = [child for child in get_children(node) if not child.type.startswith("preproc")]
        if node.type == "tuple_expression":
            return Composite("record", [Item(item, get_field(item, "name")) for item in children])
        if node.type == "collection_expression":
            return Composite("list", [Item(self.skip_wrappers(child)) for child in children])
        if node.type == "initializer_expression":
            return self._read_initializer(children)
        if node.type not in _NEW_OBJECTS | _NEW_ARRAYS:
            return None
        if children[-1].type == "initializer_expression":
            return self.read_composite(children[-1])
        arguments = get_children(children[-1]) if node.type in _NEW_OBJECTS else []
        if len(arguments) == 1 and "Dictionary" in get_text(get_field(node, "type")):
            return self.read_composite(self.skip_wrappers(arguments[0]))
        return Composite("record", [Item(item, get_field(item, "name")) for item in arguments])

    def _read_initializer(self, children: list[Node]) -> Composite:
        items = [
            Item(get_field(child, "right") or child, get_field(child, "left"))
            if child.type == "assignment_expression"
            else Item(child)
            for child in children
        ]
        first_key = items[0].key if items else None
        if first_key is None:
            return Composite("list", items)
        return Composite("record" if first_key.type == "identifier" else "map", items)


class CSharpConverter(ExpressionConverter):
    def convert_operation(
        self, node: Node, owner: Declaration | None, literal_type: IntType | None
    ) -> Expression:
        expression = super().convert_operation(node, owner, literal_type)
        if not isinstance(expression, Unary):
            return expression
        # As a special case, this literal is an int, although 2147483648 is a uint.
        if get_text(node) == "-2147483648":
            return Cast(IntType(), expression)
        # Outside of an enum's body, the complement of a member is not promoted to int.
        if expression.operator == "~" and owner and owner.node.type != _MEMBER:
            while not self.source.split_name(node) and (children := get_children(node)):
                node = children[0]
            operand = self.names.find_reference(node, owner)
            if operand and operand.node.type == _MEMBER:
                int_type = self.names.find_integer_type(operand.type_name, operand.scope)
                return int_type and Cast(int_type, expression)
        return expression


def _select_children(node: Node | None, node_type: str) -> list[Node]:
    return [child for child in get_children(node) if child.type == node_type]


def _iter_alternatives(pattern: Node) -> Iterator[Node]:
    stack = [pattern]
    while stack:
        node = stack.pop()
        if node.type in ("or_pattern", "parenthesized_pattern"):
            stack += reversed(get_children(node))
        else:
            yield node


SCANNER = Scanner(CSharpSource, CSharpConverter)
