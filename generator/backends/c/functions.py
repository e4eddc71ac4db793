"""Function declarations and definitions, as free functions or as methods."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from generator.backends.c.flags import plan_flags_body
from generator.backends.c.indexed import plan_indexed_body
from generator.backends.c.registration import (
    Registry,
    RegistrySearch,
    plan_registry,
    plan_registry_search,
)
from generator.backends.c.signature import Body, Signature
from generator.backends.c.switches import plan_integer_switch, plan_string_switch
from generator.backends.c.syntax import LINE_LENGTH, format_comment, format_declaration
from generator.backends.c.target import CTarget
from generator.backends.c.text_arrays import plan_text_array_body
from generator.backends.c.type_checks import check_signature, find_type_error
from generator.backends.c.types import CType
from generator.backends.lowering import LoweredFunction
from generator.ir import Function


class FunctionView(NamedTuple):
    signature: Signature
    body: Body
    doc: list[str]
    registry_searches: list[RegistrySearch]
    # The declarator in a header or a class, unless the user's code has it, and the definition's.
    declaration: str
    definition: str
    # For `valid` in C++: the specifier of an overload that takes the scoped enum itself.
    enum_overload: str

    @property
    def unused_parameters(self) -> list[str]:
        names = (*self.body.unused_parameters, *self.signature.lowered.unused_parameters)
        return list(dict.fromkeys(names))


def make_signatures(
    target: CTarget, functions: Iterable[LoweredFunction[CType]]
) -> dict[Function, Signature]:
    """Report and omit the functions or tables whose types are invalid."""
    signatures = {}
    for lowered in functions:
        signature = Signature(lowered, target.dialect)
        with target.diagnostics.collect_errors():
            if message := find_type_error(signature):
                raise signature.make_error(message, "correct `type`, `params` or `columns`")
            if lowered.function.linkage == "inline" and target.output.source:
                raise signature.make_error(
                    "`linkage: inline` conflicts with `source`", "remove one of them"
                )
            check_signature(signature)
            signatures[lowered.function] = signature
    return signatures


def plan_functions(
    target: CTarget, functions: Iterable[LoweredFunction[CType]]
) -> tuple[list[FunctionView], list[Registry]]:
    signatures, bodies = make_signatures(target, functions), dict[Function, Body]()
    for function, signature in signatures.items():
        if not function.overrides:
            with target.diagnostics.collect_errors():
                bodies[function] = _plan_body(target, signature)
    registries: dict[Function, Registry] = {}
    for function, signature in signatures.items():
        if function.overrides and function.overrides in signatures:
            registry = registries[function] = plan_registry(
                target, signature, signatures[function.overrides]
            )
            template = f"c/bodies/register_{target.output.language}.j2"
            bodies[function] = Body(
                template, plan_registry_search(signature, registry), headers=registry.headers
            )
    views = []
    for function in filter(bodies.__contains__, signatures):
        registers = filter(registries.__contains__, target.output.find_register_functions(function))
        searches = [
            plan_registry_search(signatures[function], registries[item]) for item in registers
        ]
        views.append(_plan_function(target, signatures[function], bodies[function], searches))
    return views, list(registries.values())


def _plan_body(target: CTarget, signature: Signature) -> Body:
    function = signature.lowered.function
    if function.kind == "count":
        return Body("c/bodies/count.j2", is_constexpr=True)
    if function.flag_enum:
        return plan_flags_body(signature)
    plan_switch = plan_string_switch if signature.text else plan_integer_switch
    if not target.output.is_namespace_scope:
        # The data of an index needs a namespace of its own.
        return plan_switch(signature)
    return (
        plan_text_array_body(target, signature)
        or plan_indexed_body(target, signature)
        or plan_switch(signature)
    )


def _plan_function(
    target: CTarget, signature: Signature, body: Body, searches: list[RegistrySearch]
) -> FunctionView:
    lowered, output, dialect = signature.lowered, target.output, target.dialect
    wrapper, kind, linkage = output.wrapper, lowered.function.kind, lowered.function.linkage
    if output.enclosing_classes:
        linkage = None
    is_inline = linkage == "inline" or (linkage is None and not output.source)
    is_instance_method = bool(wrapper and (wrapper.base or wrapper.instance) and kind != "register")
    is_constexpr = (
        dialect.has_cpp(11 if kind == "count" else 14)
        and body.is_constexpr
        and is_inline
        and not (is_instance_method or searches or signature.default_row)
        and _has_literal_types(target, signature)
    )
    member_specifiers = "static constexpr " if is_constexpr else "static "
    if output.enclosing_classes:
        inline = member_specifiers
    elif is_constexpr:
        inline = "constexpr "
    else:
        inline = "inline " if dialect.is_cpp else "static inline "
    parameters = [
        format_declaration(type_.name, name) for name, type_ in lowered.parameters.values()
    ]
    if not (parameters or dialect.is_cpp):
        parameters = ["void"]

    def format_declarator(specifiers: str, name: str, suffix: str = "", indent: int = 0) -> str:
        prefix = specifiers + format_declaration(signature.return_type.name, name)
        return _wrap_parameters(prefix, parameters, suffix, indent)

    const = " const" if is_instance_method else ""
    if wrapper and is_instance_method:
        declaration = format_declarator(
            "", lowered.name, " const override" if wrapper.base else const, indent=2
        )
    elif wrapper:
        declaration = format_declarator(member_specifiers, lowered.name, indent=2)
    else:
        declaration = format_declarator("", lowered.name)
    qualified_name = f"{target.class_name}::{lowered.name}" if wrapper else lowered.name
    storage_class = "static " if linkage == "static" and not wrapper else ""
    return FunctionView(
        signature=signature,
        body=body,
        doc=format_comment(lowered.function.description),
        registry_searches=searches,
        declaration=declaration if linkage in (None, "inline") or wrapper else "",
        definition=format_declarator(inline if is_inline else storage_class, qualified_name, const),
        enum_overload=inline
        if linkage in (None, "inline") and not wrapper and _needs_enum_overload(signature)
        else "",
    )


def _needs_enum_overload(signature: Signature) -> bool:
    if signature.lowered.function.kind != "valid":
        return False
    key_type = signature.key_type
    return key_type.enum is not None and key_type.enum.style == "scoped" and not key_type.is_enum


def _has_literal_types(target: CTarget, signature: Signature) -> bool:
    """Return whether every type is known to be valid in a `constexpr` function."""
    lowered = signature.lowered
    literal_names = {
        "bool",
        "std::string_view",
        *(enum.type for enum in target.references.values()),
    }
    result_type = lowered.result_type if lowered.convention == "optional" else signature.return_type
    types = (result_type, *(parameter.type for parameter in lowered.parameters.values()))
    return all(
        type_.is_pointer or type_.is_constant_data or type_.value_name in literal_names
        for type_ in types
    )


def _wrap_parameters(prefix: str, parameters: Sequence[str], suffix: str, indent: int) -> str:
    line = f"{prefix}({', '.join(parameters)}){suffix}"
    if indent + len(line) + 2 <= LINE_LENGTH or not parameters:
        return line
    newline = "\n" + " " * (indent + 4)
    fits_one_line = indent + len(line) - len(prefix) + 5 <= LINE_LENGTH
    return (
        f"{prefix}({newline}{(', ' if fits_one_line else ',' + newline).join(parameters)}){suffix}"
    )
