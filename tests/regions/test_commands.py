"""Regions with several schemas, `--only`, `--tracked`, the depfile and git merges."""

import re
import shlex
from pathlib import Path

from generator import check, generate, verify
from generator.commands.generate import write_outputs
from generator.commands.pipeline import build_plan, compile_schema
from generator.markers import format_markers
from generator.markers.syntax import C_SYNTAX
from generator.output.change import FileChange
from tests.integration.git import commit_all, run_git
from tests.output.support import append_text, capture_diagnostics, replace_text
from tests.regions.support import HOST, create_project, make_schema, remove_bodies
from tests.support import get_rule_ids, run_opmap, write_file, write_schema

WITH_FILE = make_schema().replace("outputs: {", "outputs: {ops.py: {define: [Op]}, ")


def test_two_schemas_fill_their_own_regions_of_one_file(tmp_path):
    first, host = create_project(tmp_path, HOST + format_markers("types", C_SYNTAX))
    body = make_schema(members="F32: 0", region="types").replace("Op", "Type")
    second = write_schema(tmp_path, body, "types.yaml")
    # Both are rendered before either writes, as in a parallel build.
    for compilation in [compile_schema(schema, None, ()) for schema in (first, second)]:
        write_outputs(compilation)
    assert "ADD" in host.read_text() and "F32" in host.read_text()
    check(first), check(second), verify(tmp_path)
    generate(write_schema(tmp_path, "enums: {Op: {members: {ADD: 0}}}"))
    assert "ADD" not in host.read_text() and "F32" in host.read_text()
    check(second)


def test_region_of_another_schema_is_not_overwritten(tmp_path):
    generate(create_project(tmp_path)[0])
    other = write_schema(tmp_path, make_schema(members="MUL: 0"), "other.yaml")
    (error,) = capture_diagnostics(generate, other)
    assert "belongs to another schema" in error.message


def test_only_selects_a_host_and_needs_no_other(tmp_path):
    _, host = create_project(tmp_path)
    schema = write_schema(tmp_path, WITH_FILE)
    assert generate(schema, only=["*.hpp"]).hosts == (host,)
    assert not (tmp_path / "out/ops.py").exists()
    filled = host.read_bytes()
    generate(schema, only=["*.py"])
    generate(schema, out=tmp_path / "vendored", only=["*.py"])
    assert host.read_bytes() == filled
    assert len(verify(tmp_path).outputs) == 3


def test_depfile_lists_a_host_as_an_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    generate(create_project(tmp_path)[0], depfile="ops.d")
    inputs, generated, _ = (tmp_path / "ops.d").read_text().split("\n\n")
    assert "out/ops.hpp" in inputs and "ops.hpp" not in generated


def test_tracked_reports_an_untracked_host(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    schema, _ = create_project(tmp_path)
    generate(schema)
    run_git(tmp_path, "init")
    run_git(tmp_path, "add", "--all", ":!out/ops.hpp")
    for command, argument in ((check, schema), (verify, tmp_path)):
        (error,) = capture_diagnostics(command, argument, tracked=True)
        assert (error.rule, error.where.file) == ("untracked", Path("out/ops.hpp"))


def test_hint_for_an_ignored_manifest_forces_the_add(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    schema, _ = create_project(tmp_path)
    generate(schema)
    (tmp_path / ".gitignore").write_text("*.manifest\n")
    run_git(tmp_path, "init")
    run_git(tmp_path, "add", "--all", ":!out/ops.hpp")
    errors = capture_diagnostics(check, schema, tracked=True)
    assert {error.where.file.name: error.hint for error in errors} == {
        "ops.hpp": "`git add` it",
        "opmap.manifest": "git ignores it; `git add -f` it",
    }


def test_verify_reports_removed_markers_and_a_removed_host(tmp_path):
    schema, host = create_project(tmp_path)
    generate(schema)
    host.write_text("int x;\n")
    assert get_rule_ids(capture_diagnostics(verify, tmp_path)) == ["marker"]
    host.unlink()
    assert get_rule_ids(capture_diagnostics(verify, tmp_path)) == ["missing"]


def test_unsaved_edit_is_planned_and_written_with_its_region(tmp_path):
    schema, host = create_project(tmp_path, "enum class Op { ADD };\n")
    edit = FileChange(host, host.read_bytes(), f"#include <cstdint>\n{HOST}".encode())
    compilation = compile_schema(schema, None, (), [edit])
    (change,) = build_plan(compilation).outputs
    assert change.current == host.read_bytes() and b"ADD = 0" in change.expected
    append_text(host, "// saved\n")
    assert get_rule_ids(capture_diagnostics(write_outputs, compilation)) == ["overwrite"]
    host.write_bytes(edit.current)
    write_outputs(compilation)
    assert host.read_bytes() == change.expected
    check(schema)


def test_merge_conflict_names_the_command_that_resolves_it(tmp_path):
    members = "".join(f"      M{index}: {index * 10}\n" for index in range(6))
    body = f"enums:\n  Op:\n    members:\n{members}" + WITH_FILE.partition("\n")[2]
    _, host = create_project(tmp_path)
    hand_written = host.read_text()
    schema = write_schema(tmp_path, body.replace("ops.py", "'my [ops].py'"))
    run_git(tmp_path, "init", "--initial-branch=base")
    generate(schema)
    commit_all(tmp_path)
    for branch, anchor, member in (
        ("left", "M1: 10", "LEFT: 11"),
        ("right", "M4: 40", "RIGHT: 41"),
    ):
        run_git(tmp_path, "checkout", "-b", branch, "base")
        replace_text(schema, anchor, f"{anchor}\n      {member}")
        generate(schema)
        commit_all(tmp_path)
    assert run_git(tmp_path, "merge", "left", check=False).returncode == 1
    assert "<<<<<<<" in host.read_text() and remove_bodies(host.read_text()) == hand_written
    conflicted = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    for arguments in (["--schema=ops.yaml"], ["check", "--schema=ops.yaml"], ["verify"]):
        for path, content in conflicted.items():
            path.write_bytes(content)
        stderr = run_opmap(*arguments, cwd=tmp_path, check=False).stderr
        assert stderr.count("error[") == stderr.count("error[merge]") == 2
        (command,) = set(re.findall(r"run `opmap (.*)`", stderr))
        run_opmap(*shlex.split(command), cwd=tmp_path)
        check(schema)
        assert "LEFT = 11" in host.read_text() and "RIGHT = 41" in host.read_text()
        assert remove_bodies(host.read_text()) == hand_written


def test_region_can_use_a_template(tmp_path):
    schema, host = create_project(tmp_path)
    write_file(tmp_path / "ops.j2", "int count = {{ enums.Op.members | length }};\n")
    replace_text(schema, "define: [Op], functions: {}", "template: ops.j2")
    generate(schema)
    assert "\nint count = 1;\n" in host.read_text()
    verify(tmp_path)
