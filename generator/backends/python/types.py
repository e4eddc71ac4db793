"""Python types and their literals."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from generator.backends.python.syntax import format_string
from generator.ir import NULL_SYMBOL, ListValue, Member, Symbol, Value


@dataclass(frozen=True)
class PythonType:
    # The type of the stored values.
    name: str
    # For an enum: its class, or "int" if the members are plain integers, and their expressions.
    enum_class: str = "int"
    members: Mapping[str, str] = frozendict()
    # The annotation that the schema declares. It does not change the stored values.
    annotation: str = ""
    # The fields of a record, and the element type of a list.
    fields: Mapping[str, PythonType] = frozendict()
    element: PythonType | None = None
    # The arguments that pass the fields to a class of the user's.
    keywords: tuple[str, ...] = ()
    # Whether the output defines this record class.
    is_generated: bool = False
    int_type = None

    def __str__(self) -> str:
        return self.annotation or self.name

    @property
    def container(self) -> str:
        """For a list or a record, the lower-case name of its class."""
        return self.name.partition("[")[0].rpartition(".")[2].lower()

    @property
    def is_mutable(self) -> bool:
        return bool(self.element or self.fields) and self.container in ("list", "set")

    def to_value_type(self) -> Self:
        return replace(self, annotation="")

    def format_literal(self, value: Value) -> str:
        if isinstance(value, Member):
            if self.name == "int" or value.is_retired:
                return self.format_id(value)
            return self.members.get(value.name) or format_string(value.text)
        if isinstance(value, Symbol):
            return "None" if value == NULL_SYMBOL else value.name
        if isinstance(value, ListValue):
            return self._format_items(value)
        if isinstance(value, float):
            return repr(value).replace("e+", "e")
        return format_string(value) if isinstance(value, str) else str(value)

    def _format_items(self, value: ListValue) -> str:
        types = [self.element] * len(value.items) if self.element else self.fields.values()
        items = [type_.format_literal(item) for type_, item in zip(types, value.items, strict=True)]
        kind = self.container
        if self.fields and kind not in ("tuple", "list"):
            if not self.is_generated:
                items = [f"{name}={item}" for name, item in zip(self.keywords, items, strict=True)]
            return f"{self.name}({', '.join(items)})"
        if kind == "list":
            return f"[{', '.join(items)}]"
        if kind in ("set", "frozenset"):
            braces = f"{{{', '.join(items)}}}" if items else ""
            return braces if items and kind == "set" else f"{kind}({braces})"
        return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"

    def format_id(self, member: Member) -> str:
        expression = self.members.get(member.name)
        if expression is None:
            return str(member.value)
        return expression if self.enum_class == "int" else f"{expression}.value"
