"""Only comments are markers, and invalid markers change nothing."""

import pytest

from generator import check, generate, verify
from generator.markers import format_markers
from generator.markers.syntax import C_SYNTAX
from tests.output.support import capture_diagnostics, replace_text
from tests.regions.support import HOST, create_project, make_schema
from tests.support import get_rule_ids, read_tree, write_file, write_schema

BEGIN, END = "// opmap:begin ops\n", "// opmap:end ops\n"
# Each host with the line of its error. `create_project` adds one line at the top.
INVALID_HOSTS = {
    "no_end": (BEGIN + "int x;\n", 2),
    "no_begin": ("int x;\n" + END, 3),
    "reversed": (END + BEGIN, 2),
    "duplicate_region": (BEGIN + END + BEGIN + END, 4),
    "duplicate_begin": (BEGIN + BEGIN + END, 3),
    "duplicate_end": (BEGIN + END + END, 4),
    "nested": (BEGIN + format_markers("other", C_SYNTAX) + END, 3),
    "other_end": (BEGIN + "// opmap:end other\n", 3),
    "no_name": ("// opmap:begin\n" + END, 2),
    "after_code": (BEGIN + "int x; " + END, 2),
}


@pytest.mark.parametrize(("text", "line"), INVALID_HOSTS.values(), ids=INVALID_HOSTS)
def test_invalid_marker_is_located_and_nothing_is_written_with_force(text, line, tmp_path):
    schema, host = create_project(tmp_path, text)
    before = read_tree(tmp_path)
    (error,) = capture_diagnostics(generate, schema, force=True)
    assert (error.rule, error.where.file, error.where.line) == ("marker", host, line)
    assert read_tree(tmp_path) == before


def test_absent_markers_and_absent_file_are_reported_in_the_schema(tmp_path):
    schema, host = create_project(tmp_path, "int x;\n")
    (error,) = capture_diagnostics(generate, schema, force=True)
    assert (error.rule, error.where.file) == ("marker", schema)
    assert "`// opmap:begin ops` and `// opmap:end ops`" in error.hint
    host.unlink()
    assert get_rule_ids(capture_diagnostics(generate, schema, force=True)) == ["marker"]
    assert not host.exists()


PYTHON_MARKERS = "# opmap:begin ops\n# opmap:end ops\n"
MARKDOWN_MARKERS = "<!-- opmap:begin ops -->\n<!-- opmap:end ops -->\n"
QUOTED_MARKERS = {
    "raw_string": ("ops.hpp", f'auto s = R"x(\n)"\n{BEGIN}{END})x";\n', BEGIN + END),
    "block_comment": ("ops.hpp", f"/*\n{BEGIN}{END}*/\n", BEGIN + END),
    "continued_string": ("ops.hpp", 'auto s = "\\\n// opmap:begin ops\\\n";\n', BEGIN + END),
    "digit_separator": ("ops.hpp", f"int n = 1'0; /*\n{BEGIN}*/\n", BEGIN + END),
    "opener_in_string": ("ops.hpp", "auto s = \"/*\"; char c = '\"';\n#error don't\n", BEGIN + END),
    "block_markers": ("ops.hpp", "", "/* opmap:begin ops */\n/*opmap:end ops*/\n"),
    "docstring": ("ops.py", f"import enum\n'''\n\\'''\n{PYTHON_MARKERS}'''\n", PYTHON_MARKERS),
    "quotes_in_comment": ("ops.py", 'import enum  # """\n', PYTHON_MARKERS),
    "fbs": ("ops.fbs", f"namespace a;\n/*\n{BEGIN}*/\n", BEGIN + END),
}


@pytest.mark.parametrize(("path", "head", "markers"), QUOTED_MARKERS.values(), ids=QUOTED_MARKERS)
def test_marker_text_in_a_string_or_comment_is_no_marker(path, head, markers, tmp_path):
    schema, host = create_project(tmp_path, head + markers, path)
    replace_text(schema, ", functions: {}", "" if path == "ops.fbs" else ", functions: {}")
    generate(schema)
    begin, end = markers.splitlines(keepends=True)
    _, found, body = host.read_text().partition(head + begin)
    assert found and "ADD = 0" in body and body.endswith(end)
    verify(tmp_path)


def test_markdown_ignores_markers_in_fenced_code(tmp_path):
    head = f"# Ops\n\n````html\n```\n{MARKDOWN_MARKERS}````\n\nA `<!--` in code.\n\n"
    host = write_file(tmp_path / "out/ops.md", head + MARKDOWN_MARKERS)
    body = """
        enums: {Op: {members: {ADD: 0}}}
        mappings: {cost: {from: Op, to: int, pairs: {ADD: 3}}}
        outputs: {ops.md: {regions: {ops: {mappings: [cost]}}}}
    """
    generate(write_schema(tmp_path, body))
    assert host.read_text().startswith(head) and "| ADD | 3 |" in host.read_text()
    assert "# Mappings" not in host.read_text()
    verify(tmp_path)


def test_doc_that_resembles_a_marker_stays_text(tmp_path):
    schema, _ = create_project(tmp_path, members="ADD: {value: 0, doc: 'opmap:end ops'}")
    generate(schema)
    check(schema)
    verify(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("regions:", "define: [Op], regions:", "shape"),
        ("functions:", "guard: pragma, functions:", "shape"),
        ("functions:", "language: python, functions:", "language"),
        ("regions:", "formatter: black, regions:", "language"),
        ("regions:", "formatter: rm, regions:", "shape"),
        ("define:", "defin:", "unknown-key"),
    ],
)
def test_invalid_keys_are_rejected(old, new, rule, tmp_path):
    create_project(tmp_path, HOST)
    schema = write_schema(tmp_path, make_schema().replace(old, new))
    assert get_rule_ids(capture_diagnostics(generate, schema)) == [rule]
