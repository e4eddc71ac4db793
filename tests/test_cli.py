"""The command line: commands, exit status and output formats."""

import json
import os
import pty
import subprocess
import sys

import pytest

from generator import __version__
from tests.support import ROOT, read_tree, run_command, run_opmap, write_schema

INVALID_SCHEMA = "enums: {Op: {members: {ADD: 0, MUL: 0}}}"


def test_init_creates_a_working_schema_and_never_overwrites_it(tmp_path):
    run_opmap("init", cwd=tmp_path)
    assert "wrote generated/ops.h" in run_opmap(cwd=tmp_path).stdout
    assert run_opmap("check", cwd=tmp_path).stdout == "2 files up to date\n"
    assert run_opmap("verify", "generated", cwd=tmp_path).stdout == "2 files intact\n"
    before = read_tree(tmp_path)
    assert before["schema/ops.yaml"].startswith(
        b"# yaml-language-server: $schema=opmap.schema.json"
    )
    assert before["schema/opmap.schema.json"].decode() == run_opmap("json-schema").stdout
    assert run_opmap("init", cwd=tmp_path, check=False).returncode == 1
    assert read_tree(tmp_path) == before


def test_version_and_help_are_printed():
    assert run_opmap("--version").stdout == f"opmap {__version__}\n"
    assert "opmap verify ../app/gen" in run_opmap("--help").stdout


@pytest.mark.parametrize("arguments", [["--nope"], ["chek"], ["--force", "check"], ["adopt"]])
def test_invalid_usage_exits_with_status_2(arguments):
    assert run_opmap(*arguments, check=False).returncode == 2


def test_json_format_prints_one_object_to_stdout(tmp_path):
    write_schema(tmp_path, INVALID_SCHEMA)
    result = run_opmap("--schema", "ops.yaml", "--format", "json", cwd=tmp_path, check=False)
    report = json.loads(result.stdout)
    assert (result.returncode, result.stderr, report["ok"]) == (1, "", False)
    (finding,) = report["findings"]
    assert [finding[key] for key in ("file", "line", "column")] == ["ops.yaml", 3, 32]
    assert (finding["rule"], finding["notes"][0]["column"]) == ("duplicate", 24)


def test_color_is_used_only_on_a_terminal(tmp_path):
    command = [
        sys.executable,
        "-m",
        "generator",
        "--schema",
        write_schema(tmp_path, INVALID_SCHEMA),
    ]
    reader, terminal = pty.openpty()
    subprocess.run(command, stderr=terminal, cwd=ROOT, env=os.environ | {"NO_COLOR": ""})
    assert b"\x1b[1;31merror[duplicate]" in os.read(reader, 4096)
    assert "\x1b" not in run_command(*command, cwd=ROOT, check=False).stderr


def test_output_is_the_same_with_a_cold_warm_or_unusable_cache(tmp_path):
    (tmp_path / "file").touch()
    for name in ("cache", "cache", "file"):
        environment = {"XDG_CACHE_HOME": str(tmp_path / name)}
        assert "up to date" in run_opmap("check", cwd=ROOT, env=environment).stdout
    assert {path.suffix for path in (tmp_path / "cache/opmap").iterdir()} == {
        ".template",
        ".parser",
    }


def test_modules_in_the_working_directory_are_not_executed(tmp_path):
    for name in ("copy", "dataclasses", "yaml", "typing"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('executed')\n")
    assert "read 4 files" in run_opmap("audit", cwd=tmp_path).stdout
