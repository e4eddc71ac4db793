"""Python as a lowering target: one module's names, imports and enum references."""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import override

from generator.backends.identifiers import get_identifier
from generator.backends.lowering import Convention, ScalarName, Target
from generator.backends.python.host_names import find_host_names
from generator.backends.python.syntax import (
    escape_field_name,
    escape_identifier,
    escape_member_name,
    parse_annotation,
)
from generator.backends.python.types import PythonType
from generator.diagnostics import DiagnosticList, Location
from generator.ir import Enum, EnumBinding, EnumStyle, Function, IntType, Member, Model, Output
from generator.naming import NamePattern, to_pascal_case

_SCALAR_NAMES = frozendict(bool="bool", size="int", float="float", symbol="Any")


class PythonTarget(Target[PythonType]):
    has_big_integers = True

    def __init__(self, model: Model, output: Output, diagnostics: DiagnosticList) -> None:
        super().__init__(model, output, diagnostics)
        # Maps each imported name to its dotted path.
        self.imports: dict[str, str] = {}
        self._record_names: dict[object, str] = {}
        self.enum_types = {enum: _make_defined_type(enum) for enum in output.define}
        # For a region: the names that its file binds, by hand or in other regions.
        self.host_names = set(find_host_names(output.site).all_names if output.site else ())
        self.sibling_names: set[str] = set()
        for other in model.outputs:
            if output.site and other.path == output.path and other.region != output.region:
                self._add_sibling(other)
        for dotted_path in output.imports:
            self._add_import(dotted_path, output.location)

    @override
    def has_binding(self, enum: Enum) -> bool:
        is_declared = "python" in enum.styles or "python" in enum.bindings
        name = escape_identifier(enum.name)
        return (
            is_declared
            or enum in self.enum_types
            or name in self.imports
            or name in self.host_names
        )

    @override
    def escape_function_name(self, name: str) -> str:
        return escape_identifier(name)

    @override
    def escape_parameter_name(self, name: str, type_: PythonType) -> str:
        return escape_identifier(name)

    @override
    def get_scalar_type(self, name: ScalarName) -> PythonType:
        return PythonType(_SCALAR_NAMES.get(name, "str"))

    @override
    def get_list_type(self, name: str, element: PythonType, max_length: int) -> PythonType:
        return PythonType(f"tuple[{element}, ...]", element=element)

    @override
    def get_record_type(self, name: str, fields: Mapping[str, PythonType]) -> PythonType:
        escaped = frozendict(self.escape_fields(fields, escape_field_name))
        identity = (name, *((field, str(type_)) for field, type_ in escaped.items()))
        if identity not in self._record_names:
            class_name = escape_identifier(to_pascal_case(f"{name}_row"))
            self._record_names[identity] = self.scope.make_unique(
                class_name, self._record_names.values()
            )
        keywords = tuple(map(escape_identifier, fields))
        name = self._record_names[identity]
        return PythonType(name, fields=escaped, keywords=keywords, is_generated=True)

    @override
    def split_table_type(self, table: Function) -> tuple[str | None, str | None]:
        match parse_annotation(table.type or "None"):
            case ast.Subscript(slice=ast.Tuple(elts=[key, value])) if is_dict_type(table):
                return ast.unparse(key), ast.unparse(value)
        return None, None if table.is_predicate or is_dict_type(table) else table.type

    @override
    def get_integer_type(self, int_type: IntType) -> PythonType:
        return PythonType("int")

    @override
    def get_enum_type(
        self, enum: Enum, location: Location, as_int: IntType | None = None
    ) -> PythonType:
        if enum not in self.enum_types:
            is_defined = any(
                enum in other.define for other in self.model.outputs if other.language == "python"
            )
            binding = _get_binding(enum, is_defined)
            imported = (
                self._import_enum(enum, binding, location) if self.has_binding(enum) else None
            )
            if imported is None and as_int and enum.has_ids:
                return PythonType("int")
            if imported is None:
                hint = "add it to `define`, or " + (
                    "set `python: {module: its_module}` on the enum"
                    if binding.style == "constants"
                    else f"add `imports: [its_module.{binding.type or enum}]`"
                )
                raise self.make_undefined_error(enum, location, hint)
            self.enum_types[enum] = imported
        return replace(self.enum_types[enum], name="int") if as_int else self.enum_types[enum]

    @override
    def get_dtype_type(self, enum: Enum, location: Location, is_required: bool) -> PythonType:
        is_textual = not enum.has_ids and not self.has_binding(enum)
        return PythonType("str") if is_textual else self.get_enum_type(enum, location)

    @override
    def get_sequence_type(self, element: PythonType) -> PythonType:
        return PythonType(f"Sequence[{element}]")

    @override
    def override_type(self, default: PythonType, declared_type: str) -> PythonType:
        if default.fields and declared_type == "tuple":
            declared_type = f"tuple[{', '.join(map(str, default.fields.values()))}]"
        if default.element and declared_type in ("list", "set", "frozenset"):
            declared_type = f"{declared_type}[{default.element}]"
        # The type of a record, a list or a symbol is also that of the stored values.
        is_stored = default.fields or default.element or default.name == "Any"
        name = declared_type if is_stored else default.name
        return replace(default, name=name, annotation=declared_type, is_generated=False)

    @override
    def is_integer_type(self, declared_type: str) -> bool:
        return declared_type == "int"

    @override
    def get_default_convention(self, function: Function, result_type: PythonType) -> Convention:
        return "direct"

    def find_imported_outputs(self, dotted_path: str) -> list[Output]:
        """Return the outputs that an import of a module, or of a name in one, can refer to."""
        suffixes = tuple(f"/{module}.py" for module in dotted_path.split(".")[-2:])
        return [other for other in self.model.outputs if f"/{other.path}".endswith(suffixes)]

    def _add_sibling(self, other: Output) -> None:
        """Make the definitions of another region of the same file available."""
        is_same_scope = other.enclosing_classes == self.output.enclosing_classes
        qualifier = "" if is_same_scope else "".join(f"{name}." for name in other.enclosing_classes)
        names = {escape_identifier(item.name) for item in (*other.functions, *other.tables)}
        for enum in other.define:
            self.enum_types.setdefault(enum, _make_defined_type(enum, qualifier))
            expressions = _make_defined_type(enum).members.values()
            names.update(expression.partition(".")[0] for expression in expressions)
        self.host_names |= names
        self.sibling_names |= names if is_same_scope else set()

    def _add_import(self, dotted_path: str, location: Location) -> str:
        name = dotted_path.rpartition(".")[2]
        if self.imports.get(name) != dotted_path:
            self.imports[self.scope.declare(name, f"import `{dotted_path}`", location)] = (
                dotted_path
            )
        return name

    def _import_enum(
        self, enum: Enum, binding: EnumBinding, location: Location
    ) -> PythonType | None:
        """Import the class that contains the members, or else their module."""
        expressions = {
            member.name: binding.members[member.declared_name or member.name]
            for member in enum.members
        }
        roots = {expression.partition(".")[0] for expression in expressions.values()}
        prefix, available = "", self.host_names | self.imports.keys()
        if available >= roots:
            if self._is_imported_from_output(enum):
                return _make_defined_type(enum)
        elif not (module := binding.module.rpartition(".")[2]):
            # A wildcard import of a region's file may provide the names.
            if "*" not in available:
                return None
        elif module in available and module not in roots:
            prefix = f"{module}."
        elif len(roots) == 1 and all("." in expression for expression in expressions.values()):
            self._add_import(f"{binding.module}.{roots.pop()}", location)
        else:
            prefix = self._add_import(binding.module, location) + "."
        type_name = prefix + binding.type if binding.style == "enum" else "int"
        members = {name: prefix + expression for name, expression in expressions.items()}
        return PythonType(type_name, type_name, members)

    def _is_imported_from_output(self, enum: Enum) -> bool:
        dotted_path = self.imports.get(escape_identifier(enum.name))
        outputs = self.find_imported_outputs(dotted_path) if dotted_path else []
        return any(enum in other.define for other in outputs)


def is_dict_type(table: Function) -> bool:
    """Return whether a table's `type` is that of the dict, and not that of its values."""
    return re.match(r"(\w+\.)*([dD]ict|Mapping)\b", table.type or "") is not None


def get_style(enum: Enum) -> str:
    return enum.styles.get("python", EnumStyle()).style or "enum"


def get_class_name(enum: Enum) -> str:
    """Return the class that an output defines for `enum`, or "" if it defines constants."""
    name = enum.styles.get("python", EnumStyle()).name or enum.name
    return "" if get_style(enum) == "constants" else escape_identifier(name.rpartition(".")[2])


def _escape_member(identifier: str, class_name: str) -> str:
    return (
        escape_member_name(identifier, class_name) if class_name else escape_identifier(identifier)
    )


def _make_defined_type(enum: Enum, qualifier: str = "") -> PythonType:
    """`qualifier` names the classes that enclose the definition, and ends with a dot."""
    class_name = get_class_name(enum)
    pattern = enum.styles.get("python", EnumStyle()).member or NamePattern()
    prefix = f"{qualifier}{class_name}." if class_name else qualifier
    members = {
        name: prefix + _escape_member(get_identifier(member, name, "python", pattern), class_name)
        for name, member in enum.by_name.items()
    }
    type_name = qualifier + class_name if get_style(enum) == "enum" else "int"
    return PythonType(type_name, type_name, members)


def _get_binding(enum: Enum, is_defined: bool) -> EnumBinding:
    """Return the imported file's binding, unless the schema's `python` key replaces it."""
    style = enum.styles.get("python", EnumStyle())
    imported = next(iter(enum.bindings.get("python", ())), None)
    module = style.module or (imported.module if imported else "")
    if imported and not (style.style or style.name or style.member):
        return imported._replace(module=module)
    kind = get_style(enum)
    name = "" if kind == "constants" else style.name or escape_identifier(enum.name)

    def format_member(member: Member) -> str:
        identifier = get_identifier(member, member.name, "python", style.member or NamePattern())
        # Hand-written integers can have names that an output would avoid.
        if is_defined or kind == "enum":
            identifier = _escape_member(identifier, name)
        return f"{name}.{identifier}" if name else identifier

    members = {
        member.declared_name or member.name: format_member(member) for member in enum.members
    }
    return EnumBinding(kind, name, members, module)
