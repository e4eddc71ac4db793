"""Builds a table from the branches of a switch or an if-chain."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from generator.frontends.c.scanner.blocks import format_type
from generator.frontends.c.scanner.builder import MIN_KEY_COUNT, TableBuilder, strip_qualifiers
from generator.frontends.c.scanner.outcomes import Outcome, trace_statements
from generator.frontends.c.scanner.source import Source
from generator.frontends.c.scanner.tokens import Tokens, UnreadableCodeError, format_code
from generator.frontends.c.scanner.values import is_name, parse_value
from generator.frontends.scan import ScannedTable, UnreadTable
from generator.ir import NULL_SYMBOL, ListValue, MissPolicy, Symbol, Value, format_value

_MAX_FOLLOWING_BYTES = 600
_MAX_EXCERPT_LENGTH = 200
_LIST_TYPE = re.compile(r"vector|list|set|span|array", re.IGNORECASE)
_FAILURE = re.compile(r"(?i)error|fail|invalid|unsupported|not_?(?:supported|implemented|found)")
_RETURN = "return"


class Arm(NamedTuple):
    # The tokens of each key. An empty sequence stands for `default` or `else`.
    keys: list[Tokens]
    body: Tokens
    outcome: Outcome

    @property
    def is_default(self) -> bool:
        return not all(self.keys)


def build_branch_table(
    builder: TableBuilder, subject: Tokens, arms: Sequence[Arm]
) -> ScannedTable | UnreadTable | None:
    """Return None if `arms` are control flow and not a table."""
    source = builder.source
    context = source.blocks.get_context(builder.start)
    arms = [
        arm._replace(outcome=Outcome("unknown")) if _depends_on_build(builder, arm) else arm
        for arm in arms
    ]
    keyed_arms = [arm for arm in arms if any(arm.keys)]
    shapes = Counter(_get_targets(arm.outcome) for arm in keyed_arms)
    unknown_count = sum(arm.outcome.exit == "unknown" for arm in keyed_arms)
    del shapes[()]
    key_count = sum(bool(key) for arm in arms for key in arm.keys)
    if key_count < MIN_KEY_COUNT and not source.is_exhaustive:
        return None
    if shapes.total() < max(1, unknown_count):
        # Comparisons with numbers, such as `dims == 2`, are ordinary conditions.
        is_numeric = all(key[0].text[0].isdigit() for arm in arms for key in arm.keys if key)
        is_candidate = source.is_exhaustive or (
            any(targets != ("()",) for targets in shapes)
            and not (builder.form == "if-chain" and is_numeric)
        )
        reason = "most of its branches do more than return or assign a value"
        return builder.build_unread(reason) if is_candidate else None
    targets = shapes.most_common(1)[0][0]
    default = next((arm.outcome for arm in arms if arm.is_default), Outcome())
    builder.miss = _find_miss(builder, default, targets)
    unread_row = _add_rows(builder, keyed_arms, targets)
    _select_columns(builder, targets, context.return_type)
    subject_value = parse_value(subject)
    return builder.build_table(
        key_type_name=find_parameter_type(source, builder.start, subject_value),
        result_type_name=strip_qualifiers(context.return_type) if targets == (_RETURN,) else "",
        returns_key_on_miss=builder.miss is not None and builder.miss.value == subject_value,
        is_nested=context.is_in_statement,
        is_dispatch=targets == ("()",),
        unread_row=unread_row,
    )


def find_parameter_type(source: Source, offset: int, subject: Value) -> str:
    if not (isinstance(subject, Symbol) and is_name(subject)):
        return ""
    parameters = source.blocks.get_context(offset).parameters
    match = re.search(rf"(?:^|,)([^,]*[\s*&]){re.escape(subject.name)}\s*+(?:[,=]|$)", parameters)
    return strip_qualifiers(format_type(match[1])) if match else ""


def _depends_on_build(builder: TableBuilder, arm: Arm) -> bool:
    """Whether an `#if` selects among the statements of `arm`, and not the arm as a whole."""
    preprocessor = builder.source.preprocessor
    if not preprocessor.has_conditional(builder.start, builder.end):
        return False
    # The tokens of a macro's replacement list precede the table.
    offsets = [key[0].offset for key in arm.keys if key and key[0].offset > builder.start]
    offset = offsets[0] if offsets else builder.start if arm.is_default else None
    return offset is not None and any(
        preprocessor.has_conditional(start, end)
        or not preprocessor.is_visible(preprocessor.get_branches(start), offset)
        for start, end in arm.outcome.spans
        if start > builder.start
    )


def _get_targets(outcome: Outcome) -> tuple[str, ...]:
    """Return what receives the results of `outcome`; nothing if it is a miss or unknown."""
    if outcome.exit in ("unknown", "abort", "throw"):
        return ()
    return tuple(sorted(outcome.assignments)) or (_RETURN,) * bool(outcome.operand)


def _get_cells(outcome: Outcome, targets: Sequence[str]) -> tuple[Value, ...]:
    results = {_RETURN: outcome.operand} | outcome.assignments
    return tuple(parse_value(results[target]) for target in targets)


def _find_miss(
    builder: TableBuilder, default: Outcome, targets: Sequence[str]
) -> MissPolicy | None:
    if len(targets) == 1 and _get_targets(default) == targets != (_RETURN,):
        return MissPolicy("return", value=_get_cells(default, targets)[0])
    if default.exit in ("end", "break") and targets == (_RETURN,):
        following = builder.source.iter_tokens(builder.end, builder.end + _MAX_FOLLOWING_BYTES)
        with suppress(UnreadableCodeError):
            outcome = trace_statements(following, Outcome(call=default.call))
            is_terminated = (
                outcome.operand
                and ";"
                in builder.source.code[outcome.operand[-1].end : builder.end + _MAX_FOLLOWING_BYTES]
            )
            if not outcome.assignments and (is_terminated or not outcome.operand):
                return outcome.to_miss()
    return default.to_miss()


def _add_rows(
    builder: TableBuilder, arms: Sequence[Arm], targets: tuple[str, ...]
) -> UnreadTable | None:
    """Add a row for each key, and return the first one that is not a plain result."""
    unread_row = None
    for arm in arms:
        outcome, arm_targets = arm.outcome, _get_targets(arm.outcome)
        keys = [(parse_value(key), key[0].offset) for key in arm.keys if key]
        cells: tuple[Value, ...] | None
        if arm_targets == targets:
            cells = _get_cells(outcome, targets)
            is_fallback = arm.is_default or outcome.call
            if is_fallback and (outcome.call or cells[0] in (NULL_SYMBOL, ListValue(()))):
                cells = None
        elif outcome.exit != "unknown" and (not arm_targets or _is_failure(arm, builder.miss)):
            cells = None
        else:
            cells = (Symbol(format_code(arm.body)[:_MAX_EXCERPT_LENGTH]),) * len(targets)
            reason = f"the branch for `{format_value(keys[0][0])}` is not a plain result"
            unread_row = unread_row or builder.build_unread(reason, keys[0][1])
        builder.rows += ((key, cells, offset) for key, offset in keys)
    return unread_row


def _is_failure(arm: Arm, miss: MissPolicy | None) -> bool:
    """Whether `arm` returns a failure status, in a table whose other arms assign their result."""
    if arm.outcome.assignments:
        return False
    is_miss = miss is not None and parse_value(arm.outcome.operand) == miss.value
    return is_miss or arm.is_default or bool(_FAILURE.search(format_code(arm.outcome.operand)))


def _select_columns(builder: TableBuilder, targets: Sequence[str], return_type: str) -> None:
    """Turn boolean results into a set, and tuples into columns."""
    if len(targets) > 1:
        builder.column_names = [
            re.findall(r"\w+|$", target)[-2:][0] or "call" for target in targets
        ]
        return
    results = [cells[0] for _, cells, _ in builder.rows if cells]
    lengths = {len(item.items) if isinstance(item, ListValue) else 1 for item in results} - {0}
    is_false_on_miss = builder.miss is not None and builder.miss.value is False
    if is_false_on_miss and all(isinstance(result, bool) for result in results):
        builder.column_names = ()
        builder.rows = [
            (key, () if cells and cells[0] else None, offset) for key, cells, offset in builder.rows
        ]
    elif (
        len(lengths) == 1 and min(lengths) > 1 and not _LIST_TYPE.search(return_type.split("<")[0])
    ):
        builder.column_names = [str(index) for index in range(min(lengths))]
        builder.rows = [
            (
                key,
                (cells[0].items or None) if cells and isinstance(cells[0], ListValue) else None,
                offset,
            )
            for key, cells, offset in builder.rows
        ]
