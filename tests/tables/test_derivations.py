"""Conditions, versions and defaults in `extends`, `through` and sets."""

import pytest

from generator.ir import format_value
from generator.schema import load_schema
from generator.schema.resolution import resolve_schema
from tests.support import (
    collect_errors,
    compile_program,
    generate_outputs,
    load_module,
    run_command,
    write_schema,
)

ENUMS = """
enums:
  E: {members: {A: 0}}
  K: {members: {P: 0, Q: 1}}
  L: {members: {P: 0}}
mappings:
"""
COLUMNS = "{a: {type: int, default: 0}, b: {type: int, default: 0}}"


def describe_rows(directory, mappings):
    """Describe each row of the key `A` in the mapping `x`."""
    model, diagnostics, _ = resolve_schema(load_schema(write_schema(directory, ENUMS + mappings)))
    assert diagnostics == []
    descriptions = []
    for row in model.mappings["x"].entries["A"].rows:
        when = row.when and row.when[0].name
        row_keys = {"if": row.condition, "when": when, "since": row.since, "lossy": row.lossy}
        words = [f"{name}={value}" for name, value in row_keys.items() if value]
        descriptions.append(" ".join([*map(format_value, row.cells), *words]))
    return descriptions


def format_extension(base_rows, rows):
    return (
        f"  m: {{from: E, overload_on: K, columns: {COLUMNS}, pairs: {{A: {base_rows}}}}}\n"
        f"  x: {{extends: m, pairs: {{A: {rows}}}}}\n"
    )


@pytest.mark.parametrize(
    ("base_rows", "rows", "expected"),
    [
        ("{a: 1, if: X}", "{b: 5}", ["1 5 if=X", "0 5"]),
        ("{a: 1, lossy: r}", "{b: 5}", ["1 5 lossy=r"]),
        ("{a: 1, since: 3}", "{b: 5}", ["1 5 since=3", "0 5"]),
        ("{a: 1, b: 2}", "{b: 5, if: Y}", ["1 5 if=Y", "1 2"]),
        ("{a: 1, if: X, lossy: r}", "{a: 4, b: 5}", ["4 5"]),
        (
            "[{a: 1, when: [P]}, {a: 2, when: [Q]}]",
            "{b: 5, when: [Q]}",
            ["1 0 when=P", "2 5 when=Q"],
        ),
        ("{a: 1}", "{b: 5, when: [Q]}", ["1 5 when=Q", "1 0"]),
    ],
)
def test_override_changes_only_its_cells(base_rows, rows, expected, tmp_path):
    assert describe_rows(tmp_path, format_extension(base_rows, rows)) == expected


@pytest.mark.parametrize(
    ("mappings", "expected"),
    [
        ("x: {from: E, members: {A: {if: X}}}", ["if=X"]),
        (
            "m: {from: E, members: {A: {if: X}}}\n  x: {extends: m, members: {A: {if: Y}}}",
            ["if=Y", "if=X"],
        ),
        (
            "m: {from: E, to: int, pairs: {A: {to: 1, if: X}}}\n  x: {extends: m, default: 9}",
            ["1 if=X", "9"],
        ),
        (
            "m: {from: E, to: int, pairs: {A: 1}}\n"
            "  n: {from: int, to: int, default: 9, pairs: {1: {to: 2, if: X}}}\n"
            "  x: {through: [m, n]}",
            ["2 if=X", "9"],
        ),
        (
            "m: {from: E, to: K, pairs: {A: [{to: P, if: X}, {to: Q}]}}\n"
            "  n: {from: K, members: [P]}\n"
            "  x: {through: [m, n]}",
            ["if=X"],
        ),
    ],
)
def test_derived_entry_has_a_row_for_each_build(mappings, expected, tmp_path):
    assert describe_rows(tmp_path, f"  {mappings}\n") == expected


@pytest.mark.parametrize("selector", ["if: X", "since: 3"])
@pytest.mark.parametrize(
    "step",
    [
        "members: [Q]",
        "to: int, pairs: {P: {to: 1, if: Y}, Q: 2}",
        "to: int, pairs: {Q: 2}, unsupported: [P]",
    ],
)
def test_composition_rejects_a_miss_that_precedes_a_result(selector, step, tmp_path):
    mappings = (
        f"  m: {{from: E, to: K, pairs: {{A: [{{to: P, {selector}}}, {{to: Q}}]}}}}\n"
        f"  n: {{from: K, {step}}}\n"
        "  x: {through: [m, n], unsupported: ['*']}\n"
    )
    (error,) = collect_errors(tmp_path, ENUMS + mappings)
    assert error.message.startswith("mapping `x` cannot derive an entry for `A`")


@pytest.mark.parametrize(
    ("mappings", "rule", "message"),
    [
        (format_extension("{a: 1, if: X}", "{b: 5, if: Y}"), "conflict", "inherited `if: X`"),
        (format_extension("{when: [P]}", "{b: 5, when: [Q]}"), "conflict", "no inherited row"),
        (format_extension("{a: 1}", "[{b: 5}, {b: 6}]"), "overlap", "the same queries"),
        (
            "  m: {from: E, columns: {k: K, a: {type: int, default: 0}},"
            " pairs: {A: {k: Q, a: 1}}}\n"
            "  x: {extends: m, columns: {k: L}, pairs: {A: {k: P}}}",
            "gap",
            "cannot inherit `a` for `A`",
        ),
        (
            "  m: {from: string, to: int, default: 9, pairs: {a: 1}}\n"
            "  n: {from: int, members: [9]}\n"
            "  x: {through: [m, n]}",
            "conflict",
            "the `default` `9` is in the set `n`",
        ),
        (
            "  x: {from: K, members: [P, {Q: {if: X}}]}",
            "shape",
            "in `members`, item 2 must be a name",
        ),
        ("  x: {through: [m, [n]]}", "shape", "item 2 of `through` must be a string"),
    ],
)
def test_invalid_derivation_is_reported(mappings, rule, message, tmp_path):
    (error,) = collect_errors(tmp_path, ENUMS + mappings)
    assert error.rule == rule
    assert message in error.message


@pytest.mark.parametrize("key_count", [2, 12])
@pytest.mark.parametrize("standard", ["c99", "c++17"])
def test_row_lookup_returns_the_defaults_for_an_unlisted_key(standard, key_count, tmp_path):
    pairs = ", ".join(f"{2 * index}: {{a: {index}, s: x}}" for index in range(key_count))
    columns = "{a: {type: int, default: 5000000000}, s: {type: string, default: none}}"
    language = "c" if standard == "c99" else "cpp"
    body = f"""
        mappings:
          by_id: {{from: int, columns: {columns}, pairs: {{{pairs}}}}}
          by_text: {{from: string, columns: {columns}, pairs: {{{pairs}}}}}
        outputs:
          m.py: {{mappings: [by_id, by_text]}}
          m.h:
            language: {language}
            functions:
              by_id: {{lookup: by_id}}
              by_text: {{lookup: by_text, params: {{text: const char*}}}}
            tables: {{ROWS: {{lookup: by_id}}}}
    """
    output_directory = generate_outputs(tmp_path, body)
    module = load_module(output_directory / "m.py")
    assert module.by_id(1) == module.by_text("1") == (5000000000, "none")
    assert module.by_id(2) == module.by_text("2") == (1, "x")
    source = """
        #include <stdio.h>
        #include "m.h"
        #define PRINT(row) printf("%lld %s\\n", (long long)(row)->a, (row)->s)
        int main(void) {
          PRINT(by_id(1)); PRINT(by_text("1")); PRINT(&ROWS[1]);
          PRINT(by_id(2)); PRINT(by_text("2")); PRINT(&ROWS[2]);
        }
    """
    lines = run_command(compile_program(output_directory, source, std=standard)).stdout.splitlines()
    assert lines == ["5000000000 none"] * 3 + ["1 x"] * 3


def test_c_type_in_a_python_output_has_a_hint_that_applies(tmp_path):
    mapping = "  m: {from: int, to: symbol, pairs: {1: unsigned char}}\n"
    (error,) = collect_errors(tmp_path, ENUMS + mapping + "outputs: {m.py: {mappings: [m]}}")
    assert error.hint.startswith("it is not a Python name")
