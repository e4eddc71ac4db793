"""The registry of languages that are scanned by syntax, without a compiler or includes."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple
lazy from pkgutil import resolve_name

from generator.diagnostics import Diagnostic, Location, OpmapError
from generator.frontends.scan import SourceScan
from generator.frontends.validation import make_depth_error


class Language(NamedTuple):
    name: str
    # A function `(path, data) -> SourceScan` as `module:function`, relative to this package.
    # It is imported on use, and may raise OpmapError or RecursionError.
    scanner: str
    extensions: tuple[str, ...]
    # A slower scanner for named lookups, which also returns what is unlikely to be a table.
    exhaustive_scanner: str = ""
    # The EnumReader subclass, as `module:class`.
    reader: str = "scan_reader:ScanReader"


def _describe_generic_language(name: str, *extensions: str, scanner: str = "SCANNER") -> Language:
    """Describe a language whose module, `name`, defines a `generic.scanner.Scanner`."""
    prefix = f"{name}:{scanner}"
    return Language(name, f"{prefix}.scan_candidates", extensions, f"{prefix}.scan_exhaustively")


HEADER_EXTENSIONS = (".h", ".hh", ".hpp", ".hxx", ".cuh")
SOURCE_EXTENSIONS = (".c", ".cc", ".cpp", ".cxx", ".cu")
C_FAMILY = Language(
    "c",
    "c.scanner:scan_source",
    (*HEADER_EXTENSIONS, *SOURCE_EXTENSIONS, ".inc", ".def", ".inl", ".m", ".mm"),
    "c.scanner:scan_exhaustively",
    "c.enum_reader:SyntaxReader",
)
LANGUAGES: tuple[Language, ...] = (
    C_FAMILY,
    Language(
        "python", "python.scanner:scan_python", (".py", ".pyi"), "python.scanner:scan_exhaustively"
    ),
    Language("fbs", "flatbuffers.scanner:scan_fbs", (".fbs",)),
    Language("proto", "protobuf.scanner:scan_proto", (".proto",)),
    _describe_generic_language("java", ".java"),
    _describe_generic_language("csharp", ".cs"),
    _describe_generic_language("typescript", ".ts", ".mts", ".cts"),
    _describe_generic_language("typescript", ".tsx", scanner="TSX_SCANNER"),
    _describe_generic_language("rust", ".rs"),
    _describe_generic_language("go", ".go"),
)
LANGUAGES_BY_EXTENSION = frozendict(
    {extension: language for language in LANGUAGES for extension in language.extensions}
)
_LONE_CARRIAGE_RETURN = re.compile(rb"\r(?!\n)")


def get_language_name(path: Path) -> str:
    """Return the name of the language of `path`, or its extension if no language has that."""
    language = LANGUAGES_BY_EXTENSION.get(path.suffix.lower())
    return language.name if language else path.suffix


@cache
def _import_scanner(name: str) -> Callable[[Path, bytes], SourceScan]:
    scanner: Callable[[Path, bytes], SourceScan] = resolve_name(f"{__package__}.{name}")
    return scanner


def scan_source(path: Path, data: bytes, *, is_exhaustive: bool = False) -> SourceScan:
    """Return the enums and tables in `data`, the content of `path`. Bad input never raises.

    The scanner gets `data` with its BOM and CRLF line endings, so that offsets stay valid.
    """
    language = LANGUAGES_BY_EXTENSION.get(path.suffix.lower())
    if language is None:
        message = f"`{path.name}` has an unsupported file extension"
        hint = f"supported extensions: {' '.join(LANGUAGES_BY_EXTENSION)}"
        return SourceScan(error=Diagnostic(Location(path), "file", message, hint))
    if b"\0" in data:
        hint = "save the file as UTF-8"
        return SourceScan(error=Diagnostic(Location(path), "encoding", "file is not UTF-8", hint))
    name = (is_exhaustive and language.exhaustive_scanner) or language.scanner
    scanner = _import_scanner(name)
    try:
        return scanner(path, _LONE_CARRIAGE_RETURN.sub(b"\n", data) if b"\r" in data else data)
    except RecursionError:
        return SourceScan(error=make_depth_error(Location(path), "expressions").diagnostics[0])
    except OpmapError as error:
        return SourceScan(error=error.diagnostics[0])
