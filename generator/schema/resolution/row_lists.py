"""Resolves the `rows` of a region."""

from collections.abc import Iterator

from generator.diagnostics import OpmapError, format_list, make_error
from generator.ir import KEY_COLUMN, RESULT_COLUMN, CellPattern, RowList, RowStyle, Table
from generator.schema.document import YamlNode
from generator.schema.function_models import RowsSpec
from generator.schema.resolution.scope import Scope, require_resolved

_REGION_KEYS = ("rows", "language", "standard")
_BRANCH_KEYS = ("assign", "status", "indent")
# The keys that a form supports, besides `lookup`, `form` and `cells`.
_KEYS_BY_FORM = frozendict(
    {"switch": _BRANCH_KEYS, "if-chain": (*_BRANCH_KEYS, "subject", "compare")}
)
_C_ONLY_FORMS = ("switch", "if-chain", "designated")


def resolve_row_list(
    spec: RowsSpec, output_node: YamlNode, language: str, mappings: Scope[Table], region: str | None
) -> RowList:
    node = output_node / "rows"
    if region is None:
        hint = "move it into `regions`, and put the markers inside the statement or initializer"
        raise make_error(node.key_location, "shape", "key `rows` requires a region", hint)
    table = require_resolved(mappings.find(spec.lookup, (node / "lookup").value_location))
    errors = [*_check_keys(spec, output_node, language), *_check_columns(spec, node, table)]
    if errors:
        raise OpmapError(*(error.diagnostics[0] for error in errors))
    patterns = {name: CellPattern.parse(text) or CellPattern() for name, text in spec.cells.items()}
    status, subject = spec.status or "", spec.subject or ""
    indent = "\t" if spec.indent == "tab" else " " * spec.indent
    style = RowStyle(spec.form, patterns, spec.assign, status, subject, spec.compare, indent)
    return RowList(table, node.key_location, style)


def _check_keys(spec: RowsSpec, output_node: YamlNode, language: str) -> Iterator[OpmapError]:
    node = output_node / "rows"
    for key in output_node.data.keys() - _REGION_KEYS:
        message = f"key `{key}` cannot be used beside `rows`"
        yield make_error((output_node / key).key_location, "shape", message, "use another region")
    for key in node.data.keys() - {"lookup", "form", "cells", *_KEYS_BY_FORM.get(spec.form, ())}:
        message = f"key `{key}` is not supported for form `{spec.form}`"
        yield make_error((node / key).key_location, "shape", message, "remove it")
    if language == "python" and spec.form in _C_ONLY_FORMS:
        message = f"form `{spec.form}` is not supported for language `python`"
        hint = "use `map`, `structs`, `set` or `array`"
        yield make_error((node / "form").value_location, "language", message, hint)
    if spec.form == "if-chain" and not spec.subject:
        message, hint = "form `if-chain` requires `subject`", "name the variable that it compares"
        yield make_error(node.key_location, "shape", message, hint)
    if spec.status and not spec.assign:
        location = (node / "status").key_location
        yield make_error(location, "shape", "`status` requires `assign`", "add `assign`")


def _check_columns(spec: RowsSpec, node: YamlNode, table: Table) -> Iterator[OpmapError]:
    names = [KEY_COLUMN, RESULT_COLUMN, *(column.name for column in table.columns if column.name)]
    for name in spec.cells.keys() - names:
        message = f"mapping `{table.name}` has no column `{name}`"
        location = (node / "cells" / name).key_location
        yield make_error(location, "unknown-name", message, f"use {format_list(names)}")
    if spec.assign and len(spec.assign) != len(table.columns):
        message = f"`assign` requires {len(table.columns)} variables for mapping `{table.name}`"
        location = (node / "assign").key_location
        yield make_error(location, "shape", message, "list one for each column")
    if table.is_set and spec.form not in ("set", *_KEYS_BY_FORM):
        message = f"form `{spec.form}` requires results, but `{table.name}` is a set"
        yield make_error((node / "form").value_location, "shape", message, "use `form: set`")
