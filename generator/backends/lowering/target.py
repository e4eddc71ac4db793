"""The interface that a language implements for the lowering."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, Protocol, Self

from generator.backends.identifiers import NameScope
from generator.diagnostics import DiagnosticList, Location, OpmapError, make_error
from generator.ir import Enum, Function, IntType, Model, Output, Value

# A parameter's role is also its default name.
type ParameterRole = Literal[
    "key", "length", "dtypes", "dtype_count", "version", "out", "buffer", "size", "value"
]
# "string" is a parameter or a result, "owned string" is built at run time, and "stored string" is
# an element of constant data.
type ScalarName = Literal[
    "bool", "float", "size", "symbol", "string", "owned string", "stored string"
]
# How the caller receives the result. "direct": the return value, with no representation of a
# miss. "optional" and "nullable": a return value that is empty on a miss. "status": an `out`
# parameter, and a status code as the return value. "none": there is no result.
type Convention = Literal["direct", "optional", "nullable", "status", "none"]


class TargetType(Protocol):
    """A type of the target language. `str` gives its name."""

    @property
    def int_type(self) -> IntType | None:
        """The width, if this is an integer type that has the same width on every platform."""

    def format_literal(self, value: Value) -> str: ...

    def to_value_type(self) -> Self:
        """Return the type without the qualifiers that only a declaration has."""


class Target[T: TargetType](ABC):
    """One output's view of its language: its types, its identifier rules and its file scope."""

    # Whether integers are unbounded, so that no range of keys or results is an error.
    has_big_integers = False
    # Whether `if` guards rows and members. Otherwise they are always present.
    has_preprocessor = False

    def __init__(self, model: Model, output: Output, diagnostics: DiagnosticList) -> None:
        self.model, self.output, self.diagnostics = model, output, diagnostics
        self.scope = self.create_scope()

    def create_scope(self) -> NameScope:
        site = self.output.site
        return NameScope(self.output.path, self.diagnostics, site.reserved_names if site else ())

    def escape_fields(self, fields: Mapping[str, T], escape: Callable[[str], str]) -> dict[str, T]:
        """Return `fields` keyed by their identifiers, which must remain distinct."""
        diagnostics = DiagnosticList()
        scope, location = NameScope(self.output.path, diagnostics), self.output.location
        escaped = {
            scope.declare(escape(name), f"column `{name}`", location): type_
            for name, type_ in fields.items()
        }
        diagnostics.raise_if_any()
        return escaped

    def make_undefined_error(self, enum: Enum, location: Location, hint: str) -> OpmapError:
        message = f"enum `{enum}` is not declared in {self.output.path}"
        return make_error(location, "undefined", message, hint)

    @abstractmethod
    def has_binding(self, enum: Enum) -> bool:
        """Return whether the schema specifies how this language refers to the members."""

    @abstractmethod
    def escape_function_name(self, name: str) -> str: ...

    @abstractmethod
    def escape_parameter_name(self, name: str, type_: T) -> str: ...

    @abstractmethod
    def get_scalar_type(self, name: ScalarName) -> T: ...

    @abstractmethod
    def get_list_type(self, name: str, element: T, max_length: int) -> T:
        """`name` is the stem of the type's name, if the output has to define it."""

    @abstractmethod
    def get_record_type(self, name: str, fields: Mapping[str, T]) -> T: ...

    @abstractmethod
    def split_table_type(self, table: Function) -> tuple[str | None, str | None]:
        """Return the key type and the element type that a table's `type` declares."""

    @abstractmethod
    def get_integer_type(self, int_type: IntType) -> T: ...

    @abstractmethod
    def get_enum_type(self, enum: Enum, location: Location, as_int: IntType | None = None) -> T:
        """Return the type of the members, or with `as_int` the type of their ids."""

    @abstractmethod
    def get_dtype_type(self, enum: Enum, location: Location, is_required: bool) -> T:
        """Return the element type of `dtypes`. Unless `is_required`, the output never names it."""

    @abstractmethod
    def get_sequence_type(self, element: T) -> T: ...

    @abstractmethod
    def override_type(self, default: T, declared_type: str) -> T:
        """Return the schema's `declared_type`, which represents the values of `default`."""

    @abstractmethod
    def is_integer_type(self, declared_type: str) -> bool: ...

    @abstractmethod
    def get_default_convention(self, function: Function, result_type: T) -> Convention:
        """Return the convention of a function without `miss`. With "direct", a miss throws."""

    def get_function_name(self, function: Function) -> str:
        return self.escape_function_name(function.name)

    def get_range_type(self, int_type: IntType, values: Collection[int]) -> T:
        """Return the type of the integer keys or cells `values`, all of which fit `int_type`."""
        return self.get_integer_type(int_type)

    def get_nullable_type(self, type_: T) -> T:
        """Return the type of symbols of which some are null."""
        return type_

    def format_empty_result(self, convention: Convention) -> str:
        """Return the miss value. Only the "optional" and "nullable" conventions need it."""
        raise NotImplementedError

    def get_output_type(self, result_type: T) -> T:
        """Return the type of the `out` parameter. Only the "status" convention needs it."""
        raise NotImplementedError

    def get_output_value_type(self, declared_type: str) -> str:
        """Return the type of the value that an `out` parameter of `declared_type` receives."""
        raise NotImplementedError

    def is_context_type(self, declared_type: str) -> bool:
        """Return whether no key can have this type, so that the parameter is passed through."""
        return False

    def needs_length(
        self, role: ParameterRole, type_: T, declared_types: Sequence[str | None]
    ) -> bool:
        """Return whether a string or sequence parameter is followed by its length.

        `declared_types` are the schema's types of this parameter and of the next.
        """
        return False

    def get_buffer_type(self, function: Function, result_type: T) -> T | None:
        """Return the type of a caller-provided buffer for the result, if one is needed."""
        return None
