"""Parses a header with libclang, and converts clang's locations and diagnostics."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from clang.cindex import (
    Config,
    Cursor,
    CursorKind,
    Diagnostic,
    SourceLocation,
    TranslationUnit,
    TranslationUnitLoadError,
    TypeKind,
)

from generator.diagnostics import Location, OpmapError, make_error
from generator.files import get_overlay
from generator.frontends.clang.compiler_macros import (
    MacroOverrides,
    apply_overrides,
    format_override_flags,
    is_compiler_macro,
)
from generator.frontends.comments import CommentIndex, find_documentable_locations, scan_c_comments
from generator.frontends.query import EnumQuery
from generator.frontends.reader import read_source_bytes
from generator.frontends.validation import MAX_DEPTH, make_depth_error
from generator.ir import DeclaredMember

# libclang-ng adds its bundled libc++ to any parse that has no -isystem flag, even in C.
_LIBCXX_OVERLAY = str(Path(__file__).with_name("include"))
_LANGUAGE_FLAGS = frozendict(
    cpp=("-xc++-header", "-std=gnu++20", "-nostdinc++"),
    c=("-xc-header", "-std=gnu17"),
)
# By default these are warnings, after which clang continues with a meaningless value.
_VALUE_WARNINGS = ("enum-too-large", "integer-overflow")
# Each link of a chain such as `#define OP_2 (OP_1 + 1)` adds a level.
_MAX_BRACKET_DEPTH = 8192
_COMMON_FLAGS = (
    "-ferror-limit=0",
    "-fno-spell-checking",
    f"-fbracket-depth={_MAX_BRACKET_DEPTH}",
    "-Wno-register",
    "-Wgnu-folding-constant",
    *(f"-Werror={warning}" for warning in _VALUE_WARNINGS),
)
_LANGUAGES_BY_EXTENSION = frozendict(
    {".c": "c"} | dict.fromkeys((".hpp", ".hh", ".hxx", ".cc", ".cpp", ".cxx"), "cpp")
)
# CXTranslationUnit_KeepGoing, which the Python bindings do not define.
_PARSE_KEEP_GOING = 0x200
_MISSING_INCLUDE = re.compile(r"'.*' file not found")
_INITIALIZED_NAME = re.compile(rb"\w++\s*+(?:\[\[.*?\]\]\s*+)?=")


class ParseConfig(NamedTuple):
    """Parse options in addition to those of the query."""

    language: str
    flags: tuple[str, ...] = ()
    overrides: MacroOverrides = frozendict()
    # Files that the header is expected to include, which saves a parse when applying `overrides`.
    expected_files: tuple[Path, ...] = ()
    # Recording macro definitions is slow, so it is optional.
    record_macros: bool = False
    # Ignores all but `#error`. Such a parse is only compared with an error-free one.
    ignore_errors: bool = False
    # The C++ library dominates the parse time. Omitting it requires `ignore_errors`.
    omit_libcxx: bool = False
    # Code to append to the header.
    epilogue: str = ""


def get_stated_language(query: EnumQuery) -> str | None:
    """Return the `language` key, or else the language of the extension unless both use it."""
    return query.language or _LANGUAGES_BY_EXTENSION.get(query.file.suffix.lower())


class ParsedHeader:
    def __init__(self, options: EnumQuery, config: ParseConfig) -> None:
        self.options, self.config = options, config
        self._source = read_source_bytes(options.file, options.location)
        self.has_cpp_extension = _LANGUAGES_BY_EXTENSION.get(options.file.suffix.lower()) == "cpp"
        self._main_path = os.path.abspath(options.file)
        self._paths = {self._main_path: options.file}
        self._lines = {options.file: self._source.split(b"\n")}
        self._comments: dict[Path, CommentIndex] = {}
        self._overridden_files: dict[Path, bytes] = {}
        self._masked_files = get_overlay().keys() - {Path(os.path.realpath(options.file))}
        self._override_files(config.expected_files)
        self.unit = self.parse_source(record_macros=config.record_macros)
        # Overrides can change which files are included.
        while config.overrides and self._override_files(self._find_input_files()):
            self.unit = self.parse_source(record_macros=config.record_macros)
        for error in get_errors(self.unit):
            is_ignored = config.ignore_errors or (
                self.has_masked_input and error.severity != Diagnostic.Fatal
            )
            if not is_ignored or self._is_error_directive(error):
                raise self._convert_error(error)

    @cached_property
    def has_masked_input(self) -> bool:
        """Whether a region is blank, so that errors are expected in the code that uses it."""
        overlay = get_overlay()
        return bool(overlay) and any(
            Path(os.path.realpath(file)) in overlay for file in self.input_files
        )

    def find_error_in(self, root: Cursor) -> OpmapError | None:
        """Return an error that `has_masked_input` excuses, if it affects the value of `root`.

        clang recovers from the use of an invalid declaration silently, with an arbitrary value.
        """
        if self.config.ignore_errors or not self.has_masked_input:
            return None
        errors = [item for item in get_errors(self.unit) if item.location.file]
        locations = [self.convert_location(error.location) for error in errors]
        visited, pending = {root}, [root] if errors else []
        while pending:
            declaration = pending.pop()
            extent = declaration.extent
            start, end = self.convert_location(extent.start), self.convert_location(extent.end)
            for error, location in zip(errors, locations, strict=True):
                if start <= location <= end:
                    return self._convert_error(error)
            for cursor in declaration.walk_preorder():
                if cursor.type.kind == TypeKind.DEPENDENT or self._lost_initializer(cursor):
                    return self._convert_error(errors[0])
                used = cursor.referenced
                if used is not None and used.kind == CursorKind.ENUM_CONSTANT_DECL:
                    used = used.semantic_parent
                is_value = used is not None and used.kind != CursorKind.NAMESPACE
                if is_value and used not in visited and is_in_user_file(used):
                    visited.add(used)
                    pending.append(used)
        return None

    def _lost_initializer(self, cursor: Cursor) -> bool:
        if cursor.kind != CursorKind.ENUM_CONSTANT_DECL or any(
            child.kind.is_expression() for child in cursor.get_children()
        ):
            return False
        file, line, column = self.convert_location(cursor.location)
        text = b" ".join(self._get_lines(file)[line - 1 : line + 1])
        return _INITIALIZED_NAME.match(text, column - 1) is not None

    def _is_error_directive(self, error: Diagnostic) -> bool:
        """Whether the user's code rejects this configuration with `#error`."""
        if not error.location.file or error.location.is_in_system_header:
            return False
        return self.has_prefix_at(self.convert_location(error.location), "error")

    def _override_files(self, files: Sequence[Path]) -> bool:
        """Apply `config.overrides` to the included `files`. Return whether any is new."""
        previous_count = len(self._overridden_files)
        for file in files:
            if not os.path.samefile(file, self.options.file):
                source = b"\n".join(self._get_lines(file))
                if (overridden := apply_overrides(source, self.config.overrides)) != source:
                    self._overridden_files[file] = overridden
        return len(self._overridden_files) > previous_count

    def parse_source(self, appended_code: str = "", record_macros: bool = False) -> TranslationUnit:
        config, options = self.config, self.options
        has_libcxx = config.language == "cpp" and not config.omit_libcxx
        arguments = [
            *_LANGUAGE_FLAGS[config.language],
            *("-isystem", _LIBCXX_OVERLAY),
            *(("-isystem", Config.libcxx_dir) if has_libcxx else ()),
            *_COMMON_FLAGS,
            *config.flags,
            *(f"-I{os.path.abspath(directory)}" for directory in options.include_dirs),
            *(f"-D{item}" for item in options.defines if not is_compiler_macro(item)),
            *format_override_flags(config.overrides, config.language),
        ]
        mode = TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
        mode |= TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD * record_macros
        mode |= _PARSE_KEEP_GOING * config.ignore_errors
        source = self.preamble + f"{appended_code}\n#endif\n".encode()
        unsaved_files = [
            *((path, read_source_bytes(path)) for path in self._masked_files),
            (self._main_path, apply_overrides(source, config.overrides)),
            *self._overridden_files.items(),
        ]
        try:
            return TranslationUnit.from_source(self._main_path, arguments, unsaved_files, mode)
        except TranslationUnitLoadError:
            message = f"clang cannot parse `{self.options.file.name}` with these options"
            hint = "check `target` and `defines`; a target is a triple such as arm-none-eabi"
            raise make_error(self.options.location, "import", message, hint) from None

    @cached_property
    def preamble(self) -> bytes:
        """The code that precedes the `appended_code` of `parse_source`."""
        # The condition keeps the appended code out of a recursive inclusion of the header.
        return self._source + f"\n\n#if __INCLUDE_LEVEL__ == 0\n{self.config.epilogue}\n".encode()

    def _convert_error(self, error: Diagnostic) -> OpmapError:
        location = self.options.location
        if error.location.file:
            location = self.convert_location(error.location)
        if location.file == self.options.file and location.line > self._source.count(b"\n"):
            location = location._replace(line=self._source.rstrip(b"\n").count(b"\n") + 1)
        if "nested too deeply" in error.spelling:
            return make_depth_error(location, "includes")
        if "nesting level" in error.spelling:
            return make_depth_error(location, "brackets", _MAX_BRACKET_DEPTH)
        hint = "the file must compile on its own; check `include_dirs`, `defines` and `target`"
        if _MISSING_INCLUDE.match(error.spelling):
            hint = "add its directory to `include_dirs`"
        elif self.has_masked_input:
            hint = "an imported enum cannot depend on a region that this schema writes"
        elif not get_stated_language(self.options):
            hint = (
                f"if the file is C and not C++, add `language: c` to the import; otherwise {hint}"
            )
        return make_error(location, "import", error.spelling, hint)

    @cached_property
    def input_files(self) -> tuple[Path, ...]:
        """The header and the files that it includes, except system headers."""
        return self._find_input_files()

    def _find_input_files(self) -> tuple[Path, ...]:
        files = [self.options.file]
        for inclusion in self.unit.get_includes():
            start = SourceLocation.from_offset(self.unit, inclusion.include, 0)
            if start.file and not start.is_in_system_header:
                if inclusion.depth > MAX_DEPTH:
                    raise make_depth_error(self.convert_location(inclusion.location), "includes")
                files.append(self.convert_location(start).file)
                # Applies the file size limit to included files.
                self._get_lines(files[-1])
        return tuple(dict.fromkeys(files))

    def convert_location(self, location: SourceLocation) -> Location:
        name = location.file.name
        if name not in self._paths:
            self._paths[name] = Path(name)
        return Location(self._paths[name], location.line, location.column)

    def has_prefix_at(self, location: Location, prefix: str) -> bool:
        lines = self._get_lines(location.file)
        line = lines[location.line - 1] if location.line <= len(lines) else b""
        return line.startswith(prefix.encode(), location.column - 1)

    def get_logical_line(self, location: Location) -> str:
        """Return the line of `location`, joined with its continuation lines."""
        lines, end = self._get_lines(location.file), location.line
        while end < len(lines) and lines[end - 1].endswith(b"\\"):
            end += 1
        parts = (line.removesuffix(b"\\") for line in lines[location.line - 1 : end])
        return b"".join(parts).decode(errors="replace")

    def _get_lines(self, file: Path) -> list[bytes]:
        if file not in self._lines:
            self._lines[file] = read_source_bytes(file).split(b"\n")
        return self._lines[file]

    def get_source(self, file: Path) -> str:
        return b"\n".join(self._get_lines(file)).decode(errors="replace")

    def get_comments(self, file: Path) -> CommentIndex:
        if file not in self._comments:
            self._comments[file] = CommentIndex(scan_c_comments(self.get_source(file)))
        return self._comments[file]

    def attach_docs(
        self, members: Sequence[DeclaredMember], *other_declarations: Location
    ) -> tuple[DeclaredMember, ...]:
        locations = [member.location for member in members]
        documentable = find_documentable_locations([*other_declarations, *locations])
        return tuple(
            member._replace(doc=self.get_comments(location.file).get_doc(location.line))
            if location in documentable
            else member
            for member, location in zip(members, locations, strict=True)
        )


def get_errors(unit: TranslationUnit) -> list[Diagnostic]:
    return [
        diagnostic
        for diagnostic in unit.diagnostics
        if diagnostic.severity >= Diagnostic.Error or _is_shift_overflow(diagnostic)
    ]


def _is_shift_overflow(warning: Diagnostic) -> bool:
    """In C, clang folds `1 << 40` to an arbitrary value, with a warning that valid code gets."""
    is_folded = warning.option == "-Wgnu-folding-constant"
    return is_folded and any("shift count" in note.spelling for note in warning.children)


def is_in_user_file(cursor: Cursor) -> bool:
    """Whether `cursor` is neither built in nor in a system header."""
    location = cursor.location
    return not location.is_in_system_header and location.file is not None
