"""Expands the macros that a file defines itself."""

import re
from dataclasses import replace
from typing import Literal

from generator.frontends.c.scanner.preprocessor import Macro, Preprocessor
from generator.frontends.c.scanner.tokens import (
    Token,
    Tokens,
    UnreadableCodeError,
    format_code,
    split_tokens,
)
from generator.frontends.validation import MAX_DEPTH

# "rows" keeps the names of constants, and expands only the macros that may produce rows.
type ExpansionMode = Literal["all", "rows"]
type Arguments = dict[str, Tokens]

# Replaces a macro whose definition depends on the build.
UNKNOWN_TOKEN = "<unknown>"
_MIN_TOKEN_BUDGET = 200_000


class MacroExpander:
    def __init__(self, preprocessor: Preprocessor, file_size: int) -> None:
        self._preprocessor = preprocessor
        self._token_budget = _MIN_TOKEN_BUDGET + 2 * file_size

    def expand_tokens(self, tokens: Tokens, offset: int, mode: ExpansionMode) -> Tokens:
        """Expand `tokens` with the definitions that apply at `offset`.

        Except for a brace, a token keeps its offset, which may be inside a definition.
        """
        return self._expand(tokens, offset, mode, ()) if self._preprocessor.macros else tokens

    def _expand(
        self, tokens: Tokens, offset: int, mode: ExpansionMode, active: tuple[str, ...]
    ) -> list[Token]:
        if len(active) > MAX_DEPTH:
            raise UnreadableCodeError(f"macros are nested more than {MAX_DEPTH} levels deep")
        macros = self._preprocessor.macros
        output: list[Token] = []
        pending = list(reversed(tokens))
        while pending:
            token = pending.pop()
            if token.children:
                children = self._expand(token.children, offset, mode, active)
                output.append(Token(token.text, token.offset, token.end, children))
                continue
            if token.text not in macros or token.text in active:
                output.append(token)
                continue
            use_offset = max(offset, token.offset)
            macro = self._preprocessor.find_macro(token.text, use_offset)
            if macro and not self._preprocessor.is_visible(macro.branches, use_offset):
                output.append(replace(token, text=UNKNOWN_TOKEN) if mode == "all" else token)
            elif macro and macro.body is not None and _is_expanded(macro, pending, mode):
                arguments: Arguments = {}
                if macro.parameters is not None:
                    arguments = _bind_arguments(macro.parameters, pending.pop())
                body = self._substitute(macro.body, arguments, use_offset, mode, active)
                # A braced row has the location and the condition of the call that produces it.
                output += (
                    replace(item, offset=token.offset, end=token.end) if item.text == "{" else item
                    for item in self._expand(body, use_offset, mode, (*active, macro.name))
                )
                # The replacement may end with the name of a macro whose arguments follow it.
                if output and pending and pending[-1].text == "(" and output[-1].text != macro.name:
                    pending.append(output.pop())
            else:
                output.append(token)
        return output

    def _substitute(
        self,
        body: Tokens,
        arguments: Arguments,
        offset: int,
        mode: ExpansionMode,
        active: tuple[str, ...],
    ) -> list[Token]:
        output: list[Token] = []
        # The length of the last replacement, which is the left operand of a following `##`.
        last_length = 0
        for index, token in enumerate(body):
            if token.text in ("#", "##"):
                continue
            before = body[index - 1].text if index else ""
            tokens = arguments.get(token.text, (token,))
            if token.children:
                is_macro_call = before in self._preprocessor.macros
                # The callee may stringify or paste its arguments, after their full expansion.
                inner_mode = "all" if is_macro_call and self._has_operator(before, offset) else mode
                children = self._substitute(token.children, arguments, offset, inner_mode, active)
                tokens = (replace(token, children=children),)
            elif before == "#":
                tokens = (_stringify_argument(tokens, token),)
            elif token.text in arguments and "##" not in (before, _get_text(body, index + 1)):
                tokens = self._expand(tokens, offset, mode, (*active, ""))
            self._token_budget -= 1 + _count_tokens(tokens)
            if self._token_budget < 0:
                raise UnreadableCodeError("its macros expand to too many tokens")
            if before == "##" and last_length and tokens and output[-1].text != ",":
                left, right = output.pop(), tokens[0]
                origin = right if token.text in arguments else left
                self._token_budget -= len(left.text)
                tokens = (replace(origin, text=left.text + right.text), *tokens[1:])
            output += tokens
            last_length = len(tokens) or last_length * (before == "##")
        return output

    def _has_operator(self, name: str, offset: int) -> bool:
        macro = self._preprocessor.find_macro(name, offset)
        return macro is not None and "#" in macro.body_text


def _get_text(tokens: Tokens, index: int) -> str:
    return tokens[index].text if index < len(tokens) else ""


def _count_tokens(tokens: Tokens) -> int:
    return len(tokens) + sum(_count_tokens(token.children) for token in tokens if token.children)


def _is_expanded(macro: Macro, pending: Tokens, mode: ExpansionMode) -> bool:
    if macro.parameters is not None:
        return bool(pending) and pending[-1].text == "("
    words = [token.text for token in macro.body or ()]
    is_call = words[1:2] == ["("] and words[0].isidentifier() and words[0] != "sizeof"
    return mode == "all" or not words or is_call or not {",", ";", "case"}.isdisjoint(words)


def _bind_arguments(parameters: tuple[str, ...], group: Token) -> Arguments:
    parts = split_tokens(group.children)
    arguments: Arguments = dict.fromkeys(parameters, ())
    arguments.update(zip(parameters, parts, strict=False))
    if parameters and parameters[-1].endswith("..."):
        start = sum(len(part) + 1 for part in parts[: len(parameters) - 1])
        del arguments[parameters[-1]]
        arguments[parameters[-1].removesuffix("...") or "__VA_ARGS__"] = group.children[start:]
    return arguments


def _stringify_argument(tokens: Tokens, parameter: Token) -> Token:
    text = re.sub(r'["\\]', r"\\\g<0>", _join_as_written(tokens))
    origin = tokens[0] if tokens else parameter
    is_unknown = UNKNOWN_TOKEN in text
    return Token(UNKNOWN_TOKEN if is_unknown else f'"{text}"', origin.offset, origin.end)


def _join_as_written(tokens: Tokens) -> str:
    pieces = []
    for index, token in enumerate(tokens):
        has_space = index and tokens[index - 1].end != token.offset
        pieces.append(
            " " * has_space + (format_code([token]) if token.text in "([{" else token.text)
        )
    return "".join(pieces).encode("latin-1", "replace").decode("latin-1")
