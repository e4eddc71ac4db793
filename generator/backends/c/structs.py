"""The structs that an output defines for its lists and records."""

from collections.abc import Iterable
from typing import NamedTuple

from generator.backends.c.syntax import format_declaration
from generator.backends.c.target import CTarget
from generator.backends.c.types import CType
from generator.backends.lowering import LoweredFunction
from generator.diagnostics import Location


class StructView(NamedTuple):
    name: str
    members: list[str]
    # The element type of a list, whose last member is its length.
    element: str


def plan_structs(target: CTarget, functions: Iterable[LoweredFunction[CType]]) -> list[StructView]:
    structs: dict[str, StructView] = {}

    def define_struct(type_: CType, location: Location) -> None:
        if not type_.is_generated or type_.name in structs:
            return
        for part in type_.parts:
            define_struct(part, location)
        name = target.scope.declare(type_.name.removeprefix("struct "), f"`{type_}`", location)
        fields = {f"items[{type_.capacity}]": type_.element} if type_.element else type_.fields
        members = [format_declaration(part.name, field) for field, part in fields.items()]
        structs[type_.name] = StructView(name, members, type_.element.name if type_.element else "")

    for lowered in functions:
        define_struct(lowered.result_type, lowered.function.location)
    return list(structs.values())
