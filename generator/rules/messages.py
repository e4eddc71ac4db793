"""The parts of messages that several rules share."""

from collections.abc import Collection

from generator.diagnostics import Note, format_list
from generator.ir import Enum, Member, Table, format_value


def format_names(names: Collection[str], limit: int = 8) -> str:
    return format_list((f"`{name}`" for name in names), limit)


def format_table(table: Table) -> str:
    return f"{'table' if table.hand_written else 'mapping'} `{table.name}`"


def format_pair(table: Table, key: str) -> str:
    result = format_value(table.entries[key].rows[0].result)
    return f"{format_table(table)} maps `{key}` to `{result}`"


def make_member_note(enum: Enum, member: Member) -> Note:
    return Note(member.location, f"`{enum}.{member.name}` is defined here")
