"""The files that contain tables, with the indexes that are built for them on first use."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from generator.backends.c.includes import is_standard_header
from generator.commands.adopt.python_index import DefinitionIndex
from generator.commands.repository.binding import count_common_parts
from generator.commands.repository.discovery import SourceFile
from generator.diagnostics import OpmapError
from generator.files import read_bytes
from generator.frontends.c.includes import find_all_includes
from generator.frontends.c.scanner.source import Source
from generator.frontends.languages import C_FAMILY, SOURCE_EXTENSIONS
from generator.frontends.python.module import Module
from generator.frontends.python.usage import UsageIndex

_CPP_SYNTAX = re.compile(r"\w::|\b(?:namespace|class|template|nullptr|constexpr)\b")


def is_c_family(path: Path) -> bool:
    return path.suffix.lower() in C_FAMILY.extensions


def is_header(path: Path) -> bool:
    return path.suffix.lower() not in (*SOURCE_EXTENSIONS, ".m", ".mm")


class TableFile:
    def __init__(self, source: SourceFile) -> None:
        self.path, self.root = source.path, source.root
        self.is_python = self.path.suffix.lower() in (".py", ".pyi")
        self.is_c_family = is_c_family(self.path)

    @cached_property
    def data(self) -> bytes:
        return read_bytes(self.path)

    @cached_property
    def text(self) -> str:
        """The content as Latin-1, so that its offsets are those of a scan."""
        return self.data.decode("latin-1")

    @cached_property
    def language(self) -> str:
        """The `language` of an output for this Python or C-family file."""
        if self.is_python:
            return "python"
        # A .h file may be either language; C output is valid in both.
        if self.path.suffix.lower() == ".h":
            return "cpp" if _CPP_SYNTAX.search(self.c_source.code) else "c"
        return "c" if self.path.suffix in (".c", ".m") else "cpp"

    @cached_property
    def c_source(self) -> Source:
        return Source(self.path, self.data, is_exhaustive=False)

    @cached_property
    def c_words(self) -> dict[str, list[int]]:
        """The offsets of each identifier in live code."""
        offsets: dict[str, list[int]] = {}
        for match in re.finditer(r"[A-Za-z_]\w*", self.c_source.code):
            offsets.setdefault(match[0], []).append(match.start())
        return offsets

    @cached_property
    def module(self) -> Module:
        return Module(self.path, self.data)

    @cached_property
    def python_definitions(self) -> DefinitionIndex:
        return DefinitionIndex(self.module.tree)

    @cached_property
    def python_uses(self) -> UsageIndex:
        return UsageIndex(self.module)


class IncludeGraph:
    """Resolves `#include` directives without a build system."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._files_by_name: dict[str, list[Path]] = {}
        for file in files:
            self._files_by_name.setdefault(file.name, []).append(file)
        self._includes: dict[Path, dict[str, Path]] = {}
        self._closures: dict[Path, dict[Path, None]] = {}

    def find_closure(self, source: Path) -> dict[Path, None]:
        """Return `source` and the input files that it includes transitively, breadth first."""
        if source not in self._closures:
            closure, queue = {source: None}, [source]
            for file in queue:
                headers = [
                    path for path in self._resolve_includes(file).values() if path not in closure
                ]
                closure |= dict.fromkeys(headers)
                queue += headers
            self._closures[source] = closure
        return self._closures[source]

    def find_include_dirs(self, header: Path) -> tuple[Path, ...]:
        """Return the include directories that a compiler needs for `header`."""
        directories = (
            included_file.parents[name.count("/")]
            for file in self.find_closure(header)
            for name, included_file in self._resolve_includes(file).items()
            if not os.path.isfile(file.parent / name) and not name.startswith(("/", "."))
        )
        return tuple(dict.fromkeys(directories))

    def _resolve_includes(self, source: Path) -> dict[str, Path]:
        if source not in self._includes:
            try:
                names = find_all_includes(read_bytes(source))
            except OpmapError:
                names = []
            self._includes[source] = {
                name: header for name in names if (header := self._find_header(name, source))
            }
        return self._includes[source]

    def _find_header(self, name: str, source: Path) -> Path | None:
        """Search the directory of `source`, then the nearest matching input file."""
        if os.path.isfile(path := os.path.normpath(os.path.join(source.parent, name))):
            return Path(path)
        # An unrelated `other/math.h` is not the standard header.
        if is_standard_header(f"<{name}>"):
            return None
        files = self._files_by_name.get(name.rpartition("/")[2], [])
        suffix = "/" + re.sub(r"^(?:\.\.?/)+", "", name)
        candidates = [file for file in files if file.as_posix().endswith(suffix)]
        return max(candidates, key=lambda file: count_common_parts(file, source), default=None)
