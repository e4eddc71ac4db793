"""The base of the five targets. Its defaults are what most of the languages do."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, override

from generator.backends.comments import COMMENT_WIDTH, format_line_comments
from generator.backends.identifiers import to_ascii_identifier
from generator.backends.lowering import Convention, LoweredFunction, ScalarName, Target
from generator.backends.planner.text import convert_case, quote_utf16
from generator.backends.planner.types import CodeType, TypeKind
from generator.diagnostics import Location
from generator.ir import NULL_SYMBOL, Enum, EnumBinding, Function, IntType, Member, Output, Symbol
from generator.naming import to_snake_case

type CodeFunction = LoweredFunction[CodeType]
# Template variables that only one language has.
type Details = Mapping[str, Any]
# How a function finds its key. "words" and "code units" are perfect hashes of a string.
type Search = Literal["switch", "map", "words", "code units"]

_SCALAR_KINDS: Mapping[str, TypeKind] = frozendict(bool="bool", float="float", symbol="symbol")


class EnumOrigin(NamedTuple):
    """The file that declares an enum."""

    # Relative to the output directory.
    path: PurePosixPath
    namespace: tuple[str, ...]
    # None if the file is hand-written.
    output: Output | None = None


class EnumTypes(Protocol):
    def has_binding(self, enum: Enum) -> bool: ...
    def get_type(self, enum: Enum, location: Location) -> CodeType | None: ...


class CodeTarget(Target[CodeType]):
    keywords: ClassVar[frozenset[str]]
    # The names that generated code needs, which an enum or a function must not hide.
    reserved_names: ClassVar[frozenset[str]] = frozenset()
    # By `TypeKind`.
    scalar_names: ClassVar[Mapping[str, str]]
    integer_types: ClassVar[Mapping[str, IntType]]
    # Both have `{}` for the element type.
    list_format: ClassVar[str]
    sequence_format: ClassVar[str]
    # An item of `imports`, with `{}` for the name of an enum.
    import_example: ClassVar[str] = ""
    separator = "."
    null_literal = "null"
    # The case of conventional functions, record fields, members, and private functions and tables.
    function_case = "camel"
    field_case = "camel"
    member_case = "pascal"
    helper_case = "camel"
    table_case = "upper"
    has_scoped_members = True
    # Whether a value of an enum type can be an id that no member has.
    has_open_enums = True
    # The fewest string keys for which `string_hash` beats `choose_search`.
    min_hashed_keys = 8
    string_hash: Search | None = None

    # Set by `plan_file`.
    enums: EnumTypes

    @cached_property
    def peers(self) -> list[Output]:
        """The built-in outputs of this language, including this one, in schema order."""
        language, outputs = self.output.language, self.model.outputs
        return [other for other in outputs if other.language == language and not other.template]

    @cached_property
    def imported_names(self) -> set[str]:
        """The last component of each item of `imports`."""
        items = (item.replace("::", ".").replace("#", ".") for item in self.output.imports)
        return {item.rpartition(".")[2] for item in items}

    def shares_scope(self, other: Output) -> bool:
        """Return whether `other` and this output declare their names in one scope."""
        own = self.output
        return (other.path, other.enclosing_classes) == (own.path, own.enclosing_classes)

    @abstractmethod
    def import_enum(self, name: str, origin: EnumOrigin | None) -> str | None:
        """Return the prefix for a declaration in another file, or None if it needs `imports`."""

    def can_refer_to(self, enum: Enum, binding: EnumBinding) -> bool:
        return binding.style != "constants"

    # Identifiers.

    def escape_identifier(self, name: str, reserved: frozenset[str] = frozenset()) -> str:
        name = to_ascii_identifier(name)
        return f"{name}_" if name in self.keywords or name in reserved else name

    def escape_type_name(self, name: str) -> str:
        return self.escape_identifier(name, self.reserved_names)

    def escape_member_name(self, name: str) -> str:
        return self.escape_identifier(name, self.reserved_names)

    def escape_field_name(self, name: str) -> str:
        return self.escape_identifier(name, self.reserved_names)

    @override
    def escape_function_name(self, name: str) -> str:
        return self.escape_identifier(name, self.reserved_names)

    @override
    def escape_parameter_name(self, name: str, type_: CodeType) -> str:
        return self.scope.make_unique(self.escape_identifier(name, self.reserved_names))

    @override
    def get_function_name(self, function: Function) -> str:
        if not function.is_conventional:
            return self.escape_function_name(function.name)
        stem = function.name.removesuffix(f"_{function.kind}")
        name = self.format_conventional_name(stem, function.kind)
        return self.escape_function_name(convert_case(name, self.function_case))

    def format_conventional_name(self, stem: str, kind: str) -> str:
        return f"{stem}_{kind}"

    def get_member_case(self, enum: Enum) -> str:
        return self.member_case

    def declare_helper(self, function: CodeFunction, pattern: str, case: str) -> str:
        """Declare a private name. `pattern` has `{}` for the name of `function`."""
        name = convert_case(pattern.format(to_snake_case(function.name).strip("_")), case)
        name = self.scope.make_unique(self.escape_type_name(name), self._parameter_names)
        return self.scope.declare(
            name, f"a helper of `{function.name}`", function.function.location
        )

    @cached_property
    def _parameter_names(self) -> set[str]:
        return {item.name for function in self.output.functions for item in function.params}

    # Types.

    @override
    def has_binding(self, enum: Enum) -> bool:
        return self.enums.has_binding(enum)

    @override
    def get_scalar_type(self, name: ScalarName) -> CodeType:
        if name == "size":
            return CodeType(self.scalar_names["size"], "int", self)
        kind = _SCALAR_KINDS.get(name, "string")
        return CodeType(self.scalar_names[kind], kind, self)

    @override
    def get_nullable_type(self, type_: CodeType) -> CodeType:
        return replace(type_, name=self.format_nullable_type(type_.name), is_nullable=True)

    def format_nullable_type(self, name: str) -> str:
        return name

    @override
    def get_integer_type(self, int_type: IntType) -> CodeType:
        name = next(name for name, other in self.integer_types.items() if other == int_type)
        return CodeType(name, "int", self, int_type)

    def get_id_type(self, enum: Enum) -> CodeType:
        return self.get_integer_type(enum.type)

    def make_enum_type(
        self, enum: Enum, name: str, members: Mapping[str, str], *, is_generated: bool = False
    ) -> CodeType:
        return CodeType(name, "enum", self, enum=enum, members=members, is_generated=is_generated)

    @override
    def get_enum_type(
        self, enum: Enum, location: Location, as_int: IntType | None = None
    ) -> CodeType:
        if as_int and enum.has_ids:
            return self.get_id_type(enum) if as_int == enum.type else self.get_integer_type(as_int)
        if not self.has_binding(enum):
            style = f"`{self.output.language}: {{name: ...}}`"
            hint = f"add it to `define`, or give it {style} if your code declares it"
            raise self.make_undefined_error(enum, location, hint)
        return self.enums.get_type(enum, location) or self.get_id_type(enum)

    @override
    def get_dtype_type(self, enum: Enum, location: Location, is_required: bool) -> CodeType:
        is_textual = not (enum.has_ids or self.has_binding(enum))
        return self.get_scalar_type("string") if is_textual else self.get_enum_type(enum, location)

    @override
    def get_list_type(self, name: str, element: CodeType, max_length: int) -> CodeType:
        name = self.list_format.format(self.format_type_argument(element))
        return CodeType(name, "list", self, element=element)

    @override
    def get_sequence_type(self, element: CodeType) -> CodeType:
        name = self.sequence_format.format(self.format_type_argument(element))
        return CodeType(name, "list", self, element=element)

    def format_type_argument(self, type_: CodeType) -> str:
        return type_.name

    @override
    def get_record_type(self, name: str, fields: Mapping[str, CodeType]) -> CodeType:
        name = self.escape_type_name(convert_case(f"{name}_row", "pascal"))
        scope, escaped = self.create_scope(), {}
        for column, type_ in fields.items():
            field = self.escape_field_name(convert_case(column, self.field_case))
            if field == name:
                field += "_"
            escaped[scope.declare(field, f"column `{column}`", self.output.location)] = type_
        return CodeType(name, "record", self, fields=escaped, is_generated=True)

    @override
    def split_table_type(self, table: Function) -> tuple[str | None, str | None]:
        return None, table.type

    @override
    def override_type(self, default: CodeType, declared_type: str) -> CodeType:
        if self.is_integer_type(declared_type) and default.kind in ("int", "enum", "symbol"):
            if declared_type not in self.integer_types:
                return self.get_integer_type(IntType())
            return CodeType(declared_type, "int", self, self.integer_types[declared_type])
        if default.is_nullable:
            declared_type = self.format_nullable_type(declared_type)
        is_generated = default.is_generated and default.kind == "enum"
        return replace(default, name=declared_type, is_generated=is_generated)

    @override
    def is_integer_type(self, declared_type: str) -> bool:
        # `int` is valid in every language, so that outputs can share their `functions`.
        return declared_type == "int" or declared_type in self.integer_types

    @override
    def get_default_convention(self, function: Function, result_type: CodeType) -> Convention:
        return "optional"

    @override
    def format_empty_result(self, convention: Convention) -> str:
        # The templates write it, because it takes several statements in C#.
        return ""

    # Literals and expressions.

    def format_number(self, type_: CodeType, number: int | float) -> str:
        return repr(number).replace("e+", "e")

    def format_enum_id(self, type_: CodeType, number: int) -> str:
        return f"{type_}({number})"

    def format_string(self, type_: CodeType, text: str) -> str:
        return quote_utf16(text)

    def format_symbol(self, type_: CodeType, symbol: Symbol) -> str:
        return self.null_literal if symbol == NULL_SYMBOL else symbol.name

    @abstractmethod
    def format_list(self, type_: CodeType, items: Sequence[str]) -> str: ...

    def format_record(self, type_: CodeType, cells: Mapping[str, str]) -> str:
        return f"new {type_}({', '.join(cells.values())})"

    @abstractmethod
    def format_dtype_test(self, parameter: str, dtypes: Sequence[str]) -> str:
        """Return whether `parameter` is empty or equals `dtypes`, as an operand of `||`."""

    # Comments.

    def format_comment(self, text: str, width: int = COMMENT_WIDTH) -> list[str]:
        return format_line_comments(text, "//", width)

    @abstractmethod
    def format_doc(self, text: str) -> list[str]: ...

    @abstractmethod
    def format_member_doc(self, member: Member) -> list[str]:
        """Return the comment and the deprecation attribute."""

    # Planning.

    def choose_search(self, function: CodeFunction) -> Search:
        """Return the search for keys that `string_hash` does not index."""
        return "switch"
