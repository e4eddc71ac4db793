"""A run never overwrites or removes content that it cannot regenerate."""

import pytest

from generator import check
from tests.output.support import append_text, list_files, make_schema, replace_text
from tests.support import collect_errors, generate_outputs, get_rule_ids, read_tree, write_file


@pytest.mark.parametrize(
    ("edited_file", "outputs"),
    [("new.py", ("a.py", "b.py", "new.py")), ("a.py", ("a.py", "b.py")), ("b.py", ("a.py",))],
    ids=["hand-written", "edited", "edited and obsolete"],
)
def test_hand_written_content_is_replaced_only_with_force(edited_file, outputs, tmp_path):
    out = generate_outputs(tmp_path, make_schema("a.py", "b.py"))
    append_text(out / edited_file, "hand_written = 1\n")
    before, body = read_tree(out), make_schema(*outputs, members="ADD: 0, MUL: 1")
    (diagnostic,) = collect_errors(tmp_path, body)
    assert diagnostic.rule == "overwrite" and "-hand_written = 1" in diagnostic.diff
    assert read_tree(out) == before and "MUL" not in (tmp_path / "ops.lock").read_text()
    assert list_files(generate_outputs(tmp_path, body, force=True)) == list(outputs)
    check(tmp_path / "ops.yaml")


@pytest.mark.parametrize(
    "path", ["../outside/a.py", "{outside}/a.py", "link/a.py", "link.py", ".git/a.py"]
)
def test_output_cannot_escape_the_output_directory(path, tmp_path):
    foreign_file = write_file(tmp_path / "outside/a.py", "hand-written")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/link").symlink_to(foreign_file.parent)
    (tmp_path / "out/link.py").symlink_to(foreign_file)
    body = make_schema(path.format(outside=foreign_file.parent))
    assert get_rule_ids(collect_errors(tmp_path, body, force=True)) == ["path"]
    assert foreign_file.read_text() == "hand-written"


@pytest.mark.parametrize(("path", "rule"), [("../outside/a.py", "manifest"), ("link/a.py", "path")])
def test_manifest_cannot_remove_a_file_outside_the_output_directory(path, rule, tmp_path):
    out = generate_outputs(tmp_path, make_schema("a.py"))
    foreign_file = write_file(tmp_path / "outside/a.py", "hand-written")
    (out / "link").symlink_to(foreign_file.parent)
    replace_text(out / "opmap.manifest", " a.py", f" {path}")
    assert get_rule_ids(collect_errors(tmp_path, make_schema("a.py"), force=True)) == [rule]
    assert foreign_file.read_text() == "hand-written"
