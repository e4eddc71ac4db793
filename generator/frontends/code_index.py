"""Finds the code that mutates a table or overrides its rows, in any language with braces."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cached_property
from typing import NamedTuple

from generator.frontends.scan import ScannedTable, apply_key_tests
from generator.frontends.validation import MAX_DEPTH

_MAX_CONTEXT_LENGTH = 200
_MAX_SEARCHED_NAMES = 16
# Owners of a name that are not the offset of a function's block.
_GLOBAL, _MEMBER = -1, -2

_ACCESS = re.compile(r"\s*+(?:(?:[?!]?\.|->)\s*+(\w++)\s*+)?+(?=([\[(]?))")
_ASSIGNMENT = re.compile(r"\s*+(?:(?:[-+*/%|&^]|<<|>>>?|\?\?|\|\||&&)?=(?![=>])|\+\+|--)")
_APPENDING_METHOD = re.compile(r"add|Add|insert|push(?:_back)?|emplace_back|[cC]lear")
_MUTATING_METHOD = re.compile(
    r"(?i:(?:try_?)?(?:add|insert|emplace|put|push|pop|remove|replace|retain|compute|extend)\w*"
    r"|erase|clear|merge|assign|resize|swap|fill|set|delete|splice|(?:un)?shift|extract|truncate"
    r"|drain|entry|(?:get|iter|values)_mut|(?:Union|Except|Intersect)With)|append"
)
_REORDERING = re.compile(r"(?i:q?sort\w*|stable_sort|reverse|shuffle|rotate\w*)")
# Each writes to its first argument.
_MUTATING_FUNCTION = re.compile(
    r"mem(?:set|cpy|move)|bzero|[fF]ill(?:_n)?|iota|swap|erase(?:_if)?|delete|[cC]lear|assign"
    r"|setAll|addAll|Resize"
)
# These match the reversed code before a name.
_CALLEE = re.compile(r"[&\s]*+\(\s*+(\w++)")
_MUTATING_PREFIX = re.compile(r"\+\+|--|\s++(?:eteled\b|tum&)")
_MEMBER_ACCESS = re.compile(r"\s*+(?:\.(?!\.)|>-)\s*+([{,]?)")
_TYPE = re.compile(
    r"(?:[ \t]*+([*&>\]][*&>\][ \t]*+)|[ \t]++)"
    r"(?!(?:nruter|esle|od|esac|ni|fo|fi|egnar|foezis|tiawa|hctam|eteled)\b)\w"
)
_ALIAS = re.compile(r"[&\s]*+[=:]\s*+(\w++)\s*+([*&]?)(?![^;{}(]*\btsnoc\b)")
_ITERATOR = re.compile(r"\.(?:find|begin)\(")
_TYPE_BLOCK = re.compile(r"\b(?:class|struct|union|namespace|interface|enum|impl|mod)\b[^;{}()]*+$")

_TARGET = re.compile(r"\b(\w++)\s*+=(?![=>])")
_IF = re.compile(r"\bif\b\s*+")
_COMPARISON = re.compile(r"([\w.:>*-]++)\s*+===?\s*+([\w.:>*-]++)")
_DISJUNCTION = re.compile(rf"[\s(]*+(?:{_COMPARISON.pattern}[\s()]*+(?:\|\|[\s(]*+)?)++")


class _Mutation(NamedTuple):
    # The offset after the variable's name.
    offset: int
    is_reordering: bool


class _KeyTest(NamedTuple):
    """An `if` that only compares with keys."""

    offset: int
    key: str
    body: str


class CodeIndex:
    def __init__(self, code: str) -> None:
        """In `code`, comments, directives and the content of strings are masked."""
        self._code = code
        self._mutations: dict[str, dict[int, list[_Mutation]]] = {}
        self._declaring_blocks: dict[str, set[int]] = {}

    def is_mutated(self, scanned: ScannedTable, row_offsets: Set[int] = frozenset()) -> bool:
        """`row_offsets` are the ends of the variable's name in the statements that add its rows."""
        name, (start, end) = scanned.variable, scanned.span
        if name not in self._mutations:
            self._mutations[name] = self._index_mutations(name)
        owner = self._find_owner(name, start)
        is_member = owner == _GLOBAL and bool(scanned.scope)
        return any(
            not (offset in row_offsets or (start <= offset < end and not row_offsets))
            and (scanned.form == "array" or not is_reordering)
            for key in ((owner, _MEMBER) if is_member else (owner,))
            for offset, is_reordering in self._mutations[name].get(key, ())
        )

    def list_enclosing_callees(self, offset: int) -> list[str]:
        """Return the name before each parenthesis that is open at `offset`."""
        openings = (item for item in self._iter_open_brackets(offset) if self._code[item] == "(")
        matches = (_CALLEE.match(self._get_prefix(item + 1)) for item in openings)
        return [match[1][::-1] for match in matches if match]

    def apply_overrides(self, scanned: ScannedTable) -> ScannedTable:
        """Account for the statements beside a switch or an if-chain that decide for some keys."""
        if not scanned.has_branches:
            return scanned
        start, end = scanned.span
        head = re.split(r"[{;?]", self._code[start : start + _MAX_CONTEXT_LENGTH])[0]
        subject = re.search(r"(?!(?:switch|match|if|return)\b)(?<![\w.:>*-])[\w.:>*-]+", head)
        if subject is None:
            return scanned
        block = self._find_block(start)
        tests = self._key_tests.get((block, subject[0]))
        if not tests:
            return scanned
        first, last = (bisect_left(tests, (offset,)) for offset in (start, end))
        exit_pattern = rf"\breturn\b|(?<![\w.]){re.escape(subject[0])}\s*=(?!=)"
        earlier = tests[max(0, first - MAX_DEPTH) : first]
        keys = {test.key for test in earlier if re.search(exit_pattern, test.body)}
        target = _TARGET.search(self._code, start, end)
        if variable := scanned.variable or (target and target[1]):
            pattern = rf"\b{re.escape(variable)}\b{_ASSIGNMENT.pattern}"
            later = tests[last : last + MAX_DEPTH]
            keys.update(test.key for test in later if re.search(pattern, test.body))
        return apply_key_tests(scanned, keys)

    def _find_word(self, name: str) -> list[int]:
        """A search for each of a few names costs less than an index of all words."""
        if len(self._mutations) > _MAX_SEARCHED_NAMES or not re.fullmatch(r"\w+", name):
            return self._words.get(name, []) if name else []
        return [match.start() for match in re.finditer(rf"{name}\b(?<!\w{name})", self._code)]

    @cached_property
    def _words(self) -> dict[str, list[int]]:
        offsets = defaultdict(list)
        for match in re.finditer(r"\w+", self._code):
            offsets[match[0]].append(match.start())
        return offsets

    @cached_property
    def _brackets(self) -> tuple[dict[int, int], list[int], list[int]]:
        """The end of each bracket; and the offsets from which each bracket is the innermost."""
        ends, offsets, innermost, stack = {}, [-1], [_GLOBAL], [_GLOBAL]
        for match in re.finditer(r"[][(){}]", self._code):
            if match[0] in "[({":
                stack.append(match.start())
            elif len(stack) > 1:
                ends[stack.pop()] = match.end()
            offsets.append(match.start())
            innermost.append(stack[-1])
        return ends, offsets, innermost

    def _iter_open_brackets(self, offset: int) -> Iterator[int]:
        _, offsets, innermost = self._brackets
        for _ in range(MAX_DEPTH):
            offset = innermost[bisect_right(offsets, offset - 1) - 1]
            if offset == _GLOBAL:
                return
            yield offset

    def _find_block(self, offset: int) -> int:
        brackets = self._iter_open_brackets(offset)
        return next((item for item in brackets if self._code[item] == "{"), _GLOBAL)

    def _get_end(self, bracket: int) -> int:
        return self._brackets[0].get(bracket, len(self._code))

    def _get_prefix(self, offset: int) -> str:
        """Return the code before `offset`, reversed so that a pattern is anchored there."""
        return self._code[max(0, offset - _MAX_CONTEXT_LENGTH) : offset][::-1]

    def _find_owner(self, name: str, offset: int) -> int:
        blocks = self._declaring_blocks[name]
        return next((item for item in self._iter_open_brackets(offset) if item in blocks), _GLOBAL)

    def _index_mutations(self, name: str) -> dict[int, list[_Mutation]]:
        offsets = self._find_word(name)
        declarations = {item for item in offsets if self._is_declaration(item, item + len(name))}
        self._declaring_blocks[name] = set(map(self._find_declaring_block, declarations))
        mutations = defaultdict(list)
        for start in offsets:
            access = _MEMBER_ACCESS.match(self._get_prefix(start))
            # `{.name = value}` initializes a field.
            if start in declarations or (access and access[1]):
                continue
            end = start + len(name)
            if mutation := self._find_mutation(start, end) or self._follow_alias(start, end):
                mutations[_MEMBER if access else self._find_owner(name, start)].append(mutation)
        return mutations

    def _is_declaration(self, start: int, end: int) -> bool:
        prefix, suffix = self._get_prefix(start), self._code[end : end + _MAX_CONTEXT_LENGTH]
        if re.match(r"\s*+:=", suffix):
            return True
        match = None if _MUTATING_PREFIX.match(prefix) else _TYPE.match(prefix)
        # `*`, `&` and `>` are also operators.
        is_declarator = re.match(r"(?:\s*+\[[^][]*+\])*+\s*+=(?!=)|\s*+[,;){]", suffix)
        return bool(match and (not match[1] or is_declarator))

    def _find_declaring_block(self, offset: int) -> int:
        bracket = next(self._iter_open_brackets(offset), _GLOBAL)
        if bracket != _GLOBAL and self._code[bracket] == "(":
            # A parameter belongs to the body that follows.
            end = self._get_end(bracket)
            body = re.match(r"[^;{}]*+\{", self._code[end : end + _MAX_CONTEXT_LENGTH])
            return end + body.end() - 1 if body else bracket
        head = self._get_prefix(max(0, bracket))[::-1]
        return _GLOBAL if _TYPE_BLOCK.search(head) or head.rstrip().endswith('"') else bracket

    def _find_mutation(self, start: int, end: int, *, is_pointer: bool = False) -> _Mutation | None:
        """`is_pointer` means that an assignment to the name itself changes no element."""
        prefix, offset, has_call = self._get_prefix(start), end, False
        for _ in range(MAX_DEPTH):
            access = _ACCESS.match(self._code, offset)
            if not (access and (access[1] or access[2] == "[")):
                break
            if access[2] == "(" and not has_call:
                pattern = _MUTATING_METHOD if offset == end else _APPENDING_METHOD
                if pattern.fullmatch(access[1]):
                    return _Mutation(end, is_reordering=False)
                if offset == end and _REORDERING.fullmatch(access[1]):
                    return _Mutation(end, is_reordering=True)
                has_call = True
            offset = self._get_end(access.end()) if access[2] else access.end()
        is_assigned = _ASSIGNMENT.match(self._code, offset) or _MUTATING_PREFIX.match(prefix)
        if is_assigned and (offset > end or not is_pointer or prefix.startswith("*")):
            return _Mutation(end, is_reordering=False)
        callee = match[1][::-1] if (match := _CALLEE.match(prefix)) else ""
        is_reordering = bool(_REORDERING.fullmatch(callee))
        if is_reordering or _MUTATING_FUNCTION.fullmatch(callee):
            return _Mutation(end, is_reordering)
        return None

    def _follow_alias(self, start: int, end: int) -> _Mutation | None:
        """Find a nearby write through a pointer or reference that the table initializes."""
        match = _ALIAS.match(self._get_prefix(start))
        if match is None or not (match[2] or _ITERATOR.match(self._code, end)):
            return None
        limit = min(self._get_end(self._find_block(start)), end + 10 * _MAX_CONTEXT_LENGTH)
        name = match[1][::-1]
        offsets = self._words[name]
        first = bisect_right(offsets, end)
        for offset in offsets[first : bisect_right(offsets, limit)]:
            if self._is_declaration(offset, offset + len(name)):
                break
            if self._find_mutation(offset, offset + len(name), is_pointer=match[2] != "&"):
                return _Mutation(end, is_reordering=False)
        return None

    @cached_property
    def _key_tests(self) -> dict[tuple[int, str], list[_KeyTest]]:
        """By enclosing block and subject."""
        code, tests = self._code, defaultdict(list)
        for keyword in _IF.finditer(code):
            start = keyword.end()
            limit = start + 10 * _MAX_CONTEXT_LENGTH
            is_parenthesized = code.startswith("(", start)
            end = self._get_end(start) if is_parenthesized else code.find("{", start, limit)
            if not (start < end < limit and _DISJUNCTION.fullmatch(code, start, end)):
                continue
            body = re.compile(r"\s*+(?:\{[^{}]*+|[^;{}]*+)").match(code, end, limit)
            block = self._find_block(start)
            for left, right in _COMPARISON.findall(code, start, end):
                for subject, key in ((left, right), (right, left)):
                    name = re.split("[.:]", key)[-1]
                    tests[block, subject].append(_KeyTest(start, name, body[0] if body else ""))
        return tests
