"""The layout of a lookup changes neither its behavior nor its link-time requirements."""

import pytest

from tests.support import (
    CC,
    CXX,
    WARNING_FLAGS,
    compile_program,
    format_yaml,
    generate_outputs,
    run_command,
    write_file,
)
from tests.tables.lookup_fixtures import LAYOUTS

IDS = {f"OP{n}": n * n * 100 - 300 for n in range(12)}
OP = {"members": IDS}
COST = {"from": "Op", "to": "int", "pairs": {name: index for index, name in enumerate(IDS)}}

USER_HEADER = """
    #pragma once
    #include <string>
    enum Status { kOk, kError };
    inline int miss_count = 0;
    inline const int kUnknown = std::stoi("77");
    template <class... Key> int count_miss(Key...) { return ++miss_count; }
"""
FUNCTIONS = {
    "plain": {"parse": "Op"},
    "member": {"parse": "Op", "miss": {"return": "OP3"}},
    "wrapped": {"lookup": "cost", "type": "uint32_t", "miss": {"return": -1}},
    "terminated": {"parse": "Op", "params": {"text": "const char*"}},
    "owned": {"name": "Op", "type": "std::string", "miss": {"return": "?", "call": "count_miss"}},
    "by_id": {"name": "Op", "params": {"id": "int64_t"}},
    "narrow": {"name": "Op", "params": {"id": "uint16_t"}},
    "throwing": {"lookup": "cost", "miss": "throw"},
    "constant": {"lookup": "cost", "miss": {"return": {"constant": "kUnknown"}}},
    "callback": {"lookup": "cost", "miss": {"call": "count_miss"}},
    "status": {"lookup": "cost", "type": "Status", "status": {"ok": "kOk", "miss": "kError"}},
    "has": {"contains": "cost"},
    "is_op": {"valid": "Op"},
    "add": {"register": "plain"},
}
ASSERTIONS = """
    {
      const Op unknown = static_cast<Op>(1);
      int out = -9;
      miss_count = 0;
      assert(plain("OP2") == Op::OP2 && !plain("OP12") && !plain({}));
      assert(member("OP11") == Op::OP11 && member("op11") == Op::OP3);
      assert(wrapped(Op::OP2) == 2 && wrapped(unknown) == 0xffffffff);
      assert(terminated("OP2") == Op::OP2 && !terminated("OP") && !terminated(nullptr));
      assert(owned(Op::OP0) == "OP0" && miss_count == 0);
      assert(owned(unknown) == "?" && miss_count == 1);
      assert(by_id(-300) == "OP0" && !by_id(100 + (1LL << 32)));
      assert(narrow(65236) == "OP0");
      assert(throwing(Op::OP5) == 5);
      try { throwing(unknown); assert(false); } catch (const std::out_of_range&) {}
      assert(constant(Op::OP5) == 5 && constant(unknown) == 77);
      assert(callback(Op::OP5) == 5 && callback(unknown) == 2);
      assert(status(unknown, &out) == kError && out == -9);
      assert(status(Op::OP5, &out) == kOk && out == 5);
      assert(has(Op::OP11) && !has(unknown) && is_op(-200) && !is_op(0));
      add("OP2", Op::OP7);
      assert(plain("OP2") == Op::OP7 && plain("OP3") == Op::OP3);
    }
"""


def make_output(layout, source):
    return {
        "namespace": f"with_{layout}",
        "layout": layout,
        "includes": ["../user.h"],
        "define": ["Op"],
        "functions": FUNCTIONS,
        **({"source": source} if source else {}),
    }


@pytest.mark.parametrize("split", [False, True], ids=["header", "header and source"])
def test_every_signature_behaves_identically_in_every_layout(tmp_path, split):
    write_file(tmp_path / "user.h", USER_HEADER)
    outputs = {
        f"{layout}.hpp": make_output(layout, f"{layout}.cc" if split else None)
        for layout in LAYOUTS
    }
    sections = {"enums": {"Op": OP}, "mappings": {"cost": COST}, "outputs": outputs}
    out = generate_outputs(tmp_path, format_yaml(sections))
    source = "#include <cassert>\n#include <stdexcept>\n"
    source += "".join(f'#include "out/{layout}.hpp"\n' for layout in LAYOUTS)
    blocks = (f"{{ using namespace with_{layout}; {ASSERTIONS} }}" for layout in LAYOUTS)
    run_command(
        compile_program(tmp_path, f"{source}int main() {{ {''.join(blocks)} }}", *out.glob("*.cc"))
    )


@pytest.mark.parametrize("split", [False, True], ids=["header", "header and source"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_switch_layout_compiles_to_a_branch_per_key(tmp_path, layout, split):
    def measure_code_size(member_count):
        directory = tmp_path / str(member_count)
        write_file(directory / "user.h", USER_HEADER)
        ids = {f"OP{n}": n * n for n in range(member_count)}
        sections = {
            "enums": {"Op": {"members": ids}},
            "mappings": {"cost": COST | {"pairs": {name: n for n, name in enumerate(ids)}}},
            "outputs": {"op.hpp": make_output(layout, "op.cc" if split else None)},
        }
        generate_outputs(directory, format_yaml(sections))
        # Taking each address makes the compiler emit the inline functions.
        source = f'#include "out/op.{"cc" if split else "hpp"}"\nusing namespace with_{layout};\n'
        source += (
            f"template <class... F> void use(F...) {{}}\nvoid use_all() {{ use({addresses}); }}"
        )
        unit, object_file = write_file(directory / "unit.cc", source), directory / "unit.o"
        run_command(CXX, "-std=c++17", "-O0", "-c", unit, "-o", object_file)
        lines = run_command("size", "-A", object_file).stdout.splitlines()
        return sum(int(line.split()[1]) for line in lines if line.startswith(".text"))

    # `is_op` is overloaded, so it has no unique address.
    addresses = ", ".join(f"&{name}" for name in FUNCTIONS if name != "is_op")
    bytes_per_key = (measure_code_size(212) - measure_code_size(12)) / 200
    # A single function that branches on every key takes index least 8 bytes per key.
    assert (bytes_per_key > 8) == (layout == "switch"), bytes_per_key


@pytest.mark.parametrize("layout", ["auto", "compact"])
@pytest.mark.parametrize("standard", [14, 17, 20])
def test_tables_work_in_constant_expressions(tmp_path, standard, layout):
    functions = {
        "name": {"name": "Op"},
        "parse": {"parse": "Op", "miss": {"return": "OP0"}},
    }
    output = {"standard": standard, "layout": layout, "define": ["Op"], "functions": functions}
    enum = {"members": IDS | {"A_RATHER_LONG_NAME": 1, "N": 2}}
    generate_outputs(tmp_path, format_yaml({"enums": {"Op": enum}, "outputs": {"op.hpp": output}}))
    assertions = {
        14: """name(Op::OP7)[2] == '7' && parse("N", 1) == Op::N && parse("OP99", 4) == Op::OP0""",
        17: 'name(Op::OP7) == "OP7" && parse("A_RATHER_LONG_NAME") == Op::A_RATHER_LONG_NAME',
    }
    assertion = assertions[min(standard, 17)]
    source = f'#include "out/op.hpp"\nstatic_assert({assertion}, "");\nint main() {{}}'
    run_command(compile_program(tmp_path, source, std=f"c++{standard}"))


@pytest.mark.parametrize("standard", [11, 17])
def test_headers_with_overloaded_function_names_link_together(tmp_path, standard):
    functions = {
        enum: {"text": {"name": enum, "type": "const char*", "miss": {"return": ""}}}
        for enum in ("Op", "Other")
    }
    sections = {
        "enums": {"Op": OP, "Other": {"members": {f"X{n}": n for n in range(9)}}},
        "outputs": {
            f"{enum}.hpp": {"standard": standard, "define": [enum], "functions": functions[enum]}
            for enum in functions
        },
    }
    generate_outputs(tmp_path, format_yaml(sections))
    includes = '#include "out/Op.hpp"\n#include "out/Other.hpp"\n'
    second = write_file(
        tmp_path / "second.cc", includes + "const char* get_text() { return text(Op::OP1); }"
    )
    main = """
        const char* get_text();
        int main() { return get_text() != text(Op::OP1) || *text(Other::X1) != 'X'; }
    """
    run_command(compile_program(tmp_path, includes + main, second, "-O2", std=f"c++{standard}"))


@pytest.mark.parametrize("layout", ["auto", "compact"])
@pytest.mark.parametrize("std", ["c99", "c++11", "c++17"])
def test_shared_library_needs_no_relocation_import_or_writable_data(tmp_path, std, layout):
    functions = {
        "name": {"name": "Op", "type": "const char*", "miss": {"return": ""}},
        "parse": {
            "parse": "Op",
            "params": {"text": "const char*", "length": "size_t"},
            "miss": {"return": "OP0"},
        },
    }
    language = {"language": "cpp", "standard": std[3:]} if "++" in std else {"language": "c"}
    output = {**language, "layout": layout, "define": ["Op"], "functions": functions}
    generate_outputs(tmp_path, format_yaml({"enums": {"Op": OP}, "outputs": {"op.h": output}}))
    source = """
        #include "out/op.h"
        const char* normalize(const char* text, size_t size) { return name(parse(text, size)); }
    """
    compiler, suffix = (CXX, "cc") if "++" in std else (CC, "c")
    flags = (f"-std={std}", "-O2", "-fPIC", "-shared", "-nostdlib", "-fno-stack-protector")
    run_command(
        compiler,
        *flags,
        *WARNING_FLAGS,
        write_file(tmp_path / f"lib.{suffix}", source),
        "-o",
        tmp_path / "lib.so",
    )
    sections = run_command("size", "-A", tmp_path / "lib.so").stdout
    assert ".rodata" in sections
    assert not [name for name in (".rela", ".data", ".bss", ".init_array") if name in sections]


@pytest.mark.parametrize("std", ["c99", "c++17"])
def test_table_of_external_enum_fails_to_compile_when_ids_change(tmp_path, std):
    def write_header(ids):
        members = ", ".join(f"k{name} = {id_}" for name, id_ in ids.items())
        write_file(tmp_path / "external.h", f"typedef enum {{ {members} }} Op;\n")

    output = {
        "language": "cpp" if "++" in std else "c",
        "includes": ["../external.h"],
        "functions": {"name": {"name": "Op"}},
    }
    enum = OP | {"c": {"style": "plain", "member": "k*"}}
    generate_outputs(tmp_path, format_yaml({"enums": {"Op": enum}, "outputs": {"op.h": output}}))
    source = '#include "out/op.h"\nint main(void) { return !name(kOP4); }'
    write_header(IDS)
    run_command(compile_program(tmp_path, source, std=std))
    write_header(IDS | {"OP4": 4})
    with pytest.raises(AssertionError, match="OP4"):
        compile_program(tmp_path, source, std=std)


@pytest.mark.parametrize(
    "enum", [OP | {"partial": True}, {"members": list(IDS)}], ids=["partial", "names only"]
)
def test_enum_with_unknown_ids_is_looked_up_by_enumerator(tmp_path, enum):
    members = ", ".join(f"{name} = {value}" for name, value in IDS.items())
    write_file(tmp_path / "external.h", f"enum class Op {{ EXTRA, {members} }};\n")
    output = {"includes": ["../external.h"], "functions": {"name": {"name": "Op"}}}
    enum = enum | {"c": {"style": "scoped"}}
    generate_outputs(tmp_path, format_yaml({"enums": {"Op": enum}, "outputs": {"op.hpp": output}}))
    source = (
        '#include "out/op.hpp"\nint main() { return name(Op::OP4) != "OP4" || name(Op::EXTRA); }'
    )
    run_command(compile_program(tmp_path, source))


def test_custom_result_type_is_constructed_from_stored_value(tmp_path):
    write_file(tmp_path / "user.h", "struct Boxed { Boxed(int n) : number(n) {} int number; };\n")
    function = {"lookup": "cost", "type": "Boxed", "miss": {"return": -1}}
    output = {
        "class": "Costs",
        "includes": ["../user.h"],
        "define": ["Op"],
        "functions": {"get_cost": function},
    }
    sections = {"enums": {"Op": OP}, "mappings": {"cost": COST}, "outputs": {"op.hpp": output}}
    generate_outputs(tmp_path, format_yaml(sections))
    condition = "Costs::get_cost(Op::OP9).number == 9 && Costs::get_cost(Op{}).number == -1"
    main = f"int main() {{ return !({condition}); }}"
    run_command(compile_program(tmp_path, f'#include "out/op.hpp"\n{main}'))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("type_", ["uint8_t", "uint64_t", "unsigned int", "size_t"])
def test_miss_of_minus_one_is_maximum_of_unsigned_type(tmp_path, type_, layout):
    function = {"lookup": "cost", "type": type_, "miss": {"return": -1}, "layout": layout}
    output = {"language": "c", "define": ["Op"], "functions": {"get_cost": function}}
    sections = {"enums": {"Op": OP}, "mappings": {"cost": COST}, "outputs": {"op.h": output}}
    generate_outputs(tmp_path, format_yaml(sections))
    main = f"int main(void) {{ return get_cost(Op_OP9) != 9 || ({type_})(get_cost(1) + 1u) != 0; }}"
    run_command(compile_program(tmp_path, f'#include "out/op.h"\n{main}\n', std="c99"))
