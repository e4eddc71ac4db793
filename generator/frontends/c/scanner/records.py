"""Splits struct initializers into named columns."""

import re
from collections.abc import Callable, Sequence

from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import Tokens
from generator.frontends.c.scanner.values import parse_value, split_aggregate
from generator.frontends.validation import MAX_DEPTH
from generator.ir import NULL_SYMBOL, ListValue, Symbol, Value

_MAX_COLUMN_COUNT = MAX_DEPTH
_FIELD = re.compile(r"\(\s*+\*\s*+(\w++)\s*+\)|(\w++)\s*+(?:\[[^]]*+\]\s*+)*+(?:,|$)")


def find_field_names(source: Source, type_name: str) -> list[str]:
    """Return the fields of the struct `type_name` if the file defines it as plain data."""
    body = source.struct_bodies.get(re.split(r"[\s:]", type_name)[-1], "")
    declarations = [re.sub(r"<.*>", " ", item).strip() for item in body.split(";")[:-1]]
    if any(
        re.search(r"[=:](?<!::)(?!:)|\bstatic\b|\((?!\s*\*)(?<!\)\()", item)
        for item in declarations
    ):
        return []
    return [
        pointer or name
        for item in declarations
        for pointer, name in _FIELD.findall(item)[: 1 if "(" in item else None]
    ]


def split_records(
    results: Sequence[Tokens], get_field_names: Callable[[], list[str]]
) -> tuple[list[str], list[tuple[Value, ...]]] | None:
    """Return the column names and the cells of `results`, if all of them are aggregates."""
    aggregates = [split_aggregate(result) for result in results]
    if not any(aggregates) or None in aggregates:
        return None
    field_names = get_field_names()
    records = [_parse_record(aggregate or (), field_names) for aggregate in aggregates]
    names = list(dict.fromkeys(name for record in records for name in record))
    if names == ["0"] or len(names) > _MAX_COLUMN_COUNT:
        return None
    zeros = {
        name: _get_zero([record[name] for record in records if name in record]) for name in names
    }
    return names, [tuple((zeros | record).values()) for record in records]


def _parse_record(fields: Sequence[Tokens], field_names: list[str]) -> dict[str, Value]:
    record: dict[str, Value] = {}
    index = 0
    for tokens in fields:
        name = field_names[index] if index < len(field_names) else str(index)
        if len(tokens) > 3 and (tokens[0].text, tokens[2].text) == (".", "="):
            name, tokens = tokens[1].text, tokens[3:]
            index = field_names.index(name) if name in field_names else index
        record[name] = parse_value(tokens)
        index += 1
    return record


def _get_zero(values: Sequence[Value]) -> Value:
    """Return the value of an omitted field, judging its type by the `values` of other rows."""
    for value in values:
        if isinstance(value, int | float):
            return type(value)()
        if isinstance(value, ListValue):
            return ListValue(())
        if isinstance(value, Symbol) and value.name.startswith("sizeof"):
            return 0
    return NULL_SYMBOL
