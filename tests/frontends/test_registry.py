import os
import signal
import sys
import time
from dataclasses import replace

import pytest

from generator.diagnostics import OpmapError
from generator.files import MAX_FILE_BYTES
from generator.frontends import read_enums, subprocess_runner
from generator.frontends.flatbuffers import text_reader
from tests.frontends.support import (
    SCHEMA_LOCATION,
    get_docs,
    get_values,
    make_query,
    read_enum,
    read_error,
    write_file,
)

SAMPLES = {
    "x.fbs": ("enum E : int {\n/// Café.\nOP_A = 1,\nOP_B }\n", {"name": "E"}),
    "x.h": ("enum E {\n// Café.\nOP_A = 1,\nOP_B };\n", {"name": "E"}),
    "x.hpp": (
        "#ifndef OP_H\n#define OP_H\n// Café.\n#define OP_A \\\n1\n#define OP_B 2\n#endif\n",
        {"macros": "OP_*"},
    ),
    "x.def": ("// Café.\nX(OP_A, 1)\nX(OP_B, 2)\n", {"xmacro": "X"}),
    "x.proto": ("enum E {\n// Café.\nOP_A = 1;\nOP_B = 2; }\n", {"name": "E"}),
    "x.py": ("# Café.\nOP_A = 1\nOP_B = 2\n", {"macros": "OP_*"}),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_bom_crlf_and_path_do_not_affect_result(tmp_path, name):
    text, keys = SAMPLES[name]
    bom_crlf_text = "\ufeff" + text.rstrip().replace("\n", "\r\n")
    baseline = read_enum(write_file(tmp_path / name, text), **keys)
    variant = read_enum(write_file(tmp_path / "mes données = 1" / name, bom_crlf_text), **keys)
    assert get_values(baseline) == get_values(variant) == {"OP_A": 1, "OP_B": 2}
    assert get_docs(baseline) == get_docs(variant) == {"OP_A": "Café."}
    assert [m.location[1:] for m in baseline.members] == [m.location[1:] for m in variant.members]
    assert baseline.bindings == variant.bindings


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "x.py"])
@pytest.mark.parametrize("encoding", ["latin-1", "gbk"])
def test_comment_in_legacy_encoding_is_accepted(tmp_path, name, encoding):
    text, keys = SAMPLES[name]
    enum = read_enum(write_file(tmp_path / name, text.encode(encoding)), **keys)
    assert get_values(enum) == {"OP_A": 1, "OP_B": 2}
    assert get_docs(enum)["OP_A"].startswith("Caf\ufffd")


@pytest.mark.parametrize("source", [b"#error caf\xe9", b'#include "caf\xe9.h"', b"int caf\xe9;"])
def test_error_that_quotes_invalid_utf8_is_reported(tmp_path, source):
    assert read_error(write_file(tmp_path / "x.h", source), name="E").rule == "import"


@pytest.mark.parametrize("name", SAMPLES)
def test_unreadable_file_reports_specific_rule(tmp_path, name):
    _, keys = SAMPLES[name]
    file = tmp_path / name
    rules = [read_error(file, **keys).rule]
    with file.open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    assert [*rules, read_error(file, **keys).rule] == ["file", "limit"]


def test_file_is_parsed_once_per_call_and_results_are_ordered(tmp_path, monkeypatch):
    file = write_file(tmp_path / "x.fbs", "enum A : int { X } enum B : int { Y }")
    read_calls, read_text = [], text_reader.read_source_text
    monkeypatch.setattr(
        text_reader, "read_source_text", lambda *args: read_calls.append(args) or read_text(*args)
    )
    b, missing, a = read_enums([make_query(file, name=name) for name in "BCA"])
    assert (get_values(a), get_values(b), type(missing), len(read_calls)) == (
        {"X": 0},
        {"Y": 0},
        OpmapError,
        1,
    )
    assert get_values(read_enum(write_file(file, "enum A : int { Z }"), name="A")) == {"Z": 0}


def test_error_in_shared_file_is_reported_for_each_query(tmp_path):
    first = make_query(tmp_path / "missing.h", name="A")
    second = replace(first, location=SCHEMA_LOCATION._replace(line=20))
    diagnostics = [error.diagnostics[0] for error in read_enums([first, second])]
    assert [(item.where.line, item.notes) for item in diagnostics] == [(7, ()), (20, ())]


def test_unknown_extension_and_unsupported_key_are_rejected(tmp_path):
    assert ".fbs" in read_error(tmp_path / "x.txt", name="E").hint
    assert "`macros` cannot" in read_error(tmp_path / "x.fbs", macros="A_*").message


@pytest.mark.parametrize(
    ("name", "module", "extra", "package"),
    [
        ("x.h", "clang", "headers", "libclang-ng"),
        ("x.proto", "grpc_tools", "proto", "grpcio-tools"),
    ],
)
def test_missing_extra_reports_package_to_install(
    tmp_path, monkeypatch, name, module, extra, package
):
    monkeypatch.setitem(sys.modules, module, None)
    error = read_error(tmp_path / name, name="E")
    assert (error.rule, f"[{extra}]" in error.hint, package in error.hint) == ("extra", True, True)


def test_working_directory_does_not_shadow_modules_in_subprocess(tmp_path, monkeypatch):
    for name in ("generator.py", "pickle.py"):
        write_file(tmp_path / name, "raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [directory for directory in sys.path if directory])
    assert get_values(read_enum(write_file(tmp_path / "x.h", "enum E { A };"), name="E")) == {
        "A": 0
    }


def test_subprocess_is_terminated_on_timeout(tmp_path, monkeypatch):
    monkeypatch.setattr(subprocess_runner, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(OpmapError, match=r"error\[limit\]: reading `x.h` timed out"):
        subprocess_runner.run_in_subprocess(time.sleep, 60, input_file=tmp_path / "x.h")


def test_shared_worker_is_reused_and_restarts_after_a_crash(tmp_path):
    def call(function, *arguments):
        return subprocess_runner.run_in_subprocess(
            function, *arguments, input_file=tmp_path / "x.h"
        )

    with subprocess_runner.share_worker():
        first_id = call(os.getpid).value
        assert [call(os.write, 2, text).stderr for text in (b"a", b"b")] == ["a", "b"]
        assert call(os.getpid).value == first_id
        with pytest.raises(OpmapError, match=r"crashed .* `x.h` \(exit status -9\)"):
            call(signal.raise_signal, signal.SIGKILL)
        second_id = call(os.getpid).value
    assert second_id != first_id
    with pytest.raises(ProcessLookupError):
        os.kill(second_id, 0)
