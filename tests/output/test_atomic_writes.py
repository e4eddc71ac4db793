"""Files stay consistent under kills, a full disk and concurrent runs."""

import os
import resource
import signal
import subprocess
import sys

import pytest

from generator import generate, verify
from tests.output.support import list_files, make_schema
from tests.support import ROOT, generate_outputs, read_tree, run_command, run_opmap, write_schema

# Kills itself immediately before its nth rename or removal.
KILLED_RUN = """
import itertools, os, signal, sys
from generator import generate
steps = itertools.count(1)
def audit(event, _):
    if event in ("os.rename", "os.remove") and next(steps) == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(audit)
generate(sys.argv[1])
"""
# Has read the disk and written nothing when it prints a line. Continues when stdin closes.
PAUSED_RUN = """
import sys
from generator import generate
def audit(event, _):
    if event == "os.rename":
        print("paused", flush=True)
        sys.stdin.read()
sys.addaudithook(audit)
generate(sys.argv[1], out=sys.argv[2])
"""
# Prints a line when it waits to retry a file lock.
COMPETING_RUN = """
import sys
from generator import generate
sys.addaudithook(lambda event, _: event == "time.sleep" and print("blocked", flush=True))
generate(sys.argv[1], out=sys.argv[2])
"""


def start_script(script, *arguments):
    command = [sys.executable, "-B", "-c", script, *arguments]
    return subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def test_unchanged_files_keep_their_mtime_and_changed_files_their_mode(tmp_path):
    out = generate_outputs(tmp_path, make_schema("a.py"))
    paths = [out / "a.py", out / "opmap.manifest", tmp_path / "ops.lock"]
    for path in paths:
        os.utime(path, (1, 1))
    (out / "a.py").chmod(0o750)
    generate_outputs(tmp_path, make_schema("a.py"))
    assert [path.stat().st_mtime for path in paths] == [1, 1, 1]
    generate_outputs(tmp_path, make_schema("a.py", members="ADD: 0, MUL: 1"))
    assert (out / "a.py").stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize("step", range(1, 9))
def test_killed_run_leaves_complete_files_and_the_next_run_recovers(step, tmp_path):
    old = read_tree(generate_outputs(tmp_path, make_schema("a.py", "old.py")))
    schema = write_schema(tmp_path, make_schema("a.py", "new.py", members="ADD: 0, MUL: 1"))
    result = run_command(
        sys.executable, "-B", "-c", KILLED_RUN, schema, step, cwd=ROOT, check=False
    )
    assert result.returncode == -signal.SIGKILL
    interrupted = read_tree(tmp_path / "out")
    generate(schema)
    new = read_tree(tmp_path / "out")
    for name in interrupted.keys() & {"a.py", "old.py", "new.py"}:
        assert interrupted[name] in (old.get(name), new.get(name))
    expected = ["ops.lock", "ops.yaml", "out/a.py", "out/new.py", "out/opmap.manifest"]
    assert list_files(tmp_path) == expected


def test_full_disk_changes_nothing(tmp_path):
    generate_outputs(tmp_path, make_schema("a.fbs"))
    schema = write_schema(tmp_path, make_schema("a.fbs", "long.hpp", members="ADD: 0, MUL: 1"))
    before = read_tree(tmp_path)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

    options = {"env": {"PYTHONDONTWRITEBYTECODE": "1"}, "preexec_fn": limit_file_size}
    result = run_opmap("--schema", schema, check=False, **options)
    assert "error[file]: cannot write" in result.stderr and "long.hpp" in result.stderr
    assert read_tree(tmp_path) == before


def test_concurrent_runs_keep_each_others_manifest_entries(tmp_path):
    out = tmp_path / "out"
    first, second = (write_schema(tmp_path / name, make_schema(f"{name}.py")) for name in "ab")
    with start_script(PAUSED_RUN, first, out) as paused:
        assert paused.stdout.readline() == b"paused\n"
        with start_script(COMPETING_RUN, second, out) as competing:
            # Without mutual exclusion, this returns only when the second run has finished.
            competing.stdout.readline()
            paused.communicate()
            competing.communicate()
    assert (paused.returncode, competing.returncode) == (0, 0)
    assert [path.name for path in verify(out).outputs] == ["a.py", "b.py"]


def test_concurrent_runs_of_one_schema_see_each_others_lock(tmp_path):
    schema = write_schema(tmp_path, make_schema("a.py"))
    with start_script(PAUSED_RUN, schema, tmp_path / "one") as paused:
        assert paused.stdout.readline() == b"paused\n"
        write_schema(tmp_path, make_schema("a.py", members="ADD: 1"))
        with start_script(COMPETING_RUN, schema, tmp_path / "two") as competing:
            competing.stdout.readline()
            paused.communicate()
            _, stderr = competing.communicate()
    assert paused.returncode == 0 and b"error[renumbered]" in stderr
