"""Reads a switch or a match, as a statement or as an expression, as a table."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from tree_sitter import Node

from generator.frontends.generic.constants import ConstantTable
from generator.frontends.generic.model import Arm, Declaration
from generator.frontends.generic.values import Cells, SourceRow, ValueReader
from generator.frontends.scan import ScannedTable, UnreadTable, build_table
from generator.frontends.syntax_trees import get_children, get_field, get_text
from generator.frontends.tables import MIN_KEY_COUNT, UnsupportedTableError
from generator.ir import NULL_SYMBOL, MissPolicy, Symbol, UnsupportedKey, Value

_RESULT_TYPE_FIELDS = ("return_type", "returns", "result", "type")
_NO_OPERATIONS = frozenset({"empty_statement", "unit_expression"})
_BREAKS = frozenset({"break_statement", "break_expression"})
# The first arm that matches is taken, even if it is the default.
_ORDERED_SWITCHES = frozenset({"match_expression"})
_TRY_RESULTS = ("", "true", "nil", "Ok(())")


class Outcome(NamedTuple):
    """What an arm does. "leave" continues after the switch, and "next" with the next arm."""

    action: Literal["result", "assign", "fail", "leave", "next", "other"]
    cells: Cells = frozendict()


def iter_switch_tables(constants: ConstantTable) -> Iterator[ScannedTable | UnreadTable]:
    source = constants.source
    variables = {
        source.skip_wrappers(declaration.value).id: declaration
        for declaration in source.declarations
        if declaration.value
    }
    for switch in source.find_nodes(source.syntax.switches):
        reader = _SwitchReader(constants, switch, variables.get(switch.id))
        if reader.key_count >= MIN_KEY_COUNT:
            try:
                yield reader.read_table()
            except UnsupportedTableError as error:
                yield reader.make_unread(reader.variable_name, error.location, error.reason)


class _SwitchReader(ValueReader):
    def __init__(
        self, constants: ConstantTable, switch: Node, variable: Declaration | None
    ) -> None:
        super().__init__(constants, constants.source.get_context(switch))
        self._switch, self._variable = switch, variable
        self.variable_name = variable.name if variable else ""
        self._arms = self.source.list_arms(switch)
        self._keys = {
            label.id: self.read_constant(label)
            for arm in self._arms
            for label in arm.labels
            if label
        }
        self.key_count = sum(key not in (None, NULL_SYMBOL) for key in self._keys.values())

    def read_table(self) -> ScannedTable:
        source, switch, context = self.source, self._switch, self.context
        if switch.has_error:
            raise UnsupportedTableError(source.get_location(switch), "it has a syntax error")
        outcomes = self._list_outcomes()
        assigned = next((item.cells for item in outcomes if item.action == "assign"), {})
        rows: list[SourceRow] = []
        unsupported: list[UnsupportedKey] = []
        default, has_default = Outcome("leave"), False
        for arm, outcome in zip(self._arms, outcomes, strict=True):
            if has_default and switch.type in _ORDERED_SWITCHES:
                raise self.make_error(arm.node, "case {} follows the default and is unreachable")
            if None in arm.labels and not arm.has_guard:
                default, has_default = outcome, True
            for label in filter(None, arm.labels):
                key = self._get_key(arm, label)
                if cells := self._get_cells(arm, label, outcome, assigned):
                    rows.append(SourceRow(key, cells, label))
                else:
                    why = source.get_doc(label, is_member=True)
                    unsupported.append(UnsupportedKey(key, source.get_location(label), why))
            if arm.has_guard:
                raise self.make_error(arm.node, "case {} has a guard")
        if not rows:
            raise UnsupportedTableError(source.get_location(switch), "no case has a result")
        if default.action == "leave":
            default = self._read_following_statement()
        subject = self._get_subject()
        miss_value = next(iter(default.cells.values())) if len(default.cells) == 1 else None
        returns_key = miss_value == Symbol(subject) or self._returns_default_binding(miss_value)
        if returns_key or (assigned and default.action != "assign"):
            miss_value = None
        variable = self.variable_name or (next(iter(assigned)) if len(assigned) == 1 else "")
        table_rows, column_names = self.build_rows(rows)
        table = build_table(
            self.variable_name or context.function_name or variable or "switch",
            source.get_location(switch),
            table_rows,
            column_names=column_names,
            unsupported=unsupported,
            miss_value=None if miss_value == NULL_SYMBOL else miss_value,
        )
        return ScannedTable(
            table,
            "switch",
            (switch.start_byte, switch.end_byte),
            variable,
            context.function_name,
            context.type_scope,
            key_type_name=self._find_subject_type(subject),
            result_type_name="" if assigned else self._find_result_type(),
            miss=_build_miss_policy(default, miss_value),
            returns_key_on_miss=returns_key,
            is_nested=context.is_in_switch,
            is_complete=not any(arm.is_conditional for arm in self._arms),
        )

    def _get_key(self, arm: Arm, label: Node) -> Value:
        if arm.has_guard:
            raise self.make_error(label, "case {} has a guard")
        if (key := self._keys[label.id]) is None:
            raise self.make_error(label, "case {} is not a constant")
        return key

    def _get_cells(self, arm: Arm, label: Node, outcome: Outcome, assigned: Cells) -> Cells | None:
        """Return the result of `label`, or None if it is a miss."""
        action, cells = outcome
        if action == "other":
            raise self.make_error(label, "case {} has side effects, or falls through")
        if action in ("fail", "leave") or cells == {"": NULL_SYMBOL}:
            return None
        if assigned and action == "result" and cells.get("") is False:
            return None
        if assigned and cells.keys() != assigned.keys():
            raise self.make_error(label, "case {} assigns other variables than the first case")
        return {"": next(iter(cells.values()))} if len(assigned) == 1 else cells

    def _list_outcomes(self) -> list[Outcome]:
        outcomes = [Outcome("leave")]
        for arm in reversed(self._arms):
            outcome = self._read_body(arm, is_last=len(outcomes) == 1)
            outcomes.append(outcomes[-1] if outcome.action == "next" else outcome)
        return outcomes[:0:-1]

    def _read_body(self, arm: Arm, *, is_last: bool) -> Outcome:
        syntax = self.source.syntax
        statements = list(self._flatten_statements(arm.body))
        has_break = bool(statements) and statements[-1].type in _BREAKS
        if has_break:
            statements.pop()
        continues = arm.falls_through and not has_break and not is_last
        if not statements:
            return Outcome("next" if continues else "leave")
        *leading, last = statements
        if last.type == "fallthrough_statement":
            return Outcome("other" if leading else "next")
        result = self.source.read_returned_value(last) if last.type in syntax.returns else last
        if self._is_failure(last) or (result and self._is_failure(result)):
            return Outcome("fail")
        if last.type in syntax.returns:
            if not leading:
                return Outcome("result", self.read_cells(result)) if result else Outcome("fail")
            return self._read_assignments(leading if get_text(result) in _TRY_RESULTS else [last])
        # An expression that a semicolon ends has no value.
        is_discarded = last not in arm.body and self.source.data.startswith(b";", last.end_byte)
        if arm.is_expression and not (leading or is_discarded or last.type in syntax.assignments):
            return Outcome("result", self.read_cells(last))
        return Outcome("other") if continues else self._read_assignments(statements)

    def _flatten_statements(self, nodes: Sequence[Node]) -> Iterator[Node]:
        syntax = self.source.syntax
        for node in nodes:
            if node.type in syntax.blocks or node.type == "expression_statement":
                yield from self._flatten_statements(get_children(node))
            elif node.type not in _NO_OPERATIONS and not node.type.startswith("preproc"):
                yield node

    def _read_assignments(self, statements: Sequence[Node]) -> Outcome:
        cells = {}
        for statement in statements:
            left, right = get_field(statement, "left"), get_field(statement, "right")
            is_assignment = statement.type in self.source.syntax.assignments
            if not (is_assignment and left and right):
                return Outcome("other")
            if self.source.data[left.end_byte : right.start_byte].strip() != b"=":
                return Outcome("other")
            cells[get_text(left)] = self.read_value(right)
        return Outcome("assign", cells)

    def _is_failure(self, node: Node) -> bool:
        head = self.source.data[node.start_byte : min(node.end_byte, node.start_byte + 200)]
        return bool(re.match(self.source.syntax.failure_pattern, head.decode(errors="replace")))

    def _read_following_statement(self) -> Outcome:
        statement = self._switch
        if statement.parent and statement.parent.type == "expression_statement":
            statement = statement.parent
        following = statement.next_named_sibling
        while following and following.type in self.source.syntax.comments:
            following = following.next_named_sibling
        if following is None or self._variable:
            return Outcome("leave")
        outcome = self._read_body(Arm(following, (), [following]), is_last=True)
        return outcome if outcome.action in ("result", "fail") else Outcome("leave")

    def _get_subject(self) -> str:
        subject = get_field(self._switch, "value") or get_children(self._switch)[0]
        return get_text(self.source.skip_wrappers(subject)).lstrip("*&")

    def _returns_default_binding(self, miss_value: Value | None) -> bool:
        """Whether the default arm is like Rust's `other => other`."""
        patterns = (get_field(arm.node, "pattern") for arm in self._arms if None in arm.labels)
        return any(miss_value == Symbol(get_text(pattern)) for pattern in patterns if pattern)

    def _find_subject_type(self, subject: str) -> str:
        if subject in ("self", "this"):
            return "".join(self.context.type_scope[-1:])
        for list_field in ("receiver", "parameters"):
            for parameter in get_children(get_field(self.context.function, list_field)):
                names = [*parameter.children_by_field_name("name"), get_field(parameter, "pattern")]
                if subject in map(get_text, names):
                    return get_text(get_field(parameter, "type")).lstrip(":&* ")
        return ""

    def _find_result_type(self) -> str:
        if self._variable:
            return self._variable.type_name
        types = (get_field(self.context.function, field) for field in _RESULT_TYPE_FIELDS)
        return get_text(next(filter(None, types), None)).lstrip(": ")


def _build_miss_policy(default: Outcome, miss_value: Value | None) -> MissPolicy | None:
    if default.action == "fail":
        return MissPolicy("throw")
    if miss_value == NULL_SYMBOL:
        return MissPolicy()
    return None if miss_value is None else MissPolicy("return", value=miss_value)
