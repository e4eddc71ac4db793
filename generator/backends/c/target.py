"""C and C++ as a lowering target: one output's dialect, types and enum references."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import override
from zlib import crc32

from generator.backends.c import references
from generator.backends.c.enum_resolution import find_reference
from generator.backends.c.references import EnumReference
from generator.backends.c.syntax import Dialect, ReservedSet, escape_identifier, format_int_type
from generator.backends.c.table_types import parse_table_type
from generator.backends.c.types import CType
from generator.backends.lowering import Convention, ParameterRole, ScalarName, Target
from generator.diagnostics import DiagnosticList, Location
from generator.ir import Enum, Function, IntType, Model, Output
from generator.naming import to_pascal_case

_SCALAR_NAMES = frozendict(bool="bool", size="size_t", float="double")


class CTarget(Target[CType]):
    has_preprocessor = True

    def __init__(self, model: Model, output: Output, diagnostics: DiagnosticList) -> None:
        super().__init__(model, output, diagnostics)
        self.dialect = Dialect.from_output(output)
        self.class_name = ""
        if output.wrapper:
            in_scope: ReservedSet = "used" if output.namespace else "globals"
            self.class_name = escape_identifier(output.wrapper.name, "windows", "calls", in_scope)
        # The structs for lists and records, by their stem and contents.
        self._struct_names: dict[object, str] = {}
        # The enums that the output refers to by name.
        self.references = {
            enum: references.make_defined_reference(enum, output) for enum in output.define
        }

    def parse_type(self, name: str, enum: EnumReference | None = None) -> CType:
        return CType.parse(name, self.dialect, enum)

    def compute_checksum(self, function: Function) -> str:
        """Return a suffix that distinguishes the function's helpers from another header's."""
        table = function.table
        types = [str(table.key_type), *(str(column.type) for column in table.columns)]
        identity = (self.output.path, self.class_name, function.name, table.name, types)
        return f"{crc32(repr(identity).encode()):08x}"

    @override
    def has_binding(self, enum: Enum) -> bool:
        is_declared = "c" in enum.bindings or (
            "c" in enum.styles and bool(self.output.includes or self.output.site)
        )
        return is_declared or bool(references.find_defining_outputs(enum, self.output, self.model))

    @override
    def escape_function_name(self, name: str) -> str:
        is_scoped = self.output.namespace or self.output.wrapper or self.output.enclosing_classes
        return escape_identifier(name, "windows", "calls", "used" if is_scoped else "globals")

    @override
    def escape_parameter_name(self, name: str, type_: CType) -> str:
        name = escape_identifier(name, "windows", "used")
        type_names = {
            self.class_name,
            type_.name,
            *(enum.type for enum in self.references.values()),
        }
        while name in type_names:
            name += "_"
        return name

    @override
    def get_scalar_type(self, name: ScalarName) -> CType:
        if name == "symbol":
            # It has no name until the schema declares one.
            return replace(self.parse_type(""), is_symbol=True)
        if name in _SCALAR_NAMES:
            return self.parse_type(_SCALAR_NAMES[name])
        if name == "stored string" or not self.dialect.has_cpp(17):
            return self.parse_type(self.dialect.format_pointer("const char"))
        return self.parse_type("std::string_view" if name == "string" else "std::string")

    @override
    def get_list_type(self, name: str, element: CType, max_length: int) -> CType:
        capacity = max(max_length, 1)
        if not element.name:
            # `override_type` names the struct once the symbols have a type.
            type_ = self.parse_type(name)
            return replace(type_, element=element, capacity=capacity, is_generated=True)
        struct = self._make_struct(f"{name}_list", (element.name, capacity))
        return replace(struct, element=element, capacity=capacity)

    @override
    def get_record_type(self, name: str, fields: Mapping[str, CType]) -> CType:
        type_names = {type_.value_name for type_ in fields.values()}

        def escape_field_name(field: str) -> str:
            # In C++, a field cannot have the name of a type that the struct uses.
            return f"{field}_" if field in type_names else escape_identifier(field)

        members = self.escape_fields(fields, escape_field_name)
        struct = self._make_struct(
            f"{name}_row", tuple((field, type_.name) for field, type_ in members.items())
        )
        return replace(struct, fields=frozendict(members))

    @override
    def split_table_type(self, table: Function) -> tuple[str | None, str | None]:
        declared = parse_table_type(table.type)
        return declared.key, declared.element

    @override
    def get_integer_type(self, int_type: IntType) -> CType:
        return self.parse_type("int" if int_type == IntType() else format_int_type(int_type))

    @override
    def get_enum_type(self, enum: Enum, location: Location, as_int: IntType | None = None) -> CType:
        if enum in self.references:
            reference = self.references[enum]
        elif as_int and enum.has_ids and not self.has_binding(enum):
            reference = references.make_literal_reference(enum)
        else:
            reference = self.references[enum] = find_reference(self, enum, location)
        if as_int is None:
            return self.parse_type(reference.type, reference)
        name = (
            format_int_type(as_int) if as_int == enum.type else self.get_integer_type(as_int).name
        )
        return self.parse_type(name, reference)

    @override
    def get_dtype_type(self, enum: Enum, location: Location, is_required: bool) -> CType:
        return self.get_enum_type(enum, location) if is_required else self.parse_type(enum.name)

    @override
    def get_sequence_type(self, element: CType) -> CType:
        return self.parse_type(self.dialect.format_pointer(f"const {element}"))

    @override
    def override_type(self, default: CType, declared_type: str) -> CType:
        if default.element and not default.element.name and "<" not in declared_type:
            element = self.override_type(default.element, declared_type)
            return self.get_list_type(default.name, element, default.capacity)
        type_ = self.parse_type(declared_type, default.enum)
        # The user's struct has its own member types, so a column's type can only mean a cast.
        fields = {
            name: replace(field, capacity=0, is_generated=False, casts_symbols=bool(field.name))
            for name, field in default.fields.items()
        }
        return replace(
            type_, fields=frozendict(fields), element=default.element, is_symbol=default.is_symbol
        )

    @override
    def is_context_type(self, declared_type: str) -> bool:
        type_ = self.parse_type(declared_type)
        return type_.is_pointer and not type_.is_byte_pointer

    @override
    def is_integer_type(self, declared_type: str) -> bool:
        return self.parse_type(declared_type).is_integer

    @override
    def get_default_convention(self, function: Function, result_type: CType) -> Convention:
        if result_type.fields:
            return "nullable"
        if self.dialect.has_cpp(17):
            return "optional"
        return "nullable" if function.kind == "name" and result_type.is_pointer else "status"

    @override
    def format_empty_result(self, convention: Convention) -> str:
        return "std::nullopt" if convention == "optional" else self.dialect.null_pointer

    @override
    def get_output_type(self, result_type: CType) -> CType:
        return self.parse_type(self.dialect.format_pointer(result_type.name))

    @override
    def get_output_value_type(self, declared_type: str) -> str:
        output_type = self.parse_type(declared_type)
        if output_type.is_reference or not output_type.is_pointer:
            return output_type.value_name
        return self.parse_type(output_type.value_name[:-1]).value_name

    @override
    def needs_length(
        self, role: ParameterRole, type_: CType, declared_types: Sequence[str | None]
    ) -> bool:
        # A string that is declared as a pointer is NUL-terminated, unless a `size_t` follows.
        own_type, next_type = declared_types
        is_terminated = role == "key" and own_type and next_type not in ("size_t", "std::size_t")
        return type_.is_pointer and not is_terminated

    @override
    def get_buffer_type(self, function: Function, result_type: CType) -> CType | None:
        builds_text = function.kind == "name" and function.flag_enum and result_type.is_pointer
        return self.parse_type(self.dialect.format_pointer("char")) if builds_text else None

    def _make_struct(self, stem: str, contents: object) -> CType:
        identity = (stem, contents)
        if identity not in self._struct_names:
            name = (
                to_pascal_case(stem)
                if self.dialect.is_cpp
                else "_".join(re.findall(r"[^\W_]+", stem))
            )
            reserved = self._struct_names.values()
            self._struct_names[identity] = self.scope.make_unique(escape_identifier(name), reserved)
        name = self._struct_names[identity]
        return replace(
            self.parse_type(name if self.dialect.is_cpp else f"struct {name}"), is_generated=True
        )
