"""Python, C and C++ output matches the schema for edge-case names, values and texts."""

import os

import pytest

from tests.drivers import check_program
from tests.edge_case_names import EdgeCaseFixture
from tests.support import (
    CC,
    CXX,
    WARNING_FLAGS,
    assert_black_formatted,
    load_module,
    run_command,
    write_file,
)

SEEDS = range(int(os.environ.get("OPMAP_FUZZ_ROUNDS", "16")))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_language_matches_schema(seed, tmp_path):
    fixture = EdgeCaseFixture(seed)
    output_directory = fixture.generate_outputs(tmp_path)

    for path in output_directory.glob("*.py"):
        source = path.read_text(encoding="utf-8")
        assert_black_formatted(source)
    load_module(output_directory / "reserved.py")
    ids = [member["value"] for member in fixture.members["A"].values()]
    assert list(load_module(output_directory / "callable.py").A) == ids
    check_program(fixture.build_program("python", output_directory), tmp_path)

    for language, compiler, standard, header, unit in (
        ("c", CC, "c99", "reserved.h", "unit.c"),
        ("cpp", CXX, f"c++{fixture.standard}", "reserved.hpp", "unit.cc"),
    ):
        program = fixture.build_program(language, output_directory)
        check_program(program, tmp_path, standard=standard)
        # The GNU dialects and these headers define additional macros, such as `linux` and `DOMAIN`.
        source = f'#include <errno.h>\n#include <math.h>\n#include "out/{header}"\n'
        flags = (f"-std=gnu{standard[1:]}", *WARNING_FLAGS, "-fsyntax-only")
        run_command(compiler, *flags, write_file(tmp_path / unit, source))
