"""Regions compile and run at file scope, in a namespace and in a class."""

import pytest

from generator import generate
from tests.output.support import capture_diagnostics
from tests.support import compile_program, load_module, run_command, write_file, write_schema

# Enough members for hashed and indexed layouts.
MEMBERS = ", ".join(f"OP{index}: {index}" for index in range(12))
DEFINITIONS = f"""
enums:
  Op: {{members: {{{MEMBERS}}}}}
  Mode: {{flags: true, members: {{READ: 1, WRITE: 2}}}}
mappings:
  traits:
    from: Op
    columns: {{size: {{type: int, default: 1}}, is_fast: {{type: bool, default: false}}}}
    pairs: {{OP3: {{size: {{value: 4, sizeof: int32_t}}, is_fast: true}}}}
  handler: {{from: Op, to: symbol, pairs: {{OP1: run_one}}, unsupported: ["*"]}}
"""
C_REGIONS = """
      enums: {define: [Op, Mode], functions: {}}
      code:
        functions:
          get_name: {name: Op, type: const char*, miss: {return: "?"}}
          parse_op: {parse: Op, miss: {return: OP0}}
          is_valid: {valid: Op}
          get_size: {lookup: traits.size, miss: {return: 0}}
          get_traits: {lookup: traits}
          get_handler: {lookup: handler, type: handler_t, miss: {call: get_fallback}}
          set_size: {register: get_size}
"""
TABLE_REGION = "      data: {tables: {kTraits: {lookup: traits}, kNames: {name: Op}}}\n"
C_BODY = """
// opmap:begin enums
// opmap:end enums
typedef int (*handler_t)(void);
static int run_one(void) { return 1; }
static handler_t get_fallback(Op op) { (void)op; return 0; }
// opmap:begin code
// opmap:end code
// opmap:begin data
// opmap:end data
"""
CPP_INCLUDES = "".join(
    f"#include <{name}>\n" for name in ("atomic", "cassert", "cstdint", "cstring", "string")
)
CPP_SCOPES = {
    "file": ("", "", ""),
    "namespace": ("namespace a { inline namespace v1 { namespace {", "}}}", "a::"),
    "linkage": ('extern "C" {', "}", ""),
    "class": (
        "#define API\nnamespace a {\nstruct B {};\nvoid f() { struct C {}; }\n"
        "#if 0\nclass X {\n#else\nclass API [[maybe_unused]] X final : public B {\n#endif\npublic:",
        "};}",
        "a::X::",
    ),
    "template": ("template <class T = int> struct X {", "};", "X<>::"),
}


@pytest.mark.parametrize(
    ("scope", "standard"), [*((name, 17) for name in CPP_SCOPES), ("class", 11), ("linkage", 11)]
)
def test_cpp_region_compiles_and_runs(scope, standard, tmp_path):
    opening, closing, prefix = CPP_SCOPES[scope]
    has_tables = standard == 17
    regions = C_REGIONS + TABLE_REGION * has_tables
    body = f"{DEFINITIONS}outputs:\n  ops.hpp:\n    standard: {standard}\n    regions:{regions}"
    if scope == "linkage":
        # C linkage allows no overloads and no class types in results.
        body = body.replace("Op, Mode]", "Op]").replace("is_valid: {valid: Op}", "")
    host = write_file(tmp_path / "out/ops.hpp", CPP_INCLUDES + opening + C_BODY + closing + "\n")
    generate(write_schema(tmp_path, body))
    table_check = 'assert(@kTraits[3].size == 4 && std::string(@kNames[7]) == "OP7");'
    flags_check = "assert(static_cast<int>(@Mode::READ | @Mode::WRITE) == 3 && @is_valid(3));"
    main = f"""
        #include "{host}"
        int main() {{
          assert(std::string(@get_name(@Op::OP11)) == "OP11");
          assert(@parse_op("OP10"{", 4" * (standard < 17)}) == @Op::OP10);
          assert(@get_traits(@Op::OP3)->is_fast && @get_size(@Op::OP3) == 4);
          assert(@get_handler(@Op::OP1)() == 1 && !@get_handler(@Op::OP2));
          @set_size(@Op::OP3, 9);
          assert(@get_size(@Op::OP3) == 9);
          {table_check * has_tables} {flags_check * (scope != "linkage")}
        }}
    """
    source = main.replace("@", prefix)
    run_command(
        compile_program(
            tmp_path, source, "-Wno-unused-function", "-Wno-attributes", std=f"c++{standard}"
        )
    )


def test_c_region_compiles_and_runs(tmp_path):
    includes = "".join(
        f"#include <{name}.h>\n" for name in ("assert", "stdbool", "stdint", "string")
    )
    main = """int main(void) {
      assert(parse_op("OP10", 4) == Op_OP10 && !strcmp(get_name(Op_OP2), kNames[2]));
      assert(kTraits[3].size == 4 && get_traits(Op_OP3)->is_fast && get_handler(Op_OP1)() == 1);
    }\n"""
    host = write_file(tmp_path / "out/ops.c", includes + C_BODY + main)
    regions = C_REGIONS.replace("set_size: {register: get_size}", "") + TABLE_REGION
    generate(write_schema(tmp_path, f"{DEFINITIONS}outputs:\n  ops.c:\n    regions:{regions}"))
    run_command(compile_program(tmp_path, f'#include "{host}"\n', std="c99"))


def test_region_uses_a_private_nested_enum_and_one_declared_above(tmp_path):
    text = """
        #include <cstdint>
        enum class Level { LOW, HIGH };
        class Machine {
          enum class State { IDLE, BUSY };
          // opmap:begin code
          // opmap:end code
         public:
          static bool is_busy() { return get_level(State::BUSY) == Level::HIGH; }
        };
    """
    host = write_file(tmp_path / "out/ops.hpp", text)
    body = """
        enums:
          State: {import: {file: out/ops.hpp, name: State}}
          Level: {members: {LOW: 0, HIGH: 1}}
        mappings: {level: {from: State, to: Level, pairs: {IDLE: LOW, BUSY: HIGH}}}
        outputs:
          ops.hpp: {regions: {code: {functions: {get_level: {lookup: level, miss: {return: LOW}}}}}}
    """
    generate(write_schema(tmp_path, body))
    main = f'#include "{host}"\nint main() {{ return !Machine::is_busy(); }}\n'
    run_command(compile_program(tmp_path, main))


@pytest.mark.parametrize(
    ("includes", "missing"),
    [
        ("", "`#include <stdint.h>`, `#include <optional>`"),
        ("#include <cstdint>\n/*\n#include <optional>\n*/\n", "`#include <optional>`"),
        ('#include "unknown.h"\n', "`#include <optional>`"),
        ('#include "unknown.h"\nstd::optional<int> x;\n', None),
        ('#include "lib/base.h"\n', None),
    ],
)
def test_missing_include_is_named_unless_it_arrives_indirectly(includes, missing, tmp_path):
    write_file(tmp_path / "include/lib/base.h", '#include "types.h"\n#include <optional>\n')
    write_file(tmp_path / "include/lib/types.h", "#include <inttypes.h>\n")
    write_file(tmp_path / "out/ops.cc", includes + "// opmap:begin a\n// opmap:end a\n")
    regions = "{a: {define: [Op], functions: {get_size: {lookup: traits.size}}}}"
    schema = write_schema(tmp_path, f"{DEFINITIONS}outputs: {{ops.cc: {{regions: {regions}}}}}")
    if missing:
        (error,) = capture_diagnostics(generate, schema)
        needed = error.message.partition("needs ")[2].partition(", which")[0]
        assert (error.rule, set(needed.split(", "))) == ("undefined", set(missing.split(", ")))
    else:
        assert generate(schema).written


PYTHON_SCHEMA = f"""{DEFINITIONS}outputs:
  ops.py:
    regions:
      enums: {{define: [Op, Mode], functions: {{}}}}
      code:
        tables: {{TRAITS: {{lookup: traits}}}}
        functions:
          parse_op: {{parse: Op, miss: {{return: OP0}}}}
          parse_mode: {{parse: Mode}}
          get_traits: {{lookup: traits}}
          get_handler: {{lookup: handler, miss: {{call: get_fallback}}}}
"""
PYTHON_HEAD = """
from enum import IntEnum, IntFlag
from typing import (
    Any,
    NamedTuple,
)
_PARSE_OP = "hand-written"
def run_one():
    return 1
"""
PYTHON_BODY = "# opmap:begin enums\n# opmap:end enums\n# opmap:begin code\n# opmap:end code\n"


@pytest.mark.parametrize("depth", range(3))
def test_python_region_runs_in_nested_classes(depth, tmp_path):
    classes = "".join("\t" * index + "class Scope:\n" for index in range(depth))
    body = "".join("\t" * depth + line for line in PYTHON_BODY.splitlines(keepends=True))
    tail = "def get_fallback(op):\n    return op.name\n"
    host = write_file(tmp_path / "out/ops.py", PYTHON_HEAD + classes + body + tail)
    generate(write_schema(tmp_path, PYTHON_SCHEMA))
    scope = module = load_module(host)
    for _ in range(depth):
        scope = scope.Scope()
    assert (scope.parse_op("OP5"), scope.parse_op("?")) == (5, scope.Op.OP0)
    assert scope.parse_mode("READ|WRITE") == scope.Mode(3)
    assert scope.get_traits(scope.Op.OP3) == scope.TRAITS[3] == (4, True)
    assert (scope.get_handler(scope.Op.OP1)(), scope.get_handler(scope.Op.OP2)) == (1, "OP2")
    assert module._PARSE_OP == "hand-written"


def test_missing_python_import_and_undefined_name_are_reported(tmp_path):
    host = write_file(tmp_path / "out/ops.py", "def run_one(): pass\n" + PYTHON_BODY)
    schema = write_schema(tmp_path, PYTHON_SCHEMA)
    assert "`get_fallback` is not defined" in str(capture_diagnostics(generate, schema))
    write_file(host, "from handlers import run_one, get_fallback\n" + PYTHON_BODY)
    first, second = capture_diagnostics(generate, schema)
    assert "needs `import enum`," in first.message and first.where[:2] == (host, 2)
    assert "`from typing import NamedTuple`" in second.message


def test_python_region_in_an_enum_class_is_rejected(tmp_path):
    text = "import enum\nclass Op(enum.Enum):\n    # opmap:begin a\n    # opmap:end a\n"
    host = write_file(tmp_path / "out/ops.py", text)
    outputs = "outputs: {ops.py: {regions: {a: {tables: {NAMES: {name: Op}}}}}}"
    (error,) = capture_diagnostics(generate, write_schema(tmp_path, DEFINITIONS + outputs))
    assert (error.rule, error.where[:2]) == ("marker", (host, 3))
