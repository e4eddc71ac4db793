"""Files that opmap 0.1.0 wrote still work.

`stored/` is the unmodified output of that release. Never regenerate it. Its two schemas share
`generated/`, `vendored/` was written with `--only 'c/*'`, and `ops.lock` has every entry state.
"""

import re
import shutil
from pathlib import Path

import pytest

from generator import check, generate, verify
from tests.output.support import append_text, capture_diagnostics, list_files, replace_text
from tests.support import get_rule_ids, load_module, read_tree

STORED = Path(__file__).with_name("stored")


@pytest.fixture(autouse=True)
def enter_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "copy"))


def read_lock_records(path):
    """Return the schema id, the types and the ids with their states."""
    pattern = r"(?m)^(?:schema \w+|\w+: .*|\w+\.\w+ = -?\d+(?: [a-z]+)?)"
    return set(re.findall(pattern, path.read_text()))


def test_stored_outputs_verify():
    assert len(verify(".").outputs) == 11


def test_edit_to_a_stored_output_is_detected():
    append_text(Path("generated/ops.py"), "X = 1\n")
    assert get_rule_ids(capture_diagnostics(verify, ".")) == ["edited"]
    assert get_rule_ids(capture_diagnostics(generate)) == ["overwrite"]


@pytest.mark.parametrize("name", ["ops.py", "c/ops.h", "ops.md", "ops.def", "ids.txt"])
def test_edit_to_a_stored_output_is_detected_without_the_manifest(name):
    Path("generated/opmap.manifest").unlink()
    append_text(Path("generated", name), "edit\n")
    assert get_rule_ids(capture_diagnostics(verify, ".")) == ["edited"]


@pytest.mark.parametrize(
    "options", [{}, {"schema": "schema/types.yaml"}, {"out": "vendored", "only": ["c/*"]}]
)
def test_regeneration_needs_no_option_and_loses_nothing(options):
    generate(**options)
    check(**options)
    assert len(verify(".").outputs) == 11
    assert list_files(Path()) == list_files(STORED)
    for lock in (Path("schema/ops.lock"), Path("schema/types.lock")):
        assert read_lock_records(lock) >= read_lock_records(STORED / lock)


def test_stored_outputs_are_updated():
    replace_text(Path("schema/ops.yaml"), "RELU: 1}", "RELU: 9}")
    generate()
    module = load_module(Path("generated/ops.py"))
    assert module.arity(module.Op.RELU) == 9


def test_obsolete_stored_output_is_pruned():
    replace_text(Path("schema/ops.yaml"), "  ops.def: {define: [Op]}\n", "")
    assert [path.name for path in generate().removed] == ["ops.def"]
    assert set(list_files(STORED)) - set(list_files(Path())) == {"generated/ops.def"}


@pytest.mark.parametrize("regenerate_first", [False, True])
@pytest.mark.parametrize(
    ("file_name", "old", "new", "rule"),
    [
        ("ops.yaml", "SUB: 7", "SUB: 8", "renumbered"),
        ("ops.yaml", ", aliases: [MUL]", "", "renamed"),
        ("ops.yaml", "retired: {DIV: 3}", "type: int64", "type-changed"),
        ("layout.fbs", ", NCHW", "", "removed"),
        ("ops.yaml", "  Layout:", "  Padding: {members: {FULL: -1}}\n  Layout:", "reused"),
    ],
)
def test_stored_ids_are_enforced(file_name, old, new, rule, regenerate_first):
    if regenerate_first:
        generate()
    replace_text(Path("schema", file_name), old, new)
    before = read_tree(Path())
    assert set(get_rule_ids(capture_diagnostics(generate))) == {rule}
    assert read_tree(Path()) == before


@pytest.mark.parametrize("value", [2, 3, 4], ids=["renumbered", "retired", "removed"])
def test_stored_inactive_ids_cannot_be_reused(value):
    replace_text(Path("schema/ops.yaml"), "    retired: {DIV: 3}", f"      NEW: {value}")
    replace_text(Path("schema/ops.yaml"), "RELU: 1}", "RELU: 1, NEW: 1}")
    assert get_rule_ids(capture_diagnostics(generate)) == ["reused"]


def test_first_schema_id_is_the_same_digest():
    lock = Path("schema/types.lock")
    lock.unlink()
    shutil.rmtree("generated")
    generate("schema/types.yaml")
    assert read_lock_records(lock) == read_lock_records(STORED / lock)


def test_migrated_lock_enforces_texts():
    generate()
    replace_text(Path("schema/ops.yaml"), "text: Add", "text: Plus")
    assert get_rule_ids(capture_diagnostics(generate)) == ["renamed"]


def test_copy_of_a_stored_schema_cannot_remove_its_outputs():
    copy = Path(shutil.copy("schema/types.yaml", "schema/copy.yaml"))
    shutil.copy("schema/types.lock", "schema/copy.lock")
    replace_text(copy, "dtypes.py", "copy.py")
    assert get_rule_ids(capture_diagnostics(generate, copy)) == ["overwrite"]
