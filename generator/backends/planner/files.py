"""Assembles the views of one file or region."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from generator.backends.lowering import lower_output
from generator.backends.output_file import OutputFile
from generator.backends.planner.enums import EnumResolver, EnumView
from generator.backends.planner.functions import FunctionView, plan_function
from generator.backends.planner.tables import (
    ConstantView,
    TablePlanner,
    TableView,
    plan_public_table,
)
from generator.backends.planner.target import CodeFunction, CodeTarget, Details
from generator.backends.planner.types import CodeType
from generator.ir import Function


class FileView(NamedTuple):
    is_region: bool
    doc: list[str]
    enums: list[EnumView]
    records: list[CodeType]
    constants: list[ConstantView]
    public_tables: list[TableView]
    functions: list[FunctionView]
    private_tables: list[TableView]
    # Whether the code can refer to a deprecated member.
    uses_deprecated: bool
    details: Details = frozendict()


class FileTarget(CodeTarget):
    """A target with the hooks that add its template variables to the finished views."""

    def describe_enum(self, view: EnumView) -> Details:
        return {}

    def describe_table(self, view: TableView) -> Details:
        return {}

    def describe_function(self, view: FunctionView) -> Details:
        return {}

    def describe_file(self, view: FileView) -> Details:
        """Called last, when all imports are known."""
        return {}


def plan_file(target: FileTarget) -> list[OutputFile]:
    output = target.output
    target.enums = resolver = EnumResolver(target)
    resolver.declare_types()
    enums = [resolver.plan_definition(enum) for enum in output.define]
    lowered_functions, lowered_tables = lower_output(target)
    lowered = [*lowered_tables, *lowered_functions.values()]
    target.diagnostics.raise_if_any()
    records = list(_plan_records(target, lowered))
    public = [plan_public_table(target, table) for table in lowered_tables]
    planner = TablePlanner(target)
    functions = [plan_function(target, planner, item) for item in lowered_functions.values()]

    def describe_tables(tables: Iterable[object]) -> list[TableView]:
        views = (table for table in tables if isinstance(table, TableView))
        return [view._replace(details=target.describe_table(view)) for view in views]

    used_enums = {*output.define, *(type_.enum for type_ in _walk_types(lowered) if type_.enum)}
    view = FileView(
        is_region=output.region is not None,
        doc=target.format_comment(output.doc),
        enums=[enum._replace(details=target.describe_enum(enum)) for enum in enums],
        records=records,
        constants=[table for table in public if isinstance(table, ConstantView)],
        public_tables=describe_tables(public),
        functions=[item._replace(details=target.describe_function(item)) for item in functions],
        private_tables=describe_tables(planner.tables),
        uses_deprecated=any(
            member.deprecated is not None for enum in used_enums for member in enum.members
        ),
    )
    view = view._replace(details=target.describe_file(view))
    dependencies = [
        other.path
        for other in target.peers
        if other.path != output.path and used_enums.intersection(other.define) - {*output.define}
    ]
    template = f"{output.language}/file.j2"
    file = OutputFile(output.path, template, view, target.format_comment, dependencies)
    return [file._replace(declared_names=set(target.scope))]


def _walk_types(functions: Iterable[CodeFunction]) -> Iterator[CodeType]:
    for function in functions:
        for type_ in (function.result_type, *(item.type for item in function.parameters.values())):
            yield from type_.walk()


def _plan_records(target: CodeTarget, functions: Iterable[CodeFunction]) -> Iterator[CodeType]:
    """Yield the records to define: those that no earlier output of the same scope has."""
    own = target.output
    position = [(other.path, other.region) for other in target.peers].index((own.path, own.region))
    defined_tables = {
        function.table
        for other in target.peers[:position]
        if target.shares_scope(other)
        for function in (*other.functions, *other.tables)
        if _returns_generated_record(function)
    }
    for lowered in functions:
        function, type_ = lowered.function, lowered.result_type
        if type_.kind == "record" and type_.is_generated:
            if function.columns or function.table not in defined_tables:
                target.scope.declare(type_.name, f"the row of `{function.name}`", function.location)
                yield type_
            defined_tables |= set() if function.columns else {function.table}


def _returns_generated_record(function: Function) -> bool:
    return function.kind == "lookup" and not (function.columns or function.type)
