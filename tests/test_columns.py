"""Columns, cells, sets, defaults, patterns and conditions, as the schema resolves them."""

import json

import pytest

from generator.ir import NULL_SYMBOL, BuildCondition, CheckedConstant, MissPolicy, Symbol
from generator.schema import load_schema
from generator.schema.resolution import resolve_schema
from tests.support import collect_errors, generate_outputs, get_rule_ids, write_file, write_schema

ENUMS = """
enums:
  T:
    members: {F32: {value: 0, text: f32}, Q4: {value: 2, text: q4}, Q8: 3}
    retired: {OLD: {value: 1, text: removed}, GONE: 4}
  K: {members: {F32: 0, Q4: 1, Q8: 2}}
mappings:
"""
TRAITS = """
  traits:
    from: T
    columns:
      name: {type: string, match: name}
      kind: {type: K, match: name}
      block: {type: int, default: 1}
      size: int
      load: {type: symbol, default: null}
    pairs:
      F32: {size: {value: 4, sizeof: float}}
      Q4: {block: {value: 32, constant: QK4}, size: 18, load: a::load<4>}
    unsupported: {"Q*": {why: later}}
"""


def resolve(directory, body):
    return resolve_schema(load_schema(write_schema(directory, body)))


def resolve_model(directory, body):
    model, diagnostics, _ = resolve(directory, body)
    assert diagnostics == []
    return model


def get_results(directory, mappings, name="m"):
    return resolve_model(directory, ENUMS + mappings).mappings[name].formatted_results


def resolve_function(directory, mappings, function, section="functions"):
    outputs = f"\noutputs:\n  o.hpp: {{{section}: {{f: {function}}}}}\n"
    return getattr(resolve_model(directory, ENUMS + mappings + outputs).outputs[0], section)[0]


def test_cells_come_from_the_row_then_match_then_default(tmp_path):
    model = resolve_model(tmp_path, ENUMS + TRAITS)
    table, kinds = model.mappings["traits"], model.enums["K"].by_name
    assert {name: rows[0].cells for name, (_, rows) in table.entries.items()} == {
        "F32": ("f32", kinds["F32"], 1, CheckedConstant(4, "sizeof", "float"), NULL_SYMBOL),
        "Q4": ("q4", kinds["Q4"], CheckedConstant(32, "constant", "QK4"), 18, Symbol("a::load<4>")),
    }
    assert [(key.why, key.is_implicit) for key in table.unsupported.values()] == [("later", True)]


@pytest.mark.parametrize(
    ("mapping", "expected"),
    [
        ("{from: T, to: int, pairs: {Q4: 3}, default: 1}", {"F32": "1", "Q4": "3", "Q8": "1"}),
        (
            "{from: T, to: int, pairs: {Q4: 3}, default: 0, unsupported: ['Q*']}",
            {"F32": "0", "Q4": "3"},
        ),
        (
            "{from: T, to: float, pairs: {Q4: 1e-3, Q8: 2}, unsupported: ['*']}",
            {"Q4": "0.001", "Q8": "2.0"},
        ),
        (
            "{from: T, to: [K], pairs: {F32: [], Q4: [F32, Q8]}, default: [Q4]}",
            {"F32": "[]", "Q4": "[F32, Q8]", "Q8": "[Q4]"},
        ),
        (
            "{from: string, to: [string], pairs: {a: [to, b], '*': [{to: [c]}]}}",
            {"a": "[to, b]", "*": "[c]"},
        ),
        ("{from: int, to: int, pairs: {1: {value: 8, sizeof: double, why: x}}}", {"1": "8"}),
        (
            "{from: T, to: string, match: name, pairs: {OLD: {}}}",
            {"F32": "f32", "Q4": "q4", "Q8": "Q8", "OLD": "removed"},
        ),
        ("{inverse: traits.size}", {"4": "F32", "18": "Q4"}),
        ("{extends: traits.block, pairs: {Q8: 7}}", {"F32": "1", "Q4": "32", "Q8": "7"}),
        (
            "{through: [traits.kind, n]}\n  n: {from: K, to: int, pairs: {Q4: 4}, default: 9}",
            {"F32": "9", "Q4": "4"},
        ),
        (
            "{through: [traits.name, n]}\n  n: {from: string, to: int, pairs: {q4: 4}, default: 9}",
            {"F32": "9", "Q4": "4"},
        ),
        (
            "{through: [traits.name, n], unsupported: ['F*']}"
            "\n  n: {from: string, to: int, pairs: {q4: 4}}",
            {"Q4": "4"},
        ),
        (
            "{inverse: n}\n"
            "  n: {from: T, to: int, pairs: {F32: 0, OLD: 0, GONE: 4}, unsupported: ['*']}",
            {"0": "F32"},
        ),
    ],
)
def test_mapping_resolves_to_expected_results(mapping, expected, tmp_path):
    assert get_results(tmp_path, f"{TRAITS}  m: {mapping}\n") == expected


def test_extension_adds_columns_and_inherits_omitted_cells(tmp_path):
    extension = """  m:
        extends: traits
        columns: {cost: {type: int, default: 5}}
        pairs: {Q4: {size: 20}}
    """
    columns = resolve_model(tmp_path, ENUMS + TRAITS + extension).mappings["m"].column_mappings
    assert {name: columns[name].formatted_results for name in ("block", "size", "cost")} == {
        "block": {"F32": "1", "Q4": "32"},
        "size": {"F32": "4", "Q4": "20"},
        "cost": {"F32": "5", "Q4": "5"},
    }


def test_set_needs_no_entry_for_other_members_and_can_be_extended_and_composed(tmp_path):
    mappings = """
      s: {from: K, members: [Q4]}
      more: {extends: s, members: [F32]}
      kind: {from: T, to: K, match: name}
      composed: {through: [kind, s]}
    """
    tables = resolve_model(tmp_path, ENUMS + mappings).mappings
    assert [list(tables[name].entries) for name in ("s", "more", "composed")] == [
        ["Q4"],
        ["F32", "Q4"],
        ["Q4"],
    ]
    assert all(key.is_implicit for key in tables["s"].unsupported.values())
    assert resolve_function(tmp_path, mappings, "{lookup: s}").kind == "contains"


def test_derived_rows_inherit_conditions_in_order(tmp_path):
    mappings = """
      m: {from: string, to: int, pairs: {a: [{to: 1, if: X}, {to: 2, if: "!X"}]}}
      n: {from: int, to: int, pairs: {1: 10, 2: 20}}
      composed: {through: [m, n]}
      inverted: {inverse: m}
    """
    tables = resolve_model(tmp_path, ENUMS + mappings).mappings
    rows = tables["composed"].entries["a"].rows
    assert [(row.result, str(row.condition)) for row in rows] == [(10, "X"), (20, "!X")]
    assert tables["inverted"].entries["2"].rows[0].condition == BuildCondition("X", negated=True)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("{to: 3, if: X}", [(3, "X"), (1, "None")]),
        ("[{to: 3, if: X}, {to: 4, if: '!X'}]", [(3, "X"), (4, "!X")]),
    ],
)
def test_default_applies_where_a_condition_excludes_the_row(rows, expected, tmp_path):
    mapping = f"  m: {{from: K, to: int, pairs: {{Q4: {rows}}}, default: 1}}"
    entry = resolve_model(tmp_path, ENUMS + mapping).mappings["m"].entries["Q4"]
    assert [(row.result, str(row.condition)) for row in entry.rows] == expected


# `^` marks the expected location.
@pytest.mark.parametrize(
    ("mapping", "rule"),
    [
        ("{from: int, columns: {a: int}, pairs: {1: {a: ^x}}}", "shape"),
        ("{from: int, columns: {a: int}, pairs: {1: {a: ^[1]}}}", "shape"),
        ("{from: int, columns: {a: [int]}, pairs: {1: {a: ^1}}}", "shape"),
        ("{from: int, columns: {a: int}, pairs: {1: ^2}}", "shape"),
        ("{from: int, columns: {a: int}, pairs: {1: {a: 1, ^b: 2}}}", "unknown-key"),
        ("{from: int, columns: {a: int, b: int}, pairs: {^1: {a: 1}}}", "unmapped"),
        ("{from: int, columns: {^why: int}}", "clash"),
        ("{from: int, columns: {^key: int}}", "clash"),
        ("{from: int, columns: {a: ^real}}", "unknown-name"),
        ("{from: int, columns: {a: {type: K, ^default: F32}}}", "shape"),
        ("{from: int, columns: {a: {type: int, ^match: name}}}", "shape"),
        ("{from: int, columns: {a: int}, ^default: 1}", "shape"),
        ("{from: int, to: int, ^columns: {a: int}}", "shape"),
        ("{from: int, members: [1], ^pairs: {2: 3}}", "shape"),
        ("{from: K, members: [Q4, ^Q4]}", "duplicate"),
        ("{from: ^float, to: int}", "shape"),
        ("{from: int, to: float, pairs: {1: ^nan}}", "shape"),
        ("{from: int, to: float, pairs: {1: ^1e999}}", "range"),
        ("{from: int, to: symbol, pairs: {1: ^f(1)}}", "shape"),
        ("{from: int, to: symbol, pairs: {1: ^a * b}}", "shape"),
        ("{from: int, to: symbol, pairs: {1: ^'a, b'}}", "shape"),
        ("{from: int, to: symbol, pairs: {1: ^a < b}}", "shape"),
        ("{from: int, to: string, pairs: {1: ^{value: 4, sizeof: int}}}", "shape"),
        ("{from: int, to: int, pairs: {1: ^{sizeof: int}}}", "shape"),
        ("{from: int, to: T, pairs: {1: ^OLD}}", "unknown-name"),
        ("{from: K, to: int, default: 1, unsupported: [^'Z*']}", "unknown-name"),
        ("{from: K, to: int, pairs: {F32: 2}, default: 1, unsupported: [^'F*']}", "stale"),
        ("{from: T, to: K, pairs: {F32: F32, Q4: Q4}, unsupported: [^'*']}", "stale"),
        ("{from: int, to: int, pairs: {1: [{to: 1}, ^{to: 2, if: X}]}}", "overlap"),
        ("{from: int, to: int, pairs: {1: [{to: 1, if: X}, ^{to: 2, if: X}]}}", "overlap"),
        (
            "{from: int, to: int, pairs: {1: [{to: 1, if: X}, {to: 2, if: '!X'}, ^{to: 3}]}}",
            "overlap",
        ),
        ("{from: int, to: int, pairs: {1: {to: 1, if: ^X > 1}}}", "shape"),
        ("{from: string, columns: {a: int, k: K}, pairs: {^Q4: {a: 1, k: Q8}}}", "crossed"),
        ("{from: T, columns: {k: {type: K, match: name}}, pairs: {^Q8: {k: Q4, why: x}}}", "loss"),
        ("{inverse: ^traits.sise}", "unknown-name"),
        ("{^inverse: traits}", "conflict"),
        ("{^inverse: traits.load}", "conflict"),
        ("{^through: [traits, traits]}", "conflict"),
        ("{extends: traits.block, default: ^2}", "conflict"),
    ],
)
def test_invalid_mapping_is_reported_at_its_location(mapping, rule, tmp_path):
    line = f"  m: {mapping}"
    (error,) = collect_errors(tmp_path, ENUMS + TRAITS + line.replace("^", ""))
    lines = (tmp_path / "ops.yaml").read_text().splitlines()
    assert (error.rule, *error.where[1:]) == (rule, len(lines), line.index("^") + 1)


def test_composition_rejects_two_different_conditions(tmp_path):
    mappings = """
      m: {from: int, to: int, pairs: {1: {to: 2, if: X}}}
      n: {from: int, to: int, pairs: {2: {to: 3, if: Y}}}
      composed: {through: [m, n]}
    """
    (error,) = collect_errors(tmp_path, ENUMS + mappings)
    assert error.rule == "conflict"
    assert "both `if: X` and `if: Y`" in error.message


def test_equal_selections_share_a_table_in_the_selected_order(tmp_path):
    outputs = """outputs:
      o.hpp:
        linkage: static
        functions: {a: {lookup: traits.size}, b: {lookup: traits.size, linkage: extern}}
        tables:
          C: {lookup: traits, columns: [size, key, name]}
          D: {name: T, columns: {key: int, text: const char *}}
    """
    (output,) = resolve_model(tmp_path, ENUMS + TRAITS + outputs).outputs
    (a, b), (c, d) = output.functions, output.tables
    assert a.table is b.table
    assert [item.linkage for item in (a, b, c)] == ["static", "extern", "static"]
    assert c.table.entries["Q4"].rows[0].cells == (18, "q4")
    assert [column.name for column in (*c.table.columns, *d.table.columns)] == [
        "size",
        "name",
        "text",
    ]


@pytest.mark.parametrize(("kind", "has_retired"), [("name", True), ("valid", False)])
def test_only_name_includes_retired_texts(kind, has_retired, tmp_path):
    table = resolve_function(tmp_path, TRAITS, f"{{{kind}: T}}").table
    assert list(table.entries) == ["F32", "Q4", "Q8", *["OLD"] * has_retired]


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("{lookup: m}", MissPolicy("return", value=0.5)),
        ("{lookup: m, miss: {return: 2.5}}", MissPolicy("return", value=2.5)),
        ("{lookup: traits.load, miss: {return: null}}", MissPolicy("return", value=NULL_SYMBOL)),
        ("{lookup: m, miss: {throw: a::E}}", MissPolicy("throw", exception="a::E")),
        ("{lookup: m, miss: {message: bad}}", MissPolicy("throw", message="bad")),
        (
            "{lookup: m, miss: {call: g, args: [r, 'r', -1]}}",
            MissPolicy("return", "g", args=(Symbol("r"), "r", -1)),
        ),
    ],
)
def test_miss_policy_is_resolved(function, expected, tmp_path):
    mappings = TRAITS + "  m: {from: string, to: float, pairs: {a: 1}, default: 0.5}"
    assert resolve_function(tmp_path, mappings, function).miss == expected


@pytest.mark.parametrize(
    ("output", "rule"),
    [
        ("o.hpp: {functions: {f: {lookup: traits, miss: {return: 0}}}}", "shape"),
        ("o.hpp: {functions: {f: {lookup: traits, columns: [sise]}}}", "unknown-name"),
        ("o.hpp: {functions: {f: {name: T, miss: {args: [a], return: x}}}}", "shape"),
        ("o.hpp: {functions: {f: {name: T, miss: {call: g, args: [a + 1]}}}}", "shape"),
        ("o.hpp: {functions: {f: {name: T, miss: {throw: E, return: x}}}}", "shape"),
        ("o.hpp: {tables: {f: {name: T, miss: abort}}}", "shape"),
        ("o.hpp: {tables: {f: {name: T, params: [a]}}}", "shape"),
        ("o.hpp: {tables: {f: {register: g}}}", "shape"),
        ("o.c: {functions: {f: {name: T, miss: {throw: E}}}}", "signature"),
        ("o.py: {tables: {f: {name: T, linkage: static}}}", "signature"),
        ("o.py: {define: [T], guard: pragma}", "language"),
    ],
)
def test_invalid_output_is_reported(output, rule, tmp_path):
    diagnostics = resolve(tmp_path, f"{ENUMS}{TRAITS}outputs:\n  {output}\n").diagnostics
    assert get_rule_ids(diagnostics) == [rule]


def test_lock_reports_shifted_auto_ids_and_accepts_a_retired_member(tmp_path):
    template = "enums: {{E: {{ids: auto, members: {}}}}}".format
    generate_outputs(tmp_path, template("[A, B, C]"))
    assert get_rule_ids(collect_errors(tmp_path, template("[X, A, B, C]"))) == ["renumbered"]
    generate_outputs(tmp_path, template("[A, C, D], retired: {B: {value: 1, text: removed}}"))
    assert "E.B = 1 retired\nE.C = 2\nE.D = 3\n" in (tmp_path / "ops.lock").read_text()


def test_enum_may_have_the_name_of_a_newer_scalar_type(tmp_path):
    body = "enums: {symbol: {members: [A]}}\nmappings: {m: {from: symbol, to: symbol, match: name}}"
    assert resolve_model(tmp_path, body).mappings["m"].formatted_results == {"A": "A"}


def test_markdown_and_template_context_contain_every_cell(tmp_path):
    write_file(
        tmp_path / "t.j2", "{{ banner | comment('#') }}\n{{ mappings.traits.rows[0] | tojson }}\n"
    )
    outputs = "outputs: {o.md: {}, o.txt: {template: t.j2}}"
    directory = generate_outputs(tmp_path, ENUMS + TRAITS + outputs)
    assert "| F32 | f32 | F32 | 1 | 4 | null | mapped |" in (directory / "o.md").read_text()
    row = json.loads((directory / "o.txt").read_text().splitlines()[-1])
    assert row["cells"] == {"name": "f32", "kind": "F32", "block": 1, "size": 4, "load": None}
    assert row["expressions"] == {"size": "sizeof(float)"}
