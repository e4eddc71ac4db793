"""Resolves the types in a mapping, and its columns from `to` or `columns`."""

from dataclasses import replace
from typing import cast, get_args

from generator.diagnostics import DiagnosticList, Location, make_error
from generator.ir import KEY_COLUMN, Column, Enum, ListType, ScalarType, Type, Value
from generator.schema.document import YamlNode
from generator.schema.models import ROW_KEYS, ColumnSpec, MappingSpec
from generator.schema.resolution.cells import resolve_cell
from generator.schema.resolution.draft import TableDraft
from generator.schema.resolution.scope import Scope, require_resolved


def find_type(name: str, node: YamlNode, enums: Scope[Enum]) -> Type | None:
    """Resolve `name` or `[name]`. An enum called `float` or `symbol` hides that type."""
    if name.startswith("[") and name.endswith("]"):
        element = _find_element_type(name[1:-1], (node / 0).value_location, enums)
        return None if element is None else ListType(element)
    return _find_element_type(name, node.value_location, enums)


def resolve_columns(
    specs: dict[str, ColumnSpec], node: YamlNode, enums: Scope[Enum], diagnostics: DiagnosticList
) -> tuple[Column, ...]:
    """Resolve the `columns` key at `node`, reporting the errors of every column."""
    if not specs:
        raise make_error(node.key_location, "shape", "`columns` is empty", "add `name: type`")
    columns = [
        _resolve_column(name, spec, node / name, enums, diagnostics) for name, spec in specs.items()
    ]
    return tuple(map(require_resolved, columns))


def apply_result_options(
    draft: TableDraft, spec: MappingSpec, node: YamlNode, diagnostics: DiagnosticList
) -> TableDraft:
    """Apply the `match` and `default` of a mapping to its only column, and check each `match`."""
    for key in ("match", "default"):
        if key in node.data and not draft.is_mapping:
            message = f"key `{key}` requires a mapping with one result"
            hint = "move it to a column" if draft.columns else "remove it"
            raise make_error((node / key).key_location, "shape", message, hint)
    if draft.is_mapping:
        (column,) = draft.columns
        if "default" in node.data:
            default = require_resolved(_resolve_default(column.type, node / "default", diagnostics))
            check_inherited_default(column, default, (node / "default").value_location)
            column = column._replace(default=default)
        draft = replace(draft, columns=(column._replace(matches_name=bool(spec.match)),))
    for column in draft.columns:
        has_named_results = isinstance(column.type, Enum) or column.type == "string"
        if column.matches_name and not (isinstance(draft.key_type, Enum) and has_named_results):
            message = "`match` requires an enum as `from`, and an enum or `string` as `to`"
            location = (node / "columns" / column.name / "match").key_location
            raise make_error(location, "shape", message, "list the `pairs`")
    return draft


def check_inherited_default(inherited: Column, default: Value | None, location: Location) -> None:
    """Reject a new `default`, since the inherited rows already contain the old one."""
    if inherited.default is not None and default != inherited.default:
        message = "a derived mapping cannot change the `default` that it inherits"
        raise make_error(location, "conflict", message, "override the entries in `pairs`")


def _find_element_type(
    name: str, location: Location, enums: Scope[Enum]
) -> Enum | ScalarType | None:
    if name in get_args(ScalarType.__value__) and name not in enums.declared:
        return cast(ScalarType, name)
    return enums.find(name, location)


def _resolve_column(
    name: str, spec: ColumnSpec, node: YamlNode, enums: Scope[Enum], diagnostics: DiagnosticList
) -> Column | None:
    if name in (KEY_COLUMN, *ROW_KEYS):
        use = "denotes a row's key in `columns`" if name == KEY_COLUMN else "is a row key"
        message = f"column name `{name}` is reserved: it {use}"
        diagnostics.add_error(node.key_location, "clash", message, "rename the column")
        return None
    is_shorthand = not isinstance(node.data, dict)
    type_ = find_type(spec.type, node if is_shorthand else node / "type", enums)
    if type_ is None:
        return None
    column = Column(type_, name, matches_name=bool(spec.match))
    if is_shorthand or "default" not in node.data:
        return column
    default = _resolve_default(type_, node / "default", diagnostics)
    return None if default is None else column._replace(default=default)


def _resolve_default(type_: Type, node: YamlNode, diagnostics: DiagnosticList) -> Value | None:
    if isinstance(type_, Enum):
        message = f"`default` is not supported for the enum result `{type_}`"
        hint = "it would hide new members; list them in `pairs`, or use `miss` on the function"
        diagnostics.add_error(node.key_location, "shape", message, hint)
        return None
    return resolve_cell(type_, node, diagnostics)
