"""Checks that a file with a region includes the headers that the region needs."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath

from generator.backends.c.formatting import BASIC_HEADERS
from generator.backends.c.includes import is_standard_header
from generator.backends.c.references import EnumReference
from generator.diagnostics import Note, OpmapError, format_list, format_path, make_error
from generator.files import read_bytes
from generator.ir import Output
from generator.markers.syntax import C_SYNTAX

_INCLUDE = re.compile(r'(?m)^[ \t]*+(#)[ \t]*+include[ \t]*+(?:(<[^>\n]+>)|"([^"\n]+)")')
# Such a file is included in the middle of another, which has the includes.
_FRAGMENT_EXTENSIONS = (".def", ".inc", ".inl", ".ipp")
# The other standard headers that declare what generated code uses of a header.
_PROVIDERS = frozendict(
    {
        "stddef.h": r"<c?(?:stdio|stdlib|string|time)(?:\.h)?>|<(?!c)[a-z_]+>",
        "stdint.h": r"<c?inttypes(?:\.h)?>",
        "string_view": "<string>",
        "type_traits": r"<(?!c)[a-z_]+>",
    }
)
# A file that uses these names already receives their header. The default is `std::HEADER`.
_NAMES = frozendict(
    {
        "stdexcept": r"\bstd::(?:\w+_error|out_of_range|invalid_argument)\b",
        "stdio.h": r"\b(?:f|sn)?printf\b",
        "stdlib.h": r"\b(?:abort|malloc|calloc)\b",
        "string.h": r"\b(?:mem(?:cmp|cpy|set)|str(?:len|cmp))\b",
    }
)


def list_includes(text: str, code: str, end: int) -> tuple[str, ...]:
    """Return the operands before the offset `end`, as `includes` writes them."""
    return tuple(name for offset, name in _scan_includes(text, code) if offset < end)


@lru_cache(maxsize=1)
def _scan_includes(text: str, code: str) -> list[tuple[int, str]]:
    """`code` is `text` without its comments."""
    matches = (item for item in _INCLUDE.finditer(text) if code[item.start(1)] == "#")
    return [(item.start(), item[2] or item[3]) for item in matches]


def check_includes(
    output: Output, headers: Iterable[str], enums: Iterable[EnumReference], source: str
) -> None:
    """Raise if the file lacks a header that `source` uses: standard, listed, or an enum's."""
    site = output.site
    assert site is not None
    if output.path.endswith(_FRAGMENT_EXTENSIONS):
        return
    graph = _IncludeGraph(site.location.file, site.text, site.code, site.offset)
    code = C_SYNTAX.blank_tokens(source)
    used = (
        name for name in headers if name not in BASIC_HEADERS or BASIC_HEADERS[name].search(code)
    )
    missing = [f"<{name}>" for name in sorted(used) if not graph.has_standard_header(name)]
    missing += (name for name in output.includes if not graph.may_include(name))
    missing += (enum.header for enum in enums if enum.header and not graph.may_declare(enum))
    if missing:
        lines = (
            f"`#include {name}`" if name[0] == "<" else f'`#include "{name}"`' for name in missing
        )
        message = (
            f"region `{output.region}` needs {format_list(dict.fromkeys(lines), 20)}, "
            f"which `{format_path(site.location.file)}` lacks"
        )
        hint = "add the includes above the region, or move them there"
        note = Note(output.location, "the region is defined here")
        raise make_error(site.location, "undefined", message, hint, note)


class _IncludeGraph:
    """The headers that a file includes, as far as they can be found without the build's flags."""

    def __init__(self, path: Path, text: str, code: str, end: int) -> None:
        self._path, self._code = Path(os.path.realpath(path)), code
        self._direct_names = set(list_includes(text, code, end))

    def has_standard_header(self, name: str) -> bool:
        pattern = re.compile(
            rf"<{re.escape(name)}>|<c{name.removesuffix('.h')}>|{_PROVIDERS.get(name, '(?!)')}"
        )
        if any(map(pattern.fullmatch, self._direct_names)):
            return True
        names, codes, is_complete = self._closure
        if any(map(pattern.fullmatch, names)):
            return True
        # A header that was not found may include it. Almost every one includes the basic headers.
        uses = re.compile(_NAMES.get(name, rf"\bstd::{name}\b"))
        is_basic = name in BASIC_HEADERS or name == "type_traits"
        return not is_complete and (is_basic or any(map(uses.search, codes)))

    def may_include(self, name: str) -> bool:
        if name in self._direct_names:
            return True
        if is_standard_header(name):
            return self.has_standard_header(name.strip("<>"))
        names, _, is_complete = self._closure
        file_names = {self._path.name, *(PurePosixPath(item.strip("<>")).name for item in names)}
        return not is_complete or PurePosixPath(name.strip("<>")).name in file_names

    def may_declare(self, enum: EnumReference) -> bool:
        if self.may_include(enum.header):
            return True
        # The file may be the result of flatc or protoc under another name.
        name = re.escape(enum.type.rpartition(":")[2].removeprefix("enum "))
        definition = re.compile(rf"\benum\s+(?:class\s+)?{name}\s*[:{{]")
        return any(map(definition.search, self._closure[1]))

    @cached_property
    def _closure(self) -> tuple[set[str], list[str], bool]:
        """Every operand, the code of every file, and whether all non-standard ones were found."""
        names, codes, is_complete = set(self._direct_names), [self._code], True
        visited, pending = {self._path}, [(self._path, name) for name in self._direct_names]
        while pending:
            including_path, name = pending.pop()
            if is_standard_header(name):
                continue
            path = _find_header(including_path, name.strip("<>"))
            is_complete = is_complete and path is not None
            if path and path not in visited:
                visited.add(path)
                with suppress(OpmapError):
                    text = read_bytes(path).decode("utf-8-sig", errors="replace")
                    codes.append(C_SYNTAX.blank_tokens(text))
                    included = list_includes(text, codes[-1], len(text))
                    names.update(included)
                    pending += ((path, item) for item in included)
        return names, codes, is_complete


def _find_header(including_path: Path, name: str) -> Path | None:
    """Search the file's directory and its ancestors in the repository, and `include` in each."""
    for directory in including_path.parents[:-1]:
        for candidate in (directory / name, directory / "include" / name):
            if os.path.isfile(candidate):
                return Path(os.path.realpath(candidate))
        if os.path.exists(directory / ".git"):
            break
    return None
