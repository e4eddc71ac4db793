"""Tables and functions that use the user's declarations, compiled against those declarations."""

import difflib
import re

import pytest

from tests.support import (
    collect_errors,
    compile_program,
    format_yaml,
    generate_outputs,
    get_rule_ids,
    load_module,
    run_command,
    write_file,
)

USER_HEADER = """
    #pragma once
    #include <stddef.h>
    typedef int (*saver_t)(void);
    typedef void (*convert_t)(const void *);
    struct traits { const char *name; size_t size; convert_t convert; };
    typedef struct { char bytes[BLOCK_BYTES]; } block;
    struct reporter { int last; };
    static inline int save_add(void) { return 1; }
    static inline int save_fallback(void) { return 3; }
    #ifdef FAST
    static inline int save_fast(void) { return 2; }
    #endif
    static inline void convert_block(const block *input) { (void)input; }
    static inline void report(struct reporter *r, const char *s, int op) { r->last = *s + op; }
"""
SCHEMA = """\
enums:
  Op:
    c: {style: plain, name: enum op, member: OP_*}
    ids: auto
    members: {ADD: , GPU: {if: WITH_GPU}, MUL: , NOP: }
mappings:
  savers:
    from: Op
    to: symbol
    pairs:
      ADD: save_add
      GPU: save_add
      MUL: [{to: save_fast, if: FAST}, {to: save_fallback}]
    unsupported: ["*"]
  fast:
    from: Op
    to: int
    pairs: {MUL: {to: 7, if: FAST}, ADD: {to: 8, if: "!FAST"}}
    unsupported: ["*"]
  traits:
    from: Op
    columns: {name: {type: string, match: name}, size: int, convert: {type: symbol, default: null}}
    pairs: {ADD: {size: 1}, MUL: {size: {value: 18, sizeof: block}, convert: convert_block}}
    unsupported: ["*"]
outputs:
"""
CONTENT = """
    includes: [../user.h]
    define: [Op]
    tables:
      savers: {lookup: savers, type: saver_t}
      fast: {lookup: fast, linkage: static}
      names: {name: Op}
      traits: {lookup: traits, type: struct traits, columns: {name: , size: , convert: convert_t}}
    functions:
      saver_for: {lookup: savers, type: saver_t, miss: {return: {constant: NULL}}}
      parse: {parse: Op, params: {text: const char *}, miss: {return: NOP}}
      fast_of:
        lookup: fast
        params: {unused: struct reporter *, op: enum op, log: struct reporter *}
        miss: {call: report, args: [log, "!", op], return: 0}
"""
MAIN = """
    #include <assert.h>
    #include "out/ops.h"
    int main(void) {
      struct reporter log = {0};
      assert(OP_MUL == 2 && savers[OP_ADD]() == 1 && !savers[OP_NOP] && !saver_for(OP_NOP));
      assert(savers[OP_MUL]() == (IS_FAST ? 2 : 3) && saver_for(OP_MUL) == savers[OP_MUL]);
      assert(fast[OP_MUL] == 7 * IS_FAST && fast[OP_ADD] == 8 * !IS_FAST);
      assert(fast_of(NULL, OP_MUL, &log) == 7 * IS_FAST && log.last == (IS_FAST ? 0 : '!' + 2));
      assert(!savers[1] == !HAS_GPU && !names[1] == !HAS_GPU && parse("GPU") == (HAS_GPU ? 1 : 3));
      assert(traits[OP_MUL].size == 18 && traits[OP_MUL].convert && !traits[OP_ADD].convert);
      assert(*traits[OP_ADD].name == 'A' && sizeof traits / sizeof *traits == 4);
      return 0;
    }
"""
LANGUAGES = {
    "c99": "language: c",
    "c++11": "language: cpp\n    standard: 11",
    "c++17": "language: cpp",
}


def generate_header(directory, std):
    write_file(directory / "user.h", USER_HEADER)
    return generate_outputs(directory, f"{SCHEMA}  ops.h:\n    {LANGUAGES[std]}{CONTENT}")


@pytest.mark.parametrize("is_enabled", [0, 1])
@pytest.mark.parametrize("std", LANGUAGES)
def test_rows_follow_their_build_conditions(tmp_path, std, is_enabled):
    generate_header(tmp_path, std)
    flags = [f"-DIS_FAST={is_enabled}", f"-DHAS_GPU={is_enabled}", "-DBLOCK_BYTES=18"]
    run_command(
        compile_program(tmp_path, MAIN, *flags, *["-DFAST", "-DWITH_GPU"] * is_enabled, std=std)
    )


@pytest.mark.parametrize("std", ["c99", "c++11"])
def test_sizeof_that_differs_from_the_schema_fails_to_compile(tmp_path, std):
    generate_header(tmp_path, std)
    with pytest.raises(AssertionError, match=r"sizeof.block"):
        compile_program(tmp_path, MAIN, "-DIS_FAST=0", "-DHAS_GPU=0", "-DBLOCK_BYTES=20", std=std)


def test_python_keeps_conditional_rows_and_uses_the_values_of_checked_constants(
    tmp_path, monkeypatch
):
    write_file(tmp_path / "user_savers.py", "save_add, save_fast = 'add', 'fast'\n")
    monkeypatch.syspath_prepend(tmp_path)
    output = """\
  ops.py:
    define: [Op]
    imports: [user_savers.save_add, user_savers.save_fast]
    tables:
      SAVERS: {lookup: savers}
      SIZES: {lookup: traits, columns: [size, name], type: tuple}
      HAS_SAVER: {contains: savers}
      BY_TEXT: {parse: Op}
    functions:
      fast_of: {lookup: fast, miss: {throw: ValueError, message: "not {fast}"}}
"""
    module = load_module(generate_outputs(tmp_path, SCHEMA + output) / "ops.py")
    assert module.SAVERS == {0: "add", 1: "add", 2: "fast"}
    assert module.SIZES == {0: (1, "ADD"), 2: (18, "MUL")}
    assert (module.HAS_SAVER, module.BY_TEXT["GPU"], module.fast_of(2)) == ({0, 1, 2}, 1, 7)
    with pytest.raises(ValueError, match=r"^not \{fast\}$"):
        module.fast_of(3)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [((), "ADD1 MUL3 ADD=1 MUL=2 "), (("-DFAST", "-DWITH_GPU"), "ADD1 GPU1 MUL2 ADD=1 MUL=2 ")],
)
def test_list_macro_expands_the_active_rows_in_column_order(tmp_path, flags, expected):
    output = """\
  ops.def:
    tables:
      FOR_EACH_SAVER: {lookup: savers}
      FOR_EACH_SIZE: {lookup: traits, columns: [size, key]}
"""
    generate_outputs(tmp_path, SCHEMA + output)
    write_file(tmp_path / "user.h", USER_HEADER)
    source = """
        #include <stdio.h>
        #include "user.h"
        #include "out/ops.def"
        #define PRINT_SAVER(name, saver) printf(#name "%d ", saver());
        #define PRINT_SIZE(size, name) printf(#name "=%d ", (int)size);
        int main(void) { FOR_EACH_SAVER(PRINT_SAVER) FOR_EACH_SIZE(PRINT_SIZE) return 0; }
    """
    program = compile_program(tmp_path, source, "-DBLOCK_BYTES=2", *flags, std="c99")
    assert run_command(program).stdout == expected


def test_containers_and_extern_definitions_match_the_declarations_of_the_user(tmp_path):
    header = """
        #pragma once
        #include <map>
        #include <stdexcept>
        #include <string>
        #include <vector>
        enum class Op { ADD, MUL };
        extern std::map<Op, const char*> names;
        extern const char* texts[];
        extern const int costs[2];
        int cost_of(Op op);
    """
    write_file(tmp_path / "user.h", header)
    schema = """
        enums: {Op: {c: {style: scoped}, members: {ADD: 0, MUL: 1}}}
        mappings:
          cost: {from: Op, to: int, pairs: {ADD: 1, MUL: 3}}
          inputs: {from: Op, to: [string], pairs: {ADD: [a, b], MUL: []}}
          is_slow: {from: Op, members: [MUL]}
        outputs:
          ops.cc:
            includes: [../user.h]
            linkage: extern
            tables:
              names: {name: Op, type: "std::map<Op, const char*>"}
              texts: {name: Op, type: "const char*[]"}
              costs: {lookup: cost}
            functions:
              cost_of: {lookup: cost, miss: {throw: std::invalid_argument, message: bad op}}
          maps.hpp:
            includes: [../user.h]
            source: maps.cc
            guard: MAPS_HPP
            tables:
              ops: {parse: Op, type: std::unordered_map}
              slow: {lookup: is_slow, type: std::set}
              inputs: {lookup: inputs, type: "std::map<Op, std::vector<std::string>>"}
              rows: {lookup: cost, columns: [to, key]}
    """
    directory = generate_outputs(tmp_path, schema)
    source = """
        #include <cassert>
        #include "out/maps.hpp"
        int main() {
          assert(names[Op::MUL] == std::string("MUL") && *texts[0] == 'A' && costs[1] == 3);
          assert(ops.at(std::string("MUL")) == Op::MUL && slow.count(Op::MUL) && slow.size() == 1);
          assert(inputs.at(Op::ADD).size() == 2 && inputs.at(Op::MUL).empty());
          assert(rows[1].key == Op::MUL && rows[1].to == 3 && cost_of(Op::ADD) == 1);
          try { cost_of(Op(5)); }
          catch (const std::invalid_argument& error) { return *error.what() != 'b'; }
          return 1;
        }
        #ifndef MAPS_HPP
        #error
        #endif
    """
    run_command(compile_program(tmp_path, source, *directory.glob("*.cc")))


@pytest.mark.parametrize(
    ("members", "table", "rule"),
    [
        ("{A: 0, B: 100000}", "{name: E}", "range"),
        ("{A: -1, B: 0}", "{name: E}", "range"),
        ("{A: 0, B: 1}", "{parse: E}", "signature"),
        ("{A: 0, B: 1}", "{name: E, type: std::map}", "signature"),
        ("{A: 0, B: 1}", "{lookup: symbols}", "signature"),
        ("{A: 0, B: 1}", "{lookup: versions}", "signature"),
    ],
)
def test_table_without_a_c_representation_is_a_located_error(tmp_path, members, table, rule):
    schema = f"""
        enums: {{E: {{members: {members}}}}}
        mappings:
          symbols: {{from: E, to: symbol, default: f}}
          versions: {{from: int, to: int, pairs: {{1: {{since: 2, to: 3}}}}}}
        outputs:
          e.h: {{language: c, define: [E], tables: {{t: {table}}}}}
    """
    diagnostics = collect_errors(tmp_path, schema)
    assert (get_rule_ids(diagnostics), diagnostics[0].where.line) == ([rule], 8)


@pytest.mark.parametrize("path", ["ops.h", "ops.hpp", "ops.py"])
def test_inserted_member_adds_one_line_to_each_table_and_name_lookup(tmp_path, path):
    def generate_lines(members):
        output = {
            "define": ["Op"],
            "tables": {"NAMES": {"name": "Op"}},
            "functions": {"f": {"name": "Op"}},
        }
        output |= {"language": "c"} if path == "ops.h" else {}
        enum = {"ids": "auto", "stable": False, "members": members}
        schema = format_yaml({"enums": {"Op": enum}, "outputs": {path: output}})
        text = (generate_outputs(tmp_path, schema) / path).read_text()
        return [line for line in text.splitlines() if "checksum" not in line]

    members = [f"OP_{number:03}" for number in range(224)]
    index = len(members) if path == "ops.py" else 100
    before, after = (
        generate_lines(members),
        generate_lines([*members[:index], "OP_NEW", *members[index:]]),
    )
    changes = [line for line in difflib.ndiff(before, after) if line[0] in "+-"]
    assert [line for line in changes if not re.match(r"\+.*OP_NEW", line)] == []
    assert len(changes) == (2 if path == "ops.py" else 3)


def test_license_comes_first_and_comments_fit_and_includes_are_used(tmp_path):
    reason = "the file format has no such type, so the value is widened when it is saved " * 2
    schema = f"""
        banner: Copyright the authors.
        mappings:
          m: {{doc: "{reason}", from: int, to: int, pairs: {{1: {{to: 2, lossy: "{reason}"}}}}}}
        outputs:
          m.h:
            language: c
            functions: {{f: {{lookup: m, params: {{key: int}}, miss: {{return: 0}}}}}}
    """
    lines = (generate_outputs(tmp_path, schema) / "m.h").read_text().splitlines()
    assert lines[0] == "// Copyright the authors."
    assert max(map(len, lines)) <= 80 and " ".join(lines).count("widened") == 4
    assert not [line for line in lines if "#include" in line]
