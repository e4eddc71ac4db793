"""C and C++ types: their properties, parsed once from the name, and their literals."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from generator.backends.c.references import EnumReference
from generator.backends.c.syntax import Dialect, format_integer, format_string
from generator.ir import NULL_SYMBOL, CheckedConstant, IntType, ListValue, Member, Symbol, Value

_TRAILING_CONST = re.compile(r"\bconst$")
_FIXED_WIDTH = re.compile(r"(u?int(?:8|16|32|64))_t")
_BYTE_TYPE = re.compile(r"\b(?:char|u?int8_t)\b")
_INTEGER_KEYWORDS = frozenset(("signed", "unsigned", "char", "short", "int", "long"))
_STANDARD_TYPE = re.compile(
    r"std::(string_view|string|optional|vector|initializer_list|span|array|(?:unordered_)?(?:map|set))\b"
)


@dataclass(frozen=True)
class CType:
    dialect: Dialect
    # As declared, and without the top-level `const` and `&`.
    name: str
    value_name: str
    is_pointer: bool
    is_reference: bool
    is_integer: bool
    is_unsigned: bool
    int_type: IntType | None
    # The standard headers that declare it.
    headers: tuple[str, ...]
    # The enum whose members or ids the values are.
    enum: EnumReference | None
    # The fields of a record, and the element type of a list.
    fields: Mapping[str, CType] = frozendict()
    element: CType | None = None
    # The array size in a list struct that the output defines; 0 for the user's container.
    capacity: int = 0
    # Whether the output defines this struct.
    is_generated: bool = False
    # Whether the values are symbols, and whether they are cast to this type.
    is_symbol: bool = False
    casts_symbols: bool = False

    @classmethod
    def parse(cls, name: str, dialect: Dialect, enum: EnumReference | None = None) -> Self:
        value_name = _TRAILING_CONST.sub("", name.strip().rstrip("&").rstrip()).rstrip()
        is_pointer = value_name.endswith("*")
        if not is_pointer:
            value_name = value_name.removeprefix("const ").strip()
        unqualified = value_name.removeprefix("std::")
        words = set(value_name.split()) - {"const"}
        int_type = _get_int_type(unqualified, words)
        is_integer = (
            (bool(int_type) and unqualified != "bool")
            or unqualified == "size_t"
            or (bool(words) and words <= _INTEGER_KEYWORDS)
        )
        return cls(
            dialect=dialect,
            name=name,
            value_name=value_name,
            is_pointer=is_pointer,
            is_reference=name.rstrip().endswith("&"),
            is_integer=is_integer,
            is_unsigned=is_integer
            and (unqualified.startswith(("uint", "size_t")) or "unsigned" in words),
            int_type=int_type,
            headers=tuple(_STANDARD_TYPE.findall(name)),
            enum=enum,
        )

    def __str__(self) -> str:
        return self.name

    @property
    def is_enum(self) -> bool:
        """Whether this is the enum's own type, as opposed to one that contains its ids."""
        return self.enum is not None and self.value_name == self.enum.type

    @property
    def is_floating(self) -> bool:
        return self.value_name in ("float", "double", "long double")

    @property
    def is_sized_string(self) -> bool:
        """Whether the type is known to have a constructor that takes a length."""
        return self.value_name in ("std::string_view", "std::string")

    @property
    def is_byte_pointer(self) -> bool:
        return self.is_pointer and _BYTE_TYPE.search(self.name) is not None

    @property
    def is_mutable_pointer(self) -> bool:
        return self.is_pointer and "const" not in self.value_name

    @property
    def is_constant_data(self) -> bool:
        """Whether the type and its literals are known to be valid in a constant expression."""
        if self.is_generated:
            return all(part.is_constant_data for part in self.parts)
        is_scalar = self.is_integer or self.is_floating or self.is_enum or self.is_pointer
        return (is_scalar or self.value_name in ("bool", "std::string_view")) and not (
            self.is_symbol or self.parts
        )

    @property
    def parts(self) -> list[CType]:
        return [self.element] if self.element else [*self.fields.values()]

    def to_value_type(self) -> Self:
        return replace(self, name=self.value_name, is_reference=False)

    def format_cast(self, operand: str) -> str:
        return self.dialect.format_cast(self.value_name, operand)

    def format_initializer(self, value: Value) -> str:
        """Format a value where its type is implied, as in a variable or an enclosing aggregate."""
        if not isinstance(value, ListValue):
            return self.format_literal(value)
        if self.element is None:
            return self._format_record(value)
        items = ", ".join(map(self.element.format_initializer, value.items))
        braces = f"{{{items or ('' if self.dialect.is_cpp else '0')}}}"
        return f"{{{braces}, {len(value.items)}}}" if self.capacity else braces

    def _format_record(self, value: ListValue) -> str:
        cells = zip(self.fields.items(), value.items, strict=True)
        if self.dialect.is_cpp or self.is_generated:
            return f"{{{', '.join(type_.format_initializer(cell) for (_, type_), cell in cells)}}}"
        # Designators do not depend on the order of the user's struct, and imply null pointers.
        designators = [
            f".{name} = {type_.format_initializer(cell)}"
            for (name, type_), cell in cells
            if cell != NULL_SYMBOL
        ]
        return f"{{{', '.join(designators) or '0'}}}"

    def format_literal(self, value: Value) -> str:
        match value:
            case Member(is_retired=True):
                literal = format_integer(value.value or 0)
                return self.format_cast(literal) if self.is_enum else literal
            case CheckedConstant(kind=kind, operand=operand):
                return f"sizeof({operand})" if kind == "sizeof" else operand
            case ListValue():
                type_name = self.value_name if self.dialect.is_cpp else f"({self.value_name})"
                return type_name + self.format_initializer(value)
            case Symbol() if value == NULL_SYMBOL:
                return self.dialect.null_pointer
            case Symbol(name=name) if self.casts_symbols:
                return f"({self.value_name}){name}"
            case float():
                return f"{value!r}f" if self.value_name == "float" else repr(value)
            case Member(name=name):
                assert self.enum
                enumerator = self.enum.members[name]
                needs_cast = self.enum.style == "scoped" and not self.is_enum
                return self.format_cast(enumerator) if needs_cast else enumerator
            case Symbol(name=name):
                return name
            case str() if "\0" in value:
                return f"{self.value_name}({format_string(value)}, {len(value.encode())})"
            case str():
                return format_string(value)
            case bool():
                return str(value).lower()
        # An implicit conversion of a negative value to an unsigned type is a warning.
        may_wrap = self.is_unsigned or self.is_enum or self.value_name == "char"
        literal = format_integer(value)
        return self.format_cast(literal) if value < 0 and may_wrap else literal


def _get_int_type(name: str, words: set[str]) -> IntType | None:
    """Return None for `char`, `long` and `size_t`, whose range depends on the platform."""
    if fixed_width := _FIXED_WIDTH.fullmatch(name):
        return IntType.parse(fixed_width[1])
    if name == "bool":
        return IntType(1, signed=False)
    if (
        not words
        or not words <= _INTEGER_KEYWORDS
        or name == "char"
        or name.split().count("long") == 1
    ):
        return None
    bits = 8 if "char" in words else 16 if "short" in words else 64 if "long" in words else 32
    return IntType(bits, signed="unsigned" not in words)
