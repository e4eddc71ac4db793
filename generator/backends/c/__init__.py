"""C and C++ outputs: one header, a header and a source file, or a source file alone."""

import re
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple
from zlib import crc32

from generator.backends.c.assertions import (
    Assertion,
    plan_constant_assertions,
    plan_field_assertions,
    plan_id_assertions,
)
from generator.backends.c.enums import EnumView, plan_enum
from generator.backends.c.formatting import BASIC_HEADERS, format_source
from generator.backends.c.functions import FunctionView, make_signatures, plan_functions
from generator.backends.c.host_includes import check_includes
from generator.backends.c.includes import group_includes, is_standard_header
from generator.backends.c.indexed import IndexedView
from generator.backends.c.range_assertions import RangeAssertion, plan_range_assertions
from generator.backends.c.references import (
    EnumReference,
    get_include_path,
    get_namespace,
    is_included,
)
from generator.backends.c.registration import Registry
from generator.backends.c.signature import Signature
from generator.backends.c.structs import StructView, plan_structs
from generator.backends.c.syntax import (
    TRAILING_COMMENT_MARKER,
    Dialect,
    escape_identifier,
    format_comment,
    load_reserved_names,
)
from generator.backends.c.tables import TableView, plan_table
from generator.backends.c.target import CTarget
from generator.backends.c.text_arrays import TextArrayView
from generator.backends.lowering import lower_output
from generator.backends.output_file import OutputFile
from generator.diagnostics import DiagnosticList
from generator.ir import Model, Output, WrapperClass

_SOURCE_EXTENSIONS = (".c", ".cc", ".cpp", ".cxx")


class ClassView(NamedTuple):
    name: str
    base: str | None
    accessor: str | None
    instance: str


class FileView(NamedTuple):
    dialect: Dialect
    doc: list[str]
    # A macro name or "pragma"; empty for a source file.
    guard: str
    # Groups of `#include` operands, for the header and for the source file.
    includes: list[list[str]]
    source_includes: list[list[str]]
    is_header_only: bool
    # Whether it is a region in a class body.
    is_in_class: bool
    has_c_linkage: bool
    namespaces: list[str]
    windows_macros: list[str]
    ignored_warnings: list[str]
    enums: list[EnumView]
    structs: list[StructView]
    wrapper: ClassView | None
    assertions: list[Assertion]
    range_assertions: list[RangeAssertion]
    tables: list[TableView]
    registries: list[Registry]
    lookups: list[IndexedView | TextArrayView]
    functions: list[FunctionView]

    @property
    def load_function(self) -> str:
        """The name of the one load helper that the string searches share, if there is any."""
        return next((lookup.load_function for lookup in self.lookups if lookup.load_function), "")


def plan_files(model: Model, output: Output, diagnostics: DiagnosticList) -> list[OutputFile]:
    target = CTarget(model, output, diagnostics)
    view = _plan_view(target)
    format_text = partial(_format_region, target, view) if output.site else format_source
    if output.site:
        view = view._replace(guard="", includes=[], has_c_linkage=False, namespaces=[])
    templates = {output.path: "c/header.j2"}
    if output.source:
        templates[output.source] = "c/source.j2"
    included = (
        other.path
        for other in model.outputs
        if is_included(other, output, _get_user_headers(target))
    )
    dependencies = [*templates, *included]
    return [
        OutputFile(
            path,
            template,
            view,
            format_comment,
            dependencies,
            format_text,
            format_text,
            set(target.scope),
        )
        for path, template in templates.items()
    ]


def _format_region(target: CTarget, view: FileView, source: str) -> str:
    """Only the rendered `source` shows which of the basic headers it needs."""
    operands = (
        name.removesuffix(TRAILING_COMMENT_MARKER) for group in view.includes for name in group
    )
    headers = [name.strip("<>") for name in operands if is_standard_header(name)]
    source = format_source(source)
    check_includes(target.output, headers, target.references.values(), source)
    return source


def _plan_view(target: CTarget) -> FileView:
    output, dialect = target.output, target.dialect
    enums = [plan_enum(target, enum) for enum in output.define]
    wrapper = output.wrapper and _plan_class(target, output.wrapper)
    lowered = lower_output(target)
    # The structs are declared first, so that the names of helpers avoid theirs.
    structs = plan_structs(target, [*lowered.tables, *lowered.functions.values()])
    tables = []
    for signature in make_signatures(target, lowered.tables).values():
        with target.diagnostics.collect_errors():
            tables.append(plan_table(target, signature))
    functions, registries = plan_functions(target, lowered.functions.values())
    signatures = [
        *(table.signature for table in tables),
        *(function.signature for function in functions),
    ]
    asserted = [*table.asserted_enums for table in tables] + [
        *function.body.asserted_enums for function in functions
    ]
    range_assertions = [*plan_range_assertions(signature) for signature in signatures]

    basic_headers = BASIC_HEADERS.keys() - ({"stdbool.h"} if dialect.is_cpp else set())
    headers = basic_headers.union(
        *map(_get_declaration_headers, signatures), *(table.headers for table in tables)
    )
    body_headers = {
        *(*function.body.headers, *function.signature.headers) for function in functions
    }
    body_headers |= {"type_traits"} if range_assertions and dialect.is_cpp else set()
    own_header = f'"{get_include_path(output.path, output.source or "")}"'
    guard = _choose_include_guard(output)
    return FileView(
        dialect=dialect,
        doc=format_comment(output.doc),
        guard=guard,
        includes=group_includes(
            headers if output.source else headers | body_headers, _get_user_headers(target)
        ),
        source_includes=[[own_header], *group_includes(basic_headers | body_headers - headers, [])],
        is_header_only=not output.source,
        is_in_class=bool(output.enclosing_classes),
        has_c_linkage=bool(
            guard and (functions or (tables and output.source)) and not dialect.is_cpp
        ),
        namespaces=get_namespace(output),
        windows_macros=_find_windows_macros(target),
        ignored_warnings=_find_ignored_warnings(target),
        enums=enums,
        structs=structs,
        # With `extern`, the user's header declares the class.
        wrapper=None if functions and _has_linkage(output, "extern") else wrapper,
        assertions=plan_id_assertions(target, asserted)
        + plan_constant_assertions(target, signatures)
        + plan_field_assertions(target, signatures),
        range_assertions=range_assertions,
        tables=tables,
        registries=registries,
        lookups=[
            view
            for function in functions
            if isinstance(view := function.body.view, IndexedView | TextArrayView)
        ],
        functions=functions,
    )


def _plan_class(target: CTarget, wrapper: WrapperClass) -> ClassView:
    if target.output.enclosing_classes:
        message = f"region `{target.output.region}` is inside a class, so it cannot have `class`"
        hint = "remove it; the functions become static members of the enclosing class"
        target.diagnostics.add_error(wrapper.location, "shape", message, hint)
    target.scope.declare(target.class_name, f"class `{wrapper.name}`", wrapper.location)
    accessor = wrapper.instance and escape_identifier(wrapper.instance, "windows", "calls", "used")
    if accessor:
        target.scope.declare(accessor, f"accessor `{wrapper.instance}`", wrapper.location)
    function_names = {function.name for function in target.output.functions}
    instance = target.scope.make_unique("instance", function_names)
    return ClassView(target.class_name, wrapper.base, accessor, instance)


def _get_user_headers(target: CTarget) -> list[str]:
    return [
        *target.output.includes,
        *(enum.header for enum in target.references.values() if enum.header),
    ]


def _get_declaration_headers(signature: Signature) -> set[str]:
    lowered = signature.lowered
    types = [
        signature.return_type,
        lowered.result_type,
        *(item.type for item in lowered.parameters.values()),
    ]
    types += lowered.result_type.parts if lowered.result_type.is_generated else []
    return {*type_.headers for type_ in types}


def _has_linkage(output: Output, *linkages: str) -> bool:
    """Return whether the output has functions or tables, all with one of `linkages`."""
    items = (*output.functions, *output.tables)
    return bool(items) and all(item.linkage in linkages for item in items)


def _choose_include_guard(output: Output) -> str:
    if output.guard:
        return output.guard
    if output.path.endswith(_SOURCE_EXTENSIONS) and _has_linkage(output, "static", "extern"):
        return ""
    # The checksum distinguishes headers that have the same path in two output directories.
    first_names = [enum.name for enum in output.define[:1]]
    first_names += [item.name for item in (output.functions or output.tables)[:1]]
    checksum = crc32(repr((output.path, output.namespace, first_names)).encode())
    return "_".join(["OPMAP", *re.findall(r"[A-Z0-9]+", output.path.upper()), f"{checksum:08X}"])


def _find_windows_macros(target: CTarget) -> list[str]:
    """Return the enumerators that windows.h defines as macros."""
    references = (enum for enum in target.references.values() if enum.style != "macros")
    return sorted(_get_enumerator_names(references) & load_reserved_names("windows"))


def _find_ignored_warnings(target: CTarget) -> list[str]:
    """Return the warnings that correct generated code would trigger."""
    members = [*(*enum.members, *enum.excluded) for enum in target.references]
    has_deprecated = any(member.deprecated is not None for member in members)
    # GCC reports a scoped enumerator such as FILE as shadowing a global of the same name.
    defined = (target.references[enum] for enum in target.output.define)
    scoped_names = _get_enumerator_names(enum for enum in defined if enum.style == "scoped")
    type_names = (enum.type for enum in target.references.values())
    global_names = load_reserved_names("globals").union(target.scope, type_names)
    is_triggered = {
        "deprecated-declarations": has_deprecated,
        "shadow": not scoped_names.isdisjoint(global_names),
    }
    return [warning for warning in is_triggered if is_triggered[warning]]


def _get_enumerator_names(references: Iterable[EnumReference]) -> set[str]:
    return {name.rpartition(":")[2] for enum in references for name in enum.members.values()}
