"""Finds the namespace, class or function around an offset, from braces and the code before them."""

import re
from bisect import bisect_right
from typing import Literal, NamedTuple

from generator.frontends.c.scanner.preprocessor import Preprocessor
from generator.frontends.validation import MAX_DEPTH

_MAX_HEAD_LENGTH = 1500
# An initializer list without calls opens no block.
_PLAIN_INITIALIZER = re.compile(r"\{[^{};(]*+(?:\{[^{};(]*+\}[^{};(]*+)*+\}")
_BRACES = frozendict({brace: re.compile(re.escape(brace)) for brace in "{}"})
_NAMESPACE = re.compile(r"(\binline\s+)?\bnamespace\b([\w\s:]*+)$")
_CLASS = re.compile(r"\b(class|struct|union)\b((?:[\w\s]|::)*+)(?::[^()]*+|<[^()]*+)?$")
_ATTRIBUTE = re.compile(
    r"\[\[[^][]*+\]\]|\b(?:__attribute__|__declspec|alignas|[A-Z_][A-Z0-9_]++)"
    r"\s*+\((?:[^()]|\([^()]*+\))*+\)"
)
_CALL = re.compile(r"(?<![\w:])([\w:~]++)\s*+(?:<[^()<>]*+>\s*+)?\(((?:[^()]|\([^()]*+\))*+)\)")
_NOT_FUNCTIONS = re.compile(r"noexcept|throw|decltype|requires|alignas|__\w+__|__declspec")
_LAMBDA = re.compile(r"\b(\w++)\s*+=\s*+\[[^][]*+\]\s*+\(((?:[^()]|\([^()]*+\))*+)\)[^()]*+$")
_METHOD = re.compile(r"(?m)^[-+][ \t]*+\(([^()]*+)\)\s*+(\w++)((?s:.*))")
_SPECIFIERS = re.compile(
    r"\b(?:static|inline|extern|constexpr|consteval|constinit|virtual|friend|thread_local"
    r"|__\w+__|__(?:force)?inline)\b|\b(?:public|private|protected)\s*+:|\"[^\"]*+\""
    r"|\btemplate\s*+<(?:[^<>]|<[^<>]*+>)*+>"
)
_LEADING_MACRO = re.compile(r"^\s*+[A-Z_][A-Z0-9_]++\s++(?=(?:const\s++)?+[A-Za-z_])")
_TRAILING_MACRO = re.compile(r"(?<=[\w*&>])(?<!const)\s++[A-Z][A-Z0-9_]++\s*+$")


class Context(NamedTuple):
    owner: Literal["file", "class", "function"] = "file"
    scope: tuple[str, ...] = ()
    # The leading part of `scope` that is known to consist of namespaces.
    namespace: tuple[str, ...] = ()
    function: str = ""
    return_type: str = ""
    parameters: str = ""
    # The name of the innermost lambda inside `function`.
    lambda_name: str = ""
    # The offsets of the enclosing braces, outermost first.
    braces: tuple[int, ...] = ()
    # Whether a statement block lies between the function's body and here.
    is_in_statement: bool = False
    is_inside_switch: bool = False


def format_type(code: str) -> str:
    """Return the type in `code`, the text before a declared name, without attributes."""
    code = _SPECIFIERS.sub(" ", _ATTRIBUTE.sub(" ", code))
    while (stripped := _LEADING_MACRO.sub("", code)) != code:
        code = stripped
    code = " ".join(_TRAILING_MACRO.sub("", code).split())
    return re.sub(r" (?=[*&<>,]|::)|(?<=<) |(?<=::) ", "", code)


class BlockIndex:
    def __init__(self, code: str, preprocessor: Preprocessor) -> None:
        """Index the braces of `code`, in which comments, strings and directives are blank."""
        self._code = code
        self._contexts = {-1: Context()}
        self._parents = {-1: -1}
        # From each of `_offsets` on, the corresponding one of `_blocks` is the innermost brace.
        self._offsets, self._blocks = [-1], [-1]
        block = -1
        # Each branch of an `#if` starts in the same block.
        blocks_at_if: list[int] = []
        for offset, event in _list_events(code, preprocessor):
            if event == "{":
                self._parents.setdefault(offset, block)
                block = offset
            elif event == "}":
                block = self._parents[block]
            elif event == "if":
                blocks_at_if.append(block)
            elif event == "else":
                block = blocks_at_if[-1]
            elif event == "endif":
                blocks_at_if.pop()
            self._offsets.append(offset)
            self._blocks.append(block)

    def get_context(self, offset: int) -> Context:
        block = self._blocks[bisect_right(self._offsets, offset) - 1]
        unresolved = []
        while block not in self._contexts:
            unresolved.append(block)
            block = self._parents[block]
        context = self._contexts[block]
        for block in reversed(unresolved):
            if len(context.braces) < MAX_DEPTH:
                context = _enter_block(context, self.get_head(block))
                context = context._replace(braces=(*context.braces, block))
            self._contexts[block] = context
        return context

    def get_head(self, offset: int) -> str:
        """Return the code between the previous statement or brace and `offset`."""
        # Comments are blank, and may be much longer than the head itself.
        head = self._code[max(0, offset - _MAX_HEAD_LENGTH) : offset]
        return head[max(map(head.rfind, ";{}")) + 1 :].lstrip()


def find_brace_macros(code: str, preprocessor: Preprocessor) -> list[tuple[re.Match[str], str]]:
    """Return each use of a macro such as `#define WHEN(x) if (x) {`, with its unmatched brace."""
    braces_by_name = {
        name: "{" if balance > 0 else "}"
        for name, (macro, *_) in preprocessor.macros.items()
        if (balance := macro.body_text.count("{") - macro.body_text.count("}")) and not macro.body
    }
    words = re.finditer(r"\w+", code) if braces_by_name else ()
    return [(match, braces_by_name[match[0]]) for match in words if match[0] in braces_by_name]


def _list_events(code: str, preprocessor: Preprocessor) -> list[tuple[int, str]]:
    blocks = _PLAIN_INITIALIZER.sub(lambda match: " " * len(match[0]), code)
    # A search for each character is several times faster than one for either.
    events = [
        (match.start(), brace)
        for brace, pattern in _BRACES.items()
        for match in pattern.finditer(blocks)
    ]
    events += ((match.start(), brace) for match, brace in find_brace_macros(code, preprocessor))
    return sorted(events + preprocessor.conditionals)


def _enter_block(outer: Context, head: str) -> Context:
    if "[" in head and (match := _LAMBDA.search(head)):
        return outer._replace(
            owner="function",
            function=outer.function or match[1],
            lambda_name=match[1] if outer.function else "",
            parameters=match[2],
            return_type=format_type(head.rpartition("->")[2]) if "->" in head else "",
            is_in_statement=False,
        )
    if outer.owner == "function":
        is_switch = outer.is_inside_switch or bool(re.search(r"switch\b(?<!\wswitch)", head))
        return outer._replace(is_in_statement=True, is_inside_switch=is_switch)
    declaration = _ATTRIBUTE.sub(" ", head)
    # A substring is found much faster than a pattern that starts with `\b`.
    has_class_key = "class" in head or "struct" in head or "union" in head
    if "namespace" in head and (match := _NAMESPACE.search(declaration)):
        names = () if match[1] else re.findall(r"\w+", match[2])
        return outer._replace(scope=(*outer.scope, *names), namespace=(*outer.namespace, *names))
    if has_class_key and (match := _CLASS.search(_SPECIFIERS.sub(" ", declaration))):
        # Any earlier word is an attribute macro: `class API Tensor`.
        words = [word for word in match[2].split() if word != "final"]
        return outer._replace(
            owner="class", scope=(*outer.scope, *re.findall(r"\w+", "".join(words[-1:])))
        )
    if declaration.rstrip().endswith('"'):
        return outer
    return _enter_function(outer._replace(owner="function"), head)


def _enter_function(context: Context, head: str) -> Context:
    if ("-" in head or "+" in head) and (method := _METHOD.search(head)):
        parameters = ", ".join(map(" ".join, re.findall(r"\(([^()]*+)\)\s*+(\w+)", method[3])))
        return context._replace(
            function=method[2], return_type=format_type(method[1]), parameters=parameters
        )
    # A constructor's initializer list follows its parameters.
    head = head[: colon.start() + 1] if (colon := re.search(r"\)\s*+:(?!:)", head)) else head
    calls = [call for call in _CALL.finditer(head) if not _NOT_FUNCTIONS.fullmatch(call[1])]
    if operator := re.search(r"operator(?<!\woperator)\s*+([^\w\s(]++|\(\))\s*+\(([^()]*+)", head):
        return context._replace(function=f"operator{operator[1]}", parameters=operator[2])
    if not calls:
        return context
    call = next((call for call in reversed(calls) if not call[1].isupper()), calls[-1])
    *qualifiers, name = re.findall(r"[\w~]+", call[1]) or [""]
    _, arrow, trailing_type = head[call.end() :].partition("->")
    return context._replace(
        scope=(*context.scope, *qualifiers),
        function=name,
        return_type=format_type(trailing_type if arrow else head[: call.start()]),
        parameters=call[2],
    )
