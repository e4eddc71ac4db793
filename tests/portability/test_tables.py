"""Lookup tables return the same results with each compiler, and on a big-endian target."""

import pytest

from tests.support import WARNING_FLAGS, run_command, write_file
from tests.tables.lookup_fixtures import find_mismatches, generate_program


def build_executable(directory, compiler, std, *flags):
    source = write_file(directory / "main.txt", generate_program(directory, std))
    language, executable = "-xc++" if "++" in std else "-xc", directory / "main"
    run_command(compiler, f"-std={std}", *WARNING_FLAGS, *flags, language, source, "-o", executable)
    return executable


@pytest.mark.parametrize("std", ["c99", "c++17"])
@pytest.mark.parametrize("processor", ["z196", "z13"], ids=["scalar", "vector"])
def test_results_are_correct_on_big_endian_target(tmp_path, processor, std):
    flags = ("-O2", "-static", f"-march={processor}")
    executable = build_executable(tmp_path, "s390x-linux-gnu-g++", std, *flags)
    assert find_mismatches("qemu-s390x", executable) == []


@pytest.mark.parametrize("std", ["c99", "c++11", "c++14", "c++20"])
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_optimized_builds_are_correct_and_warning_free(tmp_path, compiler, std):
    assert find_mismatches(build_executable(tmp_path, compiler, std, "-O2")) == []


@pytest.mark.parametrize("std", ["c99", "c++17"])
def test_results_are_correct_without_byte_order_macro(tmp_path, std):
    assert find_mismatches(build_executable(tmp_path, "g++", std, "-U__BYTE_ORDER__")) == []
