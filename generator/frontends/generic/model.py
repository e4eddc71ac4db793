"""The description of a language's syntax, and the constructs that a language reports."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tree_sitter import Node

from generator.frontends.evaluation import Integer, IntegerSemantics
from generator.frontends.generic.spans import Lexer
from generator.frontends.scan import EnumKind
from generator.frontends.syntax_trees import Grammar
from generator.ir import IntType

type Scope = tuple[str, ...]

INTEGER_OPERATORS = frozenset({"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"})
BOOLEAN_OPERATORS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})


class Arithmetic(NamedTuple):
    semantics: IntegerSemantics
    parse_integer: Callable[[str], Integer | None]
    binary_operators: Set[str] = INTEGER_OPERATORS
    # The operator for bitwise complement.
    complement: str = "~"
    character_type: IntType | None = None
    # The result of a binary operator is unknown outside of this type's range.
    exact_type: IntType | None = None


@dataclass(frozen=True, kw_only=True)
class Syntax:
    """A language's node types, by role. The defaults are names that several grammars share."""

    language: str
    grammar: Grammar
    lexer: Lexer
    # Matches in or before every enum and table. A file without a match is not parsed.
    candidate_pattern: re.Pattern[bytes]
    # A constant has the first value that one of these can evaluate.
    arithmetics: Sequence[Arithmetic]
    integer_types: Mapping[str, IntType] = frozendict()
    # The predefined constants, by qualified name.
    limits: Mapping[str, Integer] = frozendict()
    has_octal_escapes: bool = False
    scope_separator: str = "."
    # Matches the attributes and the doc comment of a deprecated declaration.
    deprecation_pattern: str

    declarations: Set[str]
    namespaces: Set[str] = frozenset()
    classes: Set[str] = frozenset()
    functions: Set[str]
    comments: Set[str] = frozenset({"comment"})
    attributes: Set[str] = frozenset()

    numbers: Set[str]
    characters: Set[str] = frozenset()
    strings: Set[str]
    names: Set[str]
    # Nodes that have the value of their first child.
    wrappers: Set[str] = frozenset({"parenthesized_expression"})
    unary_expressions: Set[str] = frozenset({"unary_expression"})
    conditionals: Set[str] = frozenset()
    casts: Set[str] = frozenset()
    calls: Set[str]
    # Functions and methods that return their only operand, as far as a table is concerned.
    identity_calls: Set[str] = frozenset()
    # Methods that add an entry to a map.
    insert_methods: Set[str] = frozenset()

    switches: Set[str]
    blocks: Set[str] = frozenset({"block"})
    returns: Set[str] = frozenset({"return_statement"})
    assignments: Set[str] = frozenset({"assignment_expression"})
    subscripts: Set[str]
    # Matches the start of a statement or result that reports an error.
    failure_pattern: str = r"throw\b"


@dataclass(frozen=True, eq=False)
class Declaration:
    """A constant, an enum member or a variable."""

    name: str
    # Its name, for the location, and the node that attributes and comments belong to.
    name_node: Node
    node: Node
    scope: Scope
    value: Node | None = None
    type_name: str = ""
    is_constant: bool = True
    # Without `value`, it is `offset` more than `base` or zero. None means unknown.
    offset: int | None = None
    base: Declaration | None = None
    # Names that only `value` can refer to: `iota`, or a constructor's parameters.
    arguments: Mapping[str, Declaration] = frozendict()
    # Whether a syntax error next to it may hide other members of its group.
    is_damaged: bool = False
    # The scope of the names in `value`, if siblings are not visible without a qualifier.
    lookup_scope: Scope | None = None


@dataclass(eq=False)
class EnumSyntax:
    """An enum, or a group of constants."""

    # The qualified name; empty for an anonymous group.
    name: Scope
    node: Node
    members: list[Declaration]
    kind: EnumKind = "enum"
    # `EnumBinding.style`. With "constants", the members are plain integers of no named type.
    style: Literal["enum", "object", "typed", "constants"] = "enum"
    type_name: str = ""
    flags: bool = False


class Arm(NamedTuple):
    """One branch of a switch."""

    node: Node
    # None stands for the default label.
    labels: Sequence[Node | None]
    body: Sequence[Node]
    # Whether `body` ends with the value of the switch expression.
    is_expression: bool = False
    # Whether execution continues with the next arm unless `body` jumps.
    falls_through: bool = False
    has_guard: bool = False
    is_conditional: bool = False


class Item(NamedTuple):
    value: Node
    # A map's key, an array's index or a record's field name.
    key: Node | None = None


class Composite(NamedTuple):
    """A literal with elements."""

    kind: Literal["list", "map", "record"]
    items: Sequence[Item]
    # Whether a key that is a bare identifier is text, as in a JavaScript object.
    has_text_keys: bool = False


class Call(NamedTuple):
    # Qualified if the callee is a name, such as `Map.of`; otherwise the method's name.
    name: str
    arguments: Sequence[Node]
    receiver: Node | None = None

    @property
    def method(self) -> str:
        return self.name.rpartition(".")[2]


def build_limits(types: Mapping[str, IntType], minimum: str, maximum: str) -> dict[str, Integer]:
    """Return constants such as `int.MaxValue`. Both patterns have `{}` for the type's name."""
    return {
        pattern.format(name): Integer(value, int_type)
        for name, int_type in types.items()
        for pattern, value in ((minimum, int_type.min_value), (maximum, int_type.max_value))
    }
