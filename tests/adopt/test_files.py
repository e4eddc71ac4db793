"""File search, encodings and creation of the schema file."""

import pytest

from generator.commands.adopt import adopt
from generator.diagnostics import OpmapError

SWITCH = "int f(int n) {\n  switch (n) {\n    case 1: return 2;\n    case 3: return 4;\n  }\n}\n"
DICT = "T = {'a': 1, 'b': 2}\n"


def test_existing_schema_is_not_overwritten(run_adopt, tmp_path):
    (tmp_path / "ops.yaml").write_text("existing")
    with pytest.raises(OpmapError, match="never overwrites"):
        run_adopt({"a.py": DICT})
    assert (tmp_path / "ops.yaml").read_text() == "existing"


@pytest.mark.parametrize(("name", "message"), [("b.c", "does not exist"), ("a.txt", "extension")])
def test_unreadable_path_is_an_error(run_adopt, name, message):
    with pytest.raises(OpmapError, match=message):
        run_adopt({"a.txt": SWITCH}, name)


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf// caf\xc3\xa9\n" + SWITCH.encode(),
        b"// caf\xe9\n" + SWITCH.encode(),
        f"//\n{SWITCH}".replace("\n", "\r\n").encode(),
    ],
    ids=["bom", "latin-1", "crlf"],
)
def test_encoding_and_special_characters_in_path_do_not_affect_result(run_adopt, data):
    run = run_adopt({"my: dossier #1/été 2.c": data})
    assert run.rule_lines == [("falls-off", 3)]
    assert run.schema["mappings"]["f"]["pairs"] == {"1": "2", "3": "4"}
    assert len(list(run.generate_outputs().glob("*.h"))) == 1


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("b.py", b"print 'old'"),
        ("b.py", b"\0\xff"),
        ("b.py", b"T = {1: 1, 2: 2, 3: " + b"1 + " * 5000 + b"1}"),
        ("b.cc", b"switch (\xff map<"),
        ("b.cc", b"int f(int n) { switch (n) { case 1: return 1; case 2: return 2; case"),
        ("b.cc", b"int f(int n) { switch (n) { case 1: " + b"{" * 3000 + b"}" * 3002),
    ],
    ids=range(6),
)
def test_invalid_file_does_not_abort_search(run_adopt, name, data):
    assert run_adopt({"a.py": DICT, name: data}).result.adopted_count == 1


def test_search_reports_progress_and_skips_hidden_directories(tmp_path):
    for name in ("a.py", "b/c.c", ".git/d.py", "env/e.py", "env/pyvenv.cfg", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(DICT)
    progress_calls = []
    schema = tmp_path / "new" / "ops.yaml"
    adopt(
        [tmp_path, tmp_path / "a.py"],
        schema,
        out=tmp_path / "gen",
        progress=lambda *arguments: progress_calls.append(arguments),
    )
    assert progress_calls == [(1, 2), (2, 2)]
    assert "out: ../gen\n" in schema.read_text()


def test_utf_16_file_is_reported(run_adopt):
    assert run_adopt({"a.c": SWITCH.encode("utf-16")}).rule_lines == [("encoding", 1)]


def test_file_extension_is_case_insensitive(run_adopt):
    assert run_adopt({"a.CPP": SWITCH, "b.PY": DICT}).result.adopted_count == 2


def test_test_data_is_adopted_only_if_it_is_named(run_adopt, tmp_path):
    files = {"tests/counts.py": DICT, "a_test.c": SWITCH, "test_b.py": DICT}
    assert run_adopt(files).result.written == ()
    assert run_adopt({}, "tests/counts.py").result.adopted_count == 1


def test_arrays_and_other_languages_are_read_or_counted(run_adopt):
    files = {
        "a.c": 'const char *NAMES[] = {"B", "A"};',
        "b.ts": 'export const SIZES = new Map([["a", 1], ["b", 2]]);',
        "c.swift": "let x = 1",
    }
    run = run_adopt(files)
    assert (run.imported_names, run.result.unread_file_count) == (["NAMES", "SIZES"], 1)
