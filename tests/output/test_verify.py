"""`verify` detects changes to generated files without the schema."""

import shutil

import pytest

from generator import check, verify
from tests.output.support import append_text, capture_diagnostics, make_schema, replace_text
from tests.support import generate_outputs, get_rule_ids, read_tree, write_file


def test_verify_ignores_line_endings_and_reports_edited_and_missing_files(tmp_path):
    out = generate_outputs(tmp_path, make_schema("a.py", "b.py", "c.py"))
    (tmp_path / "ops.yaml").unlink()
    for name in read_tree(out):
        replace_text(out / name, "\n", "\r\n")
    assert len(verify(tmp_path).outputs) == 3
    replace_text(out / "a.py", "= 0", "= 1")
    (out / "b.py").unlink()
    assert get_rule_ids(capture_diagnostics(verify, tmp_path)) == ["edited", "missing"]


@pytest.mark.parametrize("target", ["one/b.py", "two/a.py"])
def test_output_replaced_by_another_output_is_edited(target, tmp_path):
    body = make_schema("one/a.py", target)
    out = generate_outputs(tmp_path, body)
    shutil.copy(out / "one/a.py", out / target)
    (diagnostic,) = capture_diagnostics(verify, tmp_path)
    assert (diagnostic.rule, diagnostic.where.file) == ("edited", out / target)
    generate_outputs(tmp_path, body)
    check(tmp_path / "ops.yaml")


@pytest.mark.parametrize("has_other_manifest", [False, True])
def test_edit_is_detected_without_its_manifest(has_other_manifest, tmp_path):
    if has_other_manifest:
        generate_outputs(tmp_path / "other", make_schema("b.py"))
    out = generate_outputs(tmp_path, make_schema("sub/a.py"))
    (out / "opmap.manifest").unlink()
    append_text(out / "sub/a.py", "X = 1\n")
    assert get_rule_ids(capture_diagnostics(verify, tmp_path)) == ["edited"]


def test_edit_is_detected_in_a_hidden_directory(tmp_path):
    generate_outputs(tmp_path, make_schema("a.py"))
    generate_outputs(tmp_path, make_schema("a.py"), out=tmp_path / ".vendor")
    append_text(tmp_path / ".vendor/a.py", "X = 1\n")
    assert get_rule_ids(capture_diagnostics(verify, tmp_path)) == ["edited"]


def test_file_that_quotes_a_banner_is_not_an_output(tmp_path):
    out = generate_outputs(tmp_path, make_schema("a.py"))
    for name in ("notes.md", "out/a.py.orig"):
        write_file(tmp_path / name, (out / "a.py").read_text() + "X = 1\n")
    assert verify(tmp_path).outputs == (out / "a.py",)


@pytest.mark.parametrize("name", [".", "absent"])
def test_directory_without_a_manifest_fails(name, tmp_path):
    assert get_rule_ids(capture_diagnostics(verify, tmp_path / name)) == ["manifest"]
