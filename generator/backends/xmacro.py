"""Enums and tables as X-macro lists, which hand-written code expands."""

from collections.abc import Iterable
from typing import NamedTuple

from generator.backends.c.syntax import (
    Dialect,
    format_comment,
    format_guard,
    format_integer,
    format_string,
    get_conditions,
)
from generator.backends.c.types import CType
from generator.backends.identifiers import NameScope
from generator.backends.lowering.miss import reject_table_miss
from generator.backends.lowering.query import RecordType, flatten_value, lower_query
from generator.backends.output_file import OutputFile
from generator.diagnostics import DiagnosticList, make_error
from generator.ir import (
    KEY_COLUMN,
    BuildCondition,
    Enum,
    Function,
    ListValue,
    Member,
    Model,
    Output,
    Symbol,
    Value,
)
from generator.naming import to_snake_case

_LITERAL_TYPE = CType.parse("double", Dialect(is_cpp=False, standard=99))


class Call(NamedTuple):
    arguments: list[str]
    # The macros that each drop the call in a build without one of its conditions.
    filters: list[str]


class Filter(NamedTuple):
    """A macro that expands to its arguments only under `guard`, which a macro body cannot hold."""

    name: str
    guard: str


class ListView(NamedTuple):
    name: str
    callback: str
    doc: list[str]
    calls: list[Call]
    filters: list[Filter]
    # For `count`: the macro's value, in place of calls.
    value: int | None = None


class FileView(NamedTuple):
    doc: list[str]
    lists: list[ListView]


type _ConditionalCall = tuple[list[str], Iterable[BuildCondition]]


def plan_files(model: Model, output: Output, diagnostics: DiagnosticList) -> list[OutputFile]:
    scope = NameScope(output.path, diagnostics)
    lists = [_plan_enum(enum, scope) for enum in output.define]
    for table in output.tables:
        with diagnostics.collect_errors():
            lists.append(_plan_table(table, scope))
    view = FileView(format_comment(output.doc), lists)
    return [OutputFile(output.path, "xmacro/list.j2", view, format_comment)]


def _plan_enum(enum: Enum, scope: NameScope) -> ListView:
    name = scope.declare(f"{to_snake_case(enum.name).upper()}_LIST", f"`{enum}`", enum.location)
    callback = scope.make_unique("X", enum.by_name)
    parameters = "name, value, text" if enum.has_ids else "name, text"
    usage = f"Calls {callback}({parameters}) for each member of {enum}."
    calls: list[_ConditionalCall] = []
    for member in enum.members:
        value = [] if member.value is None else [format_integer(member.value)]
        calls.append(([member.name, *value, format_string(member.text)], get_conditions(member)))
    return _make_list(name, callback, f"{enum.doc}\n{usage}", calls)


def _plan_table(table: Function, scope: NameScope) -> ListView:
    name = scope.declare(table.name, f"table `{table.name}`", table.location)
    query = lower_query(table, has_binding=lambda _: True, has_preprocessor=True)
    if query.is_overloaded or table.type:
        message = f"table `{name}`: a list macro supports none of `type`, `when` and `since`"
        raise make_error(table.location, "signature", message, "remove them, or use a function")
    reject_table_miss(table)
    if table.kind == "count":
        return ListView(name, "", format_comment(table.description), [], [], len(query.entries))
    record = query.result_type if isinstance(query.result_type, RecordType) else None
    if record:
        columns = [column.name for column in record.columns]
    else:
        columns = [] if table.is_predicate else ["value"]
    calls: list[_ConditionalCall] = []
    identifiers = set()
    for key, rows in query.entries:
        if isinstance(key, Member) and key.is_retired:
            continue
        # Disjoint sets of conditions, which cover the builds in which no earlier row applies.
        builds: list[tuple[BuildCondition, ...]] = [()]
        for row in rows:
            values = (
                [*row.result.items]
                if record and isinstance(row.result, ListValue)
                else [row.result][: len(columns)]
            )
            values = values if KEY_COLUMN in columns else [key, *values]
            identifiers |= {
                item.name
                for item in flatten_value(ListValue(tuple(values)))
                if isinstance(item, Member | Symbol)
            }
            arguments = [
                _format_argument(value, table.returns == "value" and value is not key)
                for value in values
            ]
            if table.accepts_row(row):
                conditions = (*get_conditions(key), *row.conditions)
                calls += ((arguments, [*conditions, *build]) for build in builds)
            builds = [
                (*build, *row.conditions[:index], condition.negate())
                for build in builds
                for index, condition in enumerate(row.conditions)
                if condition not in build
            ]
    callback = scope.make_unique("X", identifiers)
    columns = columns if KEY_COLUMN in columns else [KEY_COLUMN, *columns]
    return _make_list(
        name,
        callback,
        table.description or f"Calls {callback}({', '.join(columns)}) for each row.",
        calls,
    )


def _format_argument(value: Value, as_id: bool = False) -> str:
    if isinstance(value, ListValue):
        return f"({', '.join(map(_format_argument, value.items))})"
    if isinstance(value, Member):
        return format_integer(value.value or 0) if as_id else value.name
    return format_string(value) if isinstance(value, str) else _LITERAL_TYPE.format_literal(value)


def _make_list(name: str, callback: str, doc: str, calls: list[_ConditionalCall]) -> ListView:
    filters: dict[BuildCondition, Filter] = {}
    views = []
    for arguments, conditions in calls:
        names = []
        for condition in dict.fromkeys(conditions):
            filter_name = (
                f"{name}_{'UNLESS' if condition.negated else 'IF'}_{condition.macro.strip('_')}"
            )
            names.append(
                filters.setdefault(condition, Filter(filter_name, format_guard([condition]))).name
            )
        views.append(Call(arguments, names))
    return ListView(name, callback, format_comment(doc), views, list(filters.values()))
