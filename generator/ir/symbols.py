"""References to declarations in the user's code."""

from typing import NamedTuple, Self


class Symbol(NamedTuple):
    """A function, constant or type whose value opmap does not evaluate."""

    name: str
    # The enclosing namespaces, classes or modules, outermost first.
    scope: tuple[str, ...] = ()

    def __str__(self) -> str:
        return ".".join((*self.scope, self.name))


# A `symbol` cell without a value: NULL, nullptr or None.
NULL_SYMBOL = Symbol("null")


class BuildCondition(NamedTuple):
    """Restricts a member or a row to builds that define `macro`, or that do not if `negated`."""

    macro: str
    negated: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(text.removeprefix("!"), text.startswith("!"))

    def negate(self) -> Self:
        return self._replace(negated=not self.negated)

    def __str__(self) -> str:
        return f"!{self.macro}" if self.negated else self.macro
