"""Every golden and shipped output, under each compiler, standard and target."""

import os
import sys
from typing import NamedTuple

import pytest
import yaml

from generator import generate
from tests.drivers import DRIVERS, check_program
from tests.edge_case_names import EdgeCaseFixture
from tests.golden_cases import CASES, GOLDEN, get_case_id, list_programs
from tests.reference_tables import GENERATED, INCLUDE_FLAGS
from tests.support import (
    ROOT,
    SANITIZER_FLAGS,
    WARNING_FLAGS,
    load_module,
    run_command,
    write_file,
    write_schema,
)


class Toolchain(NamedTuple):
    c_compiler: str
    cpp_compiler: str
    flags: tuple
    # Additional flags for C++ that does not throw.
    cpp_flags: tuple = ()
    emulator: tuple = ()


STANDARDS = {"c": ["c99", "c11", "c17"], "c++": ["c++11", "c++14", "c++17", "c++20"]}
RUN_TOOLCHAINS = {
    "gcc": Toolchain("gcc", "g++", ("-O1", *SANITIZER_FLAGS)),
    "clang": Toolchain("clang", "clang++", ("-O1", *SANITIZER_FLAGS)),
    "s390x": Toolchain(
        "s390x-linux-gnu-gcc", "s390x-linux-gnu-g++", ("-O2", "-static"), emulator=("qemu-s390x",)
    ),
}
EMBEDDED_FLAGS = ("-fno-exceptions", "-fno-rtti")
COMPILE_TOOLCHAINS = {
    "gcc": Toolchain("gcc", "g++", ("-O2",), EMBEDDED_FLAGS),
    "clang": Toolchain("clang", "clang++", ("-O2",), EMBEDDED_FLAGS),
    "arm": Toolchain(
        "arm-none-eabi-gcc", "arm-none-eabi-g++", ("-Os", "-mcpu=cortex-m4"), EMBEDDED_FLAGS
    ),
    "mingw": Toolchain(
        "x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-g++", ("-include", "windows.h")
    ),
}
# One translation unit per oldest standard. The shipped C headers are also valid C++.
SHIPPED_FILES = {
    "c99": ["tengine/tm2_ops.h", "tengine/tm2_op_names.h"],
    "c++11": [
        "tengine/tm2_op_names.h",
        "tengine/tm2_op_str.cpp",
        "tflite/enum_mapping.h",
        "tensorflow/hexagon_ops_definitions.h",
    ],
    "c++14": ["tensorflow/experimental/hexagon_ops_definitions.h"],
}


def list_standards_since(oldest):
    standards = STANDARDS[oldest.rstrip("0123456789")]
    return standards[standards.index(oldest) :]


def write_translation_unit(directory, std, *files):
    text = "".join(f'#include "{file}"\n' for file in files)
    return write_file(directory / ("unit.cc" if "++" in std else "unit.c"), text)


def compile_object(target, std, unit, *includes, throws=False):
    toolchain = COMPILE_TOOLCHAINS[target]
    cpp_command = (toolchain.cpp_compiler, *(() if throws else toolchain.cpp_flags))
    command = cpp_command if "++" in std else (toolchain.c_compiler,)
    flags = (f"-std={std}", *WARNING_FLAGS, *toolchain.flags, *includes)
    run_command(*command, *flags, "-c", unit, "-o", os.devnull)


@pytest.mark.parametrize("target", RUN_TOOLCHAINS)
@pytest.mark.parametrize("program", list_programs("c", "cpp"), ids=str)
def test_results_are_correct_in_every_standard(program, target, tmp_path):
    toolchain = RUN_TOOLCHAINS[target]
    compiler = toolchain.c_compiler if program.language == "c" else toolchain.cpp_compiler
    options = {"compiler": compiler, "flags": toolchain.flags, "emulator": toolchain.emulator}
    standards = list_standards_since(DRIVERS[program.language](program).standard)
    for standard in standards[:1] if toolchain.emulator else standards:
        check_program(program, tmp_path, standard=standard, **options)


@pytest.mark.parametrize("target", COMPILE_TOOLCHAINS)
@pytest.mark.parametrize("case", CASES, ids=get_case_id)
def test_each_output_is_self_contained(case, target, tmp_path):
    outputs = yaml.safe_load((case / "ops.yaml").read_bytes())["outputs"]
    for path, output in outputs.items():
        if path.endswith(".hpp"):
            standards = list_standards_since(f"c++{output.get('standard', 17)}")
        elif path.endswith(".h"):
            # C++ has no array designators.
            standards = ["c99", "c11"] if "tables" in output else ["c99", "c++11", "c++20"]
        else:
            continue
        file = case / "expected" / output.get("source", path)
        for std in standards:
            unit, includes = (
                write_translation_unit(tmp_path, std, file),
                (f"-I{case}", f"-I{case}/expected"),
            )
            compile_object(target, std, unit, *includes, throws="throw " in file.read_text())


@pytest.mark.parametrize("target", COMPILE_TOOLCHAINS)
@pytest.mark.parametrize("oldest", SHIPPED_FILES)
def test_shipped_headers_share_a_translation_unit(oldest, target, tmp_path):
    for std in list_standards_since(oldest):
        compile_object(
            target,
            std,
            write_translation_unit(tmp_path, std, *SHIPPED_FILES[oldest]),
            *INCLUDE_FLAGS,
        )


@pytest.mark.parametrize("program", list_programs("c", "cpp"), ids=str)
def test_headers_link_from_multiple_translation_units(program, tmp_path):
    standard = DRIVERS[program.language](program).standard
    second_unit = write_translation_unit(tmp_path, standard, "stdio.h", *program.files)
    check_program(program, tmp_path, flags=[second_unit])


@pytest.mark.parametrize("seed", range(100, 112))
def test_edge_case_names_compile_with_clang_and_after_windows_h(seed, tmp_path):
    fixture = EdgeCaseFixture(seed)
    out = fixture.generate_outputs(tmp_path)
    for header in (*out.glob("*.h"), *out.glob("*.hpp")):
        std = "c99" if header.suffix == ".h" else f"c++{fixture.standard}"
        for target in ("clang", "mingw"):
            compile_object(target, std, write_translation_unit(tmp_path, std, header))
    for module in out.glob("*.py"):
        run_command("python3.9", "-B", module)


@pytest.mark.parametrize("python", ["python3.9", sys.executable], ids=["oldest", "current"])
def test_python_output_runs_on_supported_versions(python, tmp_path):
    for program in list_programs("python"):
        check_program(program, tmp_path, interpreter=python)
    for module in GENERATED.glob("*/*.py"):
        run_command(python, "-B", "-W", "error", module)


def test_concurrent_registration_has_no_data_race(tmp_path):
    source = """
        #include <thread>
        #include <vector>
        #include "check.h"
        #include "tengine/tm2_op_str.cpp"
        using namespace TEngine::TMSerializer2;

        int main() {
          std::vector<std::thread> threads;
          for (uint32_t first = 1000; first < 9000; first += 1000) {
            threads.emplace_back([first] {
              for (uint32_t id = first; id < first + 100; ++id) {
                AddOpStr(id, std::to_string(id));
                CHECK(GetOpStr(id) == std::to_string(id) && GetOpStr(0) == "Accuracy");
              }
            });
          }
          for (auto& thread : threads) thread.join();
          for (uint32_t id = 1000; id < 9000; ++id) CHECK(GetOpStr(id).empty() == (id % 1000 > 99));
        }
    """
    main = write_file(tmp_path / "main.cc", source)
    run_command("g++", "-O1", "-fsanitize=thread", *INCLUDE_FLAGS, main, "-o", tmp_path / "main")
    assert run_command(tmp_path / "main").stderr == ""


def test_flatc_reads_the_same_ids_from_fbs_output(tmp_path):
    names = (ROOT / "tests/golden/names/ops.yaml").read_text()
    enums = names[names.index("enums:") : names.index("outputs:")]
    output = "outputs: {names.fbs: {define: [Word, Tiny, Signed, Unsigned, Gappy]}}"
    generate(write_schema(tmp_path, enums + output))
    files = (tmp_path / "out/names.fbs", GOLDEN / "formats/expected/ops.fbs")
    run_command("flatc", "--python", "-o", tmp_path, *files)
    assert load_module(tmp_path / "Unsigned.py").Unsigned.TOP == 2**64 - 1
    assert load_module(tmp_path / "Word.py").Word.QUOTED == 20
