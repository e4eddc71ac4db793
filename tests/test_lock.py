"""The lock rejects schema changes that invalidate stored ids."""

import pytest

from generator import OpmapError, check
from tests.support import (
    collect_errors,
    generate_outputs,
    get_rule_ids,
    read_tree,
    run_command,
    write_file,
    write_schema,
)


def make_enum(members, extra_keys=""):
    return f"enums:\n  Op: {{members: {{{members}}}{extra_keys}}}\n"


@pytest.fixture
def project(tmp_path):
    generate_outputs(tmp_path, make_enum("ADD: 0, MUL: 1, SUB: 2"))
    return tmp_path


def test_new_member_fails_check_until_generate_updates_the_lock(project):
    with pytest.raises(OpmapError, match=r"ops\.lock` is out of date"):
        check(write_schema(project, make_enum("ADD: 0, MUL: 1, SUB: 2, DIV: 3")))
    generate_outputs(project, make_enum("ADD: 0, MUL: 1, SUB: 2, DIV: 3"))
    assert "Op.ADD = 0\nOp.DIV = 3\nOp.MUL = 1\n" in (project / "ops.lock").read_text()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (make_enum("ADD: 0, MUL: 1, SUB: 5"), ["renumbered"]),
        (make_enum("ADD: 1, MUL: 0, SUB: 2"), ["renumbered", "renumbered"]),
        (make_enum("ADD: 0, TIMES: 1, SUB: 2"), ["renamed"]),
        (make_enum("ADD: 0, SUB: 2"), ["removed"]),
        (make_enum("ADD: 0, SUB: 2", ", retired: {MUL: 7}"), ["removed"]),
        (make_enum("ADD: 0, MUL: 1, SUB: 2", ", type: int64"), ["type-changed"]),
        ("enums: {Op: {members: [ADD, MUL, SUB]}}", ["removed"]),
        ("enums: {Other: {members: {ADD: 0}}}", ["removed"]),
    ],
)
def test_breaking_change_requires_accept_breaking_once(project, body, expected):
    before = (project / "ops.lock").read_bytes()
    assert get_rule_ids(collect_errors(project, body)) == expected
    assert (project / "ops.lock").read_bytes() == before
    generate_outputs(project, body, accept_breaking=True)
    check(project / "ops.yaml")


@pytest.mark.parametrize(
    "body",
    [
        make_enum("ADD: 0, TIMES: {value: 1, aliases: [MUL]}, SUB: 2"),
        make_enum("ADD: 0, SUB: 2", ", retired: {MUL: 1}"),
        make_enum("SUB: 2, MUL: 1, ADD: 0"),
        make_enum("ADD: 9", ", stable: false"),
    ],
)
def test_compatible_change_is_accepted(project, body):
    generate_outputs(project, body)
    check(project / "ops.yaml")


def test_retired_and_former_ids_cannot_be_reused(project):
    generate_outputs(project, make_enum("ADD: 0, SUB: 2", ", retired: {MUL: 1}"))
    generate_outputs(project, make_enum("ADD: 0"), accept_breaking=True)
    assert get_rule_ids(collect_errors(project, make_enum("ADD: 0, DIV: 1, MOD: 2"))) == [
        "reused",
        "reused",
    ]
    generate_outputs(project, make_enum("ADD: 0, MUL: 1"))


ADD = "ADD: {value: 0, text: Add, aliases: [PLUS]}"
MUL = "MUL: {value: 1, text: Mul}"


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        (
            "ADD: {value: 0, text: Mul, aliases: [PLUS]}, MUL: {value: 1, text: Add, why: test}",
            ["renamed"] * 2,
        ),
        (f"{ADD}, MUL: {{value: 1, text: Times}}", ["renamed"]),
        (f"ADD: {{value: 0, text: Add}}, {MUL}", ["renamed"]),
        ("ADD: {value: 0, text: Add}, MUL: {value: 1, text: Mul, aliases: [PLUS]}", ["renumbered"]),
        (
            f"{ADD}, MUL: {{value: 1, text: T, aliases: [Mul]}}, X: {{value: 2, text: Mul}}",
            ["reused"],
        ),
    ],
    ids=["swapped texts", "changed text", "removed alias", "moved alias", "moved text"],
)
def test_texts_and_aliases_are_locked(members, expected, tmp_path):
    generate_outputs(tmp_path, make_enum(f"{ADD}, {MUL}"))
    assert get_rule_ids(collect_errors(tmp_path, make_enum(members))) == expected
    generate_outputs(tmp_path, make_enum(members), accept_breaking=True)
    check(tmp_path / "ops.yaml")


@pytest.mark.parametrize(
    "members",
    [
        f"{ADD}, MUL: {{value: 1, text: Times, aliases: [Mul]}}",
        f"{ADD}, TIMES: {{value: 1, text: Mul, aliases: [MUL]}}",
        f"{ADD}, {MUL}, MUL_V2: {{value: 2, text: Mul}}",
        rf'{ADD}, {MUL}, X: {{value: 2, text: " é\n\"# alias\\"}}',
    ],
    ids=["old text as alias", "renamed member", "shared text", "special characters"],
)
def test_change_that_keeps_stored_texts_readable_is_accepted(members, tmp_path):
    generate_outputs(tmp_path, make_enum(f"{ADD}, {MUL}"))
    generate_outputs(tmp_path, make_enum(members))
    check(tmp_path / "ops.yaml")


@pytest.mark.parametrize("is_retired_first", [False, True])
def test_text_of_a_retired_member_cannot_be_reused(is_retired_first, tmp_path):
    generate_outputs(tmp_path, make_enum(f"{ADD}, {MUL}"))
    if is_retired_first:
        generate_outputs(tmp_path, make_enum(ADD, ", retired: {MUL: 1}"))
    body = make_enum(f"{ADD}, X: {{value: 2, text: Mul}}", ", retired: {MUL: 1}")
    assert get_rule_ids(collect_errors(tmp_path, body)) == ["reused"]


@pytest.mark.parametrize("member", ["MUL: 5", "X: {value: 5, aliases: [MUL]}"])
def test_retired_name_cannot_return_with_another_id(member, project):
    generate_outputs(project, make_enum("ADD: 0, SUB: 2", ", retired: {MUL: 1}"))
    (diagnostic,) = collect_errors(project, make_enum(f"ADD: 0, SUB: 2, {member}"))
    assert diagnostic.message == "id of `Op.MUL` changed from 1 to 5"


def test_imported_range_marker_can_move(tmp_path):
    body = "enums: {Op: {import: {file: ops.h, name: Op}}}"
    for members in ("A, B, OP_LAST = B", "A, B, C, OP_LAST = C"):
        write_file(tmp_path / "ops.h", f"enum Op {{ {members} }};")
        generate_outputs(tmp_path, body)
    assert "Op.C = 2" in (tmp_path / "ops.lock").read_text()


def test_alias_of_a_renamed_member_cannot_be_removed(project):
    generate_outputs(project, make_enum("ADD: 0, TIMES: {value: 1, aliases: [MUL]}, SUB: 2"))
    assert get_rule_ids(collect_errors(project, make_enum("ADD: 0, TIMES: 1, SUB: 2"))) == [
        "renamed"
    ]


def test_insertion_in_an_imported_enum_is_reported_once(tmp_path):
    body = "enums: {Op: {import: {file: ops.h, name: Op}}}"
    write_file(tmp_path / "ops.h", "enum Op { A, B, C, D, E };")
    generate_outputs(tmp_path, body)
    write_file(tmp_path / "ops.h", "enum Op { A, B,\nNEW, C, D, E };")
    (diagnostic,) = collect_errors(tmp_path, body)
    assert diagnostic.message == "inserting `Op.NEW` at id 2 shifts 3 ids by +1, starting at `C`"
    assert (diagnostic.where.file.name, diagnostic.where.line) == ("ops.h", 2)


def test_widening_the_type_for_a_larger_id_is_a_breaking_change(tmp_path):
    generate_outputs(tmp_path, make_enum("A: 127", ", type: int8"))
    assert get_rule_ids(collect_errors(tmp_path, make_enum("A: 127, B: 128", ", type: int8"))) == [
        "range"
    ]
    assert get_rule_ids(collect_errors(tmp_path, make_enum("A: 127, B: 128", ", type: int16"))) == [
        "type-changed"
    ]


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda text: "",
        lambda text: text[: text.index("Op.MUL")],
        lambda text: text.replace("Op.MUL = 1", "<<<<<<< HEAD\nOp.MUL = 1"),
        lambda text: text.replace("Op: int32\n", ""),
        lambda text: text.replace("version 2", "version 0"),
    ],
)
def test_corrupt_lock_is_an_error_even_with_force(project, corrupt):
    write_file(project / "ops.lock", corrupt((project / "ops.lock").read_text()))
    before = read_tree(project)
    diagnostics = collect_errors(
        project, make_enum("ADD: 0, MUL: 1, SUB: 2"), accept_breaking=True, force=True
    )
    assert get_rule_ids(diagnostics) == ["lock"] and read_tree(project) == before


def test_newer_lock_version_suggests_an_upgrade(project):
    write_file(project / "ops.lock", "version 99\nsomething else\n")
    assert [diagnostic.hint for diagnostic in collect_errors(project, make_enum("ADD: 0"))] == [
        "upgrade opmap"
    ]


@pytest.mark.parametrize(("second_id", "expected"), [(4, []), (3, ["renamed"])])
def test_merged_branches_fail_only_if_they_use_the_same_id(project, second_id, expected):
    base, lock = "ADD: 0, MUL: 1, SUB: 2", project / "ops.lock"
    ancestor = write_file(project / "ancestor", lock.read_text())
    generate_outputs(project, make_enum(f"{base}, DIV: 3"))
    other_branch = write_file(project / "other_branch", lock.read_text())
    write_file(lock, ancestor.read_text())
    generate_outputs(project, make_enum(f"{base}, TANH: {second_id}"))
    run_command("git", "merge-file", lock, ancestor, other_branch)
    merged = make_enum(f"{base}, DIV: 3, TANH: {second_id}")
    if expected:
        assert "duplicate" in get_rule_ids(collect_errors(project, merged))
        assert get_rule_ids(collect_errors(project, make_enum(f"{base}, DIV: 3"))) == expected
    else:
        check(write_schema(project, merged))
