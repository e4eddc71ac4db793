"""Resolves each output's path, language, enums and functions."""

import re

from generator.backends.registry import BACKENDS
from generator.diagnostics import DiagnosticList, Location
from generator.ir import Enum, Function, Output, Table, WrapperClass
from generator.schema import Schema
from generator.schema.document import YamlNode
from generator.schema.models import OutputSpec
from generator.schema.resolution.functions import FunctionDefaults, FunctionResolver
from generator.schema.resolution.languages import check_options, resolve_language
from generator.schema.resolution.output_paths import check_output_paths
from generator.schema.resolution.regions import split_regions
from generator.schema.resolution.row_lists import resolve_row_list
from generator.schema.resolution.scope import Scope


def resolve_outputs(
    schema: Schema, enums: Scope[Enum], mappings: Scope[Table], diagnostics: DiagnosticList
) -> list[Output]:
    resolver = _OutputResolver(schema.banner, enums, mappings, diagnostics)
    outputs = []
    paths = []
    for path, definition in schema.outputs.items():
        spec, node = definition.spec, definition.node
        if spec is None:
            continue
        paths.append((path, node.key_location))
        if spec.source is not None:
            paths.append((spec.source, (node / "source").value_location))
        with diagnostics.collect_errors():
            for region, part, part_node in split_regions(path, spec, node, diagnostics):
                with diagnostics.collect_errors():
                    outputs.append(resolver.resolve_output(path, part, part_node, region))
    diagnostics.extend(check_output_paths(paths))
    return outputs


class _OutputResolver:
    def __init__(
        self, banner: str, enums: Scope[Enum], mappings: Scope[Table], diagnostics: DiagnosticList
    ) -> None:
        self._banner, self._enums, self._mappings = banner, enums, mappings
        self._diagnostics = diagnostics
        self._functions = FunctionResolver(enums, mappings, diagnostics)

    def resolve_output(
        self, path: str, spec: OutputSpec, node: YamlNode, region: str | None
    ) -> Output:
        language = resolve_language(path, spec, node)
        backend = BACKENDS.get(language)
        defined = _find_all(self._enums, spec.define, node / "define")
        mappings = _find_all(self._mappings, spec.mappings, node / "mappings")
        defaults = FunctionDefaults(spec.layout, spec.linkage)
        functions: list[Function] = []
        if backend:
            check_options(language, spec, node, self._diagnostics)
            has_content = spec.define or spec.enums or spec.mappings or spec.functions
            if (
                not (has_content or spec.tables or spec.rows or spec.template)
                and "define" in backend.options
            ):
                subject = f"region `{region}`" if region else f"output `{path}`"
                message, hint = f"{subject} is empty", "add `define` or `functions`"
                self._diagnostics.add_error(node.key_location, "shape", message, hint)
            if backend.requires_ids:
                self._check_ids(defined)
        if backend is None or backend.has_functions:
            functions = self._resolve_functions(spec, node, defined, mappings, defaults)
        tables = self._functions.resolve_functions(
            spec.tables, node / "tables", defaults, section="table"
        )
        rows = None
        if spec.rows:
            rows = resolve_row_list(spec.rows, node, language, self._mappings, region)
        wrapper = None
        if class_ := spec.class_:
            location = (node / "class").key_location
            wrapper = WrapperClass(
                class_.name, location, class_.base, class_.instance, class_.table
            )
        return Output(
            path=path,
            location=node.key_location,
            language=language,
            standard=spec.standard or next(iter(backend.standards if backend else ()), 0),
            namespace=tuple(re.findall(r"\w+", spec.namespace or "")),
            includes=spec.includes,
            imports=spec.imports,
            define=tuple(defined),
            mappings=tuple(mappings),
            functions=tuple(functions),
            tables=tuple(tables),
            rows=rows,
            wrapper=wrapper,
            guard=spec.guard,
            source=spec.source,
            template=node.resolve_path(spec.template) if spec.template else None,
            banner=self._banner if spec.banner is None else spec.banner,
            doc=spec.doc,
            region=region,
            formatter=spec.formatter,
        )

    def _resolve_functions(
        self,
        spec: OutputSpec,
        node: YamlNode,
        defined: dict[Enum, Location],
        mappings: dict[Table, Location],
        defaults: FunctionDefaults,
    ) -> list[Function]:
        enums = _find_all(self._enums, spec.enums, node / "enums")
        if spec.functions is None:
            enums = defined | enums
        implicit = [
            *self._functions.build_conventional_functions(enum, location, defaults)
            for enum, location in enums.items()
        ]
        implicit += (
            self._functions.build_lookup(table, location, defaults)
            for table, location in mappings.items()
        )
        specs = spec.functions or {}
        return implicit + self._functions.resolve_functions(
            specs, node / "functions", defaults, implicit
        )

    def _check_ids(self, defined: dict[Enum, Location]) -> None:
        for enum, location in defined.items():
            if not enum.has_ids:
                message = f"enum `{enum}` has no ids, so it cannot be defined"
                hint = "give its members ids, or remove it from `define` to use its texts"
                self._diagnostics.add_error(location, "no-id", message, hint)


def _find_all[T](scope: Scope[T], names: tuple[str, ...], node: YamlNode) -> dict[T, Location]:
    locations = {name: (node / name).key_location for name in names}
    items = ((scope.find(name, location), location) for name, location in locations.items())
    return {item: location for item, location in items if item is not None}
