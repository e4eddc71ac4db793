import pytest

from tests.audit.samples import IDS, NAMES, format_enum, format_switch, get_name_rows, list_findings

ROWS = get_name_rows()
COUNTED_ENUM = format_enum("h", IDS | {"Count": 10})


@pytest.fixture
def audit_source(audit_files):
    """Audit one source file beside the header of `Op`, and return `(severity, rule, line)`s."""

    def run_audit(text, name="op.cc", header=COUNTED_ENUM):
        report = audit_files({"op.h": header, name: text})
        assert report.table_count
        return [(item.severity, item.rule, item.where.line) for item in report.findings]

    return run_audit


def format_array(texts, size="OP_COUNT"):
    rows = "".join(f'  "{text}",\n' for text in texts)
    return f"static const char* const LABELS[{size}] = {{\n{rows}}};\n"


def format_parser(rows):
    items = "".join(f"  {{{text}, {key}}},\n" for key, text in rows)
    return f"const std::map<std::string, Op> kOps = {{\n{items}}};\n"


def test_consistent_tables_have_no_findings(audit_source):
    assert (
        audit_source(format_switch(ROWS) + format_parser(ROWS.items()) + format_array(NAMES)) == []
    )


def test_array_without_a_row_is_shifted(audit_source):
    assert audit_source(format_array(NAMES[:3] + NAMES[4:])) == [("error", "shifted", 5)]


def test_array_of_other_texts_is_checked_by_length(audit_source):
    assert audit_source(format_array("+-*/^elsc")) == [("error", "shifted", 1)]
    assert audit_source(format_array("+-*/^elsct")) == []


def test_array_with_an_extra_last_row_is_a_warning(audit_source):
    source = format_array([*NAMES, "other"], size="") + "auto f(Op op) { return LABELS[op]; }"
    assert audit_source(source, header=format_enum("h")) == [("warning", "shifted", 1)]


def test_unsized_array_is_shifted_only_if_it_is_indexed(audit_source):
    array = format_array(NAMES[:3] + NAMES[4:], size="")
    assert audit_source(array) == []
    lookup = "const char* get_label(Op op) { return LABELS[op]; }"
    assert audit_source(array + lookup) == [("error", "shifted", 5)]


def test_nearly_complete_switch_is_a_warning(audit_files):
    source = format_switch(get_name_rows(NAMES[1:])) + "#define WHEN(x) if (x) {\n"
    report = audit_files({"op.h": COUNTED_ENUM, "op.cc": source})
    assert list_findings(report) == [("warning", "unmapped", "op.cc")]
    assert report.findings[0].keys == ("OP_ADD",)


def test_dict_of_tuples_without_a_member_is_a_warning(audit_files):
    rows = "".join(
        f"    Op.{name.upper()}: ({index}, 2 // 1),\n" for index, name in enumerate(NAMES[:9])
    )
    report = audit_files({"op.py": f"{format_enum('py')}SIZES = {{\n{rows}}}\n"})
    assert [(item.rule, item.keys) for item in report.findings] == [("unmapped", ("TAN",))]


@pytest.mark.parametrize("name", ["Unknown", "None", "Max_Event"])
def test_marker_needs_no_case(audit_source, name):
    assert audit_source(format_switch(ROWS), header=format_enum("h", IDS | {name: 10})) == []


def test_switch_that_returns_its_key_needs_no_case(audit_source):
    rows = dict.fromkeys(list(ROWS)[:9], "OP_TAN")
    assert audit_source(format_switch(rows, "Op lower(Op op)", "return op;")) == []


def test_inner_switch_needs_no_case_for_an_excluded_member(audit_source):
    cases = "".join(f"case {key}: return {text};\n" for key, text in list(ROWS.items())[1:])
    inner = f'switch (op) {{\n{cases}default: return "";\n}}'
    source = (
        f'const char* f(Op op) {{ switch (op) {{ case OP_ADD: return "+"; default: {inner} }} }}'
    )
    assert audit_source(source) == []


def test_sparse_table_is_not_reported(audit_source):
    assert audit_source(format_switch(get_name_rows(NAMES[:5]))) == []


def test_crossed_row_among_matching_rows_is_an_error(audit_source):
    assert audit_source(format_switch(ROWS | {"OP_MUL": '"sub"'})) == [("error", "crossed", 5)]


def test_crossed_row_is_reported_once_with_its_inverse(audit_files):
    source = format_switch(ROWS | {"OP_MUL": '"sub"'}) + format_parser(ROWS.items())
    (finding,) = audit_files({"op.h": COUNTED_ENUM, "op.cc": source}).findings
    assert (finding.rule, [item.line for item in finding.locations]) == ("crossed", [5, 19])


def test_exchanged_members_of_undeclared_enums_are_errors(audit_source):
    rows = {f"Wire::{name}": f"Host::{name}" for name in NAMES}
    rows |= {"Wire::Add": "Host::Sub", "Wire::Sub": "Host::Add"}
    findings = audit_source(format_switch(rows, "Host load(Wire op)"))
    assert findings == [("error", "crossed", 3), ("error", "crossed", 4)]


def test_crossed_row_with_a_comment_is_deliberate(audit_source):
    source = format_switch(ROWS | {"OP_MUL": '"sub"'})
    assert (
        audit_source(source.replace("    case OP_MUL", "    // Emulated.\n    case OP_MUL")) == []
    )


def test_labels_that_share_a_branch_are_not_crossed(audit_source):
    source = format_switch(ROWS).replace('case OP_SUB: return "sub";', "case OP_SUB:")
    assert audit_source(source) == []


def test_alias_of_a_range_marker_is_not_crossed(audit_source):
    header = "enum Node { FirstNode, Blur = FirstNode, Crop, Flip, Warp };"
    rows = {name: f'"{name}"' for name in ("Blur", "Crop", "Flip", "Warp")}
    assert audit_source(format_switch(rows, "const char* f(Node op)"), header=header) == []


def test_fallback_table_is_not_crossed(audit_source):
    keys = list(ROWS)
    rows = dict(zip(keys, [*keys[:3], *keys[4:], keys[0]], strict=True))
    assert audit_source(format_switch(rows, "Op get_fallback(Op op)")) == []


SYMBOLS = dict(zip(ROWS, (f'"op{index}"' for index in range(10)), strict=True))


def test_inverse_with_another_row_disagrees(audit_source):
    parser = format_parser((SYMBOLS | {"OP_ADD": '"op1"', "OP_SUB": '"op0"'}).items())
    findings = audit_source(format_switch(SYMBOLS) + parser)
    assert {finding[:2] for finding in findings} == {("error", "disagree")}


def test_inverse_without_a_row_is_one_way(audit_source):
    parser = format_parser(list(SYMBOLS.items())[1:])
    assert audit_source(format_switch(SYMBOLS) + parser) == [("warning", "one-way", 3)]


def test_copy_in_another_language_disagrees(audit_files):
    rows = SYMBOLS | {"OP_MUL": '"product"'}
    items = "".join(f"    Op.{key[3:]}: {text},\n" for key, text in rows.items())
    files = {
        "op.cc": format_enum("h") + format_switch(SYMBOLS, "const char* get_op_name(Op op)"),
        "op.py": f"{format_enum('py')}OP_NAMES = {{\n{items}}}\n",
    }
    (finding,) = audit_files(files).findings
    assert (finding.severity, finding.rule, finding.keys) == ("error", "disagree", ("MUL",))
    assert [item.file.name for item in finding.locations] == ["op.py", "op.cc"]


def test_expected_counts_in_a_test_are_no_table(audit_files):
    items = "".join(f"    Op.{name.upper()}: {IDS[name]},\n" for name in NAMES[:9])
    files = {
        "op.py": format_enum("py"),
        "tests/test_op.py": f"from op import Op\nN = {{\n{items}}}",
    }
    assert audit_files(files).findings == ()


@pytest.mark.parametrize(
    ("source", "severity"),
    [
        ('T = {"x": len, "y": max, "x": min}', "error"),
        ('T = {"x": (1, 2), "y": (3, 4), "x": (5, 6)}', "error"),
        ('PUSH = 1\nREAD = 1\nPOP = 2\nT = {PUSH: "a", POP: "b", READ: "c"}', "error"),
        ('T = {"x": 1, "y": 2, "x": 1}', "warning"),
    ],
)
def test_repeated_key_is_an_error_only_with_another_result(audit_source, source, severity):
    assert [finding[:2] for finding in audit_source(source, "t.py")] == [(severity, "duplicate")]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("t.cc", "const std::multimap<int, int> kParts = {{1, 2}, {1, 3}, {2, 4}};"),
        ("t.cc", "std::map<int, int> m = {\n#if A\n{1, 2},\n#else\n{1, 3},\n#endif\n{2, 4}};"),
        ("t.py", "import ops\nT = {ops.add.ADD: 1, ops.sub.ADD: 2, ops.mul.ADD: 3}"),
    ],
)
def test_keys_that_only_look_equal_are_no_duplicates(audit_files, name, source):
    assert audit_files({"op.fbs": format_enum("fbs"), name: source}).findings == ()


def test_stray_quote_is_an_error(audit_source):
    source = "OPS = {'a': 'ADD', 'b': 'INPUT\"', 'c': 'MUL', 'd': 'SUB'}"
    assert audit_source(source, "t.py") == [("error", "punctuation", 1)]


def test_punctuation_of_a_format_is_not_stray(audit_source):
    assert audit_source("UNITS = {'a': 1, 'tsn:': 2, 'c': 3, 'd': 4}", "t.py") == []


def test_long_c_string_in_two_pieces_lacks_no_comma(audit_source):
    source = 'static const char* T[] = {"a", "b", "c",\n"d=3D"\n"=3D", "e"};'
    assert audit_source(source) == []
    assert audit_source(source.replace('"=3D"', '"x3D"')) == [("error", "punctuation", 2)]


def test_missing_comma_is_an_error(audit_source):
    source = 'NAMES = {\n 1: (\n  "a.b",\n  "c.d"  # old\n  "e.f",\n ),\n 2: ("g",),\n}'
    assert audit_source(source, "t.py") == [("error", "punctuation", 4)]


def test_dicts_that_share_only_identity_rows_are_not_inverses(audit_source):
    rows = {name: name for name in ("q_proj", "k_proj", "v_proj", "o_proj")}
    text = f"FIRST = {rows | {'q_norm': 'query_norm'}}\nSECOND = {rows | {'q_norm': 'q_ln'}}\n"
    assert audit_source(text, "models.py") == []
