"""Resolves the names of a file's own enumerators, constants and integer typedefs."""

import re
from functools import cached_property

from generator.frontends.c.scanner.expressions import evaluate_tokens, parse_int_type
from generator.frontends.c.scanner.preprocessor import Branches
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import Tokens, UnreadableCodeError
from generator.frontends.evaluation import Integer
from generator.ir import IntType

_TYPE_ALIASES = (
    re.compile(r"typedef\s(?P<type>[\w\s:]{1,60})\s(?P<name>\w++)\s*+;"),
    re.compile(r"using\s++(?P<name>\w++)\s*+=(?P<type>[\w\s:]{1,60});"),
)


class ConstantIndex:
    """Declarations must be added in source order."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._values: dict[str, tuple[Branches, Integer | None]] = {}

    def add_value(self, name: str, offset: int, value: Integer | None) -> None:
        qualified_name = "::".join((*self._get_scope(offset), name))
        self._values[qualified_name] = self._source.preprocessor.get_branches(offset), value

    def find_value(self, name: str, offset: int) -> Integer | None:
        scope = () if name.startswith("::") else self._get_scope(offset)
        for depth in range(len(scope), -1, -1):
            if entry := self._values.get("::".join((*scope[:depth], name.removeprefix("::")))):
                branches, value = entry
                return value if self._source.preprocessor.is_visible(branches, offset) else None
        return None

    def find_type(self, type_name: str) -> IntType | None:
        if not type_name:
            return None
        return parse_int_type(type_name) or self._type_aliases.get(type_name)

    def evaluate_expression(self, tokens: Tokens, offset: int) -> Integer | None:
        """Evaluate `tokens` with the macros and names that are visible at `offset`."""
        try:
            tokens = self._source.expander.expand_tokens(tokens, offset, "all")
        except UnreadableCodeError:
            return None
        return evaluate_tokens(tokens, lambda name: self.find_value(name, offset))

    def _get_scope(self, offset: int) -> tuple[str, ...]:
        context = self._source.blocks.get_context(offset)
        # The offset of a block stands for its name.
        blocks = map(str, context.braces) if context.owner == "function" else ()
        return (*context.scope, *blocks)

    @cached_property
    def _type_aliases(self) -> dict[str, IntType | None]:
        aliases: dict[str, IntType | None] = {}
        for pattern in _TYPE_ALIASES:
            for match in self._source.find_keywords(pattern):
                int_type = parse_int_type(match["type"])
                if aliases.setdefault(match["name"], int_type) != int_type:
                    aliases[match["name"]] = None
        return aliases
