"""Mappings that import or mirror a hand-written table."""

import textwrap

import pytest

from tests.support import (
    collect_errors,
    compile_program,
    format_check_errors,
    generate_outputs,
    load_module,
    run_command,
    write_file,
)

ENUMS = """\
enums:
  Op: {stable: false, members: {ADD: 0, SUB: 1, MUL: 2}}
  Kernel: {stable: false, members: {Add: 5, Sub: 6, Mul: 7}}
mappings:
"""
IMPORT = "import: {file: t.py, name: T}"
NAMES = "from: Op, to: string, pairs: {ADD: add, SUB: sub, MUL: mul}"
TRAITS = (
    "from: Op, columns: {size: int, label: string}, pairs: "
    "{ADD: {size: 1, label: a}, SUB: {size: 2, label: s}, MUL: {size: 4, label: m}}"
)


def check_mapping(directory, source, mapping, file="t.py"):
    write_file(directory / file, source)
    schema = f"version: 1\n{ENUMS}  m: {{{mapping}}}\n"
    return format_check_errors(write_file(directory / "ops.yaml", schema))


@pytest.mark.parametrize(
    "source",
    [
        "T = {Op.ADD: K.Add, Op.SUB: K.Sub, Op.MUL: K.Mul}",
        "T = {OP_ADD: kKernelAdd, OP_SUB: kKernelSub, OP_MUL: kKernelMul}",
        "T = {0: 5, 1: 6, 2: 7}",
        "T = dict(add='Add', sub='Sub', mul='Mul')",
        "T = [K.ADD, K.SUB, K.MUL]",
        "T = [(Op.MUL, K.Mul), (Op.ADD, K.Add), (Op.SUB, K.Sub)]",
        "def T(op):\n if op == Op.ADD: return K.Add\n if op == Op.SUB: return K.Sub\n return K.Mul",
    ],
)
def test_imported_table_feeds_outputs_and_derivations(tmp_path, source):
    write_file(tmp_path / "t.py", source)
    body = f"""\
      m: {{from: Op, to: Kernel, {IMPORT}}}
      back: {{inverse: m}}
    outputs: {{o.py: {{define: [Op, Kernel], mappings: [m, back]}}}}
    """
    module = load_module(generate_outputs(tmp_path, ENUMS + textwrap.dedent(body)) / "o.py")
    assert [module.m(member) for member in module.Op] == [5, 6, 7]
    assert [module.back(member) for member in module.Kernel] == [0, 1, 2]


@pytest.mark.parametrize(
    ("rows", "keys", "expected"),
    [
        ("ADD: Add|SUB: Sub", "", ["t.py:1 unmapped"]),
        ("ADD: Add|SUB: Sub", "unsupported: {MUL: {why: slow}}", []),
        ("ADD: Add|SUB: Sub|MUL: None", "", ["t.py:4 stale"]),
        ("ADD: Add|SUB: Sub|MUL: Mul", "unsupported: {MUL: {why: slow}}", ["ops.yaml:6 stale"]),
        ("ADD: Add|SUB: Mul,  # Intended.|MUL: Sub", "", ["t.py:3 crossed", "t.py:4 crossed"]),
        ("ADD: Add|SUB: Mul|MUL: Sub", "pairs: {SUB: {why: a}, MUL: {to: Sub, why: b}}", []),
        ("ADD: Add|SUB: Add|MUL: Mul", "pairs: {SUB: {why: a}}", ["t.py:3 loss"]),
        ("ADD: Add|SUB: Add|MUL: Mul", "pairs: {SUB: {why: a, lossy: b}}", []),
        ("ADD: Add|SUB: Sub|MUL: Mul", "pairs: {SUB: {to: Add, why: a}}", ["ops.yaml:6 stale"]),
        ("ADD: Add|SUB: Sub|MUL: Mul", "pairs: {SUB: Sub}", ["ops.yaml:6 shape"]),
        ("ADD: Add|SUB: Sub|MUL: Mul", "match: name", ["ops.yaml:6 shape"]),
        ("ADD: Add|SUB: Sub|MUL: Mul|ADD: Add", "", ["t.py:5 duplicate"]),
        ("ADD: Add|SUB: Sub|MUL: Mul|DIV: Mul", "", ["t.py:5 unknown-name"]),
        ("ADD: Add|SUB: Sub|MUL: Div", "", ["t.py:4 unknown-name"]),
    ],
)
def test_rules_apply_to_imported_rows(tmp_path, rows, keys, expected):
    source = "T = {\n" + "".join(f"  {row},\n" for row in rows.split("|")) + "}\n"
    errors = check_mapping(tmp_path, source, f"from: Op, to: Kernel, {IMPORT}, {keys}")
    assert [error.partition(": ")[0] for error in errors] == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("T = ['add', 'sub', 'mul', None]", []),
        ("T = ['x+y', 'x-y', 'x*y']", []),
        (
            "T = ['add',\n 'mul']",
            ["t.py:2 shifted: table `T` has the row of `MUL` at index 1, but its id in `Op` is 2"],
        ),
        (
            "T = ['sub', 'add', 'mul']",
            ["t.py:1 shifted: table `T` has the row of `SUB` at index 0, but its id in `Op` is 1"],
        ),
        (
            "T = [\n '+',  # ADD\n '*',  # MUL\n '-',  # SUB\n]",
            ["t.py:3 shifted: table `T` has the row of `MUL` at index 1, but its id in `Op` is 2"],
        ),
        ("T = ['x+y', 'x*y']", ["t.py:1 shifted: table `T` has 2 rows, but `Op` requires 3"]),
        ("T = ['+', '-', '*', '/']", ["t.py:1 shifted: table `T` has 4 rows, but `Op` requires 3"]),
        ("T = ['add', 'sub']", ["t.py:1 unmapped: mapping `m` has no entry for `Op.MUL`"]),
    ],
)
def test_positional_array_must_follow_its_enum(tmp_path, source, expected):
    assert check_mapping(tmp_path, source, f"from: Op, to: string, {IMPORT}") == expected


@pytest.mark.parametrize(
    ("source", "mapping", "options"),
    [
        ("T = ['add', 'sub', 'mul']", NAMES, ""),
        ("N = 'add'\nT = {Op.ADD: N, Op.SUB: 'sub', Op.MUL: 'mul'}", NAMES, ""),
        ("T = ['OP_ADD', 'OP_SUB', 'OP_MUL']", NAMES, "match: name"),
        ("T = {ADD: 'add', SUB: 'sub'}", NAMES, "unsupported: [MUL]"),
        ("T = {ADD: 'add', SUB: 'sub'}", NAMES, "partial: true"),
        ("T = {PLUS: 'add', SUB: 'sub', MUL: 'mul'}", NAMES, "pairs: {ADD: PLUS}"),
        ("T = {'add': ADD, 'sub': SUB, 'mul': MUL}", NAMES, "columns: [to, key]"),
        ("T = [(ADD, 1, 'a'), (SUB, 2, 's'), (MUL, 4, 'm')]", TRAITS, ""),
        ("T = {ADD: (0, 1), SUB: (0, 2), MUL: (0, 2 * 2)}", TRAITS, "columns: [_, size]"),
        ("T = [R(n=1, x=0), R(n=2, x=0), R(n=4, x=0)]", TRAITS, "columns: {size: n}"),
        (
            "T = {ADD: (1, 2), SUB: (3, 4)}",
            "from: Op, to: [int], pairs: {ADD: [1, 2], SUB: [3, 4]}, unsupported: [MUL]",
            "",
        ),
        ("T = [Op.MUL, Op.ADD]", "from: Op, members: [ADD, MUL]", ""),
        ("def T(op): return op in (ADD, MUL)", "from: Op, members: [ADD, MUL]", ""),
        ("T = {ADD: True, SUB: False, MUL: True}", "from: Op, members: [ADD, MUL]", ""),
        (
            "def T(op): return {ADD: 2, MUL: 3}.get(op, 1)",
            "from: Op, to: int, default: 1, pairs: {ADD: 2, MUL: 3}",
            "",
        ),
    ],
)
def test_equal_table_mirror_passes(tmp_path, source, mapping, options):
    mirror = f"{{file: t.py, name: T, {options}}}"
    assert check_mapping(tmp_path, source, f"{mapping}, mirrors: [{mirror}]") == []


@pytest.mark.parametrize(
    ("source", "mapping", "options", "expected"),
    [
        (
            "T = {\n ADD: (1, 'a'),\n MUL: (5, 'm')}",
            TRAITS,
            "",
            [
                "t.py:3 mirror: the mirror has `5` for `size` of `MUL`, but mapping `m` has `4`",
                "t.py:1 mirror: the mirror of mapping `m` lacks `SUB`",
            ],
        ),
        (
            "T = {ADD, SUB}",
            "from: Op, members: [ADD]",
            "",
            ["t.py:1 mirror: the mirror has `SUB`, for which mapping `m` has no entry"],
        ),
        (
            "T = ['add', 'sub', 'mul']",
            NAMES,
            "unsupported: [MUL]",
            ["ops.yaml:6 stale: `unsupported` lists `MUL`, but the mirror has it"],
        ),
        (
            "T = {ADD: 'add', SUB: 'sub', MUL: f()}",
            NAMES,
            "",
            ["t.py:1 import: cannot evaluate `f()` in table `T` as `string`"],
        ),
        (
            "T = ['add', 'sub', 'mul']\nT[0] = 'x'",
            NAMES,
            "",
            ["ops.yaml:6 import: cannot read table `T`: a macro or other code may change its rows"],
        ),
        (
            "T = ['add', 'sub', 'mul']",
            TRAITS,
            "",
            ["ops.yaml:6 shape: `T` has the columns [0], not [size, label]"],
        ),
    ],
)
def test_table_mirror_difference_is_reported(tmp_path, source, mapping, options, expected):
    mirror = f"{{file: t.py, name: T, {options}}}"
    assert check_mapping(tmp_path, source, f"{mapping}, mirrors: [{mirror}]") == expected


def test_table_uses_the_names_of_an_enum_mirror_in_its_language(tmp_path):
    source = "class Op:\n PLUS = 0\n SUB = 1\nT = {Op.PLUS: 1, Op.SUB: 2}"
    write_file(tmp_path / "t.py", source)
    body = f"""
        enums:
          Op:
            members: {{ADD: 0, SUB: 1}}
            mirrors: [{{file: t.py, name: Op, pairs: {{ADD: PLUS}}}}]
        mappings: {{m: {{from: Op, to: int, {IMPORT}}}}}
        outputs: {{o.py: {{define: [Op], mappings: [m]}}}}
    """
    module = load_module(generate_outputs(tmp_path, body) / "o.py")
    assert module.m(module.Op.ADD) == 1


def test_imported_expression_is_checked_but_never_generated(tmp_path):
    source, mapping = (
        "T = {ADD: max, SUB: min, MUL: lambda x: x}",
        f"from: Op, to: symbol, {IMPORT}",
    )
    assert check_mapping(tmp_path, source, mapping) == []
    body = f"{ENUMS}  m: {{{mapping}}}\noutputs: {{o.py: {{define: [Op], mappings: [m]}}}}\n"
    (error,) = collect_errors(tmp_path, body)
    assert (error.rule, error.where.file.name) == ("import", "t.py")


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("t.c", 'const char *T[] = {"add", "sub", "%s"};'),
        ("t.c", 'const char *T[] = {[OP_MUL] = "%s", [OP_ADD] = "add", [OP_SUB] = "sub"};'),
        (
            "t.cc",
            'std::map<Op, std::string> T = {{kAdd, "add"}, {kSub, "sub"}, {kMul, "%s"}};',
        ),
        (
            "t.cc",
            'const char *T(Op op) { switch (op) { case Op::ADD: return "add";'
            ' case Op::SUB: return "sub"; case Op::MUL: return "%s"; } return nullptr; }',
        ),
        ("T.java", 'class A { static final String[] T = {"add", "sub", "%s"}; }'),
        (
            "t.cs",
            'class A { static string T(Op op) => op switch { Op.Add => "add", Op.Sub => "sub",'
            ' Op.Mul => "%s", _ => throw new Exception() }; }',
        ),
        ("t.ts", "const T = new Map([[Op.add, 'add'], [Op.sub, 'sub'], [Op.mul, '%s']]);"),
        (
            "t.rs",
            'fn T(op: Op) -> &\'static str { match op { Op::Add => "add", Op::Sub => "sub",'
            ' Op::Mul => "%s" } }',
        ),
        ("t.go", 'package p\nvar T = map[Op]string{OpAdd: "add", OpSub: "sub", OpMul: "%s"}\n'),
    ],
)
def test_table_is_mirrored_in_every_language(tmp_path, file, source):
    mapping = f"{NAMES}, mirrors: [{{file: {file}, name: T}}]"
    assert check_mapping(tmp_path, source % "mul", mapping, file) == []
    (error,) = check_mapping(tmp_path, source % "times", mapping, file)
    assert error.endswith("the mirror has `times` for `MUL`, but mapping `m` has `mul`")


def test_c_records_keep_conditions_and_zero_omitted_fields(tmp_path):
    source = """
        enum op { OP_ADD, OP_SUB, OP_MUL };
        struct traits { int size; const char *label; };
        static const struct traits T[] = {
          [OP_ADD] = {.label = "a"},
        #ifdef WIDE
          [OP_SUB] = {.size = 8, .label = "s"},
        #else
          [OP_SUB] = {.size = 4, .label = "s"},
        #endif
          [OP_MUL] = {.size = 2 * 8, .label = "m"},
        };
    """
    write_file(tmp_path / "t.c", source)
    body = f"""{ENUMS}  m: {{from: Op, columns: {{size: int}}, import: {{file: t.c, name: T}}}}
outputs: {{o.h: {{language: c, define: [Op], tables: {{SIZES: {{lookup: m.size}}}}}}}}
"""
    output_directory = generate_outputs(tmp_path, body)
    main = """
        #include <stdio.h>
        #include "o.h"
        int main(void) { for (int i = 0; i < 3; i++) printf("%d ", (int)SIZES[i]); }
    """
    for flag, expected in (("-DWIDE", "0 8 16 "), ("-UWIDE", "0 4 16 ")):
        program = compile_program(output_directory, main, flag, std="c17")
        assert run_command(program).stdout == expected


@pytest.mark.parametrize(
    "source",
    [
        "def T(op):\n if op.value > 5: return True\n return op in (ADD, MUL)",
        "def T(op):\n if op in (ADD, MUL): return True\n return is_other(op)",
        "T = {ADD, MUL}\nT = load_set()",
    ],
)
def test_set_that_other_code_extends_is_rejected(tmp_path, source):
    (error,) = check_mapping(tmp_path, source, f"from: Op, {IMPORT}")
    assert error.startswith("ops.yaml:6 import: cannot read")


def test_null_cell_is_zero_only_in_a_c_record(tmp_path):
    mapping = (
        "from: Op, columns: {size: {type: int, default: 7}}, unsupported: [MUL], pairs: "
        "{ADD: {size: 0}, SUB: {size: 2}}, mirrors: [{file: %s, name: T}]"
    )
    source = 'struct S T[] = {[ADD] = {.label = "a"}, [SUB] = {.size = 2, .label = "s"}};'
    assert check_mapping(tmp_path, source, mapping % "t.c", "t.c") == []
    source = "T = {ADD: S(size=None, label='a'), SUB: S(size=2, label='s')}"
    assert check_mapping(tmp_path, source, mapping % "t.py") != []
