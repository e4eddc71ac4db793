"""Helpers that scan source text and simplify the result for comparison."""

from pathlib import Path
from textwrap import dedent

from generator.frontends import scan_source
from generator.ir import format_value


def scan_text(extension, source):
    scan = scan_source(Path(f"sample.{extension}"), dedent(source).lstrip("\n").encode())
    assert scan.error is None
    return scan


def get_enum_values(scan):
    return {
        enum.name: {member.declared_name: member.value for member in enum.declaration.members}
        for enum in scan.enums
    }


def get_rows(scanned):
    """Return the cells of each key's effective row, joined by spaces."""
    entries = scanned.table.entries.items()
    return {key: " ".join(map(format_value, entry.rows[0].cells)) for key, entry in entries}
