"""Input limits and checks that several formats share."""

import re
from collections.abc import Sequence
from pathlib import Path

from generator.diagnostics import Location, OpmapError, make_error
from generator.ir import DeclaredMember

MAX_DEPTH = 64
IDENTIFIER_PATTERN = r"[A-Za-z_][A-Za-z0-9_]*+"
QUALIFIED_NAME_PATTERN = rf"{IDENTIFIER_PATTERN}(\.{IDENTIFIER_PATTERN}){{0,{2 * MAX_DEPTH}}}"
FILE_NAME_PATTERN = r"[\w ./+@-]+"


def make_depth_error(location: Location, constructs: str, limit: int = MAX_DEPTH) -> OpmapError:
    message = f"{constructs} are nested more than {limit} levels deep"
    return make_error(location, "limit", message, "reduce the nesting depth")


def make_corrupt_file_error(file: Path, cause: str) -> OpmapError:
    message = f"`{file.name}` is corrupt or has another format: {cause}"
    return make_error(Location(file), "import", message, "regenerate it from its source")


def validate_name(name: str, file: Path, pattern: str = IDENTIFIER_PATTERN) -> str:
    """Return `name` if it matches `pattern`. Names from a binary `file` reach generated code."""
    if not re.fullmatch(pattern, name):
        raise make_corrupt_file_error(file, f"{name[:40]!r} is not a valid name")
    return name


def validate_members(enum_name: str, members: Sequence[DeclaredMember], file: Path) -> None:
    """Reject an enum in a binary `file` that no schema compiler would have written."""
    if not members or len({member.declared_name for member in members}) < len(members):
        cause = f"enum `{enum_name}` has no members, or duplicate members"
        raise make_corrupt_file_error(file, cause)
