"""Formatters leave `check` and `verify` passing, by default and with `formatter`."""

import os
import shutil
import sysconfig

import pytest

from generator import check, generate, verify
from tests.output.support import append_text, capture_diagnostics, replace_text
from tests.regions.test_scopes import (
    C_BODY,
    C_REGIONS,
    CPP_INCLUDES,
    DEFINITIONS,
    PYTHON_BODY,
    PYTHON_HEAD,
    PYTHON_SCHEMA,
    TABLE_REGION,
)
from tests.support import (
    ROOT,
    get_rule_ids,
    load_module,
    read_tree,
    run_command,
    write_file,
    write_schema,
)

STYLES = ["LLVM", "GNU", "Google", "Chromium", "Microsoft", "Mozilla", "WebKit"]
COMMANDS = {
    **{style: ["clang-format", "-i", f"--style={style}"] for style in STYLES},
    **{f"black_{width}": ["black", f"--line-length={width}"] for width in (20, 200)},
    **{f"ruff_{width}": ["ruff", "format", "-n", f"--line-length={width}"] for width in (20, 200)},
}
LICENSE = "Licensed under the terms of a license whose notice has lines of more than 80 columns."


@pytest.fixture(autouse=True)
def find_installed_formatters(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


def create_project(directory, cpp_keys="", python_keys=""):
    """Write a schema with regions in a class and at file scope, and with generated files."""
    cpp_regions = C_REGIONS + TABLE_REGION
    body = f"""banner: {LICENSE}{PYTHON_SCHEMA}    {python_keys}
  member.py:
    {python_keys}{PYTHON_SCHEMA.partition("ops.py:")[2]}
  file.py:
    {python_keys}
    define: [Op, Mode]
    tables: {{TRAITS: {{lookup: traits}}}}
  file.hpp:
    {cpp_keys}
    define: [Op, Mode]
  ops.hpp:
    {cpp_keys}
    regions:{cpp_regions}"""
    head = f"{PYTHON_HEAD}get_fallback = str\n"
    member_body = "".join(f"    {line}\n" for line in PYTHON_BODY.splitlines())
    write_file(directory / "out/ops.py", f"{head}{PYTHON_BODY}x = ( 1 )\n")
    write_file(directory / "out/member.py", f"{head}class A:\n{member_body}    x = ( 1 )\n")
    text = f"{CPP_INCLUDES}namespace a {{ namespace b {{ struct X {{{C_BODY}}};}}}}\nint  x ;\n"
    write_file(directory / "out/ops.hpp", text)
    schema = write_schema(directory, body)
    generate(schema)
    return schema


def run_formatter(command, directory):
    suffixes = (".h", ".hpp", ".cpp", ".def") if command[0] == "clang-format" else (".py",)
    run_command(*command, *(path for path in directory.rglob("*") if path.suffix in suffixes))


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_default_outputs_pass_after_any_formatter(command, tmp_path):
    schema = create_project(tmp_path)
    shutil.copytree(ROOT / "generated", tmp_path / "shipped")
    before = read_tree(tmp_path)
    run_formatter(command, tmp_path)
    formatted = read_tree(tmp_path)
    assert formatted != before
    check(schema), verify(tmp_path)
    assert not generate(schema).written
    # Neither tool undoes the other's work after a later change.
    replace_text(schema, "WRITE: 2", "WRITE: 2, EXECUTE: 4")
    generate(schema)
    run_formatter(command, tmp_path)
    check(schema), verify(tmp_path)
    assert load_module(tmp_path / "out/member.py").A.parse_mode("EXECUTE") == 4


@pytest.mark.parametrize("python_formatter", ["black", "ruff"])
def test_selected_formatter_gives_the_repository_style(python_formatter, tmp_path):
    config = write_file(tmp_path / ".clang-format", "BasedOnStyle: WebKit\nIndentWidth: 3\n")
    write_file(
        tmp_path / "pyproject.toml", "tool.black.line-length = 50\ntool.ruff.line-length = 50\n"
    )
    schema = create_project(tmp_path, "formatter: clang-format", f"formatter: {python_formatter}")
    files = read_tree(tmp_path / "out")
    assert not any(b"format off" in data or b"fmt: off" in data for data in files.values())
    assert b"\n   OP0 = 0," in files["file.hpp"] and files["ops.hpp"].endswith(b"int  x ;\n")
    run_formatter(["clang-format", "-i"], tmp_path)
    run_formatter(COMMANDS[f"{python_formatter}_20"][:-1], tmp_path)
    assert config in check(schema).inputs
    verify(tmp_path)
    # A new style needs no `force`, although the formatter has invalidated the checksums.
    write_file(config, "BasedOnStyle: Google\n")
    run_formatter(["clang-format", "-i"], tmp_path)
    assert len(generate(schema).written) == 2
    append_text(tmp_path / "out/file.hpp", "int x;\n")
    assert get_rule_ids(capture_diagnostics(verify, tmp_path)) == ["edited"]


def test_missing_or_failing_formatter_is_an_error(tmp_path, monkeypatch):
    body = (
        DEFINITIONS
        + "outputs: {a.hpp: {define: [Op], formatter: clang-format}, a.py: {define: [Op]}}"
    )
    schema = write_schema(tmp_path, body)
    write_file(tmp_path / ".clang-format", "NoSuchKey: 1\n")
    (error,) = capture_diagnostics(generate, schema)
    assert error.rule == "formatter" and "NoSuchKey" in error.message
    monkeypatch.setenv("PATH", "")
    (error,) = capture_diagnostics(generate, schema)
    assert error.rule == "formatter" and "install `clang-format`" in error.hint
    assert not (tmp_path / "out").exists()
    assert generate(schema, only=["*.py"]).written


def test_region_does_not_end_a_hand_written_guard(tmp_path):
    text = "import enum\n# fmt: off\n# opmap:begin a\n# opmap:end a\nx = ( 1 )\n# fmt: on\n"
    host = write_file(tmp_path / "out/a.py", text)
    generate(
        write_schema(tmp_path, DEFINITIONS + "outputs: {a.py: {regions: {a: {define: [Op]}}}}")
    )
    run_formatter(["black"], tmp_path)
    assert "x = ( 1 )" in host.read_text()
    verify(tmp_path)


@pytest.mark.parametrize("command", ["black_20", "ruff_20"])
def test_region_beside_hand_written_guards_passes(command, tmp_path):
    guarded = "# fmt: off\nx = ( 1 )\n# fmt: on\n"
    text = f"import enum\n{guarded}# opmap:begin a\n# opmap:end a\n{guarded}y = ( 1 )\n"
    host = write_file(tmp_path / "out/a.py", text)
    schema = write_schema(tmp_path, DEFINITIONS + "outputs: {a.py: {regions: {a: {define: [Op]}}}}")
    for index in range(2):
        generate(schema)
        run_formatter(COMMANDS[command], tmp_path)
        check(schema), verify(tmp_path)
        replace_text(schema, "OP0: 0", f"OP0: 0, NEW{index}: 2{index}")
    assert host.read_text().count("x = ( 1 )") == 2 and "y = 1" in host.read_text()
