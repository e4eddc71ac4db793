import pytest

from generator.commands.repository.copies import find_overlapping_sets
from generator.commands.repository.member_names import strip_affixes
from tests.audit.samples import (
    DRIFTED_FILES,
    EXCHANGED_IDS,
    EXTENSIONS,
    IDS,
    NAMES,
    format_enum,
    format_switch,
    list_findings,
)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_exchanged_ids_are_an_error_in_every_language(audit_files, extension):
    copy = f"binding/copy.{extension}"
    files = {"op.h": format_enum("h"), "op.cs": format_enum("cs")}
    report = audit_files(files | {copy: format_enum(extension, EXCHANGED_IDS)})
    assert list_findings(report) == [("error", "mirror", f"copy.{extension}")]
    assert [key.lower() for key in report.findings[0].keys] == ["cos=9", "tan=8"]
    assert not report.ok


def test_equal_copies_form_one_group_without_findings(audit_files):
    report = audit_files({f"op.{extension}": format_enum(extension) for extension in EXTENSIONS})
    assert (report.findings, report.enum_count, report.copy_group_count) == ((), 9, 1)


def test_finding_locates_both_members(audit_files):
    (finding,) = audit_files(DRIFTED_FILES).findings
    assert [(item.file.name, item.line) for item in finding.locations] == [
        ("op.py", 11),
        ("op.h", 10),
    ]
    assert (
        finding.message == "`Op` differs from `Op` in `op.h`: `COS` is 9, not 8; `TAN` is 8, not 9"
    )


def test_minority_with_the_same_ids_is_one_finding(audit_files):
    files = {f"op.{extension}": format_enum(extension) for extension in ("py", "cs", "ts")}
    files |= {
        f"new.{extension}": format_enum(extension, EXCHANGED_IDS) for extension in ("h", "rs")
    }
    (finding,) = audit_files(files).findings
    assert finding.where.file.name == "new.h"
    assert finding.notes[-1].where.file.name == "new.rs"


def test_long_run_of_equal_ids_identifies_a_copy_with_another_name(audit_files):
    extra_ids = {f"Extra{letter}": 20 + index for index, letter in enumerate("abcd")}
    files = {
        "op.h": format_enum("h", IDS | extra_ids),
        "kind.cs": format_enum("cs", EXCHANGED_IDS | extra_ids, "Instruction"),
    }
    assert list_findings(audit_files(files)) == [("error", "mirror", "kind.cs")]


def test_separate_paths_are_audited_as_one(audit_files):
    files = {"library/op.h": format_enum("h"), "binding/op.go": format_enum("go", EXCHANGED_IDS)}
    assert audit_files(files, "binding").ok
    assert not audit_files(files, "binding", "library").ok


def test_copy_without_the_newest_members_is_one_warning(audit_files):
    old_ids = {name: IDS[name] for name in NAMES[:7]} | {"Sine": 7}
    report = audit_files({"op.h": format_enum("h"), "Op.java": format_enum("java", old_ids)})
    assert list_findings(report) == [("warning", "mirror", "Op.java")]
    assert report.findings[0].keys == ("COS", "TAN")
    assert report.findings[0].notes[1].message == "id 7 is `SINE` here and `SIN` there"
    assert report.ok


def test_enum_declared_twice_in_a_namespace_is_off_by_one(audit_files):
    files = {
        "api.h": "namespace nn { struct Api { enum class Level { Low = 0, Mid = 1, Top = 2 }; }; }",
        "impl.cc": "namespace nn { enum class Level { None, Low, Mid, Top }; }",
    }
    assert list_findings(audit_files(files)) == [("error", "mirror", "impl.cc")]


def test_enums_that_a_table_converts_by_name_may_differ(audit_files):
    files = {"op.h": format_enum("h"), "op.fbs": format_enum("fbs", EXCHANGED_IDS)}
    assert not audit_files(files).ok
    rows = {f"OP_{name.upper()}": f"file::Op_{name.upper()}" for name in NAMES}
    assert audit_files({"save.cc": format_switch(rows, "file::Op save(Op op)")}).findings == ()


def test_binding_whose_ids_a_table_converts_may_differ(audit_files):
    rows = {f"OP_{name.upper()}": value for name, value in EXCHANGED_IDS.items()}
    files = {"op.h": format_enum("h"), "Op.java": format_enum("java", EXCHANGED_IDS)}
    assert audit_files(files | {"jni.cc": format_switch(rows, "int to_java(Op op)")}).findings == ()


def test_declaration_file_without_ids_is_at_most_a_warning(audit_files):
    members = ", ".join(sorted(EXCHANGED_IDS, key=EXCHANGED_IDS.get))
    files = {"op.h": format_enum("h"), "op.d.ts": f"export enum Op {{ {members} }}"}
    assert list_findings(audit_files(files)) == [("warning", "mirror", "op.d.ts")]


def test_common_affixes_are_stripped_despite_a_sentinel():
    names = [*(f"kTfLiteInt{bits}" for bits in (4, 8, 16, 32, 64)), "NUM"]
    assert strip_affixes(names) == ["Int4", "Int8", "Int16", "Int32", "Int64", "NUM"]
    assert strip_affixes(["ADD_OP", "MUL_OP"]) == ["ADD", "MUL"]


_ARGUMENTS = "struct {} {{ enum InputIndex {{ A, B, C, D, E, F, G, H, SCALE = {} }}; }};"


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(
            {
                "op.h": format_enum("h"),
                "op.cs": format_enum("cs", dict(zip(NAMES[::-1], range(10), strict=True))),
            },
            id="independent-numbering",
        ),
        pytest.param(
            {"a.h": _ARGUMENTS.format("Conv", 8), "b.h": _ARGUMENTS.format("Gemm", 9)},
            id="argument-indexes",
        ),
        pytest.param(
            {"op.cs": format_enum("cs", IDS, "Op80") + format_enum("cs", EXCHANGED_IDS, "Op90")},
            id="siblings",
        ),
        pytest.param(
            {
                "op.h": format_enum("h", IDS | {"Count": 10}),
                "op.cs": format_enum("cs", IDS | {"Count": 11}),
            },
            id="count-sentinel",
        ),
        pytest.param(
            {
                "op.h": format_enum("h", {"Top": -(2**31)} | IDS),
                "op.py": format_enum("py", {"Top": 2**31} | IDS),
            },
            id="signedness",
        ),
        pytest.param(
            {
                "op.h": format_enum("h"),
                "op.cs": format_enum("cs", {name: IDS[name] for name in NAMES[::2]}),
            },
            id="subset",
        ),
        pytest.param(
            {"op.fbs": format_enum("fbs"), "0.4/op.fbs": format_enum("fbs", EXCHANGED_IDS)},
            id="frozen-version",
        ),
    ],
)
def test_deliberate_difference_is_not_reported(audit_files, files):
    report = audit_files(files)
    assert (report.enum_count, report.findings) == (2, ())


def test_pair_count_is_linear_when_all_sets_overlap():
    pair_counts = [len(list(find_overlapping_sets([NAMES] * count))) for count in (500, 1000, 1500)]
    assert pair_counts[2] - pair_counts[1] == pair_counts[1] - pair_counts[0] > 0


def test_odd_one_among_many_copies_is_found(audit_files):
    files = {f"op{index:03}.h": format_enum("h") for index in range(200)}
    report = audit_files(files | {"op100.h": format_enum("h", EXCHANGED_IDS)}, jobs=1)
    assert list_findings(report) == [("error", "mirror", "op100.h")]


def test_differing_alias_is_reported_by_its_own_name_and_line(audit_files):
    code = "enum Gate {{ G_A, G_B, G_C, G_D, G_E, G_F, G_G, G_H,\n  G_OUT = {} }};\n"
    (finding,) = audit_files({"a.h": code.format(1), "b.h": code.format(2)}).findings
    assert ("`OUT` is" in finding.message, finding.where.line) == (True, 2)
