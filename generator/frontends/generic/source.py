"""A parsed source file. A language subclasses it to read the constructs that are its own."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import takewhile
from typing import ClassVar, Literal, NamedTuple

from tree_sitter import Node

from generator.diagnostics import Location
from generator.frontends.code_index import CodeIndex
from generator.frontends.comments import CommentIndex, CommentToken
from generator.frontends.generic.literals import parse_string
from generator.frontends.generic.model import (
    Arm,
    Call,
    Composite,
    Declaration,
    EnumSyntax,
    Scope,
    Syntax,
)
from generator.frontends.generic.spans import Span, find_declaration_start
from generator.frontends.line_index import LineIndex
from generator.frontends.syntax_trees import get_children, get_field, get_text
from generator.frontends.validation import MAX_DEPTH

_QUALIFIED_NAME = re.compile(r"[\w$]+(?:(?:\.|::)[\w$]+)*")
_NAME_NOISE = re.compile(r"\s+|^global::|r#|@")
_MAX_NODE_DEPTH = 16 * MAX_DEPTH
_MAX_NAME_SIZE = 500


class Context(NamedTuple):
    """The constructs that enclose a node."""

    # The names of namespaces, classes and functions.
    scope: Scope
    # The same without functions.
    type_scope: Scope
    owner: Literal["file", "class", "function"] = "file"
    # The innermost named function.
    function: Node | None = None
    function_name: str = ""
    is_in_switch: bool = False
    # The innermost class or namespace.
    type_node: Node | None = None


class SourceFile(ABC):
    syntax: ClassVar[Syntax]

    def __init__(
        self, lines: LineIndex, data: bytes, candidates: Sequence[int], spans: Sequence[Span]
    ) -> None:
        self.path, self.data = lines.path, data
        self._lines = lines
        self._contexts: dict[int, Context] = {}
        syntax = self.syntax
        self._node_types = sorted(
            {*syntax.declarations, *syntax.switches, *syntax.returns, *syntax.assignments}
            | {*syntax.comments, *(syntax.calls if syntax.insert_methods else ())}
        )
        self.root = syntax.grammar.parse_spans(data, spans)
        self._nodes = syntax.grammar.find_nodes(self.root, *self._node_types)
        if self.root.has_error:
            self._recover_statements(candidates)
        # Filled by `read_declarations`.
        self.declarations: list[Declaration] = []
        self.enums: list[EnumSyntax] = []
        # Maps the qualified name of an enum or a type alias to its underlying type.
        self.underlying_types: dict[Scope, str] = {}
        self.type_nodes: dict[Scope, Node] = {}
        self._groups: dict[object, EnumSyntax] = {}

    @abstractmethod
    def read_declaration(self, node: Node) -> None:
        """Record the enum, constants, variables or type that `node` declares."""

    @abstractmethod
    def list_arms(self, switch: Node) -> list[Arm]: ...

    @abstractmethod
    def read_composite(self, node: Node) -> Composite | None:
        """Return the elements of an array, map, tuple or record literal."""

    def read_call(self, node: Node) -> Call | None:
        if node.type not in self.syntax.calls:
            return None
        callee = get_field(node, "function") or get_field(node, "constructor")
        arguments = get_children(get_field(node, "arguments"))
        parts = get_children(callee)
        if len(parts) != 2:
            return Call(get_text(callee), arguments)
        name = self.split_name(callee) or (get_text(parts[1]),)
        return Call(".".join(name), arguments, parts[0])

    def read_returned_value(self, statement: Node) -> Node | None:
        return next(iter(get_children(statement)), None)

    def unwrap_node(self, node: Node) -> Node | None:
        """Return the operand of an expression that does not change its value."""
        children = get_children(node) if node.type in self.syntax.wrappers else None
        return children[0] if children else None

    def decode_string(self, node: Node) -> str | None:
        if node.type not in self.syntax.strings:
            return None
        return parse_string(get_text(node), has_octal_escapes=self.syntax.has_octal_escapes)

    def get_scope_name(self, node: Node) -> str:
        """Return the name of a namespace, class or function, or "" if it is anonymous."""
        return get_text(get_field(node, "name"))

    @cached_property
    def package(self) -> Scope:
        """The scope that the file declares for all of its content."""
        return ()

    @cached_property
    def index(self) -> CodeIndex:
        return CodeIndex(self.syntax.lexer.mask_literals(self.data))

    @property
    def module(self) -> str:
        """`EnumBinding.module`."""
        return ".".join(self.package)

    def read_declarations(self) -> None:
        for node in self.find_nodes(self.syntax.declarations):
            self.read_declaration(node)

    def add_enum(self, enum: EnumSyntax) -> None:
        self.enums.append(enum)
        self.declarations += enum.members
        if enum.type_name and enum.style == "enum":
            self.underlying_types[enum.name] = enum.type_name

    def add_constant(self, constant: Declaration, group: EnumSyntax, key: object = None) -> None:
        """Add `constant` to `group`, or to an earlier one with the same name and `key`."""
        self.declarations.append(constant)
        existing = self._groups.setdefault((group.name, group.style, key), group)
        if not existing.members:
            self.enums.append(existing)
        existing.members.append(constant)
        existing.flags |= group.flags

    def add_class_constant(self, constant: Declaration) -> None:
        """Add `constant` to the group of its class or module, unless it is local."""
        context = self.get_context(constant.node)
        if context.owner == "function":
            self.declarations.append(constant)
            return
        node = context.type_node
        name = constant.scope if node else ()
        group = EnumSyntax(name, node or constant.node, [], "constants", "constants")
        self.add_constant(constant, group, constant.scope)

    def add_type(self, name: Scope, underlying_type: str, node: Node) -> None:
        self.underlying_types[name], self.type_nodes[name] = underlying_type, node

    def parse_fragment(self, start: int, end: int) -> Node:
        """Return the expression between two offsets, which the grammar has left as tokens."""
        node = self.syntax.grammar.parse_spans(self.data, [(start, end)])
        while node.type in ("source_file", "expression_statement", "ERROR") and get_children(node):
            node = get_children(node)[0]
        return node

    def find_nodes(self, node_types: Iterable[str]) -> list[Node]:
        selected = set(node_types)
        return [node for node in self._nodes if node.type in selected]

    def get_location(self, node: Node) -> Location:
        return self._lines.get_location(node.start_byte)

    def split_name(self, node: Node | None) -> Scope:
        """Return the parts of a qualified name, or nothing if `node` is another expression."""
        if not node or node.type not in self.syntax.names:
            return ()
        if node.end_byte - node.start_byte > _MAX_NAME_SIZE:
            return ()
        return split_qualified_name(get_text(node))

    def skip_wrappers(self, node: Node) -> Node:
        while operand := self.unwrap_node(node):
            node = operand
        return node

    def get_context(self, node: Node) -> Context:
        ancestors = []
        parent = self._get_parent(node)
        while parent and parent.id not in self._contexts:
            ancestors.append(parent)
            parent = self._get_parent(parent)
            if len(ancestors) > _MAX_NODE_DEPTH:
                raise RecursionError
        context = self._contexts[parent.id] if parent else Context(self.package, self.package)
        for ancestor in reversed(ancestors):
            context = self._contexts[ancestor.id] = self._enter_node(context, ancestor)
            if len(context.scope) > MAX_DEPTH:
                raise RecursionError
        return context

    def list_attributes(self, node: Node) -> list[Node]:
        """Return the attributes or annotations of a declaration."""
        return list_leading_children(node, self.syntax.attributes)

    def format_attributes(self, node: Node) -> str:
        return " ".join(map(get_text, self.list_attributes(node)))

    def get_doc(self, node: Node, *, is_member: bool = False) -> str:
        """Return the comment above `node` or its attributes; for a member, a trailing one first."""
        doc = ""
        if is_member:
            doc = self._comments.get_trailing_doc(self._lines.get_location(node.end_byte).line)
        for start in (node, *self.list_attributes(node)):
            doc = doc or self._comments.get_leading_doc(self.get_location(start).line)
        return doc

    @cached_property
    def _comments(self) -> CommentIndex:
        return CommentIndex(self._iter_comments())

    def _iter_comments(self) -> Iterator[CommentToken]:
        for node in self.find_nodes(self.syntax.comments):
            _, line, column = self.get_location(node)
            prefix = self.data[node.start_byte - min(column - 1, _MAX_NAME_SIZE) : node.start_byte]
            text = get_text(node).rstrip()
            # One node may span several line comments.
            for index, part in enumerate(text.split("\n") if text.startswith("//") else [text]):
                yield CommentToken(part.strip(), line + index, column, not prefix.strip())

    def _enter_node(self, context: Context, node: Node) -> Context:
        syntax = self.syntax
        if node.type in syntax.switches:
            return context._replace(is_in_switch=True)
        if node.type in syntax.functions:
            if name := self.get_scope_name(node):
                return Context((*context.scope, name), context.type_scope, "function", node, name)
            return context._replace(owner="function")
        if node.type in syntax.classes or node.type in syntax.namespaces:
            names = split_qualified_name(self.get_scope_name(node))
            is_outermost_class = node.type in syntax.classes and context.owner == "file"
            return context._replace(
                scope=context.scope + names,
                type_scope=context.type_scope + names,
                owner="class" if is_outermost_class else context.owner,
                type_node=node,
            )
        return context

    def _get_parent(self, node: Node) -> Node | None:
        if (parent := node.parent) or node == self.root:
            return parent
        # The root of a fragment continues in the main tree, above the nodes that it replaces.
        parent = self.root.descendant_for_byte_range(node.start_byte, node.end_byte - 1)
        while parent and parent.start_byte >= node.start_byte:
            parent = parent.parent
        return parent

    def _recover_statements(self, candidates: Sequence[int]) -> None:
        """Parse each candidate that a syntax error has damaged by itself."""
        grammar = self.syntax.grammar
        recovered: dict[tuple[int, str], Node] = {}
        is_replaced = bytearray(len(self.data))
        for start, end in self.syntax.lexer.iter_statements(self.data, candidates):
            if self._is_intact(start, end):
                continue
            for first in dict.fromkeys((find_declaration_start(self.data, start), start)):
                fragment = grammar.parse_spans(self.data, [(first, end)])
                if not fragment.has_error:
                    nodes = grammar.find_nodes(fragment, *self._node_types)
                    recovered |= {(node.start_byte, node.type): node for node in nodes}
                    is_replaced[first:end] = b"\1" * (end - first)
                    break
        self._nodes = [node for node in self._nodes if not is_replaced[node.start_byte]]
        self._nodes += recovered.values()
        self._nodes.sort(key=lambda node: node.start_byte)

    def _is_intact(self, start: int, end: int) -> bool:
        end = start + len(self.data[start:end].rstrip(b"; \t\r\n"))
        node = self.root.named_descendant_for_byte_range(start, end)
        return node is not None and not node.has_error


def list_leading_children(node: Node, node_types: Set[str]) -> list[Node]:
    """Return the first children while they have `node_types`, without visiting the rest."""
    children = (node.named_child(index) for index in range(node.named_child_count))
    significant = (child for child in children if child and not child.is_extra)
    return list(takewhile(lambda child: child.type in node_types, significant))


def split_qualified_name(text: str) -> Scope:
    text = _NAME_NOISE.sub("", text)
    return tuple(text.replace("::", ".").split(".")) if _QUALIFIED_NAME.fullmatch(text) else ()
