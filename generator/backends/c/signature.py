"""The C and C++ expressions for a lowered function's parameters and result."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from generator.backends.c.references import EnumReference
from generator.backends.c.syntax import Dialect
from generator.backends.c.types import CType
from generator.backends.lowering import LoweredFunction
from generator.diagnostics import OpmapError, make_error
from generator.ir import Enum, IntType, ListValue


class Span(NamedTuple):
    """A string or a sequence parameter of any type, as two expressions."""

    data: str
    length: str


class FormatArgument(NamedTuple):
    conversion: str
    expression: str


class Body(NamedTuple):
    """What a function's body template renders, and what it requires of the file."""

    template: str
    # The template variable `body`.
    view: object = None
    # Whether C++14 allows it in a constant expression.
    is_constexpr: bool = False
    unused_parameters: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    # The enums whose ids the body contains as numbers, which need static assertions.
    asserted_enums: tuple[EnumReference, ...] = ()


@dataclass(frozen=True)
class Signature:
    lowered: LoweredFunction[CType]
    dialect: Dialect

    @property
    def key(self) -> str:
        return self.lowered.key.name

    @property
    def key_type(self) -> CType:
        return self.lowered.key.type

    @cached_property
    def is_terminated_text(self) -> bool:
        """Whether the key is a NUL-terminated string, whose length `strlen` computes."""
        has_length = "length" in self.lowered.parameters
        return (
            self.lowered.query.key_type == "string" and self.key_type.is_pointer and not has_length
        )

    @cached_property
    def text(self) -> Span | None:
        """The key, if it is a string."""
        if self.lowered.query.key_type != "string":
            return None
        if not self.key_type.is_pointer:
            return Span(f"{self.key}.data()", f"{self.key}.size()")
        if self.is_terminated_text:
            return Span(self.key, f"({self.key} ? strlen({self.key}) : 0)")
        return Span(self.key, self.lowered.parameters["length"].name)

    @property
    def key_arguments(self) -> str:
        """The arguments that pass the key on to the user's miss handler."""
        length = self.lowered.parameters.get("length")
        return f"{self.key}, {length.name}" if length else self.key

    @property
    def dtypes(self) -> Span:
        name = self.lowered.parameters["dtypes"].name
        count = self.lowered.parameters.get("dtype_count")
        return Span(name, count.name) if count else Span(f"{name}.begin()", f"{name}.size()")

    @property
    def output(self) -> str:
        """The lvalue that receives the result under the "status" convention."""
        name, type_ = self.lowered.parameters["out"]
        return name if type_.is_reference else f"*{name}"

    @cached_property
    def return_type(self) -> CType:
        lowered = self.lowered
        name: str | None
        match lowered.convention:
            case "optional":
                name = f"std::optional<{lowered.result_type}>"
            case "status":
                name = lowered.function.type if lowered.function.status else None
            case "none":
                # In C, the result reports whether the entry fits.
                name = "void" if self.dialect.is_cpp else None
            case _ if lowered.result_type.fields:
                name = self.dialect.format_pointer(f"const {lowered.result_type.value_name}")
            case _:
                return lowered.result_type
        return CType.parse(name or "bool", self.dialect)

    @property
    def default_row(self) -> str | None:
        """The initializer of the static record whose address a miss returns."""
        lowered, value = self.lowered, self.lowered.query.miss_value
        if lowered.status or not (lowered.result_type.fields and isinstance(value, ListValue)):
            return None
        return lowered.result_type.format_initializer(value)

    def format_stored_result(self, lvalue: str) -> str:
        """A function returns a record by address, and copies it to an `out` parameter."""
        return (
            f"&{lvalue}" if self.lowered.result_type.fields and not self.lowered.status else lvalue
        )

    @property
    def printable_key(self) -> FormatArgument:
        """The key as printf arguments. Small C libraries lack `%lld`, so `long` is preferred."""
        if self.text:
            length = self.dialect.format_cast("int", self.text.length)
            return FormatArgument("%.*s", f"{length}, {self.text.data}")
        enum = self.lowered.query.key_type
        int_type = enum.type if isinstance(enum, Enum) and self.key_type.is_enum else IntType(64)
        if self.key_type.value_name in ("uint64_t", "size_t"):
            int_type = IntType(64, signed=False)
        modifier, name = ("l", "long") if int_type.bits <= 32 else ("ll", "long long")
        specifier, name = ("d", name) if int_type.signed else ("u", f"unsigned {name}")
        return FormatArgument(f"%{modifier}{specifier}", self.dialect.format_cast(name, self.key))

    @property
    def headers(self) -> list[str]:
        """The standard headers that the key expression and the miss steps need."""
        headers = []
        for kind, operand, arguments in self.lowered.miss:
            if kind == "abort":
                headers += ["stdio.h", "stdlib.h"]
            elif kind == "throw":
                if not operand or operand.startswith("std::"):
                    headers.append("stdexcept")
                if arguments is None:
                    headers.append("string")
        return [*headers, "string.h"] if self.is_terminated_text else headers

    def make_error(self, message: str, hint: str) -> OpmapError:
        function = self.lowered.function
        return make_error(function.location, "signature", f"`{function.name}`: {message}", hint)
