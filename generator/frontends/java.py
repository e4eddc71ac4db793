"""Scans Java: enums with constructor ids or ordinals, `static final` groups, and tables."""

import re
from dataclasses import replace
from functools import cached_property
from itertools import batched

import tree_sitter_java
from tree_sitter import Node

from generator.frontends.evaluation import Integer, IntegerSemantics, wrap_integer
from generator.frontends.generic import model
from generator.frontends.generic.literals import split_integer
from generator.frontends.generic.model import Arm, Call, Composite, Declaration, EnumSyntax, Item
from generator.frontends.generic.scanner import Scanner
from generator.frontends.generic.source import SourceFile, split_qualified_name
from generator.frontends.generic.spans import C_CHARACTER, C_COMMENT, C_STRING, Lexer
from generator.frontends.syntax_trees import Grammar, get_children, get_field, get_text
from generator.ir import IntType

_CHAR = IntType(16, signed=False)
_SIGNED_TYPES = {"byte": IntType(8), "short": IntType(16), "int": IntType(32), "long": IntType(64)}
_BOXED_TYPES = dict(zip(("Byte", "Short", "Integer", "Long"), _SIGNED_TYPES.values(), strict=True))
_INTEGER_TYPES = frozendict(_SIGNED_TYPES | _BOXED_TYPES | {"char": _CHAR})
_ID_NAME = re.compile(r"(?:^|_)(?:id|val|value|code|number)$|(?:Id|ID|Val|Value|Code|Number)$")
_QUANTITY_NAME = re.compile(r"size|bytes|bits|width|length|count", re.IGNORECASE)
_LIST_FACTORIES = frozenset({"List.of", "Arrays.asList", "ImmutableList.of"})

# A parameter's name and type.
type Parameter = tuple[str, str]


def _parse_integer(literal: str) -> Integer | None:
    if parts := split_integer(literal, has_octal_prefix=True):
        int_type = IntType(64 if parts[1] else 32)
        return Integer(wrap_integer(parts[0], int_type), int_type)
    return None


class JavaSource(SourceFile):
    syntax = model.Syntax(
        language="java",
        grammar=Grammar(tree_sitter_java.language()),
        lexer=Lexer(C_COMMENT, rb'"""(?s:.*?)(?:"""|\Z)', C_STRING, C_CHARACTER),
        candidate_pattern=re.compile(
            rb"enum\s|switch\s*+\(|interface\s|Map\.[ob<]|List\.of|asList|put\(\s*+[\"'A-Z\d-]"
            rb"|static\s++final\s++(?:int|long|short|byte|char|String|Byte|Short|Integer|Long)\b"
            rb"|final\s++static\s|\]\s*+(?:\w++\s*+)?(?:=\s*+)?\{|\[[A-Z][\w.()]{0,99}+\]\s*+="
        ),
        arithmetics=[
            model.Arithmetic(
                IntegerSemantics(IntType(), wraps_signed=True, masks_shift_count=True),
                _parse_integer,
                model.INTEGER_OPERATORS | model.BOOLEAN_OPERATORS | {">>>"},
                character_type=_CHAR,
            )
        ],
        integer_types=_INTEGER_TYPES,
        limits=model.build_limits(_BOXED_TYPES, "{}.MIN_VALUE", "{}.MAX_VALUE"),
        has_octal_escapes=True,
        deprecation_pattern=r"@(?:java\.lang\.)?[Dd]eprecated\b",
        declarations={"enum_declaration", "variable_declarator"},
        classes={
            *("class_declaration", "interface_declaration", "enum_declaration"),
            *("record_declaration", "annotation_type_declaration"),
        },
        functions={"method_declaration", "constructor_declaration", "lambda_expression"},
        comments={"line_comment", "block_comment"},
        attributes={"modifiers"},
        numbers={f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")},
        characters={"character_literal"},
        strings={"string_literal"},
        names={"identifier", "field_access"},
        conditionals={"ternary_expression"},
        casts={"cast_expression"},
        calls={"method_invocation"},
        identity_calls={
            *("Optional.of", "Map.copyOf", "List.copyOf", ".ordinal"),
            *(".unmodifiableMap", ".unmodifiableList", ".build", ".buildOrThrow"),
        },
        insert_methods={"put"},
        switches={"switch_expression"},
        returns={"return_statement", "yield_statement"},
        subscripts={"array_access"},
        failure_pattern=r"throw\b|Optional\.empty\(",
    )

    @cached_property
    def package(self) -> model.Scope:
        nodes = [node for node in get_children(self.root) if node.type == "package_declaration"]
        return split_qualified_name(get_text(get_children(nodes[0])[-1])) if nodes else ()

    def read_declaration(self, node: Node) -> None:
        name, parent, context = get_field(node, "name"), node.parent, self.get_context(node)
        if name is None or parent is None:
            return
        if node.type == "enum_declaration":
            self._read_enum(node, (*context.scope, get_text(name)))
            return
        modifiers = self.format_attributes(parent).split()
        is_field = parent.type == "constant_declaration" or {"static", "final"} <= {*modifiers}
        type_name = get_text(get_field(parent, "type")) + get_text(get_field(node, "dimensions"))
        value = get_field(node, "value")
        variable = Declaration(
            get_text(name), name, parent, context.scope, value, type_name, is_field
        )
        is_string = type_name == "String" and value and value.type == "string_literal"
        is_integer = type_name in _INTEGER_TYPES and variable.name != "serialVersionUID"
        if is_field and (is_string or is_integer):
            self.add_class_constant(variable)
        else:
            self.declarations.append(variable)

    def _read_enum(self, node: Node, scope: model.Scope) -> None:
        children = get_children(get_field(node, "body"))
        body = get_children(children[-1]) if children else []
        constants = [child for child in children if child.type == "enum_constant"]
        members = [
            Declaration(get_text(name), name, constant, scope, offset=index)
            for index, constant in enumerate(constants)
            if (name := get_field(constant, "name"))
        ]
        constructors = _index_constructors(body)
        calls = [_bind_arguments(member, constructors) for member in members]
        parameter, type_name = _select_id_parameter(calls)
        if parameter:
            members = [
                _assign_id(member, parameter, *call)
                for member, call in zip(members, calls, strict=True)
            ]
        if any(member.arguments and get_text(member.value) != parameter for member in members):
            type_name = ""
        self.add_enum(EnumSyntax(scope, node, members, type_name=type_name))

    def read_call(self, node: Node) -> Call | None:
        if node.type != "method_invocation":
            return None
        receiver = get_field(node, "object")
        name = (*self.split_name(receiver)[-1:], get_text(get_field(node, "name")))
        return Call(".".join(name), get_children(get_field(node, "arguments")), receiver)

    def list_arms(self, switch: Node) -> list[Arm]:
        parent = switch.parent
        is_statement = not parent or parent.type.endswith(("block", "_group", "body", "program"))
        arms = []
        for node in get_children(get_field(switch, "body")):
            children = get_children(node)
            labels = [child for child in children if child.type == "switch_label"]
            parts = [part for label in labels for part in get_children(label) or [label]]
            is_rule = node.type == "switch_rule"
            keys = [part for part in parts if part.type != "guard"]
            body = children[len(labels) :]
            is_expression = is_rule and not is_statement and body[-1].type != "block"
            arms.append(
                Arm(
                    node,
                    [None if get_text(key) == "default" else key for key in keys],
                    get_children(body[0]) if is_expression and "expr" in body[0].type else body,
                    is_expression,
                    falls_through=not is_rule,
                    has_guard=len(keys) < len(parts),
                )
            )
        return arms

    def read_composite(self, node: Node) -> Composite | None:
        if node.type == "array_creation_expression":
            node = get_field(node, "value") or node
        if node.type == "array_initializer":
            return Composite("list", list(map(Item, get_children(node))))
        if node.type == "object_creation_expression":
            return self._read_new_object(node)
        call = self.read_call(node)
        if call is None:
            return None
        items = list(map(Item, call.arguments))
        if call.name in _LIST_FACTORIES or call.name.endswith("Map.ofEntries"):
            return Composite("list", items)
        if call.method == "entry":
            return Composite("record", items)
        if call.name.endswith("Map.of") and len(items) % 2 == 0:
            pairs = batched(call.arguments, 2, strict=True)
            return Composite("map", [Item(value, key) for key, value in pairs])
        entries = []
        while call and call.method == "put" and len(call.arguments) == 2 and call.receiver:
            entries.append(Item(call.arguments[1], call.arguments[0]))
            call = self.read_call(call.receiver)
        return Composite("map", entries[::-1]) if call and call.method == "builder" else None

    def _read_new_object(self, node: Node) -> Composite | None:
        arguments = get_children(get_field(node, "arguments"))
        if "Map" not in get_text(get_field(node, "type")).partition("<")[0]:
            return Composite("record", list(map(Item, arguments)))
        # The "double brace" idiom: an anonymous subclass whose initializer calls `put`.
        blocks = [child for child in get_children(get_children(node)[-1]) if child.type == "block"]
        if not blocks:
            return self.read_composite(arguments[0]) if arguments else None
        items = []
        for statement in get_children(blocks[0]):
            call = self.read_call(next(iter(get_children(statement)), statement))
            is_entry = call and call.method == "put" and len(call.arguments) == 2
            items.append(Item(*call.arguments[::-1]) if call and is_entry else Item(statement))
        return Composite("map", items)


type Constructors = dict[int, tuple[Node | None, list[Parameter]] | None]
type ConstructorCall = tuple[Node | None, dict[str, Declaration]]


def _index_constructors(body: list[Node]) -> Constructors:
    """Return each constructor's body and parameters by arity; None if the arity is overloaded."""
    constructors: Constructors = {}
    for node in body:
        if node.type == "constructor_declaration":
            parameters = [
                (get_text(get_field(parameter, "name")), get_text(get_field(parameter, "type")))
                for parameter in get_children(get_field(node, "parameters"))
            ]
            arity = len(parameters)
            is_overloaded = arity in constructors
            constructors[arity] = None if is_overloaded else (get_field(node, "body"), parameters)
    # Without one, an annotation processor such as Lombok generates it from the fields.
    fields = [
        (get_text(get_field(declarator, "name")), get_text(get_field(node, "type")))
        for node in body
        if node.type == "field_declaration" and "static" not in get_text(node.children[0]).split()
        for declarator in node.children_by_field_name("declarator")
    ]
    return constructors or {len(fields): (None, fields)}


def _bind_arguments(member: Declaration, constructors: Constructors) -> ConstructorCall:
    """Return the body of the constructor that `member` calls, and its integer arguments."""
    values = get_children(get_field(member.node, "arguments"))
    body, parameters = constructors.get(len(values)) or (None, [])
    arguments = {
        name: Declaration(name, value, value, member.scope, value, type_name)
        for (name, type_name), value in zip(parameters, values, strict=False)
        if type_name in _INTEGER_TYPES
    }
    if values and not parameters:
        # The overload is ambiguous, so any argument may be an id.
        arguments = {"id": Declaration("id", values[0], values[0], member.scope)}
    return body, arguments


def _select_id_parameter(calls: list[ConstructorCall]) -> Parameter:
    """Select the parameter that is named as an id, or else the first with distinct arguments."""
    columns: dict[str, list[Declaration]] = {}
    for _, arguments in calls:
        for name, argument in arguments.items():
            columns.setdefault(name, []).append(argument)
    names = [name for name in columns if _ID_NAME.search(name)] + [
        name
        for name, column in columns.items()
        if not _QUANTITY_NAME.search(name)
        and len({get_text(argument.value) for argument in column}) == len(column)
    ]
    return (names[0], columns[names[0]][0].type_name) if names else ("", "")


def _assign_id(
    member: Declaration, parameter: str, body: Node | None, arguments: dict[str, Declaration]
) -> Declaration:
    """Give `member` the value that its constructor stores for `parameter`, such as `1 << bit`."""
    argument = arguments.get(parameter)
    if argument is None:
        return replace(member, offset=None)
    if body is None:
        return replace(member, offset=None, value=argument.value, type_name=argument.type_name)
    stored = [
        value
        for statement in get_children(body)
        for assignment in get_children(statement)
        if get_text(get_field(assignment, "operator")) == "="
        and (value := get_field(assignment, "right"))
        and parameter in re.findall(r"\w+", get_text(value))
    ]
    stored.sort(key=lambda value: get_text(value) != parameter)
    return replace(member, offset=None, value=next(iter(stored), None), arguments=arguments)


SCANNER = Scanner(JavaSource)
