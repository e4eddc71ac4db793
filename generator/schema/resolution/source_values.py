"""Converts the keys and cells of a hand-written table to the types that a mapping declares."""

from collections.abc import Iterable, Iterator, Mapping

from generator.ir import (
    NULL_SYMBOL,
    CheckedConstant,
    Enum,
    ListType,
    ListValue,
    Member,
    Symbol,
    Type,
    Value,
    find_narrowest_type,
    format_value,
)
from generator.rules.mirror import index_expected_names
from generator.rules.name_matching import match_names
from generator.rules.shifted import index_members_by_id


class ValueConverter:
    """Converts the values of one column, whose names may share a prefix or a suffix."""

    def __init__(
        self,
        type_: Type,
        values: Iterable[Value],
        constants: Mapping[Symbol, int | str],
        pairs: Mapping[str, str],
    ) -> None:
        """`pairs` has the identifiers that the table's language uses for renamed members."""
        self._type, self._constants = type_, constants
        self._members: dict[str | int, Member] = {}
        enum = type_.element if isinstance(type_, ListType) else type_
        if isinstance(enum, Enum):
            self._index_members(enum, [*_iter_scalars(values)], pairs)

    def _index_members(self, enum: Enum, values: list[Value], pairs: Mapping[str, str]) -> None:
        index = index_expected_names(enum, pairs, lambda item: (*item.names.values(), item.name))
        candidates = {name: items[0] for name, items in index.items()}
        exact = {member.declared_name: member for member in (*enum.excluded, *enum.members)}
        if any(isinstance(value, str) for value in values):
            exact |= {member.text: member for member in reversed(enum.members)}
        names = {name for value in values if isinstance(name := _get_name(value), str)}
        is_exact = not pairs and names <= exact.keys() - {""}
        matches = {} if is_exact else match_names(names, candidates)
        self._members.update((name, candidates[other]) for name, other in matches.items())
        self._members.update(
            (name, exact[name]) for name in names & exact.keys() - {"", *pairs.values()}
        )
        self._members.update(
            (member.value or 0, member) for member in (*enum.excluded, *enum.retired)
        )
        self._members.update(index_members_by_id(enum).items())

    def convert_value(self, value: Value) -> Value | None:
        """Return None if `value` does not have the column's type."""
        if not isinstance(self._type, ListType):
            return self._convert_scalar(self._type, value)
        if not isinstance(value, ListValue):
            return None
        items = [self._convert_scalar(self._type.element, item) for item in value.items]
        return None if None in items else ListValue(tuple(i for i in items if i is not None))

    def _convert_scalar(self, type_: Type, value: Value) -> Value | None:
        if isinstance(type_, Enum):
            name = _get_name(value)
            is_id = isinstance(value, CheckedConstant) and name not in self._members
            key = value.value if is_id and isinstance(value, CheckedConstant) else name
            return None if key is None else self._members.get(key)
        if isinstance(value, Symbol) and type_ != "symbol":
            value = self._constants.get(value, value)
        match type_, value:
            case "symbol", Symbol():
                return value
            case "symbol", CheckedConstant(kind="constant"):
                return Symbol(value.operand)
            case "symbol", 0:
                return NULL_SYMBOL
            case "symbol", _:
                # Any other constant is opaque too, so that a column may mix types.
                return Symbol(f'"{value}"' if isinstance(value, str) else format_value(value))
            case "string", str(text) if text == text.encode(errors="replace").decode():
                return text
            case "bool", int(number) if number in (0, 1):
                return bool(number)
            case (("int" | "float"), (CheckedConstant(number) | int(number))) if (
                find_narrowest_type([number])
            ):
                return int(number) if type_ == "int" else float(number)
            case "float", float():
                return value
        return None


def _get_name(value: Value) -> str | int | None:
    """Return the name, the text or the id by which `value` denotes a member."""
    match value:
        case Symbol(name) if value != NULL_SYMBOL:
            return name
        case CheckedConstant(kind="constant"):
            return value.operand
        case str() | int() if not isinstance(value, bool):
            return value
    return None


def _iter_scalars(values: Iterable[Value]) -> Iterator[Value]:
    for value in values:
        yield from value.items if isinstance(value, ListValue) else (value,)
