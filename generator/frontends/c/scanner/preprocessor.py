"""The macro definitions and conditional regions of one file. Includes are not followed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from generator.frontends.c.scanner.tokens import (
    BLOCK_COMMENT,
    LINE_COMMENT,
    Token,
    UnreadableCodeError,
    decode_text,
    iter_tokens,
)
from generator.frontends.validation import MAX_DEPTH
from generator.ir import BuildCondition

_KEYWORD = re.compile(r"#\s*+(\w*+)\s*+", re.ASCII)
_MACRO_HEAD = re.compile(r"(\w+)(?:\(([^)]*)\))?", re.ASCII)
_IGNORED_TEXT = re.compile(rf"{LINE_COMMENT}|{BLOCK_COMMENT}|\\\r?\n")
_DEFINED_TEST = re.compile(r"(!?) ?defined[ (]+(\w+)[ )]*", re.ASCII)
_CONSTANT_TESTS = frozendict({"0": False, "(0)": False, "false": False, "1": True, "(1)": True})


class Branch(NamedTuple):
    """One branch of an `#if`."""

    offset: int
    # With `#elif` and `#else`, the earlier tests of the chain come first, negated.
    tests: tuple[BuildCondition, ...]


type Branches = tuple[Branch, ...]


@dataclass
class Macro:
    name: str
    offset: int
    branches: Branches
    # None for an object-like macro.
    parameters: tuple[str, ...] | None = None
    # The source text, and the span of the replacement list in it.
    text: str = field(default="", repr=False)
    body_start: int = 0
    end: int = 0

    @cached_property
    def body(self) -> list[Token] | None:
        """None if its brackets are unbalanced, or if this is an `#undef`."""
        try:
            tokens = list(iter_tokens(self.text, self.body_start, self.end, is_macro=True))
        except UnreadableCodeError:
            return None
        return tokens if self.text else None

    @property
    def body_text(self) -> str:
        return self.text[self.body_start : self.end]


@dataclass
class _Chain:
    """An open `#if` with its later branches."""

    outer_branches: Branches
    is_outer_dead: bool
    tests: tuple[BuildCondition, ...] = ()
    # Whether an earlier branch is always taken.
    is_decided: bool = False


class Preprocessor:
    def __init__(self, text: str, directives: Sequence[tuple[int, int]]) -> None:
        """Index `directives`, the spans of all directives in `text`."""
        self.macros: dict[str, list[Macro]] = {}
        # The spans that no build compiles, such as `#if 0`.
        self.dead_spans: list[tuple[int, int]] = []
        # The offset and keyword of each `#if`, `#else` and `#endif`; `#elif` counts as `#else`.
        self.conditionals: list[tuple[int, str]] = []
        self._text = text
        self._includes: list[int] = []
        self._offsets, self._regions = [-1], [tuple[Branch, ...]()]
        self._chains: list[_Chain] = []
        self._dead_start: int | None = None
        for index, (start, end) in enumerate(directives):
            match = _KEYWORD.match(text, start, end)
            keyword, operand = (match[1], match.end()) if match else ("", end)
            if keyword.startswith(("if", "el")):
                test = _parse_test(keyword, text[operand:end])
                if not self._chains and self._is_include_guard(
                    test, directives[index + 1 : index + 2]
                ):
                    test = True
                self._enter_branch(keyword, test, start)
            elif keyword == "endif" and self._chains:
                chain = self._chains.pop()
                self.conditionals.append((start, keyword))
                self._start_region(start, chain.outer_branches, chain.is_outer_dead)
            elif self._dead_start is not None:
                continue
            elif keyword in ("define", "undef"):
                self._add_macro(keyword, operand, end)
            elif keyword in ("include", "import"):
                self._includes.append(start)
        self._start_region(len(text), (), is_dead=False)

    def get_branches(self, offset: int) -> Branches:
        return self._regions[bisect_right(self._offsets, offset) - 1]

    def get_condition(self, offset: int, outer_offset: int = -1) -> BuildCondition | None:
        """Return the condition at `offset`, beyond the one that applies at `outer_offset`."""
        branches = self.get_branches(offset)
        tests = [test for item in branches if item.offset > outer_offset for test in item.tests]
        if len(tests) < 2:
            return tests[0] if tests else None
        return BuildCondition(" && ".join(map(_format_test, tests)))

    def is_visible(self, branches: Branches, offset: int) -> bool:
        """Whether every build that compiles `offset` also compiles `branches`."""
        return self.get_branches(offset)[: len(branches)] == branches

    def has_conditional(self, start: int, end: int) -> bool:
        return bisect_left(self._offsets, start) < bisect_left(self._offsets, end)

    def has_include(self, start: int, end: int) -> bool:
        return bisect_left(self._includes, start) < bisect_left(self._includes, end)

    def find_macro(self, name: str, offset: int) -> Macro | None:
        """Return the last `#define` or `#undef` of `name` before `offset`."""
        definitions = self.macros.get(name, ())
        index = bisect_right(definitions, offset, key=lambda macro: macro.offset)
        return definitions[index - 1] if index else None

    def _is_include_guard(self, test: object, following: Sequence[tuple[int, int]]) -> bool:
        if not (isinstance(test, BuildCondition) and test.negated and following):
            return False
        words = _IGNORED_TEXT.sub(" ", self._text[following[0][0] + 1 : following[0][1]]).split()
        # `#define X 1` may also be the default of an option.
        is_header_name = test.macro.rstrip("_").upper().endswith(("_H", "_HPP", "INCLUDED"))
        return words[: 2 if is_header_name else None] == ["define", test.macro]

    def _enter_branch(self, keyword: str, test: BuildCondition | bool, offset: int) -> None:
        if keyword.startswith("if"):
            self._chains.append(_Chain(self._regions[-1], self._dead_start is not None))
        elif not self._chains:
            return
        chain = self._chains[-1]
        self.conditionals.append((offset, "if" if keyword.startswith("if") else "else"))
        is_dead = chain.is_outer_dead or chain.is_decided or test is False
        tests = chain.tests[-MAX_DEPTH:]
        if isinstance(test, BuildCondition):
            chain.tests = (*tests, test._replace(negated=not test.negated))
            tests = (*tests, test)
        chain.is_decided |= test is True
        branches = chain.outer_branches[-MAX_DEPTH:]
        self._start_region(
            offset, (*branches, Branch(offset, tests)) if tests else branches, is_dead
        )

    def _start_region(self, offset: int, branches: Branches, is_dead: bool) -> None:
        self._offsets.append(offset)
        self._regions.append(branches)
        if self._dead_start is not None and not is_dead:
            self.dead_spans.append((self._dead_start, offset))
            self._dead_start = None
        elif self._dead_start is None and is_dead:
            self._dead_start = offset

    def _add_macro(self, keyword: str, offset: int, end: int) -> None:
        if head := _MACRO_HEAD.match(self._text, offset, end):
            macro = Macro(head[1], offset, self._regions[-1], body_start=head.end(), end=end)
            if keyword == "define":
                macro.text = self._text
            if head[2] is not None:
                parameters = _IGNORED_TEXT.sub(" ", head[2])
                macro.parameters = tuple(re.findall(r"\w*\.\.\.|\w+", parameters))
            self.macros.setdefault(macro.name, []).append(macro)


def _parse_test(keyword: str, operand: str) -> BuildCondition | bool:
    if keyword == "else":
        return True
    expression = decode_text(" ".join(_IGNORED_TEXT.sub(" ", operand).split()))
    if keyword.endswith("def"):
        return BuildCondition(expression, negated=keyword.endswith("ndef"))
    if match := _DEFINED_TEST.fullmatch(expression):
        return BuildCondition(match[2], negated=bool(match[1]))
    # The parentheses distinguish `#if X` from `#ifdef X`.
    return _CONSTANT_TESTS.get(expression, BuildCondition(f"({expression})"))


def _format_test(test: BuildCondition) -> str:
    operand = f"defined({test.macro})" if test.macro.isidentifier() else test.macro
    return "!" * test.negated + operand
