"""Selects a C-family enum by syntax, and decides whether that makes the compiler unnecessary."""

import re
from collections.abc import Sequence

from generator.diagnostics import OpmapError
from generator.frontends.query import EnumQuery
from generator.frontends.reader import NamedEnum, read_source_bytes
from generator.frontends.scan import ScannedEnum
from generator.frontends.scan_reader import ScanReader
from generator.ir import DeclaredEnum

_OBJECTIVE_C = re.compile(rb"\b(?:NS|CF)_(?:\w+_)?(?:ENUM|OPTIONS)\b|@interface\b|#import\b")
_PROJECT_INCLUDE = re.compile(rb'#[ \t]*+include[ \t]*+"')


class SyntaxReader(ScanReader):
    def __init__(self, queries: Sequence[EnumQuery]) -> None:
        super().__init__(queries)
        self._data = read_source_bytes(self.options.file, self.options.location)

    def read_without_compiler(self, query: EnumQuery) -> DeclaredEnum | None:
        """Return the mirror that `query` selects if the file alone determines its members."""
        # Included files may define further macros that match the pattern.
        if not query.is_mirror or (query.macros and _PROJECT_INCLUDE.search(self._data)):
            return None
        enum = self._try_read_enum(query)
        members = [item for item in enum.members if not query.is_excluded(item[0])] if enum else []
        has_texts = not query.text or all(member.text is not None for member in members)
        return enum if has_texts and all(member.value is not None for member in members) else None

    def read_after_compiler_error(self, query: EnumQuery) -> DeclaredEnum | None:
        """Return what the compiler cannot give: Objective-C enums, constants, or a mirror."""
        enum = self._try_read_enum(query)
        if enum is None or _OBJECTIVE_C.search(self._data):
            return enum
        is_constant_group = any(
            item.kind == "constants" and enum.members[0] in item.declaration.members
            for item in self.enums
        )
        return enum if is_constant_group or (query.is_mirror and not query.include_dirs) else None

    def _try_read_enum(self, query: EnumQuery) -> DeclaredEnum | None:
        if query.defines or query.target or query.xmacro:
            return None
        try:
            return self.read_enum(query)
        except OpmapError:
            return None

    def find_enum(self, query: EnumQuery) -> NamedEnum:
        if query.member and not query.name:
            matches = [
                enum.declaration
                for enum in self.enums
                if enum.is_anonymous and enum.kind == "enum" and _has_match(enum, query)
            ]
            if len(matches) == 1:
                return NamedEnum(("",), matches[0].location, lambda: matches[0])
        return super().find_enum(query)

    def list_groups(self, query: EnumQuery) -> list[DeclaredEnum]:
        """Prefer macros to constants, as the compiler's reader does."""
        macros = [enum for enum in self.enums if enum.kind == "macros"]
        if any(_has_match(enum, query) for enum in macros):
            return [enum.declaration for enum in macros]
        return super().list_groups(query)


def _has_match(enum: ScannedEnum, query: EnumQuery) -> bool:
    pattern = query.macros or query.member
    members = enum.declaration.members
    return pattern is not None and any(pattern.extract_name(item.declared_name) for item in members)
