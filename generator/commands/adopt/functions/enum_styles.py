"""Infers from a table's symbols how generated functions refer to an enum."""

import re
from collections.abc import Mapping

from generator.commands.adopt.candidates import Candidate, TypedColumn
from generator.commands.adopt.catalog import EnumCatalog
from generator.commands.adopt.column_types import split_symbol
from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.functions.c_syntax import is_declared_in_file, is_integer_type
from generator.commands.adopt.name_patterns import (
    derive_type_name,
    find_common_prefix,
    split_qualified_name,
)
from generator.commands.adopt.schema_enums import ImportedEnum
from generator.commands.adopt.sources import TableFile, is_header
from generator.ir import EnumStyle, Symbol, Value

_NON_ENUM_TYPE = re.compile(r".*[*<].*|(std::)?string\w*|float|double")


def set_enum_style(column: TypedColumn, file: TableFile, symbol: Symbol) -> None:
    """Record on the declared enum of `column` what `symbol`, one of its members, shows."""
    enum = column.type
    assert isinstance(enum, ImportedEnum)
    if file.is_python:
        style = _infer_python_style(symbol.scope)
        bindings = enum.source.scanned.declaration.bindings.get("python")
        kind = bindings[0].style if bindings else style.style
        enum.styles.setdefault("python", style._replace(style=kind))
    elif enum.source.is_idl:
        is_scoped = symbol.scope[-1:] == (enum.source.name,) and enum.file.suffix == ".fbs"
        enum.styles.setdefault("c", EnumStyle("scoped" if is_scoped else None))
    else:
        binding = enum.source.scanned.declaration.bindings["c"][0]
        qualifier = next(iter(binding.members.values())).rpartition("::")[0]
        if qualifier and not binding.type and (enum.is_listed or not is_header(enum.file)):
            raise InexactError("its enum has no name that could qualify the members")
        enum.styles.setdefault("c", EnumStyle(binding.style, binding.type or "int"))
        if not is_header(enum.file):
            # An output would include the file that an import names.
            enum.readings = [item for item in enum.readings if item in ("mirrored", "listed")]


def bind_undeclared_enum(
    candidate: Candidate,
    catalog: EnumCatalog,
    column: TypedColumn,
    type_name: str,
    symbols: Mapping[Value, Symbol],
    miss_symbols: Mapping[Symbol, Symbol],
) -> TypedColumn:
    """Return `column` with an enum of `symbols`, or unchanged if they are other constants."""
    file = candidate.file
    first, *_ = symbols.values()
    if not all(map(split_symbol, symbols.values())):
        raise InexactError("it has an expression")
    if file.is_c_family and any(is_declared_in_file(file, item.name) for item in symbols.values()):
        raise InexactError("it refers to a declaration in its own file")
    if any(symbol.scope != first.scope for symbol in symbols.values()):
        raise InexactError("its symbols may be of different enums")
    if file.is_python:
        style = _infer_python_style(first.scope)
    elif _NON_ENUM_TYPE.fullmatch(type_name) and not first.scope:
        return column
    else:
        style = _infer_c_style(first.scope, type_name)
    is_typed = not is_integer_type(style.name or "int")
    prefix = find_common_prefix([symbol.name for symbol in symbols.values()])
    members = {value: symbol.name for value, symbol in symbols.items()}
    members |= {
        value: symbol.name
        for value, symbol in miss_symbols.items()
        if (prefix or first.scope)
        and symbol.scope == first.scope
        and symbol.name.startswith(prefix)
    }
    name = split_qualified_name(style.name or "")[-1] if is_typed else derive_type_name(prefix)
    # Plain integers of two tables need not belong together.
    group = candidate.scanned.scope * file.is_c_family if is_typed else (candidate, column.name)
    enum = catalog.get_undeclared_enum((style, group), name, candidate.location)
    enum.styles["python" if file.is_python else "c"] = style
    enum.add_identifiers(members.values())
    return column._replace(type=enum, members=members)


def _infer_c_style(scope: tuple[str, ...], type_name: str) -> EnumStyle:
    qualifier = "::".join(scope)
    if not scope and type_name:
        return EnumStyle("macros" if "::" in type_name else "plain", type_name)
    if scope and type_name.rpartition("::")[0] == qualifier:
        return EnumStyle("plain", type_name)
    if scope and split_qualified_name(type_name)[-1:] == scope[-1:]:
        return EnumStyle("scoped", qualifier)
    raise InexactError("the type of its symbols is unknown")


def _infer_python_style(scope: tuple[str, ...]) -> EnumStyle:
    """Split `scope` into a module and trailing capitalized class names."""
    module_depth = len(scope)
    while module_depth > 1 and scope[module_depth - 1][:1].isupper():
        module_depth -= 1
    module, class_name = ".".join(scope[:module_depth]), ".".join(scope[module_depth:])
    if not module:
        raise InexactError("the module of its symbols is unknown")
    return EnumStyle("enum" if class_name else "constants", class_name or None, module=module)
