"""The types and values of a table's keys and cells."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from generator.ir.enums import Enum, Member
from generator.ir.symbols import Symbol

type ScalarType = Literal["string", "int", "float", "bool", "symbol"]
type Type = Enum | ScalarType | ListType
type Value = Member | Symbol | CheckedConstant | ListValue | str | int | float | bool


@dataclass(frozen=True)
class ListType:
    element: Enum | ScalarType

    def __str__(self) -> str:
        return f"[{self.element}]"


@dataclass(frozen=True)
class ListValue:
    items: tuple[Value, ...]

    def __str__(self) -> str:
        return f"[{', '.join(map(format_value, self.items))}]"


class CheckedConstant(NamedTuple):
    """An integer that C and C++ write as `sizeof(operand)` or `operand`, and assert."""

    value: int
    kind: Literal["sizeof", "constant"]
    operand: str

    def __str__(self) -> str:
        return str(self.value)


def format_value(value: Value) -> str:
    """Format a key or a cell as the schema writes it."""
    if isinstance(value, Member):
        return value.name
    return str(value).lower() if isinstance(value, bool) else str(value)
