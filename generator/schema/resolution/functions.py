"""Resolves the functions of an output, each as a query on a table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple, get_args

from generator.diagnostics import DiagnosticList, Location, OpmapError, format_list, make_error
from generator.ir import (
    Enum,
    Function,
    FunctionKind,
    Layout,
    Linkage,
    Parameter,
    StatusCodes,
    Table,
)
from generator.naming import to_snake_case
from generator.schema.document import YamlNode
from generator.schema.function_models import FunctionSpec
from generator.schema.resolution.enum_tables import (
    build_default_parse_table,
    build_name_table,
    resolve_parse_table,
)
from generator.schema.resolution.miss import build_default_miss_policy, resolve_miss_policy
from generator.schema.resolution.projection import ColumnSelector
from generator.schema.resolution.scope import Scope, require_resolved

_MAX_CAPACITY = 1_000_000
_RESULT_KEYS = ("miss", "status", "layout", "type")
# The keys that each kind supports, besides `doc`, `linkage` and `params`.
_KEYS_BY_KIND = frozendict(
    lookup=(*_RESULT_KEYS, "exact", "returns", "columns"),
    contains=("layout", "type", "exact", "columns"),
    name=(*_RESULT_KEYS, "columns"),
    parse=(*_RESULT_KEYS, "pairs", "returns"),
    valid=("layout", "type"),
    count=("type",),
    register=("capacity",),
)
# The keys that describe code, which an entry of `tables` does not have.
_CODE_KEYS = ("params", "status", "layout", "capacity")

type _Section = Literal["function", "table"]


class FunctionDefaults(NamedTuple):
    """The options that an output's functions and tables inherit from it."""

    layout: Layout
    linkage: Linkage | None


class FunctionResolver:
    def __init__(
        self, enums: Scope[Enum], mappings: Scope[Table], diagnostics: DiagnosticList
    ) -> None:
        self._enums = enums
        self._mappings = mappings
        self._diagnostics = diagnostics
        self._register_names: set[str] = set()
        self._selector = ColumnSelector(diagnostics)
        # Back ends share data between functions whose tables are the same object.
        self._get_name_table = cache(build_name_table)

    def build_conventional_functions(
        self, enum: Enum, location: Location, defaults: FunctionDefaults
    ) -> list[Function]:
        tables: dict[FunctionKind, Table | None] = {
            "name": self._get_enum_table(enum, "name"),
            "parse": build_default_parse_table(enum),
            "valid": self._get_enum_table(enum, "valid"),
            "count": self._get_enum_table(enum, "count"),
        }
        prefix = to_snake_case(enum.name)
        return [
            Function(
                f"{prefix}_{kind}",
                location,
                kind,
                table,
                is_conventional=True,
                **defaults._asdict(),
            )
            for kind, table in tables.items()
            if table
        ]

    def build_lookup(
        self, table: Table, location: Location, defaults: FunctionDefaults
    ) -> Function:
        """Return the function for an item of an output's `mappings`."""
        kind: FunctionKind = "contains" if table.is_set else "lookup"
        name = table.name.replace(".", "_")
        function = Function(name, location, kind, table, **defaults._asdict())
        return replace(function, miss=build_default_miss_policy(function))

    def resolve_functions(
        self,
        specs: Mapping[str, FunctionSpec],
        node: YamlNode,
        defaults: FunctionDefaults,
        implicit_functions: Sequence[Function] = (),
        section: _Section = "function",
    ) -> list[Function]:
        """Resolve an output's `tables`, or `functions` that may refer to `implicit_functions`."""
        implicit = {function.name: function for function in implicit_functions}
        scope: Scope[Function] = Scope("function", {**implicit, **specs}, self._diagnostics)
        scope.resolved |= {name: implicit[name] for name in implicit if name not in specs}
        self._register_names = {name for name, spec in specs.items() if spec.register_ is not None}
        # A `register` function refers to another function, so it is resolved last.
        for name, spec in sorted(specs.items(), key=lambda item: item[1].register_ is not None):
            try:
                function = self._resolve_function(name, spec, node / name, scope, defaults, section)
                scope.resolved[name] = self._add_miss_policy(function, spec, node / name, section)
            except OpmapError as error:
                self._diagnostics.extend(error.diagnostics)
        return [scope.resolved[name] for name in specs if name in scope.resolved]

    def _resolve_function(
        self,
        name: str,
        spec: FunctionSpec,
        node: YamlNode,
        scope: Scope[Function],
        defaults: FunctionDefaults,
        section: _Section,
    ) -> Function:
        kind = self._resolve_kind(name, node, section)
        overrides = None
        if kind == "register":
            overrides = self._resolve_overridden_function(spec, node, scope)
        table = overrides.table if overrides else self._resolve_table(name, kind, spec, node)
        if spec.columns:
            table = self._selector.select_columns(table, kind, spec.columns, node / "columns")
        if table.is_set and kind != "contains":
            self._check_keys(node, "contains", f"a {section} of a set", section)
            kind = "contains"
        function = Function(
            name=name,
            location=node.key_location,
            kind=kind,
            table=table,
            exact=spec.exact,
            returns=overrides.returns if overrides else spec.returns,
            params=tuple(Parameter(*item) for item in spec.params.items()),
            type=spec.type,
            status=_resolve_status(spec, node / "status"),
            layout=spec.layout or defaults.layout,
            doc=spec.doc,
            overrides=overrides,
            capacity=spec.capacity,
            linkage=spec.linkage or defaults.linkage,
            columns=tuple(Parameter(*item) for item in spec.columns.items()),
        )
        _check_result_form(function, (node / "returns").value_location)
        return function

    def _add_miss_policy(
        self, function: Function, spec: FunctionSpec, node: YamlNode, section: _Section
    ) -> Function:
        if spec.miss is None and section == "function":
            return replace(function, miss=build_default_miss_policy(function))
        miss = resolve_miss_policy(function, spec, node / "miss", self._diagnostics)
        if section == "table" and (miss.call or miss.action in ("abort", "throw")):
            message = f"table `{function.name}` is data, so its `miss` supports only `return`"
            hint = "write `miss: {return: ...}` to fill its gaps, or move it to `functions`"
            raise make_error((node / "miss").key_location, "shape", message, hint)
        return replace(function, miss=miss)

    def _resolve_kind(self, name: str, node: YamlNode, section: _Section) -> FunctionKind:
        """Return the function's kind, and report the keys that this kind does not support."""
        valid_kinds: list[FunctionKind] = [
            kind for kind in get_args(FunctionKind) if (section, kind) != ("table", "register")
        ]
        kinds = [kind for kind in get_args(FunctionKind) if kind in node.data]
        if len(kinds) != 1 or kinds[0] not in valid_kinds:
            message = f"{section} `{name}` requires exactly one of {format_list(valid_kinds)}"
            raise make_error(node.key_location, "shape", message, f"write one {section} per kind")
        kind: FunctionKind = kinds[0]
        self._check_keys(node, kind, f"a `{kind}` {section}", section)
        return kind

    def _check_keys(
        self, node: YamlNode, kind: FunctionKind, subject: str, section: _Section
    ) -> None:
        valid_keys = {*_KEYS_BY_KIND, "doc", "linkage", "params", *_KEYS_BY_KIND[kind]}
        for key in node.data:
            if key not in valid_keys or (section == "table" and key in _CODE_KEYS):
                message = f"key `{key}` is not supported for {subject}"
                location = (node / key).key_location
                self._diagnostics.add_error(location, "shape", message, "remove it")

    def _resolve_table(
        self, name: str, kind: FunctionKind, spec: FunctionSpec, node: YamlNode
    ) -> Table:
        reference = node / kind
        if kind in ("lookup", "contains"):
            table = require_resolved(self._mappings.find(reference.data, reference.value_location))
            if table.key_type == "symbol":
                message = f"mapping `{table.name}` has `symbol` keys, which only `rows` supports"
                hint = "declare its keys as an enum"
                raise make_error(reference.value_location, "shape", message, hint)
            return table
        enum = require_resolved(self._enums.find(reference.data, reference.value_location))
        if kind == "parse":
            return resolve_parse_table(name, enum, spec.pairs, node, self._diagnostics)
        return self._get_enum_table(enum, kind)

    def _get_enum_table(self, enum: Enum, kind: FunctionKind) -> Table:
        """Only `name` includes the retired members that have a text."""
        retired = tuple(member for member in enum.retired if member.text and kind == "name")
        return self._get_name_table(enum, retired)

    def _resolve_overridden_function(
        self, spec: FunctionSpec, node: YamlNode, scope: Scope[Function]
    ) -> Function:
        name, location = (node / "register").data, (node / "register").value_location
        if name in self._mappings.declared and name not in scope.declared:
            message = f"`{name}` is a mapping, not a function"
            hint = f"use a function of this output that has `lookup: {name}`"
            raise make_error(location, "unknown-name", message, hint)
        # Another `register` function may not be resolved yet, or may be this one.
        is_register = name in self._register_names
        function = None if is_register else require_resolved(scope.find(name, location))
        if not function or function.kind not in ("lookup", "name", "parse") or function.flag_enum:
            message = f"function `{name}` does not support `register`"
            hint = "use a `lookup`, `name` or `parse` function that does not operate on flags"
            raise make_error(location, "shape", message, hint)
        if not 0 < spec.capacity <= _MAX_CAPACITY:
            message = f"`capacity` must be from 1 to {_MAX_CAPACITY}"
            hint = "change it, or remove it to use the default"
            raise make_error((node / "capacity").value_location, "range", message, hint)
        return function


def _check_result_form(function: Function, location: Location) -> None:
    result_type = function.table.result_type
    form = function.returns
    if form != "member" and function.table.is_record:
        message = f"`returns: {form}` requires an enum result, not a row"
        raise make_error(location, "shape", message, "remove `returns`, or look up one column")
    if form != "member" and not isinstance(result_type, Enum):
        message = f"`returns: {form}` requires an enum result, not `{result_type}`"
        raise make_error(location, "shape", message, "remove `returns`")
    if form == "value" and isinstance(result_type, Enum) and not result_type.has_ids:
        message = f"enum `{result_type}` has no ids to return"
        raise make_error(location, "no-id", message, "give its members ids")
    if form == "text" and function.flag_enum:
        message = "`returns: text` is not supported for a combination of flags"
        raise make_error(location, "flags", message, "pass the result to a `name` function")


def _resolve_status(spec: FunctionSpec, node: YamlNode) -> StatusCodes | None:
    if spec.status is None:
        return None
    status = StatusCodes(spec.status.ok, spec.status.miss)
    if spec.type is None and not set(status) <= {"true", "false"}:
        hint = "add `type`, such as `int` or the enum of these constants"
        raise make_error(node.key_location, "shape", "`status` requires `type`", hint)
    return status
