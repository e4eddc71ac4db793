"""Naming conventions that show what is probably deliberate."""

import re

from generator.commands.repository.discovery import SourceFile
from generator.ir import Member, Symbol, Table
from generator.naming import to_snake_case

_PLACEHOLDER = re.compile(
    r"(^|_)(unknown|unk|legacy|obsolete|inherit|none|invalid|undefined|undef|unspecified|unset|null|not_?set|default|auto|all"
    r"|reserved\d*|unused\d*|deprecated|placeholder\w*|first|last|begin|start|end|ending|bad|no|count|cnt|mask)(_|$)"
)
_VERSIONED_PATH = re.compile(r"(?i)(^|[/_-])(v\d+|\d+\.\d+)[/_.-]")
_TEST_PATH = re.compile(
    r"(?i:(^|[/_.-])(unit_?)?(test|testing|spec|fixture)s?[/_.-])|[a-z]Tests?[/.]"
)


def is_placeholder(member: Member) -> bool:
    """Whether `member` is a marker or obsolete, so that tables and copies often omit it."""
    return member.deprecated is not None or bool(_PLACEHOLDER.search(to_snake_case(member.name)))


def has_plain_results(table: Table) -> bool:
    """Whether every cell is a literal or a name, and not other code."""
    cells = (cell for _, rows in table.entries.values() for row in rows for cell in row.cells)
    return all(not isinstance(cell, Symbol) or cell.name.isidentifier() for cell in cells)


def is_versioned_file(source: SourceFile) -> bool:
    """Whether the path has a version number, as that of a frozen snapshot does."""
    return bool(_VERSIONED_PATH.search(_format_relative_path(source)))


def _format_relative_path(source: SourceFile) -> str:
    return "/".join(source.path.parts[len(source.root.parts) :])


def is_test_file(source: SourceFile) -> bool:
    """Whether the path below the audited directory is that of a test."""
    return bool(_TEST_PATH.search(_format_relative_path(source)))
