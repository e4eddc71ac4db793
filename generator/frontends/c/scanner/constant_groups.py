"""Groups integer macros and constants into enums, by their scope and their common prefix."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Literal, NamedTuple

from generator.frontends.c.scanner.blocks import Context, format_type
from generator.frontends.c.scanner.names import ConstantIndex
from generator.frontends.c.scanner.preprocessor import Macro
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import (
    Token,
    UnreadableCodeError,
    format_code,
    split_tokens,
    strip_parentheses,
)
from generator.frontends.c.scanner.values import parse_strings
from generator.frontends.evaluation import Integer, wrap_integer
from generator.frontends.scan import ScannedEnum
from generator.ir import DeclaredEnum, DeclaredMember, EnumBinding, IntType, find_narrowest_type

# A search reports no smaller group.
_MIN_MEMBER_COUNT = 3
_CONSTANT = re.compile(r"const(?:expr)?\s++(?:[\w:]++\s++){0,4}?(\w++)\s*+[={]")
_NUMERIC_CONSTANT = re.compile(r"const(?:expr)?\s[\w:\s]{1,100}+=\s*+[-(]?\d[\w]*+[ ;,)]")
_NAME = re.compile(r"\w*")
_NUMERIC_MACRO = re.compile(r"define[ \t]++\w++[ \t]++[-(]*+\d")
_NON_INTEGER_TYPE = re.compile(r"\b(?:bool|float|double|string|string_view)\b")


class Constant(NamedTuple):
    offset: int
    member: DeclaredMember


def find_constant_offsets(source: Source, has_enum: bool) -> list[int]:
    """Return the offset of the first name in each declaration of constants."""
    if not (source.is_exhaustive or has_enum or _has_constant_run(source.raw_text)):
        return []
    return [match.start(1) for match in source.find_keywords(_CONSTANT)]


def _has_constant_run(text: str) -> bool:
    """Whether some numeric constants are adjacent. An indented lower-case name counts as local."""
    run_length, previous_end = 0, 0
    for match in _NUMERIC_CONSTANT.finditer(text):
        name = match[0].partition("=")[0].split()[-1]
        if name.islower() and text.endswith(("  ", "\t"), 0, match.start()):
            continue
        is_adjacent = text.count(";", previous_end, match.start()) <= 1
        run_length, previous_end = run_length * is_adjacent + 1, match.end() - 1
        if run_length >= _MIN_MEMBER_COUNT:
            return True
    return False


def read_constants(source: Source, index: ConstantIndex, offset: int) -> Iterator[Constant]:
    """Evaluate the declaration whose first name is at `offset`, and add it to `index`."""
    name = _NAME.match(source.code, offset)
    if source.blocks.get_context(offset).owner == "function":
        # A local constant is no member, but may hide one.
        index.add_value(name[0] if name else "", offset, None)
        return
    head = source.blocks.get_head(offset)
    type_name = re.sub(r"\bconst\b", "", format_type(head)).strip()
    if _NON_INTEGER_TYPE.search(type_name) or "(" in type_name or re.search(r"\btemplate\b", head):
        return
    int_type = index.find_type(type_name)
    try:
        tokens = list(takewhile(lambda token: token.text != ";", source.iter_tokens(offset)))
    except UnreadableCodeError:
        return
    for declarator in split_tokens(tokens):
        if len(declarator) < 2 or not re.fullmatch(r"\w+", declarator[0].text, re.ASCII):
            continue
        variable, *_, last = declarator
        initializer = last.children if last.text == "{" else declarator[2:]
        integer = index.evaluate_expression(initializer, offset)
        if source.preprocessor.has_conditional(variable.offset, last.end):
            integer = None
        if integer and int_type:
            integer = Integer(wrap_integer(integer.value, int_type), int_type)
        elif integer and type_name != "auto" and not 0 <= integer.value <= IntType(8).max_value:
            # Only these values are the same in every integer type.
            integer = None
        # The type of an operand matters even where its value is known.
        is_typed = int_type or type_name == "auto"
        index.add_value(variable.text, offset, integer if is_typed else None)
        if integer or int_type:
            value, location = integer and integer.value, source.get_location(variable.offset)
            member = DeclaredMember(
                variable.text, value, location, alias_of=format_code(initializer)
            )
            yield Constant(variable.offset, member)


def group_constants(source: Source, constants: Sequence[Constant]) -> Iterator[ScannedEnum]:
    groups: dict[tuple[str, tuple[str, ...]], list[Constant]] = {}
    for constant in constants:
        context = source.blocks.get_context(constant.offset)
        groups.setdefault((context.owner, context.scope), []).append(constant)
    for group in groups.values():
        context = source.blocks.get_context(group[0].offset)
        families = _split_families(group)
        if context.owner == "class" or (context.scope and len(families) == 1):
            families = {".".join(context.scope): group}
        yield from _build_groups(source, families, "constants", context)


def read_macro_families(source: Source, index: ConstantIndex) -> Iterator[ScannedEnum]:
    if source.is_exhaustive or len(_NUMERIC_MACRO.findall(source.raw_text)) >= _MIN_MEMBER_COUNT:
        definitions = source.preprocessor.macros.values()
        constants = filter(None, (_read_macro(source, index, items) for items in definitions))
        yield from _build_groups(source, _split_families(list(constants)), "macros", Context())


def _read_macro(source: Source, index: ConstantIndex, definitions: list[Macro]) -> Constant | None:
    macro = definitions[-1]
    if macro.parameters is not None or not macro.body:
        return None
    member = DeclaredMember(macro.name, None, source.get_location(macro.offset))
    # With several definitions, or as a default, its value depends on the build.
    is_default = any(test.macro == macro.name for item in macro.branches for test in item.tests)
    if is_default or (macro.branches and len(definitions) > 1):
        return Constant(macro.offset, member)
    # A replacement list may name macros that are defined after it.
    use_offset = macro.end if macro.branches else len(source.raw_text)
    integer = index.evaluate_expression([Token(macro.name, 0, 0)], use_offset)
    if '"' in macro.body_text and integer is None and not source.is_exhaustive:
        return None
    member = member._replace(
        value=integer and integer.value,
        text=parse_strings(macro.body),
        alias_of=format_code(strip_parentheses(macro.body)),
    )
    return Constant(macro.offset, member)


def _split_families(constants: Sequence[Constant]) -> dict[str, list[Constant]]:
    """Split `constants` into runs with a common prefix. The remainder has the name ""."""
    runs: list[tuple[str, list[Constant]]] = []
    for constant in constants:
        name, line = constant.member.declared_name, constant.member.location.line
        prefix, run = runs[-1] if runs else ("", [])
        word_pairs = zip(prefix.split("_")[:-1], name.split("_")[:-1], strict=False)
        common = "".join(
            f"{word}_" for word, _ in takewhile(lambda pair: pair[0] == pair[1], word_pairs)
        )
        is_adjacent = run and line <= run[-1].member.location.line + 1
        # After a gap, a run continues only with its established prefix.
        if common.strip("_") and (common == prefix or is_adjacent or len(run) == 1):
            run.append(constant)
            runs[-1] = common, run
        else:
            runs.append((name, [constant]))
    families: dict[str, list[Constant]] = {}
    for prefix, run in runs:
        families.setdefault(f"{prefix}*" if len(run) > 1 else "", []).extend(run)
    return families


def _build_groups(
    source: Source,
    families: dict[str, list[Constant]],
    kind: Literal["macros", "constants"],
    context: Context,
) -> Iterator[ScannedEnum]:
    for name, group in families.items():
        is_family = name or kind == "constants"
        known_count = sum(member.value is not None for _, member in group)
        if not source.is_exhaustive and (known_count < _MIN_MEMBER_COUNT or not is_family):
            continue
        names = {member.declared_name for _, member in group}
        members = tuple(
            member if member.alias_of in names else member._replace(alias_of="")
            for _, member in group
        )
        values = [member.value for member in members if member.value is not None]
        prefix = "".join(f"{part}::" for part in context.scope)
        expressions = {member.declared_name: prefix + member.declared_name for member in members}
        start, location = group[0].offset, members[0].location
        line_start = max(0, start - location.column + 1)
        declaration = DeclaredEnum(
            location,
            find_narrowest_type(values) or IntType(64),
            members,
            (source.path,),
            source.index_comments(line_start, line_start).get_leading_doc(location.line),
            bindings={"c": (EnumBinding("macros", "", expressions, source.path.name),)},
        )
        if len({source.preprocessor.get_branches(offset) for offset, _ in group}) > 1:
            declaration = replace(declaration, is_complete=False)
        yield ScannedEnum(name, declaration, kind, context.owner)
