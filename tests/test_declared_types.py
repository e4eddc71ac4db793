"""Types and names that a schema declares either work or fail before any wrong result."""

import pytest

from tests.support import (
    collect_errors,
    compile_program,
    generate_outputs,
    get_rule_ids,
    load_module,
    run_command,
    write_file,
)

SCHEMA = """\
enums:
  Op: {members: {ADD: 0, MUL: 1}}
  Wide: {members: {LOW: 44, HIGH: 300}}
mappings:
  cost: {from: Op, to: int, pairs: {ADD: 1, MUL: %d}}
outputs:
  %s: {%s, functions: {f: %s}}
"""
OUTPUTS = {
    "c": ("o.h", "language: c, define: [Op, Wide], includes: [../user.h]"),
    "cpp11": ("o.h", "language: cpp, standard: 11, define: [Op, Wide], includes: [../user.h]"),
    "python": ("o.py", "define: [Op, Wide]"),
    "template": ("o.txt", "template: t.j2"),
}
STANDARDS = {"c": "c99", "cpp11": "c++11"}


def make_schema(output, function, cost=300):
    return SCHEMA % (cost, *OUTPUTS[output], function)


@pytest.mark.parametrize(
    ("output", "function", "rule"),
    [
        ("c", "{lookup: cost, params: {k: Op, out: uint8_t*}}", "range"),
        ("cpp11", "{lookup: cost, params: {k: Op, out: int8_t&}}", "range"),
        ("c", "{lookup: cost, type: int, params: {k: Op, out: uint8_t*}}", "range"),
        ("c", "{lookup: cost, type: unsigned char}", "range"),
        ("c", "{lookup: cost, type: bool}", "range"),
        ("c", "{lookup: cost, type: short, miss: {return: 40000}}", "range"),
        ("c", "{name: Wide, params: {id: uint8_t}}", "range"),
        ("c", "{lookup: cost, type: std::string}", "signature"),
        ("c", "{lookup: cost, type: const char*}", "signature"),
        ("c", "{name: Op, type: int}", "signature"),
        ("c", "{parse: Op, params: {text: int}}", "signature"),
        ("cpp11", "{name: Op, type: std::string_view}", "signature"),
        ("cpp11", "{lookup: cost, type: Box<int}", "signature"),
        ("cpp11", "{register: f}", "shape"),
        ("python", "{lookup: cost, layout: switch}", "signature"),
        ("python", "{lookup: cost, type: 'dict['}", "signature"),
        ("python", "{lookup: cost, miss: {call: report}}", "undefined"),
        ("python", "{lookup: cost, miss: {return: {constant: a::B}}}", "undefined"),
        ("template", "{lookup: nosuch}", "unknown-name"),
    ],
)
def test_invalid_function_is_rejected(tmp_path, output, function, rule):
    assert get_rule_ids(collect_errors(tmp_path, make_schema(output, function))) == [rule]


@pytest.mark.parametrize("output", ["cpp11", "python"])
def test_capacity_is_rejected_outside_c(tmp_path, output):
    schema = make_schema(output, "{lookup: cost}, add: {register: f, capacity: 2}")
    assert get_rule_ids(collect_errors(tmp_path, schema)) == ["signature"]


@pytest.mark.parametrize("output", STANDARDS)
@pytest.mark.parametrize(
    ("cost", "valid_type", "invalid_type"),
    [(300, "short", "unsigned char"), (-5, "int", "uint64_t")],
)
def test_typedef_that_truncates_a_result_fails_to_compile(
    tmp_path, output, cost, valid_type, invalid_type
):
    function = "{lookup: cost, type: cost_t, miss: {return: 0}}"
    generate_outputs(tmp_path, make_schema(output, function, cost))
    source = f'#include "out/o.h"\nint main(void) {{ return f((Op)1) != {cost}; }}\n'
    write_file(tmp_path / "user.h", f"typedef {valid_type} cost_t;\n")
    run_command(compile_program(tmp_path, source, std=STANDARDS[output]))
    write_file(tmp_path / "user.h", f"typedef {invalid_type} cost_t;\n")
    with pytest.raises(AssertionError, match=r"needs a wider type|_fits"):
        compile_program(tmp_path, source, "-w", std=STANDARDS[output])


@pytest.mark.parametrize("layout", ["auto", "compact", "switch"])
@pytest.mark.parametrize("std", ["c99", "c++17"])
def test_header_with_other_ids_fails_to_compile(tmp_path, std, layout):
    schema = f"""
        enums: {{Op: {{c: {{style: plain, member: "*"}}, members: {{ADD: 0, MUL: 1}}}}}}
        outputs:
          o.h:
            language: {"cpp" if "++" in std else "c"}
            includes: [../op.h]
            enums: [Op]
            layout: {layout}
    """
    generate_outputs(tmp_path, schema)
    source = '#include "out/o.h"\nint main(void) { return !op_valid(1); }\n'
    write_file(tmp_path / "op.h", "typedef enum { ADD, MUL } Op;\n")
    run_command(compile_program(tmp_path, source, std=std))
    write_file(tmp_path / "op.h", "typedef enum { MUL, ADD } Op;\n")
    with pytest.raises(AssertionError, match="ADD"):
        compile_program(tmp_path, source, std=std)


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_plain_end_marker_is_an_enumerator(tmp_path, language):
    schema = f"""
        enums:
          T:
            c: {{style: plain, name: enum t, member: T_*, end: T_COUNT}}
            members: {{A: 0, B: 4}}
        outputs:
          t.h: {{language: {language}, define: [T]}}
          names.hpp: {{functions: {{get_name: {{name: T}}}}}}
    """
    generate_outputs(tmp_path, schema)
    source = '#include "out/names.hpp"\nint main() { t x = T_COUNT; return x != 5 || get_name(x); }'
    run_command(compile_program(tmp_path, source))


def test_standard_includes_do_not_replace_an_imported_header(tmp_path):
    write_file(tmp_path / "op.hpp", "enum class Op { ADD };\n")
    schema = """
        enums: {Op: {import: {file: op.hpp, name: Op}}, Listed: {members: {A: 0}}}
        outputs: {o.hpp: {includes: [<vector>], enums: [%s]}}
    """
    assert set(get_rule_ids(collect_errors(tmp_path, schema % "Listed"))) == {"undefined"}
    generate_outputs(tmp_path, schema % "Op")
    source = '#include "out/o.hpp"\nint main() { return op_name(Op::ADD) != "ADD"; }'
    run_command(compile_program(tmp_path, source, f"-I{tmp_path}"))


def test_private_nested_enum_is_rejected(tmp_path):
    write_file(tmp_path / "op.hpp", "class Node { enum Kind { ADD }; };\n")
    schema = """
        enums: {Kind: {import: {file: op.hpp, name: Kind}}}
        outputs: {o.hpp: {functions: {f: {name: Kind}}}}
    """
    assert get_rule_ids(collect_errors(tmp_path, schema)) == ["undefined"]


def test_comment_filter_does_not_continue_onto_the_next_line(tmp_path):
    template = '{{ banner | comment("//") }}\n{{ enums.Op.doc | comment("//") }}\nint answer = 0;\n'
    write_file(tmp_path / "t.j2", template)
    generate_outputs(
        tmp_path, "enums: {Op: {doc: 'C:\\', members: [A]}}\noutputs: {o.inl: {template: t.j2}}"
    )
    run_command(compile_program(tmp_path, '#include "out/o.inl"\nint main() { return answer; }'))


def test_no_c_comment_ends_in_a_double_byte_lead_byte(tmp_path):
    schema = "banner: 版权\nenums: {Op: {doc: 算子, members: {A: {value: 0, doc: 加}}}}\n"
    directory = generate_outputs(
        tmp_path, schema + "outputs: {o.hpp: {define: [Op]}, o.fbs: {define: [Op]}}"
    )
    lines = [*(directory / name).read_bytes().splitlines() for name in ("o.hpp", "o.fbs")]
    assert [line[-1:].isascii() for line in lines if not line.isascii()] == [True] * 6


def test_python_miss_may_call_a_builtin(tmp_path):
    schema = make_schema("python", "{lookup: cost, miss: {call: abs}}")
    assert load_module(generate_outputs(tmp_path, schema) / "o.py").f(-7) == 7
