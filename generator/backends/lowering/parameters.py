"""Binds the names and types of the schema's `params` to a function's parameters."""

from collections.abc import Set
from typing import NamedTuple

from generator.backends.lowering.target import ParameterRole, Target, TargetType
from generator.diagnostics import format_list, make_error
from generator.ir import Enum, Function, Symbol, Type

# A pass-through parameter has no role, so its name in the schema identifies it.
type ParameterKey = ParameterRole | Symbol


class LoweredParameter[T](NamedTuple):
    name: str
    type: T


class ParameterBinder[T: TargetType]:
    """Creates parameters in order. Each consumes the next entry of `params`, if one remains."""

    def __init__(self, target: Target[T], function: Function, referenced_names: Set[str]) -> None:
        """No parameter may shadow one of `referenced_names`, which the rows refer to."""
        self._target, self._function, self._referenced_names = target, function, referenced_names
        self._remaining = list(function.params)
        self._scope = target.create_scope()
        self.parameters: dict[ParameterKey, LoweredParameter[T]] = {}
        # Maps each name in `params` to its identifier.
        self.identifiers: dict[str, str] = {}

    @property
    def next_declared_type(self) -> str | None:
        return self._remaining[0].type if self._remaining else None

    @property
    def reserved_names(self) -> set[str]:
        declared_names = {parameter.name for parameter in self._function.params}
        bound_names = (parameter.name for parameter in self.parameters.values())
        return declared_names.union(bound_names, self._referenced_names)

    def bind(self, role: ParameterRole, type_: T, default_name: str = "") -> T:
        if self._remaining:
            return self._bind_declared(role, type_)
        name = self._target.scope.make_unique(default_name or role, self.reserved_names)
        self.parameters[role] = LoweredParameter(name, type_)
        return type_

    def bind_sized(
        self, role: ParameterRole, length_role: ParameterRole, type_: T, default_name: str = ""
    ) -> None:
        """Bind a string or a sequence, and its length if the type does not carry one."""
        declared_type = self.next_declared_type
        type_ = self.bind(role, type_, default_name)
        if self._target.needs_length(role, type_, (declared_type, self.next_declared_type)):
            self.bind(length_role, self._target.get_scalar_type("size"))

    def pass_through_leading(self, key_type: Type) -> None:
        """Bind the parameters before the key: those whose type cannot be the key's."""
        while len(self._remaining) > 1 and (declared_type := self.next_declared_type):
            precedes_enum = (
                isinstance(key_type, Enum)
                and not self._target.is_integer_type(declared_type)
                and key_type.name not in declared_type
                and any(parameter.type == key_type.name for parameter in self._remaining)
            )
            if not (precedes_enum or self._target.is_context_type(declared_type)):
                return
            self._pass_through()

    def pass_through_arguments(self) -> None:
        """Bind the next parameters that the miss handler receives, before a later role."""
        arguments = self._function.miss.args or ()
        while self.next_declared_type and Symbol(self._remaining[0].name) in arguments:
            self._pass_through()

    def pass_through_remaining(self) -> None:
        while self.next_declared_type:
            self._pass_through()
        if self._remaining:
            function, extra_name = self._function, self._remaining[0].name
            names = format_list(parameter.name for parameter in self.parameters.values())
            message = f"function `{function.name}` does not use the parameter `{extra_name}`"
            hint = f"give it a type to pass it through; the others are: {names or 'none'}"
            raise make_error(function.location, "signature", message, hint)

    def _pass_through(self) -> None:
        self._bind_declared(Symbol(self._remaining[0].name), self._target.get_scalar_type("symbol"))

    def _bind_declared(self, key: ParameterKey, type_: T) -> T:
        target, declared = self._target, self._remaining.pop(0)
        type_ = target.override_type(type_, declared.type) if declared.type else type_
        name = self.identifiers[declared.name] = target.escape_parameter_name(declared.name, type_)
        if name in self._referenced_names:
            self._scope.declare(name, f"the symbol `{name}`", self._function.table.location)
        self._scope.declare(name, f"parameter `{declared.name}`", self._function.location)
        self.parameters[key] = LoweredParameter(name, type_)
        return type_
