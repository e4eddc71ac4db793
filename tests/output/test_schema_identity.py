"""One schema has one lock, also after it is linked, copied or moved."""

import re
import shutil

import pytest

from generator import check, generate
from tests.integration.git import commit_all, run_git
from tests.output.support import capture_diagnostics, list_files, make_schema, replace_text
from tests.support import generate_outputs, get_rule_ids, read_tree, write_file, write_schema


@pytest.fixture
def schema(tmp_path):
    generate_outputs(tmp_path / "real", make_schema("a.py"))
    return tmp_path / "real/ops.yaml"


def test_symlinked_schema_uses_the_lock_of_the_real_file(schema, tmp_path):
    (symlink := tmp_path / "link.yaml").symlink_to(schema)
    assert generate(symlink).written == ()
    replace_text(schema, "ADD: 0", "ADD: 1")
    diagnostics = capture_diagnostics(generate, symlink, out=tmp_path / "other")
    assert get_rule_ids(diagnostics) == ["renumbered"]


def test_lock_beside_a_symlink_must_be_moved(schema, tmp_path):
    (symlink := tmp_path / "link.yaml").symlink_to(schema)
    schema.with_suffix(".lock").rename(tmp_path / "link.lock")
    (diagnostic,) = capture_diagnostics(generate, symlink, accept_breaking=True)
    assert diagnostic.hint == f"move it to `{schema.with_suffix('.lock')}`"


@pytest.mark.parametrize("out", ["real/out", "other"])
def test_missing_lock_is_detected_by_an_earlier_output(out, schema, tmp_path):
    schema.with_suffix(".lock").unlink()
    replace_text(schema, "ADD: 0", "ADD: 1")
    before = read_tree(tmp_path)
    diagnostics = capture_diagnostics(generate, schema, out=tmp_path / out, force=True)
    assert get_rule_ids(diagnostics) == ["lock"]
    assert read_tree(tmp_path) == before and not (tmp_path / "other").exists()
    generate(schema, out=tmp_path / out, force=True, accept_breaking=True)
    check(schema, out=tmp_path / out)


@pytest.mark.parametrize("commit_deletion", [False, True])
def test_missing_lock_is_detected_by_git(commit_deletion, schema, tmp_path):
    shutil.rmtree(schema.with_name("out"))
    run_git(tmp_path, "init")
    commit_all(tmp_path)
    generate(write_schema(tmp_path / "first_run", make_schema("b.py")))
    schema.with_suffix(".lock").unlink()
    if commit_deletion:
        commit_all(tmp_path)
    assert get_rule_ids(capture_diagnostics(generate, schema)) == ["lock"]


@pytest.mark.parametrize("copy_path", ["real/copy.yaml", "copy/ops.yaml"])
def test_copied_schema_cannot_remove_the_outputs_of_the_original(copy_path, schema, tmp_path):
    copy, out = tmp_path / copy_path, schema.with_name("out")
    write_schema(copy.parent, make_schema("b.py"), copy.name)
    shutil.copy(schema.with_suffix(".lock"), lock := copy.with_suffix(".lock"))
    (diagnostic,) = capture_diagnostics(generate, copy, out=out)
    assert diagnostic.rule == "overwrite" and list_files(out) == ["a.py"]
    new_record = re.search(r"`(schema \w+)`", diagnostic.hint)[1]
    lock.write_text(re.sub(r"(?m)^schema \w+", new_record, lock.read_text()))
    generate(copy, out=out)
    assert list_files(out) == ["a.py", "b.py"]
    check(schema)


def test_vendored_files_are_up_to_date_in_a_clone_at_another_path(schema, tmp_path):
    generate(schema, out=tmp_path / "app")
    clone = shutil.copytree(schema.parent, tmp_path / "clones/second") / "ops.yaml"
    check(clone)
    check(clone, out=tmp_path / "app")


@pytest.mark.parametrize(("options", "lock_files"), [("", ["ops.lock"]), ("stable: false, ", [])])
def test_schema_without_outputs_needs_no_output_directory(options, lock_files, tmp_path):
    write_file(tmp_path / "ops.fbs", "enum Op : int { ADD }")
    enum = f"{options}members: {{ADD: 0}}, mirrors: [{{file: ops.fbs, name: Op}}]"
    schema = write_file(tmp_path / "ops.yaml", f"version: 1\nenums: {{Op: {{{enum}}}}}")
    generate(schema)
    check(schema)
    assert list_files(tmp_path) == ["ops.fbs", *lock_files, "ops.yaml"]
    write_file(tmp_path / "ops.fbs", "enum Op : int { ADD = 1 }")
    assert get_rule_ids(capture_diagnostics(check, schema)) == ["mirror"]
