"""The static model of Python objects: namespaces, imported names and enum members."""

import ast
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_

# None is a value that is only known at run time.
type StaticValue = int | str | Scope | ExternalName | EnumMember | Descriptor | None


@dataclass(frozen=True)
class ExternalName:
    """An object from another module, identified by its qualified name."""

    name: str


class Descriptor:
    """A function or a property, which is never an enum member."""


@dataclass(frozen=True)
class EnumMember:
    """An instance of a completed enum class: a member, or a combination of flags."""

    owner: Scope
    value: int | str | None


@dataclass(eq=False)
class Scope:
    """The namespace of a module or a class."""

    # None if this is the module's scope.
    module: Scope | None = None
    class_name: str = ""
    values: dict[str, StaticValue] = field(default_factory=dict)
    # The statement, or the assignment target, that last bound each name.
    nodes: dict[str, ast.stmt | ast.expr] = field(default_factory=dict)
    # The names of data, as opposed to functions, classes and private attributes; an ordered set.
    members: dict[str, None] = field(default_factory=dict)
    # The member that each `B = A` or `A = B = 1` repeats.
    aliases: dict[str, str] = field(default_factory=dict)
    # The names that are bound more than once, whose value depends on the time of use.
    rebound_names: set[str] = field(default_factory=set)
    docstrings: dict[str, str] = field(default_factory=dict)
    # The qualified names in its unconditional import statements.
    imports: list[str] = field(default_factory=list)
    is_enum: bool = False
    # "int" or "str" if the instances are also of that type.
    mixin: str = ""
    # The name of a flag class's `FlagBoundary`; empty for other classes.
    boundary: str = ""
    # Whether a base class or a hook may change the meaning of its assignments.
    is_dynamic: bool = False
    # Whether it has a constructor that would compute the values of a derived enum.
    has_value_hook: bool = False

    def mangle_name(self, name: str) -> str:
        """Apply the compiler's private name mangling: `__x` in class `E` is `_E__x`."""
        if name.startswith("__") and not name.endswith("__") and self.class_name.strip("_"):
            return f"_{self.class_name.lstrip('_')}{name}"
        return name

    def resolve_name(self, name: str) -> StaticValue:
        name = self.mangle_name(name)
        if name in self.values:
            return self.values[name]
        return self.module.resolve_name(name) if self.module else ExternalName(f"builtins.{name}")

    def bind_name(
        self, name: str, value: StaticValue, node: ast.stmt | ast.expr, *, is_member: bool = False
    ) -> None:
        if name in self.nodes:
            self.rebound_names.add(name)
        self.values[name], self.nodes[name] = value, node
        self.aliases.pop(name, None)
        if is_member:
            self.members[name] = None
        else:
            self.members.pop(name, None)

    def is_member_name(self, name: str) -> bool:
        """Whether data assigned to the mangled `name` is a member, as `EnumDict` decides."""
        if name[0] != "_" or self.module is None:
            return True
        if not self.is_enum:
            return False
        prefix = f"_{self.class_name}__"
        is_private = name.startswith(prefix) and name != prefix and not name.endswith("__")
        core = name.strip("_")
        return not (is_private or (core and name in (f"_{core}_", f"__{core}__")))

    @cached_property
    def flag_masks(self) -> tuple[int, int] | None:
        """The union of a completed class's flags and of its single bits; None if one is unknown."""
        values = [self.values[name] for name in self.members]
        flags = [value for value in values if isinstance(value, int) and value >= 0]
        if self.is_dynamic or not all(isinstance(value, int) for value in values):
            return None
        return reduce(or_, flags, 0), reduce(or_, (f for f in flags if f.bit_count() == 1), 0)


def to_primitive(value: StaticValue) -> int | str | None:
    """Return `value` if it is an instance of `int` or `str`, as a member of an IntEnum is."""
    if isinstance(value, EnumMember):
        return value.value if value.owner.mixin else None
    return value if isinstance(value, int | str) else None


def construct_flag(owner: Scope, value: int | None) -> EnumMember | None:
    """Return `owner(value)`, following `Flag._missing_`."""
    if owner.flag_masks is None or value is None:
        return None
    mask, _ = owner.flag_masks
    all_bits = (1 << mask.bit_length()) - 1
    if owner.boundary != "KEEP":
        return None if value & ~mask else EnumMember(owner, value)
    if value < 0:
        is_outside = value < ~all_bits or value & (all_bits ^ mask)
        value += max(all_bits + 1, 1 << value.bit_length()) if is_outside else all_bits + 1
    return EnumMember(owner, value)


def invert_flag(owner: Scope, value: int) -> EnumMember | None:
    """Return `~owner(value)`, following `Flag.__invert__`."""
    if owner.boundary in ("STRICT", "CONFORM") and owner.flag_masks:
        return construct_flag(owner, owner.flag_masks[1] & ~value)
    return construct_flag(owner, ~value)
