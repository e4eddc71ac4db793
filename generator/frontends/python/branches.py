"""Recognizes tables that are control flow: `match` statements, if-chains and predicates."""

import ast
from typing import NamedTuple

from generator.frontends.python.cells import split_dotted_name
from generator.frontends.python.literals import list_set_rows
from generator.frontends.python.rows import RowSyntax, TableSyntax
from generator.frontends.scan import TableForm
from generator.frontends.tables import MIN_KEY_COUNT


class _Test(NamedTuple):
    subject: ast.expr
    keys: list[ast.expr]


class _Arm(NamedTuple):
    # Empty if its condition is not a comparison of the subject with keys.
    keys: list[ast.expr]
    body: list[ast.stmt]


def match_predicate(statement: ast.Return, value: ast.expr) -> TableSyntax | None:
    test = _match_test(value)
    if test is None:
        return None
    rows = list_set_rows(test.keys)
    return TableSyntax("predicate", rows, (statement, statement), subject=test.subject)


def match_switch(block: list[ast.stmt], index: int, node: ast.Match) -> TableSyntax | None:
    arms, default = [], None
    for case in node.cases:
        if isinstance(case.pattern, ast.MatchAs) and not (case.pattern.pattern or case.guard):
            default = case.body
        else:
            arms.append(_Arm([] if case.guard else _list_pattern_keys(case.pattern), case.body))
    return _build_syntax("switch", node.subject, arms, default, block[index : index + 2], 1)


def match_if_chain(block: list[ast.stmt], index: int) -> tuple[TableSyntax | None, list[ast.If]]:
    """Match `if`/`elif` at `index`, and the `if` statements that continue it. Return these too."""
    nodes: list[ast.If] = []
    arms: list[_Arm] = []
    subject, default, end = None, None, index
    while end < len(block) and default is None and isinstance(node := block[end], ast.If):
        test = _match_test(node.test)
        if test is None or (subject and not ast.compare(subject, test.subject)):
            break
        subject, end, arm_count = test.subject, end + 1, len(arms)
        while True:
            is_same_subject = test and ast.compare(subject, test.subject)
            arms.append(_Arm(test.keys if test and is_same_subject else [], node.body))
            nodes.append(node)
            if len(node.orelse) != 1 or not isinstance(node.orelse[0], ast.If):
                break
            node = node.orelse[0]
            test = _match_test(node.test)
        default = node.orelse or None
        # The next `if` is an alternative only if every arm leaves the function.
        if not all(isinstance(arm.body[-1], ast.Return | ast.Raise) for arm in arms[arm_count:]):
            break
    if subject is None:
        return None, nodes
    statements = block[index : end + 1]
    return _build_syntax("if-chain", subject, arms, default, statements, end - index), nodes


def match_conditional_chain(statement: ast.Return, value: ast.expr) -> TableSyntax | None:
    """Match `return 1 if key == A else 2 if key == B else 0`."""
    arms: list[_Arm] = []
    subject = None
    while isinstance(value, ast.IfExp):
        test = _match_test(value.test)
        subject = subject or (test.subject if test else None)
        keys = test.keys if test and subject and ast.compare(subject, test.subject) else []
        arms.append(_Arm(keys, [ast.copy_location(ast.Return(value.body), value.body)]))
        value = value.orelse
    default: list[ast.stmt] = [ast.copy_location(ast.Return(value), value)]
    return _build_syntax("if-chain", subject, arms, default, [statement], 1) if subject else None


def list_key_tests(node: ast.If) -> list[tuple[str, str, str]]:
    """Return the subject, each key's name, and what the body assigns: "" if it returns."""
    test = _match_test(node.test)
    result = _match_result(node.body[-1:])
    if test is None or result is None or not (subject := split_dotted_name(test.subject)):
        return []
    names = (
        str(key.value) if isinstance(key, ast.Constant) else "".join(split_dotted_name(key)[-1:])
        for key in test.keys
    )
    return [(".".join(subject), name, result[0]) for name in names]


def _build_syntax(
    form: TableForm,
    subject: ast.expr,
    arms: list[_Arm],
    default: list[ast.stmt] | None,
    statements: list[ast.stmt],
    length: int,
) -> TableSyntax | None:
    """`statements` are the `length` statements of the table, and the next one if it exists."""
    if sum(len(arm.keys) for arm in arms) < MIN_KEY_COUNT:
        return None
    syntax = TableSyntax(form, [], (statements[0], statements[length - 1]), subject=subject)
    # The variable that the arms assign, or an empty string if they return.
    target = next((result[0] for arm in arms if (result := _match_result(arm.body))), "")
    irregular_count = 0
    for keys, body in arms:
        result = _match_result(body)
        if keys and result and result[0] == target:
            syntax.rows += (RowSyntax(row.key, result[1]) for row in list_set_rows(keys))
        elif keys and len(body) == 1 and isinstance(body[0], ast.Raise):
            syntax.missing_keys += keys
        else:
            irregular_count += 1
            problem = "does more than produce a result" if keys else "has another condition"
            syntax.defect = syntax.defect or f"the branch at line {body[0].lineno} {problem}"
    if 2 * irregular_count >= len(arms):
        return None
    # One arm with several keys is a condition, unless it is the body of a predicate.
    if len(arms) == 1 and (target or not syntax.rows or not _is_bool(syntax.rows[0].result)):
        return None
    syntax.variable = target.rpartition(".")[2]
    miss_body = default or ([] if target else statements[length:])
    syntax.miss = miss_body[0] if len(miss_body) == 1 else None
    if isinstance(syntax.miss, ast.Assign) and (_match_result(miss_body) or ("",))[0] != target:
        syntax.miss = None
    return syntax


def _is_bool(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, bool)


def _match_result(body: list[ast.stmt]) -> tuple[str, ast.expr] | None:
    match body:
        case [ast.Return(value=ast.expr() as value)]:
            return "", value
        case [ast.Assign([target], value)] if parts := split_dotted_name(target):
            return ".".join(parts), value
    return None


def _match_test(node: ast.expr) -> _Test | None:
    match node:
        case ast.Compare(left, [ast.Eq() | ast.Is()], [right]):
            is_reversed = _rank_as_key(left) > _rank_as_key(right)
            return _Test(right, [left]) if is_reversed else _Test(left, [right])
        case ast.Compare(left, [ast.In()], [ast.Tuple(keys) | ast.List(keys) | ast.Set(keys)]):
            return _Test(left, keys)
        case ast.BoolOp(ast.Or(), operands):
            tests = [test for operand in operands if (test := _match_test(operand))]
            if len(tests) == len(operands) and all(
                ast.compare(test.subject, tests[0].subject) for test in tests
            ):
                return _Test(tests[0].subject, [key for test in tests for key in test.keys])
    return None


def _rank_as_key(node: ast.expr) -> int:
    """Rank an operand of `==`: a literal, then a name that is styled as a constant."""
    match node:
        case ast.Constant():
            return 2
        case ast.Name(name) | ast.Attribute(attr=name):
            return int(not name.islower())
    return 0


def _list_pattern_keys(pattern: ast.pattern) -> list[ast.expr]:
    match pattern:
        case ast.MatchValue(value):
            return [value]
        case ast.MatchSingleton(constant):
            return [ast.copy_location(ast.Constant(constant), pattern)]
        case ast.MatchOr(patterns):
            alternatives = [*map(_list_pattern_keys, patterns)]
            return [key for keys in alternatives for key in keys] if all(alternatives) else []
    return []
