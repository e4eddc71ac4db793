"""Finds the tables that convert one enum to another by name, so that ids need not be equal."""

from collections.abc import Iterable

from generator.commands.repository.binding import find_member
from generator.commands.repository.copies import EnumPair
from generator.commands.repository.enums import RepositoryEnum
from generator.frontends.scan import ScannedTable
from generator.ir import Member, Symbol, Value

# Keeps a lookup in constant time, however many tables use a name.
_MAX_ROWS_PER_NAME = 256


class ConversionIndex:
    def __init__(self, tables: Iterable[ScannedTable]) -> None:
        self._rows_by_name: dict[str, list[tuple[Value, ...]]] = {}
        for scanned in tables:
            # The index of an array is not written, and converts nothing.
            start = int(scanned.form == "array")
            for key, rows in scanned.table.entries.values():
                values = (key, *rows[0].cells)[start:]
                for value in values if len(values) > 1 else ():
                    if isinstance(value, Symbol):
                        self._rows_by_name.setdefault(value.name, []).append(values)

    def is_converted(self, pair: EnumPair, stem: str) -> bool:
        """Whether a row has the member `stem` of one enum, and its name or id in the other."""
        return any(
            self._has_row(enum, pair.get_other(enum), stem) for enum in (pair.first, pair.second)
        )

    def _has_row(self, enum: RepositoryEnum, other: RepositoryEnum, stem: str) -> bool:
        member, other_member = enum.members_by_stem[stem], other.members_by_stem[stem]
        for name in (member.declared_name, f"{enum.name}_{member.declared_name}"):
            for values in self._rows_by_name.get(name, ())[:_MAX_ROWS_PER_NAME]:
                references = _select_references(values, enum, member)
                others = _select_references(values, other, other_member)
                has_other_id = len(values) == 2 and other_member.value in values
                if references and (has_other_id or (others and len(references | others) > 1)):
                    return True
        return False


def _select_references(
    values: Iterable[Value], enum: RepositoryEnum, member: Member
) -> set[Symbol]:
    symbols = (value for value in values if isinstance(value, Symbol))
    return {symbol for symbol in symbols if find_member(enum, symbol) is member}
