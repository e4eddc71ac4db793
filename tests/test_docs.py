"""The manual's schemas and commands work, and it documents exactly the existing keys and rules."""

import os
import re
import sys
from pathlib import Path
from typing import get_args

import pytest

from generator import generate
from generator.diagnostics import RuleId
from generator.schema.models import SchemaSpec
from tests.support import ROOT, collect_errors, get_rule_ids, run_command, write_file

PAGES = {path.name: path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
CODE_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|//|\{#) ([\w/]+\.\w+)(?: #\})?\n")
RULE_EXAMPLES = re.findall(r"(?s)### `([\w-]+)`\n.*?```diff\n(.*?)```", PAGES["rules.md"])

# The tables that document each model's keys, as (page, section, heading of the first column).
KEY_TABLES = {
    "SchemaSpec": [("schema.md", "Top level", "Key")],
    "EnumSpec": [("schema.md", "Enums", "Key")],
    "MemberSpec": [("schema.md", "Enums", "Member key")],
    "CStyleSpec": [("schema.md", "Enums", "Key in `c`")],
    "PythonStyleSpec": [("schema.md", "Enums", "Key in `python`")],
    "StyleSpec": [("schema.md", "Enums", "Key in other languages")],
    "MappingSpec": [("schema.md", "Mappings", "Key")],
    "RowSpec": [("schema.md", "Mappings", "Row key")],
    "ColumnSpec": [("schema.md", "Columns", "Column key")],
    "OutputSpec": [("schema.md", "Outputs", "Key")],
    "FunctionSpec": [("schema.md", "Functions", "Kind"), ("schema.md", "Functions", "Key")],
    "RowsSpec": [("regions.md", "Rows", "Key")],
    "ImportSpec": [("importing.md", "Keys", "Key")],
    "MirrorSpec": [
        ("importing.md", "Keys", "Key"),
        ("mirrors.md", "Allowed differences", "Key"),
        ("mirrors.md", "Mirrors of an enum", "Key"),
    ],
    "TableImportSpec": [("mirrors.md", "Imported tables", "Key")],
    "TableMirrorSpec": [
        ("mirrors.md", "Imported tables", "Key"),
        ("mirrors.md", "Allowed differences", "Key"),
    ],
}
# Models that are documented in the row of their parent's key: (parent, key, pattern of their keys).
INLINE_MODELS = {
    "UnsupportedSpec": ("MappingSpec", "unsupported", r"\{(\w+): "),
    "SetMemberSpec": ("MappingSpec", "members", r"\{(\w+): "),
    "NamesSpec": ("MemberSpec", "names", r"(?:\{|, )(\w+): "),
    "RetiredSpec": ("EnumSpec", "retired", r"(?:\{|, )(\w+): "),
    "ClassSpec": ("OutputSpec", "class", r"`(\w+)`"),
    "MissSpec": ("FunctionSpec", "miss", r"`\{(?!constant)(\w+): "),
    "ConstantSpec": ("FunctionSpec", "miss", r"`\{(\w+): NAME"),
    "StatusSpec": ("FunctionSpec", "status", r"(?:\{|, )(\w+): "),
}
JSON_SCHEMA = SchemaSpec.model_json_schema()
MODEL_KEYS = {
    name: set(model["properties"])
    for name, model in {"SchemaSpec": JSON_SCHEMA, **JSON_SCHEMA["$defs"]}.items()
    if "properties" in model
}


def get_diff_side(diff, sign):
    """Return the text before (`sign` is "-") or after (`sign` is "+") the diff is applied."""
    return "".join(line[1:] for line in diff.splitlines(True) if line[0] in (" ", sign))


def check_console_block(block, directory):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for step in re.split(r"(?m)^\$ ", block)[1:]:
        command, *expected_lines = step.splitlines()
        process = run_command("sh", "-c", command, cwd=directory, env=env, check=False)
        output = process.stdout + process.stderr
        assert [line for line in expected_lines if line not in output] == [], output
        assert process.returncode == int("error[" in step), output


def parse_tables(text, first_heading):
    """Map each code span in the first column of the matching tables to the rest of its row."""
    tables = re.findall(rf"(?m)^\| {re.escape(first_heading)} \|.*\n\|-.*\n((?:\|.*\n)+)", text)
    rows = (line[1:].split("|", 1) for table in tables for line in table.splitlines())
    return {name: rest for first, rest in rows for name in re.findall(r"`([\w-]+)`", first)}


def get_key_rows(model):
    rows = {}
    for page, section, first_heading in KEY_TABLES[model]:
        text = PAGES[page].split(f"\n## {section}\n")[1].split("\n## ")[0]
        rows |= parse_tables(text + "\n", first_heading)
    return rows


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if "```console" in text])
def test_page_commands_produce_documented_output(page, tmp_path):
    for language, block in CODE_BLOCK.findall(PAGES[page]):
        file_name = FILE_NAME.match(block)
        if language == "console":
            check_console_block(block, tmp_path)
        elif file_name and language == "diff":
            path, old_text = tmp_path / file_name[1], get_diff_side(block, "-")
            assert old_text in path.read_text()
            write_file(path, path.read_text().replace(old_text, get_diff_side(block, "+")))
        elif file_name:
            write_file(tmp_path / file_name[1], block)


@pytest.mark.parametrize(("rule", "diff"), RULE_EXAMPLES, ids=dict(RULE_EXAMPLES))
def test_rule_example_fails_and_its_fix_passes(rule, diff, tmp_path):
    base_schema = CODE_BLOCK.search(PAGES["rules.md"])[2]
    enums = base_schema[base_schema.index("enums:") :]
    assert set(get_rule_ids(collect_errors(tmp_path, enums + get_diff_side(diff, "-")))) == {rule}
    generate(write_file(tmp_path / "ops.yaml", base_schema + get_diff_side(diff, "+")))


def test_documented_rules_equal_rule_ids():
    in_tables = {rule for text in PAGES.values() for rule in parse_tables(text, "Rule")}
    assert in_tables | dict(RULE_EXAMPLES).keys() == set(get_args(RuleId.__value__))


def test_every_model_has_a_documentation_section():
    assert MODEL_KEYS.keys() == KEY_TABLES.keys() | INLINE_MODELS.keys()


@pytest.mark.parametrize("model", KEY_TABLES)
def test_key_table_equals_model_keys(model):
    assert get_key_rows(model).keys() == MODEL_KEYS[model]


@pytest.mark.parametrize("model", INLINE_MODELS)
def test_inline_keys_equal_model_keys(model):
    parent, key, pattern = INLINE_MODELS[model]
    assert set(re.findall(pattern, get_key_rows(parent)[key])) == MODEL_KEYS[model]


@pytest.mark.parametrize("page", PAGES)
def test_link_targets_and_anchors_exist(page):
    directory = ROOT if page == "README.md" else ROOT / "docs"
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = directory / (target or page)
        assert path.exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in path.read_text().lower().replace(
            "-", " "
        )
