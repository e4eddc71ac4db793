"""Mirrors of enums: the differences that each option allows, and those that it does not."""

import pytest

from generator.rules import match_names
from tests.support import format_check_errors, write_file

ENUM = "{Byte: 0, Half: 1, Float: 2, Bits8: 3}"
COPY = "BYTE = 0; HALF = 1; FLOAT = 2; BITS_8 = 3"


def check_mirror(directory, members, options, enum=f"members: {ENUM}"):
    body = "".join(f"    {member}\n" for member in members.split("; "))
    write_file(directory / "copy.py", f"import enum\nclass Type(enum.Enum):\n{body}")
    mirror = f"{{file: copy.py, name: Type, {options}}}"
    schema = f"version: 1\nenums:\n  Type: {{stable: false, {enum}, mirrors: [{mirror}]}}\n"
    return format_check_errors(write_file(directory / "ops.yaml", schema))


@pytest.mark.parametrize(
    ("members", "options"),
    [
        (COPY, "match: name"),
        ("kTyByte = 0; kTyHalf = 1; kTyFloat = 2; kTyBits8 = 3", "match: name"),
        ("BYTE_TYPE = 0; HALF_TYPE = 1; FLOAT_TYPE = 2; BITS8_TYPE = 3", "match: name"),
        ("Byte = 0; F16 = 1; Float = 2; Bits8 = 3", "pairs: {Half: F16}"),
        ("T_BYTE = 0; T_F16 = 1; T_FLOAT = 2; T_BITS8 = 3", "match: name, pairs: {Half: F16}"),
        ("T_BYTE = 0; T_F16 = 1; T_FLOAT = 2; T_BITS8 = 3", "match: name, pairs: {Half: T_F16}"),
        ("Byte = 0; Float = 1; Half = 2; Bits8 = 3", "pairs: {Half: Float, Float: Half}"),
        ("Byte = 0; Half = 1; Float = 2", "unsupported: [Bits8]"),
        ("Half = 1", "partial: true"),
        ("Byte = 'b'; Half = f(); Float = 7; Bits8 = 0", "ids: false"),
    ],
)
def test_option_allows_its_difference(tmp_path, members, options):
    assert check_mirror(tmp_path, members, options) == []
    assert check_mirror(tmp_path, members, "") != []


@pytest.mark.parametrize(
    ("members", "options", "expected"),
    [
        (
            "BYTE = 0; FLOAT = 9",
            "match: name",
            [
                "copy.py:4 mirror: the mirror has `FLOAT = 9`, but `Type` has 2",
                "copy.py:2 mirror: the mirror lacks 2 members of `Type`: `Half`, `Bits8`",
            ],
        ),
        (
            "Byte = 0; Half = 1",
            "unsupported: [Bits8]",
            ["copy.py:2 mirror: the mirror lacks `Type.Float`"],
        ),
        (
            "Half = 1; Other = 9",
            "partial: true",
            ["copy.py:4 mirror: the mirror has `Other`, which is not a member of `Type`"],
        ),
        (
            "F16 = 5",
            "partial: true, pairs: {Half: F16}",
            ["copy.py:3 mirror: the mirror has `F16 = 5`, but `Type` has 1"],
        ),
        (
            "Half = f()",
            "partial: true",
            ["copy.py:3 mirror: cannot evaluate the id of `Half` in the mirror"],
        ),
        (
            COPY,
            "match: name, unsupported: [Half]",
            ["ops.yaml:3 stale: `unsupported` lists `Half`, but the mirror has it"],
        ),
        (
            "Byte = 0",
            "partial: true, pairs: {Half: F16}",
            ["ops.yaml:3 stale: `pairs` maps `Half` to `F16`, which the mirror does not have"],
        ),
        (
            COPY,
            "match: name, unsupported: [Gone]",
            ["ops.yaml:3 unknown-name: enum `Type` has no member `Gone`"],
        ),
        (
            COPY,
            "",
            [
                "copy.py:2 mirror: the mirror has another naming style than `Type`: "
                "`BYTE`, `HALF`, `FLOAT` and 1 more"
            ],
        ),
    ],
)
def test_remaining_difference_is_reported(tmp_path, members, options, expected):
    assert check_mirror(tmp_path, members, options) == expected


@pytest.mark.parametrize(
    ("identifier", "options", "is_valid"),
    [
        ("F16", "", True),
        ("Half", "", False),
        ("kHalf16", "", False),
        ("Half", "pairs: {Half: Half}", True),
    ],
)
def test_mirror_must_use_the_name_for_its_language(tmp_path, identifier, options, is_valid):
    enum = "members: {Half: {value: 1, names: {python: F16, c: kHalf16}}}"
    errors = check_mirror(tmp_path, f"{identifier} = 1", options, enum)
    assert (errors == []) == is_valid


def test_name_for_a_language_includes_the_prefix_of_the_mirror(tmp_path):
    enum = "members: {Byte: 0, Half: {value: 1, names: {python: T_F16}}}"
    assert check_mirror(tmp_path, "T_Byte = 0; T_F16 = 1", "member: T_*", enum) == []
    assert check_mirror(tmp_path, "T_Byte = 0; T_F16 = 2", "member: T_*", enum) == [
        "copy.py:4 mirror: the mirror has `F16 = 2`, but `Type` has 1"
    ]


def test_retired_member_keeps_its_id_in_a_mirror(tmp_path):
    enum = "members: {A: 0}, retired: {B: 1}"
    assert check_mirror(tmp_path, "A = 0; B = 1", "", enum) == []
    assert len(check_mirror(tmp_path, "A = 0; B = 2", "", enum)) == 1


@pytest.mark.parametrize(
    ("names", "candidates", "expected"),
    [
        ("FLOAT_16 FLOAT_32", "Int16 Float16 Float32", "Float16 Float32"),
        ("T_Q4_0 T_Q40 T_F32", "Q4_0 Q40 F32", "Q4_0 Q40 F32"),
        ("kOpAdd kOpNotEqual kOpMul", "OP_ADD OP_EQUAL OP_MUL", "OP_ADD - OP_MUL"),
    ],
)
def test_names_match_without_common_affixes(names, candidates, expected):
    matches = match_names(names.split(), candidates.split())
    assert [matches.get(name, "-") for name in names.split()] == expected.split()
