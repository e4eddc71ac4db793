"""Defects are reported at their source line, and marked but preserved in the schema."""

ENUMS = """
    #pragma once
    typedef enum { kFloat, kFloat16, kInt8, kBool, kTypeCount } Type;
    typedef enum { DT_FLOAT, DT_FLOAT16, DT_INT8, DT_BOOL, DT_SINGLE = DT_FLOAT } Dt;
"""


def make_switch(signature, cases, miss=""):
    """Return a function with one case per line from line 2. `cases` has `key>result` items."""
    arms = "".join(f"case {case.replace('>', ': return ')};\n" for case in cases.split())
    return f"{signature} {{ switch (key) {{\n{arms}}} {miss} }}\n"


def make_files(*functions):
    return {"enums.h": ENUMS, "a.cc": '#include "enums.h"\n' + "".join(functions)}


FORWARD = make_switch(
    "Dt To(Type key)", "kFloat>DT_FLOAT kFloat16>DT_FLOAT16 kInt8>DT_INT8 kBool>DT_BOOL", "abort();"
)
PRINT_ALL_TYPES = 'for (int i = 0; i < 4; i++) printf("%d", To(Type(i)));'


def test_correct_tables_need_no_pairs(run_adopt):
    cases = "DT_SINGLE>kFloat DT_FLOAT16>kFloat16 DT_INT8>kInt8 DT_BOOL>kBool"
    run = run_adopt(make_files(FORWARD, make_switch("Type Back(Dt key)", cases, "return kFloat;")))
    assert run.rule_lines == []
    assert {name: entry | {"mirrors": ""} for name, entry in run.schema["mappings"].items()} == {
        "to": {"from": "Type", "to": "Dt", "match": "name", "mirrors": ""},
        "back": {"inverse": "to", "mirrors": ""},
    }


def test_member_without_case_is_unmapped(run_adopt):
    cases = "kFloat>DT_FLOAT kFloat16>DT_FLOAT16 kInt8>DT_INT8"
    run = run_adopt(make_files(make_switch("Dt To(Type key)", cases, "return DT_INT8;")))
    assert run.rule_lines == [("unmapped", 2)]
    assert "no entry for `kBool` (" in run.get_message("unmapped")
    assert run.run_differential("a.cc", PRINT_ALL_TYPES) == "0122"


def test_crossed_names_and_loss_are_reported_and_preserved(run_adopt):
    cases = "kFloat>DT_FLOAT kFloat16>DT_FLOAT16 kInt8>DT_INT8 kBool>DT_INT8"
    run = run_adopt(make_files(make_switch("Dt To(Type key)", cases)))
    assert sorted(run.rule_lines) == [("crossed", 6), ("falls-off", 2), ("loss", 6)]
    assert run.schema_text.count("# REVIEW: ") == 3
    assert run.run_differential("a.cc", PRINT_ALL_TYPES) == "0122"


def test_string_of_another_member_is_crossed(run_adopt):
    cases = 'kFloat>"FLOAT" kFloat16>"FLOAT" kInt8>"INT8" kBool>"BOOL"'
    run = run_adopt(make_files(make_switch("const char* Name(Type key)", cases, 'return "";')))
    assert run.rule_lines == [("crossed", 4)]


def test_inconsistent_inverse_tables_are_reported(run_adopt):
    cases = "DT_FLOAT>kFloat DT_FLOAT16>kFloat16 DT_INT8>kBool"
    run = run_adopt(make_files(FORWARD, make_switch("Type Back(Dt key)", cases, "return kFloat;")))
    assert {("disagree", 5), ("one-way", 6), ("disagree", 11)} <= {*run.rule_lines}


def test_undeclared_result_member_skips_table(run_adopt):
    run = run_adopt(make_files(FORWARD.replace("DT_BOOL", "DT_BOL")))
    assert run.rule_lines == [("skipped", 2), ("unknown-name", 6)]
    assert "did you mean `DT_BOOL`?" in run.get_message("unknown-name")


def test_predicate_need_not_be_exhaustive(run_adopt):
    run = run_adopt(
        make_files(make_switch("bool Real(Type key)", "kFloat>true kFloat16>true", "return false;"))
    )
    assert run.rule_lines == []
    assert run.run_differential("a.cc", PRINT_ALL_TYPES.replace("To", "Real")) == "1100"


def test_unmapped_members_are_reported_without_includes(run_adopt):
    table = make_switch("int Size(Type key)", "kFloat>4 kFloat16>2 kInt8>1", "return 0;")
    run = run_adopt(make_files(table) | {"enums.h": f'#include "absent.h"\n{ENUMS}'})
    assert run.rule_lines == [("unmapped", 2)]
    assert run.schema["enums"]["Type"]["import"]["compile"] == "false"


def test_fbs_and_proto_enums_are_imported(run_adopt):
    table = make_switch(
        "fb::Pad To(pb::Pad key)", "pb::PAD_SAME>fb::Pad::SAME pb::PAD_VALID>fb::Pad::VALID"
    )
    run = run_adopt(
        {
            "a.cc": table,
            "pad.fbs": "namespace fb; enum Pad: byte { SAME, VALID }",
            "pad.proto": "package pb; enum Pad { PAD_SAME = 0; PAD_VALID = 1; PAD_FULL = 2; }",
        }
    )
    assert run.schema["enums"] == {
        "Pad": {"import": {"file": "src/pad.proto", "name": "pb.Pad", "member": "PAD_*"}},
        "Pad2": {"import": {"file": "src/pad.fbs", "name": "fb.Pad"}, "c": {"style": "scoped"}},
    }
    assert "no entry for `PAD_FULL`" in run.get_message("unmapped")


def test_enum_in_header_that_is_not_included_is_ignored(run_adopt):
    other = {"other/enums.h": "enum Type { kFloat, kFloat16, kInt8, kBool, kText };"}
    assert run_adopt(make_files(FORWARD) | other).rule_lines == [("mirror", 2)]


def test_alias_of_unevaluated_enumerator_needs_no_case(run_adopt):
    enum = "enum Size { kSmall = sizeof(char), kLarge = sizeof(long), kTiny = kSmall };\n"
    function = make_switch("int Cost(Size key)", "kSmall>1 kLarge>2", "return 0;")
    assert run_adopt({"a.cc": enum + function}).rule_lines == []


def test_error_inside_a_macro_definition_does_not_stop_other_tables(run_adopt):
    macro_table = "#define FIRST case 1: return 1; case 2: return 2; case 1: return 3;\n"
    macro_table += "int F(int key) { switch (key) { FIRST } return 0; }\n"
    run = run_adopt(make_files(macro_table, FORWARD))
    assert "to" in run.schema["mappings"]
