"""The C and C++ function definitions whose signature a schema can state completely."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.sources import TableFile, is_header
from generator.frontends.c.includes import find_active_includes
from generator.frontends.c.scanner.outcomes import iter_statements
from generator.frontends.c.scanner.tokens import Token, UnreadableCodeError
from generator.ir import Function, Linkage, Parameter

_INTEGER_WORD = r"(unsigned|signed|int|long|short|char|(std::)?(u?int\w*_t|s?size_t))"
_TYPE = (
    r"(?:(?:const|enum|struct|unsigned|signed|long|short) )*"
    r"[\w:]+(?:<[\w:, *]+>)?(?: const)?(?: ?[*&])*"
)
_HEAD = re.compile(
    rf"(?P<specifiers>(?:(?:static|inline|extern) )*)(?P<type>{_TYPE}) ?(?<!\w)(?P<name>\w+) ?"
    r"\( ?(?P<parameters>[^()]*?) ?\)"
)
_PARAMETER = re.compile(rf"(?P<type>{_TYPE}) ?(?<!\w)(?P<name>\w+)")
_DECLARATION_START = re.compile(
    r"(?:(?<!\breturn)(?<!\bcase)(?<!\bthrow)(?<!\belse)(?<=[\w>])\s[\s*&]*|\w[*&]+\s*)$"
)
_NAMESPACE_HEAD = re.compile(r"namespace\b[\w\s:]*")


class Definition(NamedTuple):
    name: str
    return_type: str
    parameters: tuple[Parameter, ...]
    linkage: Linkage
    statements: list[list[Token]]
    # The offset of its opening brace.
    offset: int

    def to_function(self, template: Function, **fields: Any) -> Function:
        return replace(
            template, name=self.name, params=self.parameters, linkage=self.linkage, **fields
        )


def is_integer_type(type_name: str) -> bool:
    return bool(re.fullmatch(rf"{_INTEGER_WORD}( {_INTEGER_WORD})*", type_name))


def is_declared_in_file(file: TableFile, name: str) -> bool:
    """Whether `name` is a macro, a variable or a function of `file`, which no output can see."""
    source = file.c_source
    return name in source.preprocessor.macros or any(
        _DECLARATION_START.search(source.code, max(0, offset - 40), offset)
        for offset in file.c_words.get(name, ())
    )


def read_definition(file: TableFile, offset: int) -> Definition:
    """Return the free function that contains `offset`."""
    source = file.c_source
    *outer_braces, brace = _find_function_braces(file, offset)
    if not all(_NAMESPACE_HEAD.fullmatch(source.blocks.get_head(item)) for item in outer_braces):
        raise InexactError("its function is a method, or has another language linkage")
    head = _HEAD.fullmatch(" ".join(source.blocks.get_head(brace).split()))
    texts = head["parameters"].split(",") if head else [""]
    matches = [match for text in texts if (match := _PARAMETER.fullmatch(text.strip()))]
    if not head or len(matches) < len(texts) or head["type"] in ("auto", "constexpr"):
        raise InexactError("a schema cannot state the signature of its function")
    try:
        body = next(source.iter_tokens(brace))
    except UnreadableCodeError as error:
        raise InexactError(str(error)) from None
    if source.preprocessor.get_condition(brace) or re.compile(r"\n\s*#").search(
        file.text, brace, body.end
    ):
        raise InexactError("its function depends on the preprocessor")
    words = set(re.findall(r"\w+", source.code[brace : body.end] + head[0]))
    if not words.isdisjoint(source.preprocessor.macros) and not is_header(file.path):
        raise InexactError("its function uses a macro of its own file")
    specifiers = head["specifiers"]
    is_local = "static" in specifiers or any(
        source.blocks.get_head(item).strip() == "namespace" for item in outer_braces
    )
    linkage: Linkage = "inline" if "inline" in specifiers else "extern"
    return Definition(
        head["name"],
        _format_type(head["type"]),
        tuple(Parameter(match["name"], _format_type(match["type"])) for match in matches),
        "static" if is_local else linkage,
        list(iter_statements(body.children)),
        brace,
    )


def _format_type(text: str) -> str:
    return re.sub(r" (?=[*&])", "", text)


def _find_function_braces(file: TableFile, offset: int) -> tuple[int, ...]:
    """Return the braces that enclose `offset`, up to that of its function."""
    blocks = file.c_source.blocks
    braces = blocks.get_context(offset).braces
    for count, brace in enumerate(braces, 1):
        if blocks.get_context(brace).owner == "function":
            return braces[:count]
    raise InexactError("it is used outside of a function")


def get_output_options(file: TableFile, definition: Definition) -> dict[str, Any]:
    """Return the keys of an output that gives `definition` the context that it has in `file`."""
    is_cpp, code = file.language == "cpp", file.c_source.code
    includes = find_active_includes(file.data[: definition.offset])
    types = [definition.return_type, *(type_name or "" for _, type_name in definition.parameters)]
    if is_header(file.path) and re.compile(
        r"\b(?:enum|typedef|using)\b|#\s*define\s+\w+[ \t]+\w"
    ).search(file.text, 0, definition.offset):
        includes.append(file.path.name)
    needs_cpp17 = re.search(r"\b(?:string_view|optional)\b", " ".join(types))
    return {
        "language": file.language,
        "standard": is_cpp and (17 if needs_cpp17 else 11),
        "namespace": "::".join(file.c_source.blocks.get_context(definition.offset).scope),
        "includes": includes or ["<stdint.h>"],
        "is_self_contained": not is_header(file.path)
        and not re.compile(r"\b(?:enum\b[\w\s:]*\{|typedef\b)").search(code, 0, definition.offset),
    }
