"""Output paths: portability, symlinks, and changes between a file and a directory."""

from pathlib import PureWindowsPath

import pytest

from generator import check, verify
from generator.files import get_relative_path
from tests.output.support import append_text, list_files, make_schema
from tests.support import collect_errors, generate_outputs, get_rule_ids, read_tree, write_file


@pytest.mark.parametrize(
    "paths",
    [
        ["aux.hpp"],
        ["COM1/a.py"],
        ["a?b.py"],
        ["dot./a.py"],
        ["x" * 253 + ".py"],
        ["a.py", "A.py"],
        ["d/a.py", "D/b.py"],
        ["caf\u00e9.py", "cafe\u0301.py"],
        ["caf\u00e9/a.py", "CAFE\u0301/b.py"],
        ["a.py", "A.py/x.py"],
        ["a.py/x.py", "a.py"],
    ],
)
def test_path_that_fails_on_another_platform_is_rejected(paths, tmp_path):
    assert get_rule_ids(collect_errors(tmp_path, make_schema(*paths))) == ["path"]
    assert [path.name for path in tmp_path.iterdir()] == ["ops.yaml"]


def test_path_that_differs_from_another_schemas_only_in_case_is_rejected(tmp_path):
    out = generate_outputs(tmp_path, make_schema("a.py"))
    diagnostics = collect_errors(tmp_path / "other", make_schema("A.py"), out=out)
    assert get_rule_ids(diagnostics) == ["path"]


def test_portable_paths_are_accepted(tmp_path):
    paths = ["auxiliary.py", "caf\u00e9/a b.py", "caf\u00e9/c.py"]
    assert list_files(generate_outputs(tmp_path, make_schema(*paths))) == paths


@pytest.mark.parametrize(("start", "expected"), [("c:/a/b", "../gen"), ("D:/a", "C:/a/gen")])
def test_relative_path_stays_absolute_across_drives(start, expected):
    assert get_relative_path(PureWindowsPath("C:/a/gen"), PureWindowsPath(start)) == expected


def test_output_renamed_through_a_symlink_is_kept(tmp_path):
    out = generate_outputs(tmp_path, make_schema("old/o.py"))
    (out / "old").rename(out / "new")
    (out / "old").symlink_to("new")
    generate_outputs(tmp_path, make_schema("new/o.py"))
    assert verify(out).outputs == (out / "new/o.py",)
    check(tmp_path / "ops.yaml")


@pytest.mark.parametrize("path", ["b/o.py", "b/o.py/x.py"])
def test_outputs_that_overlap_through_a_symlink_are_rejected(path, tmp_path):
    (tmp_path / "out/a").mkdir(parents=True)
    (tmp_path / "out/b").symlink_to("a")
    diagnostics = collect_errors(tmp_path, make_schema("a/o.py", path), force=True)
    assert get_rule_ids(diagnostics) == ["path"]
    assert list_files(tmp_path) == ["ops.yaml"]


def test_output_of_another_schema_is_recognized_through_a_symlink(tmp_path):
    out = generate_outputs(tmp_path, make_schema("a/o.py"))
    (out / "b").symlink_to("a")
    (diagnostic,) = collect_errors(
        tmp_path / "other", make_schema("b/o.py"), out=out, accept_breaking=True
    )
    assert "belongs to another schema" in diagnostic.message


def test_output_can_change_between_file_and_directory(tmp_path):
    for path in ("a.py", "a.py/sub/x.py", "a.py"):
        assert list_files(generate_outputs(tmp_path, make_schema(path))) == [path]
        check(tmp_path / "ops.yaml")


@pytest.mark.parametrize(
    ("old", "new", "edited_file", "rule"),
    [
        ("a.py", "a.py/x.py", "a.py", "overwrite"),
        ("a.py/x.py", "a.py", "a.py/notes.txt", "path"),
        ("a.py", "notes/x.py", "notes", "path"),
    ],
)
def test_hand_written_file_blocks_a_directory_change(old, new, edited_file, rule, tmp_path):
    out = generate_outputs(tmp_path, make_schema(old))
    append_text(out / edited_file, "hand_written = 1\n")
    before = read_tree(out)
    assert get_rule_ids(collect_errors(tmp_path, make_schema(new))) == [rule]
    assert read_tree(out) == before


@pytest.mark.parametrize("path", ["ops.yaml", "ops.lock", "ops.fbs", "t.j2"])
def test_output_cannot_replace_an_input_or_the_lock_even_with_force(path, tmp_path):
    write_file(tmp_path / "ops.fbs", "enum Op : int { ADD }")
    write_file(tmp_path / "t.j2", '{{ banner | comment("#") }}')
    body = f"""
        enums: {{Op: {{import: {{file: ops.fbs, name: Op}}}}}}
        outputs: {{{path}: {{language: text, template: t.j2}}}}
    """
    assert get_rule_ids(collect_errors(tmp_path, body, out=tmp_path, force=True)) == ["overwrite"]
    assert list_files(tmp_path) == ["ops.fbs", "ops.yaml", "t.j2"]


def test_obsolete_output_that_became_an_import_is_kept(tmp_path):
    generate_outputs(tmp_path, make_schema("ops.fbs"))
    body = "enums: {Op: {import: {file: out/ops.fbs, name: Op}}}\noutputs: {a.py: {define: [Op]}}"
    assert list_files(generate_outputs(tmp_path, body)) == ["a.py", "ops.fbs"]
    check(tmp_path / "ops.yaml")
