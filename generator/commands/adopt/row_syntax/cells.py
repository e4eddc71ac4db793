"""Splits the cells of a column into their values and the one pattern that regenerates them."""

import ast
import math
import re
import warnings
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from generator.backends.row_lists import format_c_string
from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.row_syntax.tokens import (
    CLOSING_BRACKETS,
    Token,
    decode_text,
    find_closing_bracket,
    join_tokens,
    split_tokens,
)
from generator.frontends.tables import format_excerpt
from generator.ir import NULL_SYMBOL, CellPattern, ListValue, Symbol, Value, find_narrowest_type
from generator.schema.fields import is_symbol

_INTEGER = re.compile(r"(-?(?:0|[1-9]\d*|(0x)[0-9a-fA-F]+))([uUlL]*)")
_FLOAT = re.compile(r"(-?(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?)([fFlL]?)")
_MAX_DEPTH = 3
# Their values depend on the position of the code.
POSITION_MACROS = re.compile(r"\b__(?:LINE|FILE|COUNTER|PRETTY_FUNCTION)__\b")


class Atom(NamedTuple):
    # A symbol has its complete text as its name.
    value: Value
    prefix: str = ""
    suffix: str = ""


class Group(NamedTuple):
    # A bracket, optionally after a name.
    opening: str
    items: list[Cell]


type Cell = Atom | Group


class ParsedColumn(NamedTuple):
    pattern: CellPattern
    values: list[Value]


def parse_cell(tokens: list[Token], is_python: bool, depth: int = 0) -> Cell:
    texts = [token.text for token in tokens]
    has_name = len(tokens) > 2 and tokens[0].kind == "word"
    is_group = len(tokens) > 1 and texts[has_name] in CLOSING_BRACKETS and depth < _MAX_DEPTH
    if is_group and find_closing_bracket(tokens, has_name) == len(tokens) - 1:
        opening = "".join(texts[: has_name + 1])
        parts = split_tokens(tokens[has_name + 1 : -1], ",")
        items = [parse_cell(part, is_python, depth + 1) for part in parts]
        if opening == "(" and len(items) == 1 and texts[-2] != ",":
            return items[0]
        # In C these brackets are the comma operator or a subscript.
        if (is_python and not has_name) or opening[-1] == "{" or (has_name and opening[-1] == "("):
            return Group(opening, items)
    elif atom := _parse_atom(tokens, is_python):
        return atom
    raise InexactError(f"{format_excerpt(join_tokens(tokens))} is not a literal or a name")


def _parse_atom(tokens: list[Token], is_python: bool) -> Atom | None:
    kinds, text = {token.kind for token in tokens}, join_tokens(tokens)
    if kinds == {"string"}:
        return _parse_string(tokens, is_python)
    if kinds == {"number"} and len(tokens) == 1:
        return _parse_number(text, is_python)
    if text in (("True", "False") if is_python else ("true", "false")):
        return Atom(text.lower() == "true")
    if POSITION_MACROS.search(text):
        return None
    prefix = "&" * text.startswith("& ")
    name = text.removeprefix("& ")
    is_one_name = len(tokens) == 1 or not is_python
    if tokens and is_one_name and is_symbol(name) and Symbol(name) != NULL_SYMBOL:
        return Atom(Symbol(name), prefix)
    return None


def _parse_string(tokens: list[Token], is_python: bool) -> Atom | None:
    literals = [decode_text(token.text) for token in tokens]
    try:
        with warnings.catch_warnings(action="ignore"):
            pieces = [ast.literal_eval(literal) for literal in literals]
        text = "".join(pieces)
        text.encode()
    except SyntaxError, ValueError:
        return None
    # C has other escapes than Python, so only a literal that is regenerated as it is qualifies.
    return Atom(text) if is_python or [*map(format_c_string, pieces)] == literals else None


def _parse_number(text: str, is_python: bool) -> Atom | None:
    if len(text) > 64:
        return None
    if match := _INTEGER.fullmatch(text):
        value = int(match[1], 0)
        prefix = "0x" if match[2] else ""
        return Atom(value, prefix, match[3]) if find_narrowest_type([value]) else None
    if (match := _FLOAT.fullmatch(text)) and math.isfinite(number := float(match[1])):
        is_exact = is_python or Decimal(repr(number)) == Decimal(match[1])
        return Atom(number, suffix=match[2]) if is_exact else None
    return None


def merge_column(cells: Sequence[Cell]) -> ParsedColumn:
    """Return the scalars or the lists in `cells`, which must all have one type and one pattern."""
    groups = [cell for cell in cells if isinstance(cell, Group)]
    if not groups:
        return _merge_atoms(cells)
    opening = groups[0].opening
    if len(groups) < len(cells) or any(group.opening != opening for group in groups):
        raise InexactError("the cells of a column have different forms")
    pattern, values = _merge_atoms([item for group in groups for item in group.items])
    pattern = pattern._replace(opening=opening, closing=CLOSING_BRACKETS[opening[-1]])
    if len(opening) > 1 and all(len(group.items) == 1 for group in groups):
        return ParsedColumn(pattern, values)
    items = iter(values)
    lists = (ListValue(tuple([next(items) for _ in group.items])) for group in groups)
    return ParsedColumn(pattern, list(lists))


def merge_results(cells: Sequence[Cell]) -> tuple[CellPattern | None, list[ParsedColumn]]:
    """Return the brackets of the records in `cells` and their columns, or None and one column."""
    groups = [cell for cell in cells if isinstance(cell, Group)]
    shapes = {(group.opening, len(group.items)) for group in groups}
    if len(groups) == len(cells) and len(shapes) == 1:
        ((opening, length),) = shapes
        is_uniform = len({_get_kind(item) for group in groups for item in group.items}) == 1
        if length > 1 and not (is_uniform and (opening == "[" or length > 4)):
            pattern = CellPattern(opening, closing=CLOSING_BRACKETS[opening[-1]])
            return pattern, merge_fields([group.items for group in groups])
    return None, [merge_column(cells)]


def merge_fields(records: Sequence[Sequence[Cell]]) -> list[ParsedColumn]:
    if len(set(map(len, records))) > 1:
        raise InexactError("its rows have different numbers of cells")
    return [merge_column(cells) for cells in zip(*records, strict=True)]


def _get_kind(cell: Cell) -> object:
    return (type(cell.value), cell.prefix, cell.suffix) if isinstance(cell, Atom) else None


def _merge_atoms(cells: Sequence[Cell]) -> ParsedColumn:
    atoms = [cell for cell in cells if isinstance(cell, Atom)]
    if len(atoms) < len(cells):
        raise InexactError("it has nested lists")
    if len(set(map(_get_kind, atoms))) > 1:
        raise InexactError("a column mixes types or notations")
    pattern = (
        CellPattern(prefix=atoms[0].prefix, suffix=atoms[0].suffix) if atoms else CellPattern()
    )
    return ParsedColumn(pattern, [atom.value for atom in atoms])
