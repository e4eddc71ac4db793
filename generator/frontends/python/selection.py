"""Selects the code that a search must parse, by patterns on the source text."""

import re
from collections.abc import Iterator, Set
from itertools import pairwise
from string import ascii_letters, digits

from generator.frontends.python.bindings import REBINDING_MARKERS
from generator.frontends.python.fused_strings import ADJACENT_WORDS
from generator.frontends.python.literals import COLLECTION_TYPES
from generator.frontends.python.usage import MUTATING_FUNCTIONS, MUTATING_METHODS

_STRING = "|".join(
    rf"{quote * 3}(?:[^{quote}\\]++|\\(?s:.)|{quote}(?!{quote * 2}))*+(?:{quote * 3})?"
    rf"|{quote}(?:[^{quote}\\\n]++|\\(?s:.))*+{quote}?"
    for quote in "\"'"
)
_SKIPPED = rf"{_STRING}|#[^\n]*+|\\(?s:.)"
# A line inside brackets may end the match early. The closing bracket is then a syntax error.
_FUNCTION = re.compile(
    rf"(?:[^\"'#\\\n]++|{_SKIPPED}|\n(?![ \t]*+(?:async )?def ))*+"
    r"(?:\n(?P<indent>[ \t]*+)"
    rf"(?:(?:[^\"'#\\\n:]++|{_SKIPPED}|:(?![ \t]*+[#\n])|\n(?=(?P=indent)[ \t)]))*+:"
    rf"(?P<body>(?:[^\"'#\\\n]++|{_SKIPPED}"
    r"|\n(?:[ \t]*+(?:#[^\n]*+)?\n)*+(?=(?P=indent)[ \t]))*+))?)?"
)

_SPACE = r"(?:[\s\\]++|#[^\n]*+)*+"
_TYPE_CALL = (
    rf"(?:\w++\.)*+(?:{'|'.join(sorted(COLLECTION_TYPES))})"
    r"\((?=\s*+(?:[\[({#*]|[\w.]++\s*+[=,:]|lambda |[\w.]*[dD]ict\())"
)
_NAME_OR_STRING = rf"(?:\w?(?:{_STRING}){_SPACE})++|\w++(?:\.\w++)++"
_LITERAL_START = r"[\s\\]*+(?:[\[({]|[\w.]++\(|[\w.\"'-]++ *+,|\w?[\"'][^\n]{1,200}?[\"'] *+,)"
_ASSIGNED_LITERAL = re.compile(rf"=(?<![=!<>+|-]=)(?={_LITERAL_START})")
_RETURNED_LITERAL = re.compile(r"return\b[\s\\]*+(?=[\[({]|[\w.]++\()")
_CALL = re.compile(rf"[\s\\]*+(?!{_TYPE_CALL})[\w.]++\(")
_GROUP = r"[\[({](?:[^][(){}]++|[\[({][^][(){}]*+[\])}])*+[\])}]"
# Brackets around at most one element, or around a comprehension.
_SINGLE_ELEMENT = re.compile(
    rf"[\s\\]*+[\[({{](?<!\((?=\s*+[\[({{]))"
    rf"(?:{_SKIPPED}|(?!for\b)\w++|{_GROUP}|[^][(){{}},\w\"'#\\]++)*+(?:for\b|,?{_SPACE}[\])}}])"
)
# All but the sequences that a function treats as data: see `scanner._is_local_data`.
_LOCAL_TABLE = re.compile(
    rf"[\s\\(]*+(?:{_TYPE_CALL}|\{{)|[\s\\]*+(?:[\[(]{_SPACE})?"
    rf"(?:(?:{_NAME_OR_STRING}){_SPACE},|[\[(](?![-\d\s.,]++[\])])[^][(),]++,)"
)
_LOOKUP = re.compile(rf"[\s\\]*+{_GROUP}\[")
_ALIAS = re.compile(r"=(?= *+[A-Za-z_][\w.]*+ *+(?![^#\n]))")
_TARGET = re.compile(
    r"\s*+(?:(?:(?:el)?if|else|for|def|class)\b.*:\s*+|.*;\s*+)?"
    r"([\w.]++)\s*+(?::[^=]*+|=[\w. =]*+)?"
)
_MARKERS = (
    re.compile(r"match\b[^\n]{1,200}:(?:\s++|#[^\n]{0,400}+){1,40}+case\b"),
    *REBINDING_MARKERS,
    ADJACENT_WORDS,
)
_ENUM_MARKERS = (
    *map(re.compile, ("Enum", "Flag", r"= *+range\(")),
    # An integer that is not the default of a parameter, or the last one of several.
    re.compile(r"[=,][\s(]{0,40}+(?:[-+~(]*+\d|True|False|ord\(|int\()[^,#\n]{0,200}+(?![^#\n])"),
)
_COMPARISONS = tuple(map(re.compile, ("==", " is (?!not )", r" in\s*+[\[({]")))
_CONDITION_START = re.compile(r".*\b(if|elif|or|return|for|assert)\b[\s(]*+|[\s(]*+")
_OPERAND = re.compile(r"\s*+([^\s:)]*+)")
# The rest of a condition, and a branch that does more than return, assign or raise.
_IRREGULAR_BRANCH = re.compile(
    r"[^\n#\"']*? and |[^\n#]*+(?<=:)\n(?:[ \t]*+(?:#[^\n]*+)?\n)*+([ \t]++)"
    r"(?:(?!return\b|raise\b|[\w.]++ *+=)|[^\n]*+(?:\n\1[ \t)\]}][^\n]*+)*+\n++\1\w)"
)
_ASSIGNING_BRANCH = re.compile(r"[^\n#]*+(?<=:)\s++[\w.]++ *+=")
_BOOLEAN_RETURN = re.compile(r"return (?:True|False)")
# The text after and before a variable, where code may mutate or bind it.
_MUTATING_SUFFIX = re.compile(
    rf"[^\n]*?(?:(?<![=!])=(?!=)|\.(?:{'|'.join(sorted(MUTATING_METHODS))})\b|\[\n)"
)
_MUTATING_PREFIX = re.compile(rf"\b(?:del|as|{'|'.join(sorted(MUTATING_FUNCTIONS))})\b")
# These limits keep the time linear.
_MAX_PREFIX_LENGTH = 200
_MAX_SUFFIX_LENGTH = 2000
_MAX_NAME_COUNT = 64


def select_code(source: str) -> str:
    """Replace each body that neither has a table nor can change one with `pass`.

    The remaining code keeps its lines and columns. Unusual indentation makes it unparsable.
    The result is empty if `source` has neither an enum nor a table.
    """
    spans = (match.span("body") for match in _FUNCTION.finditer(source) if match["body"])
    bounds = [0, *(bound for span in spans for bound in span), len(source)]
    # The function bodies have odd indexes.
    pieces = [source[start:end] for start, end in pairwise(bounds)]
    outer_code = "\n".join(pieces[::2])
    # The variables of the tables that another function can change.
    names = set(_iter_table_targets(outer_code, is_local=False))
    if names:
        names.update(target for target, _ in _iter_assignments(outer_code, _ALIAS))
    omitted = []
    for index in range(1, len(pieces), 2):
        body = pieces[index]
        targets = list(_iter_table_targets(body, is_local=" class " not in body))
        names.update(target for target in targets if "." in target or "global " in body)
        if not (targets or _has_other_candidates(body)):
            omitted.append(index)
    names = {name.rpartition(".")[2] for name in names} - {"__all__", ""}
    is_outer_needed = (
        names
        or len(omitted) < len(pieces) // 2
        or any(marker.search(outer_code) for marker in _ENUM_MARKERS)
        or _has_other_candidates(outer_code)
    )
    if not is_outer_needed:
        return ""
    for index in omitted if len(names) <= _MAX_NAME_COUNT else ():
        if not _may_mutate_variables(pieces[index], names):
            pieces[index] = " pass" + "\n" * pieces[index].count("\n")
    return "".join(pieces)


def _get_prefix(text: str, offset: int) -> str:
    return text[max(0, offset - _MAX_PREFIX_LENGTH) : offset]


def _get_suffix(text: str, offset: int) -> str:
    return text[offset : offset + _MAX_SUFFIX_LENGTH]


def _iter_assignments(text: str, operator: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Yield the target of each `operator` that is not in a keyword argument, and the next text."""
    for match in operator.finditer(text):
        prefix = _get_prefix(text, match.start())
        previous = prefix.rstrip(f"{ascii_letters}{digits}_").rstrip().rpartition("\n")[2]
        is_keyword = previous.partition("#")[0].rstrip().endswith((",", "("))
        if not is_keyword and (target := _TARGET.fullmatch(prefix.rpartition("\n")[2])):
            yield target[1], _get_suffix(text, match.end())


def _is_collection(value: str) -> bool:
    return not (_CALL.match(value) or _SINGLE_ELEMENT.match(value))


def _iter_table_targets(text: str, *, is_local: bool) -> Iterator[str]:
    for target, value in _iter_assignments(text, _ASSIGNED_LITERAL):
        is_constant = not is_local or target.rpartition(".")[2].isupper()
        if _is_collection(value) and (
            is_constant or _LOCAL_TABLE.match(value) or _LOOKUP.match(value)
        ):
            yield target


def _has_other_candidates(body: str) -> bool:
    """Whether `body` may have a table that it does not assign, a defect or a rebinding."""
    if any(marker.search(body) for marker in _MARKERS):
        return True
    values = (_get_suffix(body, match.end()) for match in _RETURNED_LITERAL.finditer(body))
    return _has_key_tests(body) or any(
        _is_collection(value)
        and (not value.startswith("(") or _LOOKUP.match(value) or _LOCAL_TABLE.match(value))
        for value in values
    )


def _has_key_tests(body: str) -> bool:
    """Whether `body` compares one subject with several keys, in conditions or in a result."""
    operands: set[str] = set()
    # The operands whose last branch leaves the function, so that another `if` continues the chain.
    exiting_operands: set[str] = set()
    matches = (match for pattern in _COMPARISONS for match in pattern.finditer(body))
    for match in sorted(matches, key=re.Match.start):
        line = _get_prefix(body, match.start()).rpartition("\n")[2]
        start, suffix = _CONDITION_START.match(line), _get_suffix(body, match.end())
        if start is None or start[1] in ("for", "assert") or _IRREGULAR_BRANCH.match(suffix):
            continue
        if "in" in match[0] and (start[1] not in ("if", "elif") or _BOOLEAN_RETURN.search(suffix)):
            return True
        right = _OPERAND.match(suffix)
        pair = (line[start.end() :].strip(), right[1] if right else "")
        names = {operand for operand in pair if operand[:1].isidentifier() and operand != "None"}
        is_statement = start[1] == "if" and line.lstrip().startswith("if")
        if not names.isdisjoint(exiting_operands if is_statement else operands):
            return True
        operands |= names
        if not _ASSIGNING_BRANCH.match(suffix):
            exiting_operands |= names
    return False


def _may_mutate_variables(body: str, names: Set[str]) -> bool:
    """An alias counts as a mutation."""
    for name in filter(body.__contains__, names):
        for match in re.finditer(rf"{name}\b(?<!\w{name})", body):
            line = _get_prefix(body, match.start()).rpartition("\n")[2]
            suffix = _get_suffix(body, match.end())
            is_alias = "=" in line and suffix.lstrip(" \t")[:1] in ("", "\n", "#", ";")
            if is_alias or _MUTATING_PREFIX.search(line) or _MUTATING_SUFFIX.match(suffix):
                return True
    return False
