"""A Unicode space between tokens reads like an ASCII space, and is preserved in a string."""

from pathlib import Path

import pytest

from generator.frontends import scan_source
from tests.frontends.scanning import get_enum_values, scan_text

DECLARATIONS = {
    "h": "enum class Op : int { A = 0, B = 1, C = 2 };",
    "cs": "public enum Op : int { A = 0, B = 1, C = 2 }",
    "proto": "enum Op { A = 0; B = 1; C = 2; }",
    "fbs": "enum Op : int { A = 0, B = 1, C = 2 }",
    "java": "public enum Op { A, B, C }",
    "ts": "export enum Op { A = 0, B = 1, C = 2 }",
    "rs": "pub enum Op { A = 0, B = 1, C = 2 }",
    "go": "package p\ntype Op int\nconst (\n A Op = 0\n B Op = 1\n C Op = 2\n)\n",
}
EXPECTED_VALUES = {"Op": {"A": 0, "B": 1, "C": 2}}


@pytest.mark.parametrize("space", ["\u00a0", "\u2009", "\u202f", "\u3000"])
@pytest.mark.parametrize("extension", DECLARATIONS)
def test_unicode_spaces_do_not_hide_enum(extension, space):
    scan = scan_text(extension, DECLARATIONS[extension].replace(" ", space))
    assert len(scan.enums) == 1
    assert get_enum_values(scan) == EXPECTED_VALUES


@pytest.mark.parametrize("extension", ["h", "cs", "proto"])
def test_latin1_non_breaking_space_does_not_hide_enum(extension):
    data = DECLARATIONS[extension].encode().replace(b" ", b"\xa0")
    assert get_enum_values(scan_source(Path(f"sample.{extension}"), data)) == EXPECTED_VALUES


@pytest.mark.parametrize("extension", ["h", "cs", "proto"])
def test_non_breaking_space_counts_as_one_column(extension):
    source = DECLARATIONS[extension]
    (enum,) = scan_text(extension, source.replace(" ", "\u00a0")).enums
    assert enum.declaration.members[2].location.column == source.index("C") + 1


@pytest.mark.parametrize(
    ("extension", "source"),
    [
        ("h", 'static const char* names[] = {"a\u00a0b",\u00a0"c"};'),
        ("cs", 'class C { static readonly string[] Names = {"a\u00a0b",\u00a0"c"}; }'),
    ],
)
def test_non_breaking_space_in_string_is_preserved(extension, source):
    (scanned,) = scan_text(extension, source).tables
    assert [rows[0].result for _, rows in scanned.table.entries.values()] == ["a\u00a0b", "c"]


def test_non_breaking_space_in_python_is_reported_as_syntax_error():
    source = "import enum\nclass\u00a0Op(enum.Enum):\n    A = 0\n"
    error = scan_source(Path("sample.py"), source.encode()).error
    assert (error.rule, error.where.line) == ("syntax", 2)
