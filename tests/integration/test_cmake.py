"""The example CMake project, with each CMake generator."""

import re
import shutil

import pytest

from tests.output.support import replace_text
from tests.regions.support import create_project
from tests.support import ROOT, run_command, write_file, write_schema

BUILD_STEP = "Running opmap|Building|Linking"


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_build_regenerates_only_after_an_input_changes(generator, tmp_path):
    source, build_directory = (
        shutil.copytree(ROOT / "examples/cmake", tmp_path / "a b"),
        tmp_path / "c d",
    )

    def run_build(**options):
        result = run_command("cmake", "--build", build_directory, **options)
        return result.stdout + result.stderr

    run_command("cmake", "-S", source, "-B", build_directory, "-G", generator)
    run_build()
    assert run_command(build_directory / "list_ops").stdout.split() == ["ADD", "MUL", "RELU"]
    assert not re.search(BUILD_STEP, run_build())

    replace_text(source / "vendor.h", "VENDOR_RELU", "VENDOR_RELU, VENDOR_GELU")
    assert "Running opmap" in run_build()
    assert run_command(build_directory / "list_ops").stdout.split() == [
        "ADD",
        "MUL",
        "RELU",
        "GELU",
    ]
    assert not re.search(BUILD_STEP, run_build())

    (header,) = build_directory.glob("op_names/*.h")
    header.unlink()
    assert "Running opmap" in run_build() and header.exists()
    assert not re.search(BUILD_STEP, run_build())

    replace_text(source / "ops.yaml", "op_names.c", "renamed.c")
    assert "renamed.c" in run_build()

    replace_text(source / "vendor.h", "VENDOR_MUL", "VENDOR_SUB, VENDOR_MUL")
    assert "error[renumbered]" in run_build(check=False)


@pytest.mark.parametrize(
    ("options", "minimum"), [("", 201703), ("source: ops.cc, ", 201703), ("standard: 20, ", 202002)]
)
def test_target_requires_the_standard_of_its_outputs(options, minimum, tmp_path):
    snippet = re.search(r"(?s)```cmake\n(.*?)```", (ROOT / "docs/integrating.md").read_text())[1]
    prologue = (
        "cmake_minimum_required(VERSION 3.21)\nproject(app CXX)\nadd_executable(app main.cc)\n"
    )
    write_file(tmp_path / "CMakeLists.txt", prologue + snippet)
    outputs = f"ops.hpp: {{{options}define: [Op]}}, ops.h: {{language: c, define: [Op]}}"
    write_schema(tmp_path, f"enums: {{Op: {{members: {{ADD: 0}}}}}}\noutputs: {{{outputs}}}")
    main = f'#include "ops.hpp"\nstatic_assert(__cplusplus >= {minimum});\nint main() {{}}\n'
    write_file(tmp_path / "main.cc", main)
    settings = ["-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_CXX_STANDARD=11"]
    run_command("cmake", "-S", tmp_path, "-B", tmp_path / "build", "-G", "Ninja", *settings)
    run_command("cmake", "--build", tmp_path / "build")
    run_command(tmp_path / "build/app")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_build_fills_a_region_and_clean_keeps_its_file(generator, tmp_path):
    schema, host = create_project(tmp_path)
    snippet = re.search(r"(?s)```cmake\n(.*?)```", (ROOT / "docs/integrating.md").read_text())[1]
    snippet = snippet.replace("ops.yaml)", 'ops.yaml OUT "${CMAKE_SOURCE_DIR}/out")')
    prologue = (
        "cmake_minimum_required(VERSION 3.21)\nproject(app CXX)\nadd_executable(app main.cc)\n"
    )
    write_file(tmp_path / "CMakeLists.txt", prologue + snippet)
    write_file(tmp_path / "main.cc", '#include "ops.hpp"\nint main() { return int(Op::ADD); }\n')
    build = ("cmake", "--build", tmp_path / "build")
    run_command("cmake", "-S", tmp_path, "-B", tmp_path / "build", "-G", generator)
    run_command(*build)
    replace_text(schema, "ADD: 0", "ADD: 0, MUL: 1")
    run_command(*build)
    run_command(*build, "--target", "clean")
    assert "MUL = 1" in host.read_text()
