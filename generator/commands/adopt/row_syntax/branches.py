"""Finds the rows among the branches of a C or C++ `switch` or `if` chain."""

import re
from collections import Counter
from typing import NamedTuple

from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.row_syntax.cells import Cell, parse_cell
from generator.commands.adopt.row_syntax.tokens import (
    Token,
    find_closing_bracket,
    join_tokens,
    split_tokens,
)
from generator.ir import Comparison, RowStyle
from generator.schema.fields import VARIABLE_PATTERN, is_qualified_name

_STRCMP_TEST = re.compile(r"strcmp \( .* \) == 0|(?:!|0 ==) strcmp \( .* \)")


class SourceRow(NamedTuple):
    # None in a positional array.
    key: Cell | None
    cells: list[Cell]
    # All the tokens that the row replaces.
    tokens: list[Token]
    # The first token of its key.
    anchor: Token


class SourceRows(NamedTuple):
    style: RowStyle
    rows: list[SourceRow]
    # Whether the order of the rows can affect the program.
    is_ordered: bool = True
    # The number of keys that share the hand-written `default` case.
    other_key_count: int = 0
    # The `default` case, if it directly follows the rows and has their form.
    default: SourceRow | None = None


class _Action(NamedTuple):
    targets: tuple[str, ...]
    status: str
    cells: list[Cell]


class _Arm(NamedTuple):
    # The tokens of each label, from `case` or `default` to the colon.
    labels: list[list[Token]]
    body: list[Token]

    @property
    def has_default(self) -> bool:
        return any(label[0].text == "default" for label in self.labels)

    @property
    def has_condition(self) -> bool:
        return any(token.condition for part in (*self.labels, self.body) for token in part)


def parse_switch(tokens: list[Token]) -> SourceRows:
    body_index = find_closing_bracket(tokens, 1) + 1
    arms = _split_arms(tokens[body_index + 1 : -1])
    actions: list[_Action | None] = []
    errors: list[InexactError] = []
    for arm in arms:
        try:
            actions.append(_parse_action(arm.body, "end" if arm is arms[-1] else "break"))
        except InexactError as error:
            actions.append(None)
            errors.append(error)
    candidates = [
        (index, action)
        for index, (arm, action) in enumerate(zip(arms, actions, strict=True))
        if action and not arm.has_default
    ]
    if not candidates:
        raise errors[0] if errors else InexactError("it has no case besides `default`")
    ((shape, _),) = Counter(action[:2] for _, action in candidates).most_common(1)
    selected = {index: action for index, action in candidates if action[:2] == shape}
    first, last = min(selected), max(selected)
    if len(selected) != last - first + 1:
        raise InexactError("a case of another form lies between its rows")
    rows = [row for index, action in selected.items() for row in _list_rows(arms[index], action)]
    default_key_count = sum(len(arm.labels) - 1 for arm in arms if arm.has_default)
    has_other_keys = default_key_count or len(arms) > len(selected) + 1
    default, action = None, actions[last + 1] if last + 1 < len(arms) else None
    if action and action[:2] == shape and not (has_other_keys or arms[last + 1].has_condition):
        (default,) = _list_rows(arms[last + 1], action)
    # A hand-written case may fall through to the first row.
    return SourceRows(
        RowStyle("switch", frozendict(), *shape), rows, first > 0, default_key_count, default
    )


def _split_arms(tokens: list[Token]) -> list[_Arm]:
    arms: list[_Arm] = []
    depth, label = 0, list[Token]()
    for token in tokens:
        is_label = token.text in ("case", "default")
        if label or (is_label and depth == 0):
            label.append(token)
            if token.text == ":":
                if not arms or arms[-1].body:
                    arms.append(_Arm([], []))
                arms[-1].labels.append(label)
                label = []
        elif arms:
            depth += (token.text == "{") - (token.text == "}")
            arms[-1].body.append(token)
        else:
            raise InexactError("it has code before its first case")
    return arms


def _list_rows(arm: _Arm, action: _Action) -> list[SourceRow]:
    conditions = {label[0].condition for label in arm.labels}
    body_conditions = {token.condition for token in arm.body}
    # A region omits the body in a build without any of its labels, but code may fall through to it.
    is_always_labeled = any(item is None or item.negate() in conditions for item in conditions)
    if len(conditions | body_conditions) > 1 and (any(body_conditions) or not is_always_labeled):
        raise InexactError("an `#if` applies to a part of a case")
    return [
        SourceRow(
            parse_cell(label[1:-1], False) if label[0].text == "case" else None,
            action.cells,
            label + arm.body * (label is arm.labels[-1]),
            label[0],
        )
        for label in arm.labels
    ]


def _list_statements(tokens: list[Token]) -> list[list[Token]]:
    statements, index = list[list[Token]](), 0
    while index < len(tokens) and tokens[index].text == "{":
        end = find_closing_bracket(tokens, index)
        statements += split_tokens(tokens[index + 1 : end], ";")
        index = end + 1
    return [item for item in statements + split_tokens(tokens[index:], ";") if item]


def _parse_action(tokens: list[Token], exit_kind: str) -> _Action:
    """Parse a `return`, or assignments and the statement that ends the branch.

    `exit_kind` is "break" if the assignments need a `break`, "end" if it is optional, and empty if
    a `break` would leave another statement.
    """
    statements = _list_statements(tokens)
    has_break = bool(exit_kind and statements and join_tokens(statements[-1]) == "break")
    statements = statements[: len(statements) - has_break]
    operand = statements.pop()[1:] if statements and statements[-1][0].text == "return" else None
    if operand and not statements:
        return _Action((), "", [parse_cell(operand, False)])
    assignments = [split_tokens(statement, "=") for statement in statements]
    targets = tuple(_format_variable(parts[0]) for parts in assignments)
    status = join_tokens(operand or [])
    if (
        not assignments
        or any(len(parts) != 2 for parts in assignments)
        or not all(re.fullmatch(VARIABLE_PATTERN, target) for target in targets)
        or not (operand is None or is_qualified_name(status) or status in ("0", "1"))
    ):
        raise InexactError("a branch does more than return or assign constants")
    if exit_kind == "break" and not (has_break or status):
        raise InexactError("a case falls through to the next one")
    return _Action(targets, status, [parse_cell(parts[1], False) for parts in assignments])


def parse_if_chain(tokens: list[Token], *, is_statement_start: bool) -> SourceRows:
    """Parse the leading branches of `tokens` that have one form.

    Without `is_statement_start`, the first `if` may be the body of another statement.
    """
    rows: list[SourceRow] = []
    style, index = RowStyle("if-chain"), 0
    while index < len(tokens):
        is_linked = tokens[index].text == "else"
        try:
            branch_style, branch_rows, end = _parse_branch(tokens, index, index + is_linked)
        except InexactError:
            if not rows:
                raise
            break
        exits = bool(branch_style.status or not branch_style.targets)
        if rows and (branch_style != style or not (is_linked or (exits and is_statement_start))):
            break
        style, index = branch_style, end
        rows += branch_rows
    return SourceRows(style, rows)


def _parse_branch(
    tokens: list[Token], start: int, index: int
) -> tuple[RowStyle, list[SourceRow], int]:
    if join_tokens(tokens[index : index + 2]) != "if (":
        raise InexactError("it is not a plain `if`")
    body_start = find_closing_bracket(tokens, index + 1) + 1
    if join_tokens(tokens[body_start : body_start + 1]) == "{":
        end = find_closing_bracket(tokens, body_start) + 1
    else:
        ends = (item for item in range(body_start, len(tokens)) if tokens[item].text == ";")
        end = next(ends, body_start) + 1
    targets, status, cells = _parse_action(tokens[body_start:end], "")
    alternatives = split_tokens(tokens[index + 2 : body_start - 1], "||")
    tests = [_parse_test(test) for test in alternatives]
    if len({test[:2] for test in tests}) != 1:
        raise InexactError("a condition tests several variables")
    # Each test begins a row, and the last one also has the body.
    positions = [start, *(tokens.index(test[0], index) for test in alternatives[1:]), end]
    rows = [
        SourceRow(key, cells, tokens[first:last], tokens[first])
        for (_, _, key), first, last in zip(tests, positions, positions[1:], strict=False)
    ]
    return RowStyle("if-chain", frozendict(), targets, status, *tests[0][:2]), rows, end


def _parse_test(tokens: list[Token]) -> tuple[str, Comparison, Cell]:
    comparison: Comparison = "=="
    operands = split_tokens(tokens, "==")
    if _STRCMP_TEST.fullmatch(join_tokens(tokens)):
        index = next(index for index, token in enumerate(tokens) if token.text == "(")
        end = find_closing_bracket(tokens, index)
        if join_tokens(tokens[end + 1 :]) == ("== 0" if index == 1 else ""):
            comparison, operands = "strcmp", split_tokens(tokens[index + 1 : end], ",")
    subject = _format_variable(operands[0]) if len(operands) == 2 else ""
    if not re.fullmatch(VARIABLE_PATTERN, subject):
        raise InexactError("a condition is not a comparison of a variable with a key")
    key = parse_cell(operands[1], False)
    # A macro may expand to an operator with a lower precedence than `==`.
    if operands[1][0].text == "(" and any(token.kind == "word" for token in operands[1]):
        raise InexactError("a condition has a name in parentheses")
    return subject, comparison, key


def _format_variable(tokens: list[Token]) -> str:
    """Join `tokens`. A space remains only between words, as in a declaration."""
    return re.sub(r"(?<!\w) | (?!\w)", "", join_tokens(tokens))
