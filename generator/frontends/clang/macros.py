"""Lists a header's macros, and evaluates them by parsing it with probe declarations appended."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from clang.cindex import Cursor, CursorKind, Diagnostic, SourceLocation, TranslationUnit

from generator.diagnostics import Location
from generator.frontends.clang.compiler_macros import is_msvc_target
from generator.frontends.clang.enums import get_enumerators
from generator.frontends.clang.parsing import ParsedHeader, get_errors, is_in_user_file
from generator.frontends.comments import strip_c_comments
from generator.frontends.constants import Constant
from generator.frontends.query import EnumQuery
from generator.ir import DeclaredMember

# An #ifndef at the start of the file that contains more than its own #define.
_INCLUDE_GUARD = re.compile(
    r"\s*+(?:#\s*pragma[^\n]*+\s*+)*+#\s*(?:ifndef|if\s*!\s*defined)[\s(]*+(\w++)[\s)]*+"
    r"#\s*define\s+\1(?:[ \t]+1)?[ \t]*+\n\s*+(?!#\s*endif)"
)
_ALIAS_DEFINITION = re.compile(r".*?\bdefine\s++\w++[\s(]++([A-Za-z_]\w*+)[\s)]*+")
_WRAPPER_KINDS = (CursorKind.VAR_DECL, CursorKind.UNEXPOSED_EXPR, CursorKind.PAREN_EXPR)
_LINES_PER_PROBE = 5


class Probe(NamedTuple):
    """An expression for the compiler to evaluate."""

    expression: str
    location: Location
    kind: Literal["integer_macro", "string_macro", "integer_expression"]


def find_object_macros(header: ParsedHeader) -> dict[str, Location]:
    """Return the object-like macros in source order, except include guards."""
    macros: dict[str, Location] = {}
    guards: dict[Path, str | None] = {}
    for cursor in header.unit.cursor.get_children():
        if cursor.kind != CursorKind.MACRO_DEFINITION or not is_in_user_file(cursor):
            continue
        name, location = cursor.spelling, header.convert_location(cursor.location)
        if location.file not in guards:
            guards[location.file] = _find_include_guard(header.get_source(location.file))
        macros.pop(name, None)
        if name != guards[location.file] and not header.has_prefix_at(location, f"{name}("):
            macros[name] = location
    return macros


def _find_include_guard(source: str) -> str | None:
    guard = _INCLUDE_GUARD.match(strip_c_comments(source))
    return guard[1] if guard else None


def find_macro_aliases(
    header: ParsedHeader, macros: dict[str, Location], members: Sequence[DeclaredMember]
) -> dict[str, str]:
    """Map each of `members` that is defined as the name of another to that member."""
    names = {member.declared_name for member in members}

    @cache
    def get_replacement(name: str) -> str:
        match = _ALIAS_DEFINITION.fullmatch(strip_c_comments(header.get_logical_line(macros[name])))
        return match[1] if match else ""

    aliases = {}
    for name in names:
        # The alias may be indirect, through macros that are not members.
        visited, target = {name}, get_replacement(name)
        while target in macros and target not in names and target not in visited:
            visited.add(target)
            target = get_replacement(target)
        if target in names and target != name:
            aliases[name] = target
    return aliases


def build_text_probes(macros: dict[str, Location], queries: Sequence[EnumQuery]) -> list[Probe]:
    """Return a probe for each of the `macros` that matches the `text` pattern of a query."""
    patterns = {query.text for query in queries if query.text}
    return [
        Probe(name, location, "string_macro")
        for name, location in macros.items()
        if any(pattern.extract_name(name) for pattern in patterns)
    ]


def evaluate_probes(header: ParsedHeader, probes: Sequence[Probe]) -> dict[str, Constant]:
    """Evaluate `probes` at the end of `header`, omitting macros that are undefined there.

    A syntax error in one probe may leave later probes without a value, never with a wrong one.
    """
    if not probes:
        return {}
    is_msvc = is_msvc_target(header.options)
    code = "".join(_format_probe(probe, index, is_msvc) for index, probe in enumerate(probes))
    unit = header.parse_source(code)
    first_line = header.preamble.count(b"\n") + 1
    failed_indices, checked_count = set(), len(probes)
    for error in get_errors(unit):
        index = _get_probe_index(error.location, unit, first_line)
        failed_indices.add(index)
        # After a fatal error, or an error inside a template, clang suppresses later diagnostics.
        if index < 0 or error.severity == Diagnostic.Fatal:
            locations = (diagnostic.location for diagnostic in (error, *error.children))
            indices = (_get_probe_index(location, unit, first_line) for location in locations)
            cause_index = max(indices)
            if cause_index >= 0 or not (header.config.ignore_errors or header.has_masked_input):
                checked_count = min(checked_count, max(0, cause_index))
    constants = {probe.expression: Constant(None, probe.location) for probe in probes}
    for cursor in unit.cursor.get_children():
        index = _get_probe_index(cursor.location, unit, first_line)
        if (
            index in failed_indices
            or not 0 <= index < checked_count
            or header.find_error_in(cursor)
        ):
            continue
        expression, location, _ = probes[index]
        if cursor.spelling == f"opmap_undefined_{index}":
            constants.pop(expression, None)
        elif cursor.spelling == f"opmap_wide_{index}":
            if expression in constants and constants[expression].value is not None:
                bits, is_negative = (value for _, value in get_enumerators(cursor) or ())
                constants[expression] = Constant(bits - (is_negative << 64), location)
        elif (value := _get_probe_value(cursor)) is not None:
            constants[expression] = Constant(value, location)
    return constants


def _format_probe(probe: Probe, index: int, is_msvc: bool) -> str:
    # Parentheses would turn a list such as `1, 2` into a valid comma expression.
    definition = f"opmap_probe_{index} = {probe.expression}"
    is_string = probe.kind == "string_macro"
    declaration = f"const char *{definition}" if is_string else f"enum {{{definition}}}"
    if is_msvc and not is_string:
        # MSVC truncates an enumerator to int, so the first declaration only validates the macro.
        declaration += (
            f"; enum opmap_wide_{index} : unsigned long long {{"
            f"opmap_bits_{index} = ({probe.expression}) + 0ULL, "
            f"opmap_negative_{index} = ({probe.expression}) < 0}}"
        )
    condition = "1" if probe.kind == "integer_expression" else f"defined({probe.expression})"
    return f"#if {condition}\n{declaration};\n#else\nint opmap_undefined_{index};\n#endif\n"


def _get_probe_index(location: SourceLocation, unit: TranslationUnit, first_line: int) -> int:
    """Return the index of the probe that contains `location`, or -1."""
    if location.line < first_line or not location.file or location.file.name != unit.spelling:
        return -1
    return int(location.line - first_line) // _LINES_PER_PROBE


def _get_probe_value(cursor: Cursor) -> int | str | None:
    if cursor.kind != CursorKind.ENUM_DECL:
        return get_string_initializer(cursor)
    enumerators = get_enumerators(cursor)
    return enumerators[0][1] if enumerators and len(enumerators) == 1 else None


def get_string_initializer(cursor: Cursor) -> str | None:
    """Return the string literal that initializes the variable `cursor`, if there is one."""
    while cursor.kind in _WRAPPER_KINDS and len(children := list(cursor.get_children())) == 1:
        cursor = children[0]
    if cursor.kind == CursorKind.STRING_LITERAL:
        # Clang concatenates adjacent literals, and prints escapes that are valid in Python bytes.
        with suppress(UnicodeDecodeError):
            return str(ast.literal_eval("b" + cursor.spelling.removeprefix("u8")), "utf-8")
    return None
