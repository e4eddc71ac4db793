"""Compares the syntax-only scans of .fbs and .proto files with the full readers."""

from pathlib import Path

import pytest

from generator.frontends import scan_source
from tests.frontends.support import (
    get_aliases,
    get_docs,
    get_values,
    list_enums,
    read_enum,
    write_file,
)

PROTO = """syntax = "proto2";
// enum Commented { X = 1; }
package a.b;
message Outer {
  optional string text = 1 [default = "} enum S {"];
  oneof choice { int32 number = 2; }
  message Inner {
    enum Kind {
      option allow_alias = true;
      reserved 5 to 7;
      // The first.
      ZERO = 0;
      OCTAL = 010 [deprecated = true];
      HEX = 0x8;;
      NEGATIVE = - 3;
    }
  }
}
enum Top { ONE = 1; }
"""
FBS = """namespace a.b;
/// Bits.
enum Bits : ubyte (bit_flags) { A, B = 3, C }
table T {}
union Any { T }
"""


def summarize_enum(enum):
    deprecated = [member.deprecated for member in enum.members]
    return get_values(enum), get_aliases(enum), get_docs(enum), deprecated, enum.flags


@pytest.mark.parametrize(("name", "source"), [("x.proto", PROTO), ("x.fbs", FBS)])
def test_scan_matches_full_reader(tmp_path, name, source):
    file = write_file(tmp_path / name, source.replace("\n", "\r\n"))
    scanned = scan_source(file, file.read_bytes()).enums
    expected = {name: summarize_enum(enum) for name, enum in list_enums(file).items()}
    assert len(expected) == 2
    assert {enum.name: summarize_enum(enum.declaration) for enum in scanned} == expected


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("x.proto", b'import "absent.proto";\nenum E { A = 4; }'),
        ("x.fbs", b'include "absent.fbs";\nenum E : Absent { A = 4 }'),
    ],
)
def test_includes_are_not_resolved(name, source):
    (enum,) = scan_source(Path(name), source).enums
    assert get_values(enum.declaration) == {"A": 4}


def test_invalid_proto_enum_is_incomplete():
    enums = scan_source(Path("x.proto"), b"enum E { A = 1; B = ; }\nenum F { C = 1; }").enums
    assert [enum.declaration.is_complete for enum in enums] == [False, True]


@pytest.mark.parametrize(
    ("name", "include", "enum"),
    [
        ("x.proto", 'import "other.proto";', "enum E { A = 4; }"),
        ("x.fbs", 'include "other.fbs";', "enum E : int { A = 4 }"),
    ],
)
def test_mirror_needs_an_include_only_if_the_enum_is_there(tmp_path, name, include, enum):
    file = write_file(tmp_path / name, f"{include}\n{enum}")
    assert get_values(read_enum(file, name="E", is_mirror=True)) == {"A": 4}
    write_file(file, include)
    write_file(file.with_stem("other"), enum)
    assert get_values(read_enum(file, name="E", is_mirror=True)) == {"A": 4}
