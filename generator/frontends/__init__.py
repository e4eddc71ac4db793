"""The registry of source formats, and the entry points that read enums and tables."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
lazy from pkgutil import resolve_name

from generator.diagnostics import Location, Note, OpmapError, format_list, make_error
from generator.files import read_bytes
from generator.frontends.languages import C_FAMILY, LANGUAGES, scan_source
from generator.frontends.query import EnumQuery, TableQuery
from generator.frontends.reader import EnumReader
from generator.frontends.scan import ScannedTable
from generator.frontends.subprocess_runner import run_in_subprocess, share_worker
from generator.ir import DeclaredEnum
lazy from generator.frontends.c.cell_values import (
    evaluate_local_cells,
    has_symbol_cells,
    replace_cells,
)
lazy from generator.frontends.c.conversions import convert_cells
lazy from generator.frontends.c.enum_reader import SyntaxReader
lazy from generator.frontends.c.scanner.source import Source
lazy from generator.frontends.scan_reader import (
    ScanReader,
    TableFinder,
    prefers_search_scan,
    require_complete_table,
    scan_file,
)

__all__ = [
    "preload_reader",
    "read_enums",
    "read_tables",
    "scan_source",
    "share_enums",
    "share_worker",
]

type Query = EnumQuery | TableQuery
type ReadResult = DeclaredEnum | OpmapError


class OptionalDependency(NamedTuple):
    extra: str
    requirement: str
    module: str


class SourceFormat(NamedTuple):
    # An EnumReader subclass as `module:class`, relative to this package. It is imported on use.
    reader: str
    extensions: tuple[str, ...]
    # The supported import keys, besides `member` and `exclude`.
    keys: tuple[str, ...]
    dependency: OptionalDependency | None = None
    # Whether the reader runs a native compiler, which may crash or hang.
    needs_subprocess: bool = False


_SHARED_ENUMS = ContextVar[dict[EnumQuery, DeclaredEnum]]("enums")
_LIBCLANG = OptionalDependency("headers", "libclang-ng>=22,<23", "clang")
_PROTOC = OptionalDependency("proto", "grpcio-tools", "grpc_tools")
_FORMATS = (
    SourceFormat("flatbuffers.text_reader:FbsReader", (".fbs",), ("name", "include_dirs")),
    SourceFormat("flatbuffers.binary_reader:BfbsReader", (".bfbs",), ("name",)),
    SourceFormat(
        "clang.reader:HeaderReader",
        (".h", ".hh", ".hpp", ".hxx", ".inc", ".def", ".c", ".cc", ".cpp", ".cxx"),
        ("name", "macros", "xmacro", "text", "include_dirs", "defines", "target", "language"),
        _LIBCLANG,
        needs_subprocess=True,
    ),
    SourceFormat(
        "protobuf.proto_reader:ProtoReader", (".proto",), ("name", "include_dirs"), _PROTOC
    ),
    SourceFormat(
        "protobuf.descriptor_reader:DescriptorSetReader",
        (".binpb", ".desc", ".pb", ".protoset"),
        ("name",),
        _PROTOC,
    ),
    SourceFormat("python.enums:PythonEnumReader", (".py", ".pyi"), ("name", "macros", "text")),
)
_SCANNED_FORMATS = tuple(
    SourceFormat(language.reader, language.extensions, ("name", "macros", "text"))
    for language in LANGUAGES
)
# A format with a reader of its own overrides the scanner.
_FORMATS_BY_EXTENSION = frozendict(
    {extension: entry for entry in (*_SCANNED_FORMATS, *_FORMATS) for extension in entry.extensions}
)
_FORMAT_KEYS = tuple(dict.fromkeys(key for entry in _FORMATS for key in entry.keys))


@contextmanager
def share_enums() -> Iterator[None]:
    """Read each enum once, for a caller that resolves several schemas over the same enums."""
    with _SHARED_ENUMS.set({}):
        yield


def preload_reader(file_name: str) -> None:
    """Within `share_worker`, start loading the compiler that an import of `file_name` needs."""
    entry = _FORMATS_BY_EXTENSION.get(Path(file_name).suffix.lower())
    if entry and entry.needs_subprocess and entry.dependency and find_spec(entry.dependency.module):
        with share_worker() as worker:
            worker.start(f"{__name__}.{entry.reader.partition(':')[0]}")


@share_worker()
def read_enums(queries: Sequence[EnumQuery]) -> list[ReadResult]:
    """Return one result per query. Queries with equal `parse_options` share one parse."""
    results: dict[EnumQuery, ReadResult] = {}
    batches: dict[object, list[EnumQuery]] = {}
    shared = _SHARED_ENUMS.get(None)
    known = {} if shared is None else shared
    keys = {query: replace(query, location=Location(query.file)) for query in queries}
    for query, key in keys.items():
        if key in known:
            results[query] = known[key]
            continue
        try:
            _validate_query(query)
        except OpmapError as error:
            results[query] = error
        else:
            batches.setdefault(query.parse_options, []).append(query)
    for batch in batches.values():
        is_header = _get_format(batch[0]).dependency is _LIBCLANG
        results |= _read_idl_mirrors(batch)
        if remaining := [query for query in batch if query not in results]:
            results |= _read_header_enums(remaining) if is_header else _read_file_enums(remaining)
    known |= {
        keys[query]: item for query, item in results.items() if isinstance(item, DeclaredEnum)
    }
    return [results[query] for query in queries]


def read_tables(queries: Sequence[TableQuery]) -> list[ScannedTable | OpmapError]:
    """Return one result per query. Each file is scanned once.

    In C and C++, a cell that uses `sizeof` or a macro is evaluated, if necessary by the compiler,
    to an int or a `CheckedConstant`. Enumerators and functions remain symbols.
    """
    finders: dict[tuple[Path, bool], TableFinder] = {}

    load_source = cache(lambda file: Source(file, read_bytes(file), is_exhaustive=True))

    def get_finder(query: TableQuery, is_exhaustive: bool) -> TableFinder:
        if (key := (query.file, is_exhaustive)) not in finders:
            scan = scan_file(query.file, query.location, is_exhaustive=is_exhaustive)
            finders[key] = TableFinder(scan)
        return finders[key]

    results: list[ScannedTable | OpmapError] = []
    for query in queries:
        try:
            # Code that is unlikely to be a table counts only if nothing else has the name.
            finder = get_finder(query, not prefers_search_scan(query.file))
            if not finder.list_matches(query.dotted_name):
                finder = get_finder(query, True)
            table = finder.find_table(query)
            is_c_family = query.file.suffix.lower() in C_FAMILY.extensions
            if is_c_family and table.has_branches:
                # A search does not look at the statements beside a table.
                table = load_source(query.file).index.apply_overrides(table)
                require_complete_table(table, query)
            if is_c_family and query.uses_compiler:
                table = _evaluate_c_cells(table, query, load_source(query.file))
            results.append(table)
        except OpmapError as error:
            results.append(_relocate_error(error, query, query))
    return results


def _read_idl_mirrors(batch: list[EnumQuery]) -> dict[EnumQuery, ReadResult]:
    """Read by syntax the mirrors that a .fbs or .proto file itself declares."""
    results: dict[EnumQuery, ReadResult] = {}
    get_reader = cache(lambda: ScanReader(batch))
    for query in batch:
        if query.is_mirror and query.file.suffix.lower() in (".fbs", ".proto"):
            # The full reader reports the error, unless an included file has the enum.
            with suppress(OpmapError):
                results[query] = get_reader().read_enum(query)
    return results


def _read_file_enums(batch: list[EnumQuery]) -> dict[EnumQuery, ReadResult]:
    try:
        return dict(zip(batch, _run_task(_read_batch, batch), strict=True))
    except OpmapError as error:
        return {query: _relocate_error(error, query, batch[0]) for query in batch}


def _read_header_enums(batch: list[EnumQuery]) -> dict[EnumQuery, ReadResult]:
    """Read self-contained mirrors by syntax, and the other enums with the compiler."""
    get_reader = cache(lambda: SyntaxReader(batch))
    results: dict[EnumQuery, ReadResult] = {}
    # The compiler reports an unreadable file too.
    with suppress(OpmapError):
        for query in batch:
            if query.is_mirror and (enum := get_reader().read_without_compiler(query)):
                results[query] = enum
    if remaining := [query for query in batch if query not in results]:
        results |= _read_file_enums(remaining)
    with suppress(OpmapError):
        for query in remaining:
            if isinstance(results[query], OpmapError):
                results[query] = get_reader().read_after_compiler_error(query) or results[query]
    return results


def _evaluate_c_cells(table: ScannedTable, query: TableQuery, source: Source) -> ScannedTable:
    if not has_symbol_cells(table):
        return convert_cells(table, source)
    local = evaluate_local_cells(source, table)
    if not local.remaining:
        return convert_cells(replace_cells(table, local.values), source)
    options = EnumQuery(
        query.file,
        query.location,
        include_dirs=query.include_dirs,
        defines=query.defines,
        target=query.target,
        language=query.language,
    )
    try:
        _require_dependency(_LIBCLANG, options)
        task = resolve_name(f"{__name__}.clang.cells:evaluate_cells")
        arguments = (options, local.remaining, local.namespace)
        values, files = run_in_subprocess(task, *arguments, input_file=query.file).value
    except OpmapError:
        if local.requires_compiler or query.include_dirs:
            raise
        values, files = {}, ()
    table = convert_cells(replace_cells(table, values | local.values), source)
    return replace(table, included_files=files)


def _run_task[T](task: Callable[[list[EnumQuery]], T], batch: list[EnumQuery]) -> T:
    _require_dependency(_get_format(batch[0]).dependency, batch[0])
    if _get_format(batch[0]).needs_subprocess:
        return run_in_subprocess(task, batch, input_file=batch[0].file).value
    return task(batch)


def _read_batch(batch: list[EnumQuery]) -> list[ReadResult]:
    reader = _create_reader(batch)
    results: list[ReadResult] = []
    for query in batch:
        try:
            results.append(reader.read_enum(query))
        except OpmapError as error:
            results.append(_relocate_error(error, query, batch[0]))
    return results


def _create_reader(batch: Sequence[EnumQuery]) -> EnumReader:
    reader_class: type[EnumReader] = resolve_name(f"{__name__}.{_get_format(batch[0]).reader}")
    return reader_class(batch)


def _get_format(query: EnumQuery) -> SourceFormat:
    extension = query.file.suffix.lower()
    if not query.uses_compiler and extension in C_FAMILY.extensions:
        return next(entry for entry in _SCANNED_FORMATS if extension in entry.extensions)
    if source_format := _FORMATS_BY_EXTENSION.get(extension):
        return source_format
    message = f"`{query.file.name}` has an unsupported file extension"
    hint = f"supported extensions: {' '.join(_FORMATS_BY_EXTENSION)}"
    raise make_error(query.location, "import", message, hint)


def _validate_query(query: EnumQuery) -> None:
    source_format = _get_format(query)
    unsupported_keys = [
        f"`{key}`" for key in _FORMAT_KEYS if getattr(query, key) and key not in source_format.keys
    ]
    if unsupported_keys:
        message = (
            f"{format_list(unsupported_keys)} cannot be used with a `{query.file.suffix}` file"
        )
        hint = f"supported keys: {', '.join(source_format.keys)}, member, exclude"
        raise make_error(query.location, "import", message, hint)


def _require_dependency(dependency: OptionalDependency | None, query: EnumQuery) -> None:
    if dependency and find_spec(dependency.module) is None:
        extra, requirement, _ = dependency
        message = f"reading `{query.file.name}` requires opmap's `{extra}` extra"
        hint = f"install opmap with [{extra}], or run: pip install '{requirement}'"
        raise make_error(query.location, "extra", message, hint)


def _relocate_error(error: OpmapError, query: Query, first_query: Query) -> OpmapError:
    """Report `error` at `query.location`, with its location in the imported file as a note."""
    relocated = []
    for diagnostic in error.diagnostics:
        notes = diagnostic.notes
        # A reader reports invalid options at the first query of its batch.
        if diagnostic.where != first_query.location:
            notes = (Note(diagnostic.where, "in the imported file"), *notes)
        relocated.append(replace(diagnostic, where=query.location, notes=notes))
    return OpmapError(*relocated)
