"""Python outputs: one typed module that depends only on the standard library."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from generator.backends.comments import describe_member, describe_retired_ids, format_line_comments
from generator.backends.lowering import lower_output
from generator.backends.output_file import OutputFile
from generator.backends.python.formatting import format_builtin_output, run_black
from generator.backends.python.functions import FunctionView, plan_function
from generator.backends.python.name_checks import check_names
from generator.backends.python.regions import RegionAdapter
from generator.backends.python.syntax import escape_identifier, format_comment, format_docstring
from generator.backends.python.tables import PythonFunction, TablePlanner, TableView
from generator.backends.python.target import PythonTarget, get_class_name, get_style
from generator.backends.python.types import PythonType
from generator.diagnostics import DiagnosticList
from generator.ir import Enum, Function, Model, Output, WrapperClass

_BUILTIN_TYPE_NAMES = ("bool", "dict", "int", "list", "None", "set", "str", "tuple")


class Import(NamedTuple):
    # Empty for `import name`.
    module: str
    name: str


class MemberView(NamedTuple):
    name: str
    value: str
    doc: list[str]


class EnumView(NamedTuple):
    # Empty if the members are constants of the module.
    name: str
    # Empty if the members are plain integers.
    base: str
    doc: list[str]
    members: list[MemberView]
    retired: list[str]


class ClassView(NamedTuple):
    name: str
    base: str | None
    accessor: str | None
    instance: str
    # The instance attribute that is initialized with a copy of `table`.
    attribute: str | None
    table: str | None


class FileView(NamedTuple):
    doc: list[str]
    import_groups: list[list[Import]]
    enums: list[EnumView]
    records: list[PythonType]
    tables: Mapping[str, TableView]
    wrapper: ClassView | None
    functions: list[FunctionView]


def plan_files(model: Model, output: Output, diagnostics: DiagnosticList) -> list[OutputFile]:
    target = PythonTarget(model, output, diagnostics)
    enums = [_plan_enum(target, enum) for enum in output.define]
    functions, public_tables = lower_output(target)
    lowered_functions = [*public_tables, *functions.values()]
    records = _plan_records(target, lowered_functions)
    planner = TablePlanner(target)
    for lowered in public_tables:
        planner.add_public_table(lowered)
    # Predicates come after lookups, so that they can share the lookups' tables.
    order = sorted(functions, key=lambda item: (item.overrides is not None, item.is_predicate))
    tables = {
        item: planner.get_table_name(functions[item]) for item in order if item.kind != "count"
    }
    wrapper = output.wrapper and _plan_class(target, output.wrapper, tables)
    if wrapper and wrapper.attribute:
        attribute = f"self.{wrapper.attribute}"
        tables = {
            item: attribute if name == wrapper.table else name for item, name in tables.items()
        }
    standard_imports = _find_standard_imports(lowered_functions, any(enum.base for enum in enums))
    check_names(target, lowered_functions)
    view = FileView(
        doc=format_docstring(output.doc),
        import_groups=[],
        enums=enums,
        records=records,
        tables=planner.tables,
        wrapper=wrapper,
        functions=[plan_function(target, lowered, tables) for lowered in functions.values()],
    )
    imported = [*target.find_imported_outputs(path) for path in target.imports.values()]
    dependencies = [other.path for other in imported]
    file = OutputFile(output.path, "python/module.j2", view, format_comment, dependencies)
    if not output.site:
        is_deferred = output.template or _defers_annotations(view)
        future_imports = ["__future__.annotations"] if is_deferred else []
        groups = (future_imports, standard_imports, target.imports.values())
        view = view._replace(import_groups=[_sort_imports(group) for group in groups if group])
        return [
            file._replace(view=view, format_builtin=format_builtin_output, format_custom=run_black)
        ]
    imports = (*standard_imports, *target.imports.values())
    adapt_source = RegionAdapter(output, imports, target.scope, target.sibling_names).adapt_source
    region = file._replace(
        format_builtin=lambda source: format_builtin_output(adapt_source(source)),
        format_custom=lambda source: run_black(adapt_source(run_black(source))),
        declared_names=set(target.scope),
    )
    return [region]


def _defers_annotations(view: FileView) -> bool:
    """Return whether an annotation may fail to evaluate in Python 3.9, or at its position."""
    annotations = [table.type for table in view.tables.values()]
    for function in view.functions:
        annotations += (parameter.partition(": ")[2] for parameter in function.parameters)
        annotations.append(function.return_type)
    tokens = {*re.findall(r"[^][, ]+", " ".join(annotations))}
    defined_names = {*_BUILTIN_TYPE_NAMES, *(enum.name for enum in view.enums)}
    return bool(view.wrapper or view.records or tokens - defined_names)


def _find_standard_imports(functions: Iterable[PythonFunction], has_enums: bool) -> set[str]:
    """`typing` is imported only where needed, as it takes longer to load than most modules."""
    imports = {"enum"} if has_enums else set()
    for lowered in functions:
        if "dtypes" in lowered.parameters:
            imports.add("collections.abc.Sequence")
        if lowered.function.miss.action == "abort":
            imports |= {"os", "sys"}
        result_type = lowered.result_type
        types = (
            [result_type, *result_type.fields.values()]
            if result_type.is_generated
            else [result_type]
        )
        imports |= {
            "typing.Any"
            for type_ in types
            if re.search(r"\bAny\b", type_.name) and not type_.members
        }
        imports |= {"typing.NamedTuple"} if result_type.is_generated else set()
    return imports


def _sort_imports(dotted_paths: Iterable[str]) -> list[Import]:
    imports: list[Import] = []
    for dotted_path in sorted(dotted_paths):
        module, dot, name = dotted_path.rpartition(".")
        module = module if module.strip(".") else module + dot
        if module == "typing" and imports and imports[-1].module == module:
            name = f"{imports.pop().name}, {name}"
        imports.append(Import(module, name))
    return sorted(imports, key=lambda item: bool(item.module))


def _plan_records(target: PythonTarget, functions: Iterable[PythonFunction]) -> list[PythonType]:
    records: dict[str, PythonType] = {}
    for lowered in functions:
        type_ = lowered.result_type
        if type_.is_generated and type_.name not in records:
            records[type_.name] = type_
            target.scope.declare(type_.name, f"class `{type_}`", lowered.function.location)
    return list(records.values())


def _plan_enum(target: PythonTarget, enum: Enum) -> EnumView:
    enum_type, class_name, members = target.enum_types[enum], get_class_name(enum), []
    scope = target.create_scope() if class_name else target.scope
    if class_name:
        target.scope.declare(class_name, f"enum `{enum}`", enum.location)
    for member in enum.members:
        doc = format_line_comments(describe_member(member), "#:")
        value = f"0x{member.value:X}" if enum.flags else str(member.value)
        for name in (member.name, *member.aliases):
            identifier = enum_type.members[name].rpartition(".")[2]
            scope.declare(identifier, f"`{enum}.{name}`", member.location)
            members.append(MemberView(identifier, value, doc if name == member.name else []))
    base = "" if get_style(enum) != "enum" else "IntFlag" if enum.flags else "IntEnum"
    doc = format_docstring(enum.doc) if class_name else format_comment(enum.doc)
    return EnumView(class_name, base, doc, members, format_comment(describe_retired_ids(enum)))


def _plan_class(
    target: PythonTarget, wrapper: WrapperClass, tables: Mapping[Function, str]
) -> ClassView:
    lookups = (
        item for item in tables if not (item.is_predicate or item.overrides or item.flag_enum)
    )
    table = next((tables[function] for function in lookups), None)
    if not target.output.functions or (wrapper.table and not table and not target.diagnostics):
        message = f"class `{wrapper.name}` has no lookup function"
        target.diagnostics.add_error(
            wrapper.location, "shape", message, "add a `lookup` to `functions`"
        )
    names = {"class": wrapper.name, "accessor": wrapper.instance, "attribute": wrapper.table}
    name, accessor, attribute = (
        name and target.scope.declare(escape_identifier(name), f"{role} `{name}`", wrapper.location)
        for role, name in names.items()
    )
    instance = target.scope.make_unique("_INSTANCE")
    return ClassView(name or "", wrapper.base, accessor, instance, attribute, table)
