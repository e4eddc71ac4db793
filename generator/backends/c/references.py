"""How an output refers to an enum that it, another output or an included header declares."""

import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import filterfalse

from generator.backends.c.includes import is_standard_header
from generator.backends.c.syntax import (
    ReservedSet,
    escape_identifier,
    format_int_type,
    format_integer,
)
from generator.backends.identifiers import get_identifier
from generator.ir import Enum, EnumBinding, EnumStyle, IntType, Model, Output
from generator.naming import NamePattern

_MACRO_RESERVED: tuple[ReservedSet, ...] = ("windows", "calls", "globals")


@dataclass(frozen=True, eq=False)
class EnumReference:
    enum: Enum
    # scoped, plain or macros; "literals" if the output has no names for the members.
    style: str
    type: str
    # The expression for each member, and for each alias if a generated header defines it.
    members: Mapping[str, str]
    # The macros that contain the members' texts, if any.
    text_macros: Mapping[str, str] = frozendict()
    # The enumerators that are not members, which an exhaustive switch also lists.
    extra_labels: tuple[str, ...] = ()
    # Whether its ids are declared in code that opmap does not generate.
    is_external: bool = False
    # The constant that is one past the highest id, if there is one.
    end: str = ""
    # The header to include; empty if the output's `includes` provide it.
    header: str = ""

    @property
    def has_unchecked_ids(self) -> bool:
        """Whether the schema lists ids that no import has compared with the declaration."""
        return self.is_external and self.enum.has_ids and "c" not in self.enum.bindings


def get_namespace(output: Output) -> list[str]:
    if output.site:
        return list(output.namespace)
    return [escape_identifier(part, "windows", "globals") for part in output.namespace]


def get_include_path(path: str, including_path: str) -> str:
    return posixpath.relpath(f"/{path}", posixpath.dirname(f"/{including_path}"))


def find_defining_outputs(enum: Enum, output: Output, model: Model) -> list[Output]:
    """Return the outputs whose definition of `enum` is valid in the language of `output`."""
    languages = ("c", output.language)
    return [
        other for other in model.outputs if enum in other.define and other.language in languages
    ]


def is_included(header: Output, output: Output, includes: Iterable[str]) -> bool:
    directory = posixpath.dirname(output.path)
    return any(
        posixpath.normpath(posixpath.join(directory, name)) == header.path
        or f"/{name}".endswith(f"/{header.path}")
        for name in (include.strip("<>") for include in includes)
    )


def make_defined_reference(enum: Enum, output: Output) -> EnumReference:
    """Refer to `enum` from inside the output that defines it."""
    options, is_cpp = enum.styles.get("c", EnumStyle()), output.language == "cpp"
    style = options.style or "scoped"
    if not is_cpp:
        # C has no scoped enums, and its enumerators are ints, so wider ids become typed macros.
        fits_int = all(IntType().can_represent(member.value or 0) for member in enum.members)
        style = "plain" if fits_int and style != "macros" else "macros"
    scope_set: ReservedSet = "used" if output.namespace and style != "macros" else "globals"
    name = (options.name or enum.name).replace("::", " ").split()[-1]
    type_name = escape_identifier(name, "windows", scope_set)
    pattern = options.member or NamePattern("" if style == "scoped" else f"{name}_")
    # `push_macro` protects enumerators from the macros of windows.h, but cannot protect a macro.
    reserved = () if style == "scoped" else (scope_set,) if style == "plain" else _MACRO_RESERVED
    qualifier = f"{type_name}::" if style == "scoped" else ""
    members = {
        name: qualifier + escape_identifier(get_identifier(member, name, "c", pattern), *reserved)
        for name, member in enum.by_name.items()
    }
    text_macros = {
        name: escape_identifier(macro, *_MACRO_RESERVED)
        for name, macro in _get_text_macros(enum, options).items()
    }
    if options.style == "macros" and not options.name:
        type_name = format_int_type(enum.type)
    elif (
        not is_cpp
        and style == "plain"
        and not enum.flags
        and (options.name or "").startswith("enum ")
    ):
        type_name = f"enum {type_name}"
    end = escape_identifier(options.end, "windows", "globals") if options.end else ""
    extra_labels = (end,) if end and _has_end_enumerator(enum, options, style, is_cpp) else ()
    return EnumReference(enum, style, type_name, members, text_macros, extra_labels, end=end)


def get_end_value(enum: Enum) -> int:
    return max(-1, *(member.value or 0 for member in (*enum.members, *enum.retired))) + 1


def _has_end_enumerator(enum: Enum, options: EnumStyle, style: str, is_cpp: bool) -> bool:
    fits = (enum.type if is_cpp else IntType()).can_represent(get_end_value(enum))
    return options.style == style == "plain" and fits and not enum.flags


def make_generated_reference(enum: Enum, definer: Output, output: Output) -> EnumReference:
    """Refer to `enum` as another output defines it."""
    reference = make_defined_reference(enum, definer)
    if definer.path != output.path and not is_included(definer, output, output.includes):
        reference = replace(reference, header=get_include_path(definer.path, output.path))
    scopes = [*get_namespace(definer), *definer.enclosing_classes]
    if reference.style == "macros" or not scopes:
        return reference
    qualifier = "::".join([*scopes, ""])
    members = {name: qualifier + expression for name, expression in reference.members.items()}
    labels = tuple(qualifier + label for label in reference.extra_labels)
    qualified = replace(
        reference,
        type=qualifier + reference.type,
        members=members,
        extra_labels=labels,
        end=reference.end and qualifier + reference.end,
    )
    return _remove_namespace(qualified, output)


def make_imported_reference(
    enum: Enum, bindings: list[EnumBinding], output: Output, model: Model
) -> EnumReference:
    """Refer to an imported enum as its header, flatc or protoc declares it."""
    options = enum.styles.get("c", EnumStyle())
    binding = next((other for other in bindings if other.style == options.style), bindings[0])
    # If a C or C++ output defines the enum, the pattern describes that definition.
    is_defined = any(
        enum in other.define and other.language in ("c", "cpp") for other in model.outputs
    )
    if options.member and not is_defined:
        binding = _apply_member_pattern(enum, binding, options.member)
    member_ids = {member.value for member in enum.members}
    excluded = {
        member.value: binding.members[member.declared_name]
        for member in enum.excluded
        if binding.type and member.value is not None and member.value not in member_ids
    }
    reference = EnumReference(
        enum=enum,
        style=binding.style,
        type=options.name or binding.type or format_int_type(enum.type),
        members={member.name: binding.members[member.declared_name] for member in enum.members},
        extra_labels=(*excluded.values(), *binding.sentinels),
        is_external=True,
        end=_qualify_like(binding, options.end) if options.end and not is_defined else "",
        header="" if not output.site and has_user_includes(output, model) else binding.module,
    )
    return _remove_namespace(reference, output)


def _qualify_like(binding: EnumBinding, enumerator: str) -> str:
    return "".join(next(iter(binding.members.values())).rpartition("::")[:2]) + enumerator


def _apply_member_pattern(enum: Enum, binding: EnumBinding, pattern: NamePattern) -> EnumBinding:
    """Rename the enumerators, as options such as `flatc --no-prefix` do."""

    def rename_enumerator(expression: str, name: str) -> str:
        qualifier = "".join(expression.rpartition("::")[:2])
        # flatc and protoc escape a keyword even where a prefix makes it harmless.
        is_escaped = expression.endswith(f"{name}_")
        return qualifier + pattern.format_name(name) + ("_" if is_escaped else "")

    members = {
        member.declared_name: rename_enumerator(binding.members[member.declared_name], member.name)
        for member in (*enum.members, *enum.excluded)
    }
    sentinels = (
        rename_enumerator(name, name.rpartition("_")[2])
        if name.endswith(("_NONE", "_ANY"))
        else name
        for name in binding.sentinels
        # Without a prefix, flatc does not emit its two.
        if pattern.prefix or not name.endswith(("_NONE", "_ANY"))
    )
    return binding._replace(members=members, sentinels=tuple(sentinels))


def has_user_includes(output: Output, model: Model) -> bool:
    """Return whether `includes` reaches a header whose declarations opmap does not know."""
    visited, pending = {output}, [output]
    while pending:
        current = pending.pop()
        for name in filterfalse(is_standard_header, current.includes):
            headers = {other for other in model.outputs if is_included(other, current, [name])}
            if not headers or any(header.template for header in headers):
                return True
            pending += headers - visited
            visited |= headers
    return False


def make_included_reference(enum: Enum, output: Output) -> EnumReference:
    """Refer to an enum that the output's `includes` declare, as its `c` key describes it."""
    options = enum.styles.get("c")
    if options is None:
        return replace(make_defined_reference(enum, output), is_external=True)
    style = options.style or ("scoped" if output.language == "cpp" else "plain")
    type_name = options.name or (format_int_type(enum.type) if style == "macros" else enum.name)
    name = type_name.removeprefix("enum ")
    qualifier = {"scoped": f"{name}::", "plain": "".join(name.rpartition("::")[:2])}.get(style, "")
    pattern = options.member or NamePattern("" if style == "scoped" else f"{enum.name}_")
    reference = EnumReference(
        enum=enum,
        style=style,
        type=type_name,
        members={
            member.name: qualifier + get_identifier(member, member.name, "c", pattern)
            for member in enum.members
        },
        text_macros=_get_text_macros(enum, options),
        extra_labels=(qualifier + options.end,) if options.end and style != "macros" else (),
        is_external=True,
        end=qualifier + options.end if options.end else "",
    )
    return _remove_namespace(reference, output)


def make_literal_reference(enum: Enum) -> EnumReference:
    members = {
        member.name: f"{format_integer(member.value or 0)} /* {member.name} */"
        for member in enum.members
    }
    return EnumReference(enum, "literals", format_int_type(enum.type), members)


def _get_text_macros(enum: Enum, options: EnumStyle) -> dict[str, str]:
    if not options.text:
        return {}
    return {member.name: options.text.format_name(member.name) for member in enum.members}


def _remove_namespace(reference: EnumReference, output: Output) -> EnumReference:
    """Remove the qualifier of the output's own namespace."""
    if not output.namespace:
        return reference
    prefix = "::".join([*get_namespace(output), ""])
    return replace(
        reference,
        type=reference.type.removeprefix(prefix),
        end=reference.end.removeprefix(prefix),
        members={name: member.removeprefix(prefix) for name, member in reference.members.items()},
        extra_labels=tuple(label.removeprefix(prefix) for label in reference.extra_labels),
    )
