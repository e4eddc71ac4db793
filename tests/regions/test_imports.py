"""A schema can import a file that it writes into, and never reads its own regions."""

import pytest

from generator import check, generate
from tests.output.support import capture_diagnostics, replace_text
from tests.support import get_rule_ids, load_module, write_file, write_schema

MARKERS = "// opmap:begin gen\n// opmap:end gen\n"


def create_schema(directory, source, region):
    body = f"""
        enums:
          Op: {{import: {source}}}
          Kind: {{members: {{FAST: 7}}, c: {{style: macros, member: OP_KIND_*}}}}
          Mode: {{members: {{ON: 1, OFF: 5}}}}
        outputs:
          ops.h: {{language: cpp, regions: {{gen: {region}}}}}
          ops.py: {{define: [Op], functions: {{}}}}
    """
    return write_schema(directory, body)


def get_members(directory):
    return {member.name: member.value for member in load_module(directory / "out/ops.py").Op}


@pytest.mark.parametrize("imported", ["ops.h", "all.h", "link.h"])
def test_generated_macros_are_not_imported(imported, tmp_path):
    write_file(tmp_path / "out/ops.h", "#include <stdint.h>\n#define OP_ADD 1\n" + MARKERS)
    write_file(tmp_path / "out/all.h", '#include "../out/link.h"\n')
    (tmp_path / "out/link.h").symlink_to("ops.h")
    source = f"{{file: out/{imported}, macros: OP_*}}"
    schema = create_schema(tmp_path, source, "{define: [Kind], functions: {}}")
    generate(schema)
    assert "#define OP_KIND_FAST" in (tmp_path / "out/ops.h").read_text()
    check(schema)
    assert get_members(tmp_path) == {"ADD": 1}
    # The run that drops the region does not read it either.
    replace_text(schema, "ops.h: {", "# ")
    generate(schema)
    check(schema)


@pytest.mark.parametrize("source", ["name: Op", "macros: ID_*"])
def test_header_that_needs_its_region_is_imported_when_empty_and_when_stale(source, tmp_path):
    text = f"""#include <cstdint>\n{MARKERS}struct Config {{ Mode mode = Mode::ON; }};
        enum class Op {{ ADD = 1, MUL = ADD + 1, }};\n#define ID_ADD 1\n#define ID_MUL 2
        constexpr Mode kDefault = Mode::OFF;\n"""
    host = write_file(tmp_path / "out/ops.h", text)
    schema = create_schema(
        tmp_path, f"{{file: out/ops.h, {source}}}", "{define: [Mode], functions: {}}"
    )
    generate(schema)
    assert get_members(tmp_path) == {"ADD": 1, "MUL": 2}
    replace_text(host, "ON = 1,", "ON = undeclared,")
    generate(schema, force=True)
    check(schema)


@pytest.mark.parametrize(
    "code",
    [
        "enum Op { ADD = int(Mode::OFF) };",
        "constexpr int kBase = int(Mode::OFF);\nenum Op { NOP, ADD = kBase };",
        "constexpr Mode kBase = Mode::OFF;\nenum Op { NOP, ADD = int(kBase) };",
        "struct Config { Mode mode[2]; };\nenum Op { NOP, ADD = sizeof(Config) };",
        "enum Base { FIRST = int(Mode::OFF), NEXT };\nenum Op { ADD = NEXT };",
        "using Alias = Mode;\nenum Op { NOP, ADD = sizeof(Alias) };",
        '#include "missing.h"\nenum Op { ADD };',
    ],
)
def test_enum_that_depends_on_a_region_or_a_missing_header_is_rejected(code, tmp_path):
    write_file(tmp_path / "out/ops.h", f"#include <cstdint>\n{MARKERS}{code}\n")
    schema = create_schema(
        tmp_path, "{file: out/ops.h, name: Op}", "{define: [Mode], functions: {}}"
    )
    assert get_rule_ids(capture_diagnostics(generate, schema)) == ["import"]


def test_python_module_is_imported_without_its_region(tmp_path):
    text = "OP_ADD = 1\nclass Empty:\n    # opmap:begin a\n    # opmap:end a\n"
    text += "# opmap:begin b\n# opmap:end b\n"
    host = write_file(tmp_path / "out/ops.py", text)
    body = """
        enums: {Op: {import: {file: out/ops.py, macros: OP_*}}}
        outputs:
          ops.py:
            regions: {a: {tables: {NAMES: {name: Op}}}, b: {tables: {OP_COUNT: {count: Op}}}}
    """
    schema = write_schema(tmp_path, body)
    generate(schema)
    check(schema)
    module = load_module(host)
    assert (module.OP_COUNT, module.Empty.NAMES) == (1, {1: "ADD"})


@pytest.mark.parametrize("value", ["int(Mode::OFF)", "sizeof(Config)", "NEXT", "kBase"])
def test_macro_that_depends_on_a_region_is_rejected(value, tmp_path):
    code = f"""struct Config {{ Mode mode[2]; }};\nenum {{ FIRST = int(Mode::OFF), NEXT }};
        constexpr int kBase = int(Mode::OFF);\n#define ID_NOP 9\n#define ID_ADD {value}\n"""
    write_file(tmp_path / "out/ops.h", f"#include <cstdint>\n{MARKERS}{code}")
    source = "{file: out/ops.h, macros: ID_*}"
    schema = create_schema(tmp_path, source, "{define: [Mode], functions: {}}")
    assert get_rule_ids(capture_diagnostics(generate, schema)) == ["import"]


def test_enum_that_tests_a_generated_macro_is_rejected(tmp_path):
    code = "enum Op {\n#if OP_KIND_FAST > 1\n  FUSED,\n#endif\n  ADD };\n"
    host = write_file(tmp_path / "out/ops.h", f"#include <stdint.h>\n{MARKERS}enum Op {{ ADD }};\n")
    region = "{define: [Kind], functions: {}}"
    schema = create_schema(tmp_path, "{file: out/ops.h, name: Op}", region)
    generate(schema)
    replace_text(host, "enum Op { ADD };\n", code)
    (error,) = capture_diagnostics(check, schema)
    assert error.message == "member `ADD` depends on the generated `OP_KIND_FAST`"
