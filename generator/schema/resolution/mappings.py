"""Resolves the types and the bases of each mapping, then builds and checks its table."""

from collections.abc import Mapping
from typing import NamedTuple, cast

from generator import rules
from generator.diagnostics import DiagnosticList, Location, OpmapError, make_error
from generator.ir import Column, Derivation, Enum, Table, Type
from generator.schema import Definition
from generator.schema.document import YamlNode
from generator.schema.models import MappingSpec
from generator.schema.resolution.columns import apply_result_options, find_type, resolve_columns
from generator.schema.resolution.composition import compose_tables
from generator.schema.resolution.derivation import extend_table, invert_table, is_key_type
from generator.schema.resolution.draft import TableDraft
from generator.schema.resolution.entries import TableBuilder
from generator.schema.resolution.ordering import sort_mappings
from generator.schema.resolution.projection import MappingScope
from generator.schema.resolution.scope import Scope, require_resolved
from generator.schema.resolution.table_imports import TableSources

_DERIVATIONS: tuple[Derivation, ...] = ("inverse", "through", "extends")


class _MappingDefinition(NamedTuple):
    name: str
    spec: MappingSpec
    node: YamlNode
    derivation: Derivation | None = None
    # The name of each base and the location of its reference, in order.
    bases: tuple[tuple[str, Location], ...] = ()


def resolve_mappings(
    definitions: Mapping[str, Definition[MappingSpec]],
    enums: Scope[Enum],
    sources: TableSources,
    diagnostics: DiagnosticList,
) -> Scope[Table]:
    """Resolve the mappings in dependency order, and return them in definition order."""
    parsed: dict[str, _MappingDefinition] = {}
    for name, definition in definitions.items():
        try:
            parsed[name] = _parse_bases(name, require_resolved(definition.spec), definition.node)
        except OpmapError as error:
            diagnostics.extend(error.diagnostics)
    scope = MappingScope("mapping", definitions, diagnostics)
    # An error in one of these would recur as missing keys in the mappings derived from it.
    invalid_names: set[str] = set()
    graph = {
        name: {base.partition(".")[0]: location for base, location in mapping.bases}
        for name, mapping in parsed.items()
    }
    for name in sort_mappings(graph, diagnostics):
        mapping = parsed[name]
        error_count = len(diagnostics)
        has_invalid_base = not invalid_names.isdisjoint(graph[name])
        bases = [scope.find(*reference) for reference in mapping.bases]
        try:
            draft = _create_draft(mapping, [*map(require_resolved, bases)], enums, diagnostics)
            _check_set_keys(mapping, draft)
            draft = apply_result_options(draft, mapping.spec, mapping.node, diagnostics)
            if mapping.spec.import_:
                scope.resolved[name] = sources.import_table(name, mapping.spec, mapping.node, draft)
            else:
                builder = TableBuilder(name, mapping.spec, mapping.node, draft, diagnostics)
                scope.resolved[name] = builder.build_table(has_invalid_base)
                diagnostics.extend(rules.check_table(scope.resolved[name]))
        except OpmapError as error:
            diagnostics.extend(error.diagnostics)
        if has_invalid_base or len(diagnostics) > error_count:
            invalid_names.add(name)
        if name in scope.resolved:
            sources.check_mirrors(scope.resolved[name], mapping.spec, mapping.node)
    scope.resolved = {name: scope.resolved[name] for name in parsed if name in scope.resolved}
    return scope


def _parse_bases(name: str, spec: MappingSpec, node: YamlNode) -> _MappingDefinition:
    keys = [key for key in _DERIVATIONS if getattr(spec, key) is not None]
    if not keys:
        return _MappingDefinition(name, spec, node)
    if len(keys) > 1:
        message = f"mapping `{name}` has both `{keys[0]}` and `{keys[1]}`"
        hint = "use a separate mapping for each step"
        raise make_error((node / keys[1]).key_location, "shape", message, hint)
    (derivation,) = keys
    bases_node = node / derivation
    if spec.through is not None and len(spec.through) < 2:
        message = "`through` requires at least two mappings"
        raise make_error(bases_node.key_location, "shape", message, "add a mapping")
    names = spec.through or (getattr(spec, derivation),)
    bases = tuple((base, (bases_node / index).value_location) for index, base in enumerate(names))
    return _MappingDefinition(name, spec, node, derivation, bases)


def _create_draft(
    mapping: _MappingDefinition, bases: list[Table], enums: Scope[Enum], diagnostics: DiagnosticList
) -> TableDraft:
    name, spec, node, derivation, _ = mapping
    result_keys = [key for key in ("to", "columns", "members") if key in node.data]
    if len(result_keys) > 1:
        message = f"mapping `{name}` has both `{result_keys[0]}` and `{result_keys[1]}`"
        raise make_error((node / result_keys[1]).key_location, "shape", message, "remove one")
    types = _resolve_types(spec, node, enums)
    overload_on = cast("Enum | None", types.get("overload_on"))
    columns: tuple[Column, ...] = (Column(types["to"]),) if "to" in types else ()
    if spec.columns is not None:
        columns = resolve_columns(spec.columns, node / "columns", enums, diagnostics)
    if derivation is None:
        if "from" not in types or not (result_keys or spec.import_):
            message = f"mapping `{name}` requires the key `{'to' if 'from' in types else 'from'}`"
            hint = "add `from` and `to`, or one of `inverse`, `through` and `extends`"
            raise make_error(node.key_location, "shape", message, hint)
        return TableDraft(types["from"], columns, overload_on)
    base = bases[0]
    location = (node / derivation).key_location
    if derivation == "extends":
        draft = TableDraft(
            types.get("from", base.key_type), columns, overload_on or base.overload_on
        )
        return extend_table(base, draft, location)
    if derivation == "through":
        draft = compose_tables(bases, location)
    else:
        draft = invert_table(base, location)
    draft.overload_on = draft.overload_on or overload_on
    _check_derived_types(mapping, draft, types)
    return draft


def _check_derived_types(
    mapping: _MappingDefinition, draft: TableDraft, types: dict[str, Type]
) -> None:
    name, spec, node, derivation, _ = mapping
    if spec.columns or (spec.to and not draft.is_mapping):
        key = "columns" if spec.columns else "to"
        message = f"the columns of mapping `{name}` are derived by `{derivation}`"
        raise make_error((node / key).key_location, "conflict", message, f"remove `{key}`")
    derived = {"from": draft.key_type, "to": draft.result_type, "overload_on": draft.overload_on}
    for key, type_ in types.items():
        if type_ != derived[key]:
            message = f"`{key}` of mapping `{name}` is derived as `{derived[key]}`, not `{type_}`"
            raise make_error((node / key).value_location, "conflict", message, f"remove `{key}`")


def _check_set_keys(mapping: _MappingDefinition, draft: TableDraft) -> None:
    """A set lists its keys in `members`, and any other mapping in `pairs`."""
    invalid_key, valid_key = ("members", "pairs") if draft.columns else ("pairs", "members")
    if invalid_key in mapping.node.data:
        kind = "a mapping with results" if draft.columns else "a set"
        message = f"key `{invalid_key}` is not supported for {kind}"
        location = (mapping.node / invalid_key).key_location
        raise make_error(location, "shape", message, f"list the keys in `{valid_key}`")


def _resolve_types(spec: MappingSpec, node: YamlNode, enums: Scope[Enum]) -> dict[str, Type]:
    """Return the types that `from`, `to` and `overload_on` name, omitting absent keys."""
    names = {"from": spec.from_, "to": spec.to, "overload_on": spec.overload_on}
    # Every unknown name is reported before the first one aborts the mapping.
    candidates = {
        key: find_type(name, node / key, enums) for key, name in names.items() if name is not None
    }
    types = {key: require_resolved(type_) for key, type_ in candidates.items()}
    for key, type_ in types.items():
        is_valid = (
            isinstance(type_, Enum)
            or key == "to"
            or (key == "from" and (is_key_type(type_) or type_ == "symbol"))
        )
        if not is_valid:
            message = f"`{key}` cannot be `{type_}`"
            raise make_error((node / key).value_location, "shape", message, "use an enum")
    return types
