"""No hand-written byte is lost, whatever the encoding and whenever a run is interrupted."""

import ast
import codecs
import resource
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator import check, generate, verify
from tests.output.support import capture_diagnostics, replace_text
from tests.regions.support import HOST, create_project, make_schema, remove_bodies
from tests.support import (
    ROOT,
    get_rule_ids,
    load_module,
    read_tree,
    run_command,
    run_opmap,
    write_schema,
)

ENCODINGS = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (b"", "latin-1"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
]
NEWLINES = st.sampled_from(["\n", "\r\n", "\r"])
LINES = st.lists(st.tuples(st.text("aé\xa0\x85\x0c\x00 \t'\"", max_size=8), NEWLINES), max_size=4)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(ENCODINGS), LINES, LINES, NEWLINES, st.sampled_from(["", "\t", "  "]))
def test_bytes_outside_a_region_are_preserved(
    tmp_path_factory, encoding, above, below, newline, indent
):
    (bom, codec), directory = encoding, tmp_path_factory.mktemp("project")
    schema, host = create_project(directory, members="ADD: {value: 0, doc: größer €}")
    head, tail = ("".join(f"// {text}{end}" for text, end in lines) for lines in (above, below))
    head = f"#include <cstdint>{newline}{head}{indent}// opmap:begin ops{newline}"
    tail = f"{indent}// opmap:end ops\n{tail}// é, without a final newline"
    head_bytes, tail_bytes = bom + head.encode(codec), tail.encode(codec)
    host.write_bytes(head_bytes + tail_bytes)
    generate(schema)
    content = host.read_bytes()
    assert content.startswith(head_bytes) and content.endswith(tail_bytes)
    lines = content[len(head_bytes) : -len(tail_bytes)].decode(codec).split(newline)
    assert f"{indent}  ADD = 0," in lines and not {"\r", "\n"} & set("".join(lines))
    assert not generate(schema).written
    verify(directory)


def test_python_string_keeps_its_value_in_a_legacy_encoding(tmp_path):
    text = "# coding: cp1252\n# opmap:begin ops\n# opmap:end ops\n"
    _, host = create_project(tmp_path, text, "ops.py")
    body = """
        mappings: {m: {from: int, to: string, pairs: {1: é€😀}}}
        outputs: {ops.py: {regions: {ops: {mappings: [m]}}}}
    """
    generate(write_schema(tmp_path, body))
    assert load_module(host).m(1) == "é€😀"


def test_symlink_and_mode_are_preserved(tmp_path):
    schema, host = create_project(tmp_path)
    (tmp_path / "out/real").mkdir()
    target = host.rename(tmp_path / "out/real/ops.hpp")
    target.chmod(0o551)
    host.symlink_to("real/ops.hpp")
    generate(schema)
    assert host.is_symlink() and "ADD" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o551
    verify(tmp_path)


def test_symlink_cannot_escape_the_output_directory(tmp_path):
    schema, host = create_project(tmp_path)
    host.symlink_to(host.rename(tmp_path / "outside.hpp"))
    assert get_rule_ids(capture_diagnostics(generate, schema, force=True)) == ["path"]


def test_hand_written_text_between_fresh_markers_requires_force(tmp_path):
    schema, host = create_project(tmp_path, HOST.replace("// opmap:end", "int x;\n// opmap:end"))
    before = read_tree(tmp_path)
    (error,) = capture_diagnostics(generate, schema)
    assert error.rule == "overwrite" and "\n-int x;" in error.diff
    assert read_tree(tmp_path) == before
    generate(schema, force=True)
    assert "int x;" not in host.read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ADD = 0", "ADD = 1"),
        ("ADD = 0,", "ADD = 0,  // note"),
        ("// opmap:end", "int x;\n// opmap:end"),
        ("// opmap:checksum", "int x;\n// opmap:checksum"),
        ("\n// clang-format off", " note\n// clang-format off"),
    ],
)
def test_edit_in_a_region_is_detected_and_requires_force(old, new, tmp_path):
    schema, host = create_project(tmp_path)
    generate(schema)
    original = host.read_bytes()
    replace_text(host, old, new)
    edited = host.read_bytes()
    assert get_rule_ids(capture_diagnostics(verify, tmp_path)) == ["edited"]
    assert get_rule_ids(capture_diagnostics(check, schema)) == ["outdated"]
    (error,) = capture_diagnostics(generate, schema)
    assert error.rule == "overwrite" and error.diff and host.read_bytes() == edited
    generate(schema, force=True)
    assert host.read_bytes() == original


def test_changed_python_indentation_is_an_edit(tmp_path):
    text = "import enum\n# opmap:begin ops\n# opmap:end ops\n"
    schema, host = create_project(tmp_path, text, "ops.py", members="ADD: 0, MUL: 1")
    generate(schema)
    replace_text(host, "    MUL", "MUL")
    assert get_rule_ids(capture_diagnostics(verify, tmp_path)) == ["edited"]


@pytest.mark.parametrize("is_edited", [False, True])
def test_dropped_region_is_emptied_unless_it_was_edited(is_edited, tmp_path):
    schema, host = create_project(tmp_path)
    empty = host.read_bytes()
    generate(schema)
    if is_edited:
        replace_text(host, "// opmap:end", "int x;\n// opmap:end")
    expected = host.read_bytes() if is_edited else empty
    generate(write_schema(tmp_path, "enums: {Op: {members: {ADD: 0}}}"), force=True)
    assert read_tree(tmp_path / "out") == {"ops.hpp": expected}


def test_generated_file_that_becomes_a_host_is_not_removed(tmp_path):
    generate(
        write_schema(
            tmp_path, "enums: {Op: {members: {ADD: 0}}}\noutputs: {ops.hpp: {define: [Op]}}"
        )
    )
    schema, host = create_project(tmp_path)
    generate(schema)
    assert host.read_text().endswith("// tail\n") and "ADD" in host.read_text()
    verify(tmp_path)


# Acts immediately before the nth audited operation after the host was first opened: kills itself,
# or saves the host as an editor does. Prints whether the run reached that operation.
INTERRUPTED_RUN = """
import itertools, os, signal, sys
from pathlib import Path
from generator import OpmapError, check, generate
schema, host, action = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
try:
    check(schema)
except OpmapError:
    pass
original = {path: path.read_bytes() for path in Path(schema).parent.rglob("*") if path.is_file()}
EVENTS = ("open", "os.rename", "os.remove", "os.chmod", "os.chown", "ctypes.call_function")
def audit(event, _):
    global remaining
    if event in EVENTS and (remaining := remaining - 1) == 0:
        if action == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        content = host.read_bytes() + b"// saved\\n"
        saved = host if action == "write" else host.with_name("swap")
        saved.write_bytes(content)
        os.replace(saved, host)
for step in itertools.count(1):
    for path, content in original.items():
        path.write_bytes(content)
    if (child := os.fork()) == 0:
        remaining = step
        sys.addaudithook(audit)
        generate(schema)
        # Disarm the hook, since coverage opens files in `os._exit`.
        status, remaining = 2 * (remaining > 0), 0
        os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == 2:
        break
    interrupted = host.read_bytes()
    generate(schema)
    names = sorted(path.name for path in host.parent.iterdir())
    print(repr((status, interrupted.decode(), host.read_text(), names)), flush=True)
"""


@pytest.mark.parametrize("action", ["kill", "write", "rename"])
def test_kill_or_editor_save_at_any_operation_loses_nothing(action, tmp_path):
    schema, host = create_project(tmp_path)
    generate(schema)
    old = host.read_text()
    write_schema(tmp_path, make_schema(members="ADD: 0, MUL: 1"))
    output = run_command(
        sys.executable, "-B", "-c", INTERRUPTED_RUN, schema, host, action, cwd=ROOT
    )
    results = list(map(ast.literal_eval, output.stdout.splitlines()))
    new = host.read_text()
    assert len(results) > 10 and "MUL" in new and remove_bodies(new) == remove_bodies(old)
    for status, interrupted, recovered, names in results:
        if action == "kill":
            assert status < 0 and interrupted in (old, new) and recovered == new
        else:
            assert status == 0 and interrupted == recovered == new + "// saved\n"
        assert names == ["opmap.manifest", "ops.hpp"]


def test_full_disk_changes_nothing(tmp_path):
    schema, _ = create_project(tmp_path, HOST + "// padding\n" * 1000)
    before = read_tree(tmp_path)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    result = run_opmap("--schema", schema, env=env, check=False, preexec_fn=limit_file_size)
    assert "error[file]" in result.stderr and read_tree(tmp_path) == before
