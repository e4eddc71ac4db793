"""A type of any of the planner's languages, and its literals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, Self

from generator.backends.lowering.query import to_integer
from generator.ir import Enum, IntType, ListValue, Member, Symbol, Value

type TypeKind = Literal["bool", "int", "float", "string", "symbol", "enum", "list", "record"]


class LiteralSyntax(Protocol):
    def format_number(self, type_: CodeType, number: int | float) -> str: ...
    def format_enum_id(self, type_: CodeType, number: int) -> str: ...
    def format_string(self, type_: CodeType, text: str) -> str: ...
    def format_symbol(self, type_: CodeType, symbol: Symbol) -> str: ...
    def format_list(self, type_: CodeType, items: Sequence[str]) -> str: ...
    def format_record(self, type_: CodeType, cells: Mapping[str, str]) -> str: ...


@dataclass(frozen=True, eq=False)
class CodeType:
    name: str
    kind: TypeKind
    syntax: LiteralSyntax
    int_type: IntType | None = None
    enum: Enum | None = None
    # The expression of each member, by name. An "int" has them if its members are constants.
    members: Mapping[str, str] = frozendict()
    element: CodeType | None = None
    fields: Mapping[str, CodeType] = frozendict()
    # Whether opmap writes the definition of this enum or record, in any output.
    is_generated: bool = False
    # Whether a cell of this symbol type is null.
    is_nullable: bool = False

    def __str__(self) -> str:
        return self.name

    def to_value_type(self) -> Self:
        return self

    def walk(self) -> Iterator[CodeType]:
        """Yield this type and the types that it contains."""
        yield self
        for part in filter(None, (self.element, *self.fields.values())):
            yield from part.walk()

    def has_kind(self, kind: TypeKind) -> bool:
        return any(part.kind == kind for part in self.walk())

    def format_literal(self, value: Value) -> str:
        syntax = self.syntax
        match value:
            case bool():
                return str(value).lower()
            case str():
                return syntax.format_string(self, value)
            case Symbol():
                return syntax.format_symbol(self, value)
            case ListValue(items) if self.element:
                return syntax.format_list(self, [*map(self.element.format_literal, items)])
            case ListValue(items):
                cells = zip(self.fields.items(), items, strict=True)
                literals = {name: type_.format_literal(item) for (name, type_), item in cells}
                return syntax.format_record(self, literals)
            case Member() if self.kind == "string":
                return syntax.format_string(self, value.text)
            case Member() if self._has_member(value):
                return self.members[value.name]
        number = value if isinstance(value, float) else to_integer(value)
        if self.kind == "float":
            return syntax.format_number(self, float(number))
        if self.kind == "enum":
            return syntax.format_enum_id(self, int(number))
        return syntax.format_number(self, self._wrap_integer(int(number)))

    def _has_member(self, member: Member) -> bool:
        """False for a retired member, and for the empty set of flags."""
        if self.enum is None or member.name not in self.members:
            return False
        return self.enum.by_name[member.name].value == member.value

    def _wrap_integer(self, number: int) -> int:
        """Reinterpret the sign, as for -1 in an unsigned type or a uint64 id in Java."""
        if self.int_type is None:
            return number
        minimum = self.int_type.min_value
        return (number - minimum) % (1 << self.int_type.bits) + minimum
