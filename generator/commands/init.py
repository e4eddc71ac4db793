"""`opmap init`: writes a small working schema."""

import os
import sys
from pathlib import Path

import yaml

from generator.commands.json_schema import format_json_schema
from generator.commands.report import Report
from generator.diagnostics import Location, format_path, make_error
from generator.files import get_relative_path
from generator.output.atomic import commit_changes
from generator.output.change import FileChange
from generator.output.filesystem import resolve_path
from generator.output.lock import Lock, create_schema_id, format_lock, get_lock_path

_JSON_SCHEMA_NAME = "opmap.schema.json"
_SCHEMA_TEMPLATE = """\
# yaml-language-server: $schema={json_schema}
version: 1
{out_entry}

enums:
  Op:
    members:
      ADD: {{value: 0, text: Add}}
      MUL: {{value: 1, text: Mul}}
      RELU: {{value: 2, text: Relu, doc: "max(x, 0)"}}

mappings:
  input_count:
    from: Op
    to: int
    pairs: {{ADD: 2, MUL: 2, RELU: 1}}

outputs:
  ops.py:
    define: [Op]
    mappings: [input_count]
  ops.h:
    language: cpp
    namespace: ops
    define: [Op]
    mappings: [input_count]
"""


def create_schema(schema_path: Path, output_directory: Path) -> Report:
    """Write a schema, its lock and the JSON Schema. Never overwrites a file."""
    _require_absent(schema_path)
    _require_absent(lock_path := get_lock_path(schema_path))
    if lock_path == schema_path:
        message = f"`{format_path(schema_path)}` is the path of the schema's lock"
        raise make_error(Location(schema_path), "path", message, "use the extension `.yaml`")
    out = get_relative_path(resolve_path(output_directory), resolve_path(schema_path.parent))
    out_entry = yaml.safe_dump({"out": out}, allow_unicode=True, width=sys.maxsize).rstrip()
    schema_text = _SCHEMA_TEMPLATE.format(json_schema=_JSON_SCHEMA_NAME, out_entry=out_entry)
    # All new schemas have the same content, so their ids must be random.
    schema_id = create_schema_id()
    files = {schema_path: schema_text.encode(), lock_path: format_lock(Lock(schema_id))}
    if not os.path.lexists(json_schema_path := schema_path.with_name(_JSON_SCHEMA_NAME)):
        files.setdefault(json_schema_path, format_json_schema().encode())
    commit_changes([FileChange(path, None, content) for path, content in files.items()], schema_id)
    return Report(written=tuple(files))


def _require_absent(path: Path) -> None:
    if os.path.lexists(path):
        message = f"`{format_path(path)}` already exists"
        raise make_error(Location(path), "overwrite", message, "pass another path with `--schema`")
