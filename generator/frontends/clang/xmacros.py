"""Reads an X-macro list by expanding each call to a string literal of its arguments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from clang.cindex import CursorKind

from generator.diagnostics import Location, Note, OpmapError, make_error
from generator.frontends.clang.macros import (
    Probe,
    build_text_probes,
    evaluate_probes,
    find_object_macros,
    get_string_initializer,
)
from generator.frontends.clang.parsing import ParseConfig, ParsedHeader
from generator.frontends.constants import Constant, attach_texts, infer_int_type
from generator.frontends.query import EnumQuery
from generator.frontends.reader import read_source_text
from generator.ir import DeclaredEnum, DeclaredMember
from generator.naming import NameSuggester

_RECORDER_BODY = 'const char *OPMAP_JOIN(opmap_call_, __COUNTER__) = #name "," #__VA_ARGS__;'
_RECORDER_FLAGS = ("-DOPMAP_JOIN(a,b)=OPMAP_PASTE(a,b)", "-DOPMAP_PASTE(a,b)=a##b")
_CHARACTER_OR_LITERAL = re.compile(r"""'(?:[^'\\]|\\.)*+'|.""")
_IMPORT_ENUM_HINT = "use `name` to import the enum that a header generates from this list"


class MacroCall(NamedTuple):
    member_name: str
    # The second argument; empty if it is absent or a string literal.
    value_expression: str
    location: Location


def read_xmacro_list(query: EnumQuery, config: ParseConfig) -> DeclaredEnum:
    source = read_source_text(query.file, query.location)
    called_names = re.findall(r"\b(\w++)\s*\(", source)
    if not query.name and query.xmacro not in called_names and "include" not in source:
        raise _make_no_calls_error(query, called_names)
    header = ParsedHeader(query, _add_call_recorder(query, config, source))
    calls = list(_iter_calls(header))
    if not calls:
        raise _make_no_calls_error(query, called_names)
    if query.name:
        calls = _relocate_to_definition(calls, query, source)
    probes = [
        Probe(call.value_expression, call.location, "integer_expression")
        for call in calls
        if call.value_expression
    ]
    probes += build_text_probes(find_object_macros(header), [query])
    constants = evaluate_probes(header, probes)
    members = header.attach_docs(list(_iter_members(calls, constants)))
    enum = DeclaredEnum(members[0].location, infer_int_type(members), members, header.input_files)
    return attach_texts(enum, query, constants)


def _add_call_recorder(query: EnumQuery, config: ParseConfig, source: str) -> ParseConfig:
    """Return `config` with a definition of `query.xmacro` that records its arguments."""
    signature = f"{query.xmacro}(name,...)"
    flags = (*config.flags, *_RECORDER_FLAGS)
    config = config._replace(flags=flags, record_macros=bool(query.text))
    if query.name is None:
        return config._replace(flags=(*flags, f"-D{signature}={_RECORDER_BODY}"))
    # The list is the body of the macro `query.name`, which may take the X-macro as a parameter.
    has_parameters = dict(re.findall(r"#[ \t]*define[ \t]+(\w+)(\(?)", source))
    if query.name not in has_parameters:
        message = f"`{query.file.name}` defines no macro named `{query.name}`"
        default_hint = "with `xmacro`, `name` is the macro that contains the list"
        hint = NameSuggester(has_parameters).format_hint(query.name, default_hint)
        raise make_error(Location(query.file), "import", message, hint)
    expansion = f"{query.name}({query.xmacro})" if has_parameters[query.name] else query.name
    epilogue = f"#undef {query.xmacro}\n#define {signature} {_RECORDER_BODY}\n{expansion}"
    return config._replace(epilogue=epilogue)


def _make_no_calls_error(query: EnumQuery, called_names: list[str]) -> OpmapError:
    message = f"`{query.file.name}` does not call `{query.xmacro}`, or defines it itself"
    suggester = NameSuggester(name for name in called_names if name != query.xmacro)
    default_hint = "if the list is the body of a macro, set `name` to that macro"
    hint = suggester.format_hint(query.xmacro or "", default_hint)
    return make_error(Location(query.file), "import", message, hint)


def _iter_calls(header: ParsedHeader) -> Iterator[MacroCall]:
    for cursor in header.unit.cursor.get_children():
        if cursor.kind == CursorKind.VAR_DECL and cursor.spelling.startswith("opmap_call_"):
            name, _, arguments = (get_string_initializer(cursor) or "").partition(",")
            expression = "" if arguments.startswith('"') else _get_first_argument(arguments)
            yield MacroCall(name, expression, header.convert_location(cursor.location))


def _relocate_to_definition(
    calls: list[MacroCall], query: EnumQuery, source: str
) -> list[MacroCall]:
    """Locate `calls` in the definition of `query.name`; clang locates them at its expansion."""
    locations: dict[str, Location] = {}
    definition = Location(query.file)
    for line_number, line in enumerate(source.split("\n"), 1):
        if re.search(rf"define[ \t]+{query.name}\b", line):
            definition, locations = Location(query.file, line_number), {}
        for match in re.finditer(r"\(\s*(\w+)", line):
            locations.setdefault(match[1], Location(query.file, line_number, match.start(1) + 1))
    return [call._replace(location=locations.get(call.member_name, definition)) for call in calls]


def _get_first_argument(arguments: str) -> str:
    depth = 0
    for token in _CHARACTER_OR_LITERAL.finditer(arguments):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == "," and depth == 0:
            return arguments[: token.start()]
    return arguments


def _iter_members(
    calls: list[MacroCall], constants: dict[str, Constant]
) -> Iterator[DeclaredMember]:
    has_explicit_values = any(call.value_expression for call in calls)
    first_calls: dict[str | int, MacroCall] = {}
    for index, call in enumerate(calls):
        name, expression, location = call
        if not re.fullmatch(r"\w+", name):
            message = f"the first argument, `{name}`, is not an identifier"
            raise make_error(location, "import", message, _IMPORT_ENUM_HINT)
        constant = constants.get(expression)
        value = (constant and constant.value) if has_explicit_values else index
        if not isinstance(value, int):
            message = f"cannot evaluate the second argument for `{name}` as an integer"
            raise make_error(location, "import", message, _IMPORT_ENUM_HINT)
        # Second arguments that repeat are probably not ids, but operand counts, for example.
        for key in (name, value):
            if (first := first_calls.setdefault(key, call)) is not call:
                message = f"duplicate `{key}` in the X-macro list"
                note = Note(first.location, "first defined here")
                raise make_error(location, "import", message, _IMPORT_ENUM_HINT, note)
        yield DeclaredMember(name, value, location)
