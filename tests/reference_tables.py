"""Reads the reference tables, and checks compiled output against them."""

import csv

from tests.drivers.c import INCLUDE_DIRECTORY
from tests.support import ROOT, compile_program, run_command

GENERATED = ROOT / "generated"
INCLUDE_FLAGS = [f"-I{GENERATED}", f"-I{ROOT / 'tests/stubs'}", f"-I{INCLUDE_DIRECTORY}"]


def read_reference(name, **column_values):
    """Return the rows of table `name` that match `column_values`."""
    with (ROOT / f"tests/reference/{name}.tsv").open() as file:
        rows = csv.DictReader(file, delimiter="\t")
        matches = [row for row in rows if column_values.items() <= row.items()]
    assert matches, f"no row of `{name}` matches {column_values}"
    return matches


def check_conditions(header, conditions, *flags, directory, std="c++11", preamble=""):
    """Compile and run a program that asserts each C expression in `conditions`."""
    body = "".join(f"  CHECK({condition});\n" for condition in conditions)
    source = f'#include "{header}"\n#include "check.h"\n{preamble}\nint main(void) {{\n{body}}}\n'
    run_command(compile_program(directory, source, *INCLUDE_FLAGS, *flags, std=std))
