"""The depfile's content and its overwrite guard. tests/integration runs Make and Ninja on it."""

import pytest

from generator import generate
from tests.output.support import append_text, capture_diagnostics, make_schema
from tests.support import get_rule_ids, read_tree, write_file, write_schema


@pytest.fixture(autouse=True)
def enter_project(tmp_path, monkeypatch):
    monkeypatch.chdir(write_schema(tmp_path, make_schema("a.py")).parent)


def test_depfile_has_the_given_target_and_lists_every_input(tmp_path):
    write_file(tmp_path / "a b.fbs", 'include "$c.fbs";')
    write_file(tmp_path / "$c.fbs", "enum Op : int { ADD }")
    write_file(tmp_path / "more.yaml", "enums: {Op: {import: {file: a b.fbs, name: Op}}}")
    write_file(tmp_path / "t.j2", "{% extends builtin %}")
    write_schema(tmp_path, "include: [more.yaml]\noutputs: {a.py: {define: [Op], template: t.j2}}")
    generate("ops.yaml", depfile="build/a.d")
    input_rule = (tmp_path / "build/a.d").read_text().partition("\n\n")[0]
    target, *inputs = input_rule.split(" \\\n  ")
    assert target == "build/a.d:"
    assert sorted(inputs) == ["$$c.fbs", "a\\ b.fbs", "more.yaml", "ops.yaml", "t.j2"]


@pytest.mark.parametrize(
    "path", ["ops.yaml", "link", "ops.lock", "out", "out/a.py", "out/a.py/x", "out/opmap.manifest"]
)
def test_depfile_cannot_replace_a_file_of_the_run_even_with_force(path, tmp_path):
    (tmp_path / "link").symlink_to("ops.yaml")
    before = read_tree(tmp_path)
    diagnostics = capture_diagnostics(generate, "ops.yaml", depfile=path, force=True)
    assert get_rule_ids(diagnostics) == ["overwrite"]
    assert read_tree(tmp_path) == before and not (tmp_path / "out").exists()


@pytest.mark.parametrize("content", ["all:\n\tcc main.c\n", "main.o: \\\n  main.c\n"])
def test_depfile_replaces_a_foreign_file_only_with_force(content, tmp_path):
    makefile = write_file(tmp_path / "Makefile", content)
    diagnostics = capture_diagnostics(generate, "ops.yaml", depfile="Makefile")
    assert get_rule_ids(diagnostics) == ["overwrite"] and makefile.read_text() == content
    generate("ops.yaml", depfile="Makefile", force=True)
    assert makefile.read_text().startswith("Makefile:")


def test_depfile_is_replaced_unless_it_was_edited(tmp_path):
    version_1 = f"{tmp_path}/a.d {tmp_path}/out/a.py: \\\n  {tmp_path}/ops.yaml\n"
    depfile = write_file(tmp_path / "a.d", version_1)
    generate("ops.yaml", depfile=depfile)
    generate("ops.yaml", depfile="a.d")
    assert depfile.read_text().startswith("a.d:")
    append_text(depfile, "\techo hand-written\n")
    assert get_rule_ids(capture_diagnostics(generate, "ops.yaml", depfile="a.d")) == ["overwrite"]


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        *((path, "path") for path in ("", ".", "..", "build/", "directory", "notes/a.d")),
        pytest.param("x" * 300, "file", id="too long"),
    ],
)
def test_invalid_depfile_path_changes_nothing(path, rule, tmp_path):
    (tmp_path / "directory").mkdir()
    write_file(tmp_path / "notes", "hand-written")
    before = set(tmp_path.rglob("*"))
    assert get_rule_ids(capture_diagnostics(generate, "ops.yaml", depfile=path)) == [rule]
    assert set(tmp_path.rglob("*")) == before
