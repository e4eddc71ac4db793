"""Loads a root schema file and its includes into one namespace."""

from dataclasses import dataclass, field
from pathlib import Path

lazy from pydantic import ValidationError

from generator.diagnostics import (
    DiagnosticList,
    Location,
    Note,
    OpmapError,
    format_path,
    make_error,
)
from generator.frontends import preload_reader
from generator.schema.document import YamlNode
from generator.schema.yaml_builder import MAX_DEPTH, read_document
lazy from generator.schema.models import VERSION, EnumSpec, MappingSpec, OutputSpec, SchemaSpec
lazy from generator.schema.validation_errors import convert_validation_error

_SECTIONS = ("enums", "mappings", "outputs")


@dataclass(frozen=True)
class Definition[S]:
    """An enum, mapping or output, with the YAML node that defines it."""

    # None if it failed validation, which is already reported.
    spec: S | None
    node: YamlNode


# `dataclass` evaluates annotations but not aliases, so these keep the models' import lazy.
type _EnumDefinitions = dict[str, Definition[EnumSpec]]
type _MappingDefinitions = dict[str, Definition[MappingSpec]]
type _OutputDefinitions = dict[str, Definition[OutputSpec]]


@dataclass
class Schema:
    """The definitions of a root file and of every file that it includes."""

    path: Path
    output_directory: Path | None = None
    banner: str = ""
    enums: _EnumDefinitions = field(default_factory=dict)
    mappings: _MappingDefinitions = field(default_factory=dict)
    outputs: _OutputDefinitions = field(default_factory=dict)
    # Keyed by real path, so that a file included twice is loaded once.
    files: dict[Path, Path] = field(default_factory=dict)
    diagnostics: DiagnosticList = field(default_factory=DiagnosticList)


def load_schema(path: Path) -> Schema:
    """Load a schema. Errors within one definition are collected; any other error is raised."""
    schema = Schema(path)
    if not _load_file(schema, path, None, ()):
        schema.diagnostics.raise_if_any()
    return schema


def _load_file(
    schema: Schema, path: Path, referenced_at: Location | None, include_stack: tuple[Path, ...]
) -> bool:
    """Add a file and its includes to `schema`. Return whether all their names are now known."""
    diagnostics = schema.diagnostics
    try:
        root = read_document(path, referenced_at, diagnostics)
        _preload_readers(root)
        _check_version(root, required=not include_stack)
        spec = _validate_document(root, diagnostics)
    except OpmapError as error:
        diagnostics.extend(error.diagnostics)
        return False
    include_stack = (*include_stack, path.resolve())
    schema.files[include_stack[-1]] = path
    schema.banner = schema.banner or spec.banner
    if schema.output_directory is None and spec.out is not None:
        schema.output_directory = root.resolve_path(spec.out)
    for section in _SECTIONS:
        _add_definitions(schema, section, spec, root)
    is_complete = True
    for index, name in enumerate(spec.include):
        location = (root / "include" / index).value_location
        included = root.resolve_path(name)
        real_path = included.resolve() if included.is_file() else included
        if real_path in include_stack:
            message = f"include cycle: `{format_path(included)}` includes itself"
            hint = "remove this include; all files share one namespace"
            diagnostics.add_error(location, "cycle", message, hint)
        elif len(include_stack) >= MAX_DEPTH:
            message = f"the include depth exceeds {MAX_DEPTH}"
            diagnostics.add_error(location, "limit", message, "include it from the root file")
            is_complete = False
        elif real_path not in schema.files:
            is_complete &= _load_file(schema, included, location, include_stack)
    return is_complete


def _preload_readers(root: YamlNode) -> None:
    """Let the compiler load in its subprocess while this process imports pydantic."""
    enums = root.data.get("enums") if isinstance(root.data, dict) else None
    if not isinstance(enums, dict):
        return
    for definition in enums.values():
        match definition:
            case {"import": {"file": str(file_name)}}:
                preload_reader(file_name)


def _check_version(root: YamlNode, required: bool) -> None:
    """Run before validation, which would report the keys of a newer version as unknown."""
    if not isinstance(root.data, dict):
        message = "a schema must be a YAML mapping"
        raise make_error(root.value_location, "shape", message, "start with `version: 1`")
    version = root.data.get("version", None if required else str(VERSION))
    if version is None:
        message = "the schema has no `version`"
        raise make_error(root.key_location, "version", message, "add `version: 1`")
    if version != str(VERSION):
        is_newer = isinstance(version, str) and version.isdecimal() and version > str(VERSION)
        message = f"unsupported schema version `{version}`; this opmap reads version {VERSION}"
        hint = "upgrade opmap" if is_newer else f"write `version: {VERSION}`"
        raise make_error((root / "version").value_location, "version", message, hint)


def _validate_document(root: YamlNode, diagnostics: DiagnosticList) -> SchemaSpec:
    """Validate a file, omitting its invalid definitions so that the others are still checked."""
    data = {key: value for key, value in root.data.items() if value or key not in _SECTIONS}
    try:
        return SchemaSpec.model_validate(data)
    except ValidationError as error:
        errors = error.errors(include_url=False)
    converted = [convert_validation_error(error, root) for error in errors]
    invalid_paths = {error["loc"][:2] for error in errors}
    if not all(len(path) == 2 and path[0] in _SECTIONS for path in invalid_paths):
        raise OpmapError(*converted)
    diagnostics.extend(converted)
    for section in data.keys() & _SECTIONS:
        items = data[section].items()
        data[section] = {name: item for name, item in items if (section, name) not in invalid_paths}
    return SchemaSpec.model_validate(data)


def _add_definitions(schema: Schema, section: str, spec: SchemaSpec, root: YamlNode) -> None:
    definitions, specs = getattr(schema, section), getattr(spec, section)
    for name in root.data.get(section) or ():
        node = root / section / name
        if name in definitions:
            schema.diagnostics.add_error(
                node.key_location,
                "duplicate",
                f"duplicate key `{name}` in `{section}`",
                "rename one of them; all files share one namespace",
                Note(definitions[name].node.key_location, "first defined here"),
            )
        else:
            definitions[name] = Definition(specs.get(name), node)
