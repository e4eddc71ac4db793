"""Enum definitions in C and C++."""

from typing import NamedTuple

from generator.backends.c.references import get_end_value
from generator.backends.c.syntax import (
    escape_identifier,
    format_comment,
    format_guard,
    format_int_type,
    format_integer,
    format_string,
    get_conditions,
)
from generator.backends.c.target import CTarget
from generator.backends.comments import describe_member, describe_retired_ids, to_single_line
from generator.ir import Enum, EnumStyle, Member

_MAX_DEPRECATION_LENGTH = 200


class Constant(NamedTuple):
    name: str
    # Empty for an enumerator that is one more than the previous one.
    value: str
    doc: tuple[str, ...] = ()
    attribute: str = ""
    guard: str = ""


class EnumView(NamedTuple):
    template: str
    doc: list[str]
    type: str
    underlying_type: str
    is_scoped: bool
    # Whether `type` is a typedef, which unlike a C enum has the declared width.
    has_typedef: bool
    members: list[Constant]
    retired: list[str]
    end: Constant | None
    end_is_macro: bool
    text_macros: list[Constant]
    has_operators: bool


def plan_enum(target: CTarget, enum: Enum) -> EnumView:
    reference, is_cpp = target.references[enum], target.dialect.is_cpp
    underlying_type, is_macros = format_int_type(enum.type), reference.style == "macros"
    is_named = reference.type != underlying_type
    if is_named:
        target.scope.declare(reference.type.removeprefix("enum "), f"enum `{enum}`", enum.location)
    scope = target.create_scope() if reference.style == "scoped" else target.scope
    members, implicit_value = [], 0 if enum.has_auto_ids and not is_macros else None
    for member in enum.members:
        value = format_integer(member.value or 0, hexadecimal=enum.flags)
        if is_macros and is_named:
            value = f"({target.dialect.format_cast(reference.type, value)})"
        elif is_macros and value.startswith("-"):
            value = f"({value})"
        attribute = (
            _format_attribute(member) if target.dialect.has_cpp(17) and not is_macros else ""
        )
        for name in (member.name, *member.aliases):
            identifier = reference.members[name].rpartition(":")[2]
            scope.declare(identifier, f"`{enum}.{name}`", member.location)
            doc = describe_member(member) if name == member.name else f"Same as {member.name}."
            is_implicit = name == member.name and member.value == implicit_value
            doc_lines, guard = tuple(format_comment(doc)), format_guard(get_conditions(member))
            members.append(
                Constant(identifier, "" if is_implicit else value, doc_lines, attribute, guard)
            )
        if implicit_value is not None:
            # After a conditional member, the next id must not depend on the build.
            implicit_value = -1 if member.condition else (member.value or 0) + 1
    end = _plan_end_marker(target, enum)
    if end and reference.extra_labels:
        # An implicit value needs no change when a member is appended.
        last = enum.members[-1]
        is_implicit = not last.condition and last.value == get_end_value(enum) - 1
        members.append(end._replace(value="" if is_implicit else end.value))
    return EnumView(
        template=f"c/enums/{'macros' if is_macros else 'cpp' if is_cpp else 'c'}.j2",
        doc=format_comment(enum.doc),
        type=reference.type,
        underlying_type=underlying_type,
        is_scoped=reference.style == "scoped",
        has_typedef=is_named and not reference.type.startswith("enum "),
        members=members,
        retired=format_comment(describe_retired_ids(enum)),
        end=None if reference.extra_labels else end,
        end_is_macro=is_macros or not is_cpp,
        text_macros=_plan_text_macros(target, enum),
        has_operators=enum.flags and is_cpp and not is_macros,
    )


def _format_attribute(member: Member) -> str:
    if member.deprecated is None:
        return ""
    message = to_single_line(member.deprecated)[:_MAX_DEPRECATION_LENGTH]
    return f" [[deprecated({format_string(message)})]]" if message else " [[deprecated]]"


def _plan_end_marker(target: CTarget, enum: Enum) -> Constant | None:
    name = enum.styles.get("c", EnumStyle()).end
    if not name:
        return None
    name = escape_identifier(name, "windows", "globals")
    target.scope.declare(name, f"the end marker of `{enum}`", enum.location)
    return Constant(name, format_integer(get_end_value(enum)))


def _plan_text_macros(target: CTarget, enum: Enum) -> list[Constant]:
    macros = target.references[enum].text_macros
    return [
        Constant(
            target.scope.declare(
                macros[member.name], f"the text of `{member.name}`", member.location
            ),
            format_string(member.text),
        )
        for member in (enum.members if macros else ())
    ]
