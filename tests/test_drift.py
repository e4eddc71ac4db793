"""Inconsistencies between tables that no compiler detects. Each reproduces a public bug."""

import pytest

from tests.support import (
    CC,
    CXX,
    collect_errors,
    generate_outputs,
    get_rule_ids,
    load_module,
    run_command,
    write_file,
)

ENUMS = """
enums:
  A: {members: {FLOAT: 0, FLOAT16: 1}}
  B: {members: {FLOAT16: 0, FLOAT: 1, INT8: 2}}
mappings:
"""


def get_line_numbers(diagnostics):
    return [diagnostic.where.line for diagnostic in diagnostics]


def generate_module(directory, body, **output):
    return load_module(generate_outputs(directory, f"{body}outputs:\n  m.py: {output}\n") / "m.py")


def test_crossed_entries_are_both_reported_unless_they_have_why(tmp_path):
    body = ENUMS + "  m:\n    from: A\n    to: B\n    pairs:\n      FLOAT: %s\n      FLOAT16: %s\n"
    diagnostics = collect_errors(tmp_path, body % ("FLOAT16", "FLOAT"))
    assert (get_rule_ids(diagnostics), get_line_numbers(diagnostics)) == (
        ["crossed", "crossed"],
        [11, 12],
    )
    justified = body % ("{to: FLOAT16, why: a}", "{to: FLOAT, why: b}")
    module = generate_module(tmp_path, justified, define=["A", "B"], mappings=["m"])
    assert module.m(module.A.FLOAT) is module.B.FLOAT16


def test_string_key_that_bypasses_same_named_member_is_crossed(tmp_path):
    body = "enums: {Op: {members: [WHERE, RELU1]}}\n"
    body += "mappings: {m: {from: string, to: Op, pairs: {Where: RELU1}}}"
    assert get_rule_ids(collect_errors(tmp_path, body)) == ["crossed"]


def test_new_member_fails_exhaustiveness_check_of_every_mapping(tmp_path):
    body = """
        enums:
          A: {members: [X, NEW]}
          B: {members: [X]}
        mappings:
          a: {from: A, to: B, match: name}
          b: {from: A, to: int, pairs: {X: 1}}
          c: {from: A, to: bool, pairs: {X: true}}
        outputs:
          m.py: {functions: {f: {lookup: b, miss: {return: 0}}}}
    """
    diagnostics = collect_errors(tmp_path, body)
    assert (get_rule_ids(diagnostics), get_line_numbers(diagnostics)) == (
        ["unmapped"] * 3,
        [7, 8, 9],
    )


def test_match_maps_members_by_name_instead_of_id(tmp_path):
    body = ENUMS + "  m: {from: A, to: B, match: name}\n"
    module = generate_module(tmp_path, body, define=["A", "B"], mappings=["m"])
    assert [module.m(member) for member in module.A] == [1, 0]


def test_inverse_tracks_changes_to_its_base(tmp_path):
    mappings = "  m: {from: A, to: B, match: name}\n  back: {inverse: m%s}\n"
    assert get_rule_ids(collect_errors(tmp_path, ENUMS + mappings % "")) == ["unmapped"]
    generate_outputs(tmp_path, ENUMS + mappings % ", unsupported: [INT8]")
    extended = ENUMS.replace("FLOAT16: 1}", "FLOAT16: 1, INT8: 7}")
    assert get_rule_ids(
        collect_errors(tmp_path, extended + mappings % ", unsupported: [INT8]")
    ) == ["stale"]
    module = generate_module(
        tmp_path, extended + mappings % "", define=["A", "B"], mappings=["back"]
    )
    assert module.back(module.B.INT8) == 7


def test_entry_that_contradicts_derived_inverse_is_conflict(tmp_path):
    body = """
        enums: {A: {members: [P, Q]}}
        mappings:
          m: {from: A, to: int, pairs: {P: 1, Q: 2}}
          back: {inverse: m, pairs: {1: Q}}
    """
    assert get_rule_ids(collect_errors(tmp_path, body)) == ["conflict"]


def test_shared_text_is_ambiguous_unless_pairs_selects_member(tmp_path):
    body = """\
enums:
  Op: {members: {BILINEAR: {value: 2, text: Resize}, RESIZE: {value: 54, text: Resize}}}
mappings:
  text: {from: Op, to: string, match: name}
  back: {inverse: text%s}
"""
    with_parse = body % "" + "outputs: {m.py: {define: [Op], functions: {f: {parse: Op}}}}"
    assert get_rule_ids(collect_errors(tmp_path, with_parse)) == ["ambiguous", "ambiguous"]
    module = generate_module(
        tmp_path, body % ", pairs: {Resize: RESIZE}", define=["Op"], mappings=["back"]
    )
    assert module.back("Resize") == 54
    assert hasattr(module, "op_name") and not hasattr(module, "op_parse")


COMPOSITION = """\
enums:
  File: {members: [CONV, TILE, RELU6, RELU]}
  Kernel: {members: {Conv: 1, Relu: 2}}
mappings:
  convert: {from: string, to: File, pairs: {Conv2D: CONV, Tile: TILE, Relu6: RELU6}}
  load:
    from: File
    to: Kernel
    match: name
    pairs: {RELU6: {to: Relu, lossy: no bound}}
    unsupported: [TILE]
  composed: {through: [convert, load]%s}
"""


def test_unsupported_intermediate_result_is_gap(tmp_path):
    (diagnostic,) = collect_errors(tmp_path, COMPOSITION % "")
    assert (
        diagnostic.rule == "gap" and "`Tile`" in diagnostic.message and "load" in diagnostic.message
    )


def test_composed_mapping_inherits_lossy_rows(tmp_path):
    functions = {"f": {"lookup": "composed"}, "exact": {"lookup": "composed", "exact": True}}
    module = generate_module(
        tmp_path, COMPOSITION % ", unsupported: [Tile]", define=["Kernel"], functions=functions
    )
    assert [module.f("Conv2D"), module.f("Relu6"), module.exact("Conv2D")] == [1, 2, 1]
    with pytest.raises(LookupError, match="Relu6"):
        module.exact("Relu6")


def test_collision_requires_lossy_which_is_stale_once_result_enum_has_name(tmp_path):
    body = """
        enums:
          A: {members: [I8, I4, I2]}
          B: {members: [I8%s]}
        mappings:
          m: {from: A, to: B, match: name, pairs: {I4: %s}, unsupported: [I2]}
    """
    assert get_rule_ids(collect_errors(tmp_path, body % ("", "I8"))) == ["loss"]
    generate_outputs(tmp_path, body % ("", "{to: I8, lossy: widened}"))
    assert (
        get_rule_ids(collect_errors(tmp_path, body % (", i_4, I2", "{to: I8, lossy: widened}")))
        == ["stale"] * 2
    )


def test_extends_inherits_entries_by_name_and_reports_missing_members(tmp_path):
    body = """\
enums:
  Old: {members: {ADD: 0, MUL: 1}}
  New: {members: {SUB: 0, ADD: 5, TIMES: 6}}
mappings:
  old: {from: string, to: Old, pairs: {Add: ADD, Multiply: MUL}}
  new: {extends: old, to: New, pairs: {Sub: SUB%s}}
"""
    assert get_rule_ids(collect_errors(tmp_path, body % "")) == ["gap"]
    module = generate_module(tmp_path, body % ", Multiply: TIMES", define=["New"], mappings=["new"])
    assert [module.new(op) for op in ("Add", "Multiply", "Sub")] == [5, 6, 0]


def test_name_with_stray_quote_gets_spelling_suggestion(tmp_path):
    body = "enums: {Op: {members: [INPUT, OUTPUT]}}\n"
    (diagnostic,) = collect_errors(
        tmp_path, body + 'mappings: {m: {from: string, to: Op, pairs: {In: INPUT"}}}'
    )
    assert (diagnostic.rule, diagnostic.hint) == ("unknown-name", "did you mean `INPUT`?")


@pytest.mark.parametrize(
    "rows",
    [
        "[{since: 13, to: 1}, {since: 13, to: 2}]",
        "[{when: [F], to: 1}, {when: [F], to: 2}]",
        "[{to: 1}, {when: [F], to: 2}]",
        "[{when: [F], since: 2, to: 1}, {since: 2, to: 2}]",
        "[{when: [], to: 1}]",
        "[1, 2]",
    ],
)
def test_overlapping_or_unreachable_rows_are_rejected(rows, tmp_path):
    body = "enums: {T: {members: [F]}}\n"
    body += f"mappings: {{m: {{from: string, to: int, overload_on: T, pairs: {{K: {rows}}}}}}}"
    assert get_rule_ids(collect_errors(tmp_path, body)) == ["overlap"]


def write_mirror_files(directory, python_members):
    write_file(
        directory / "types.h",
        "namespace m {\nenum class Format {\nHWOI = 100,\nHWIO = 102\n};\n}\n",
    )
    write_file(directory / "types.py", f"import enum\nclass Format(enum.Enum):\n{python_members}")
    return """
        enums:
          Format:
            import: {file: types.h, name: Format}
            mirrors: [{file: types.py, name: Format}]
    """


def test_swapped_mirror_ids_are_reported_with_both_locations(tmp_path):
    diagnostics = collect_errors(
        tmp_path, write_mirror_files(tmp_path, "    HWIO = 100\n    HWOI = 102\n")
    )
    locations = [
        [(location.file.name, location.line) for location in (item.where, item.notes[0].where)]
        for item in diagnostics
    ]
    assert locations == [[("types.py", 3), ("types.h", 4)], [("types.py", 4), ("types.h", 3)]]
    generate_outputs(tmp_path, write_mirror_files(tmp_path, "    HWIO = 102\n    HWOI = 100\n"))


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ("    HWOI = 100\n", "the mirror lacks `Format.HWIO`"),
        ("    HWOI = 100\n    HWiO = 102\n", "the mirror declares `Format.HWIO` as `HWiO`"),
        (
            "    HWOI = 100\n    HWIO = 102\n    X = 5\n",
            "the mirror has `X`, which is not a member of `Format`",
        ),
    ],
)
def test_missing_renamed_or_extra_mirror_member_is_reported(members, message, tmp_path):
    assert [
        diagnostic.message
        for diagnostic in collect_errors(tmp_path, write_mirror_files(tmp_path, members))
    ] == [message]


def test_changed_upstream_id_fails_compilation_of_outdated_output(tmp_path):
    header = write_file(tmp_path / "v.h", "typedef enum { V_R = 1, V_W = 2 } V;\n")
    body = """
        enums: {V: {flags: true, import: {file: v.h, name: V}}}
        outputs: {names.h: {language: c, enums: [V]}, names.hpp: {enums: [V]}}
    """
    output_directory = generate_outputs(tmp_path, body)
    builds = [
        (CC, "-xc", output_directory / "names.h"),
        (CXX, "-xc++", output_directory / "names.hpp"),
    ]

    def get_build_failures():
        flags = ("-fsyntax-only", f"-I{tmp_path}")
        return [run_command(*command, *flags, check=False).returncode != 0 for command in builds]

    assert get_build_failures() == [False, False]
    write_file(header, "typedef enum { V_R = 1, V_W = 4 } V;\n")
    assert get_build_failures() == [True, True]


def test_long_derivation_chain_resolves_when_bases_are_defined_last(tmp_path):
    chain = "".join(f"  m{index}: {{extends: m{index + 1}}}\n" for index in range(2000))
    body = ENUMS + chain + "  m2000: {from: A, to: B, match: name}\n"
    module = generate_module(tmp_path, body, define=["A", "B"], mappings=["m0"])
    assert [module.m0(member) for member in module.A] == [1, 0]


def test_each_derivation_cycle_is_reported_once_and_other_mappings_are_checked(tmp_path):
    body = ENUMS + (
        "  dependent: {inverse: b}\n"
        "  a: {inverse: b}\n"
        "  b: {inverse: c}\n"
        "  c: {inverse: a}\n"
        "  own_base: {extends: own_base}\n"
        "  incomplete: {from: B, to: A, match: name}\n"
    )
    diagnostics = collect_errors(tmp_path, body)
    assert get_rule_ids(diagnostics) == ["cycle", "cycle", "unmapped"]
    assert get_line_numbers(diagnostics) == [10, 11, 12]
    assert diagnostics[0].message.endswith("a -> b -> c -> a")


@pytest.mark.parametrize(
    "body",
    [
        "mappings: {m: {from: string, to: string, pairs: {A: Add, B: }}}",
        "mappings: {m: {from: string, to: string, pairs: {a:x, b: y}}}",
        "mappings: {m: {from: string, to: string, pairs: {b: 1,000}}}",
        "mappings: {m: {from: string, to: string, pairs: {a: {to: }}}}",
        "mappings: {m: {from: string, to: string, default: }}",
        "mappings: {m: {from: string, columns: {c: string}, pairs: {a: {c: }}}}",
        "mappings:\n  m:\n    from: string\n    members:\n      -\n",
        "mappings:\n  m:\n    from: string\n    to: int\n    unsupported:\n      -\n",
        "enums: {E: {members: {A: {value: 0, text: }}}}",
        "enums: {E: {members: {A: {value: 0, deprecated: }}}}",
        "enums: {E: {members: [A]}}\noutputs: {m.c: {functions: {f: {name: E, miss: {return: }}}}}",
        "enums: {E: {members: {A: 0}}}\noutputs: {m.py: {define: [E], banner: }}",
    ],
)
def test_missing_value_is_an_error(body, tmp_path):
    (error,) = collect_errors(tmp_path, body)
    assert (error.rule, error.message) == ("shape", "the value is missing")


def test_quoted_empty_string_is_a_value(tmp_path):
    body = 'mappings: {m: {from: string, to: string, pairs: {a: ""}}}\n'
    assert generate_module(tmp_path, body, mappings=["m"]).m("a") == ""


@pytest.mark.parametrize(
    ("value", "expected"), [("off", False), ("No", False), ("0", False), ("on", True)]
)
def test_deprecated_accepts_every_boolean(value, expected, tmp_path):
    body = f"enums: {{E: {{members: {{A: {{value: 0, deprecated: {value}}}}}}}}}\n"
    directory = generate_outputs(tmp_path, body + "outputs: {m.hpp: {define: [E]}}")
    assert ("deprecated" in (directory / "m.hpp").read_text().lower()) == expected


@pytest.mark.parametrize("key_type", ["Unit", "string"])
def test_exchanged_string_results_are_crossed_without_why(key_type, tmp_path):
    body = (
        "enums: {Unit: {members: [mm, cm, km]}}\n"
        f"mappings: {{m: {{from: {key_type}, to: string, pairs: {{mm: mm, cm: km, km: cm}}}}}}\n"
    )
    assert get_rule_ids(collect_errors(tmp_path, body)) == ["crossed", "crossed"]
    body = body.replace("cm: km, km: cm", "cm: {to: km, why: x}, km: {to: cm, why: x}")
    assert generate_module(tmp_path, body, mappings=["m"]).m("cm") == "km"


def test_chain_of_renamed_strings_is_not_crossed(tmp_path):
    body = "mappings: {m: {from: string, to: string, pairs: {a: b, b: c}}}\n"
    assert generate_module(tmp_path, body, mappings=["m"]).m("b") == "c"


@pytest.mark.parametrize(
    ("attributes", "expected"), [("text: km", "km"), ("text: cm, why: x", "cm")]
)
def test_only_exchanged_texts_are_crossed(attributes, expected, tmp_path):
    body = "enums: {U: {members: {CM: {value: 0, text: km}, KM: {value: 1, text: cm}}}}\n"
    assert get_rule_ids(collect_errors(tmp_path, body)) == ["crossed"]
    module = generate_module(tmp_path, body.replace("text: cm", attributes), define=["U"])
    assert module.u_name(module.U.KM) == expected
