"""Enums as a FlatBuffers schema."""

from typing import NamedTuple

from generator.backends.comments import (
    COMMENT_WIDTH,
    describe_member,
    describe_retired_ids,
    format_line_comments,
    terminate_comment,
)
from generator.backends.identifiers import NameScope, to_ascii_identifier
from generator.backends.output_file import OutputFile
from generator.diagnostics import DiagnosticList
from generator.ir import Enum, Member, Model, Output

_TYPE_NAMES = frozendict({8: "byte", 16: "short", 32: "int", 64: "long"})


class MemberView(NamedTuple):
    name: str
    # The bit position for a flag; None for a mask, which `bit_flags` cannot express.
    value: int | None
    is_deprecated: bool
    doc: list[str]


class EnumView(NamedTuple):
    name: str
    type: str
    is_flags: bool
    doc: list[str]
    members: list[MemberView]
    retired: list[str]


class FileView(NamedTuple):
    doc: list[str]
    namespace: str
    enums: list[EnumView]


def plan_files(model: Model, output: Output, diagnostics: DiagnosticList) -> list[OutputFile]:
    enums = [_plan_enum(enum, NameScope(output.path, diagnostics)) for enum in output.define]
    view = FileView(_format_comment(output.doc), ".".join(output.namespace), enums)
    return [OutputFile(output.path, "fbs/schema.j2", view, _format_comment)]


def _format_comment(text: str, width: int = COMMENT_WIDTH, marker: str = "//") -> list[str]:
    # flatc copies docs verbatim into C++.
    lines = format_line_comments(text, marker, width)
    return [terminate_comment(line, "//", is_c=True) for line in lines]


def _plan_enum(enum: Enum, scope: NameScope) -> EnumView:
    members = sorted(enum.members, key=lambda member: member.value or 0)
    # flatc requires an unsigned type for flags. No flag is negative, so no value changes.
    sign = "u" if enum.flags or not enum.type.signed else ""
    return EnumView(
        name=enum.name,
        type=sign + _TYPE_NAMES[enum.type.bits],
        is_flags=enum.flags,
        doc=_format_comment(enum.doc, marker="///"),
        members=[_plan_member(enum, member, scope) for member in members],
        retired=_format_comment(describe_retired_ids(enum)),
    )


def _plan_member(enum: Enum, member: Member, scope: NameScope) -> MemberView:
    value = member.value or 0
    if enum.flags and value.bit_count() != 1:
        notice = f"{member.name} is {value:#x}, which is not a single bit."
        return MemberView(member.name, None, False, _format_comment(notice))
    aliases = f"\nAliases: {', '.join(member.aliases)}." if member.aliases else ""
    return MemberView(
        scope.declare(
            member.names.get("fbs") or to_ascii_identifier(member.name),
            f"`{enum}.{member.name}`",
            member.location,
        ),
        value.bit_length() - 1 if enum.flags else value,
        member.deprecated is not None,
        _format_comment(describe_member(member) + aliases, marker="///"),
    )
