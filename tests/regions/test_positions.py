"""A region whose code would be invalid at its position is an error, and nothing is written."""

import pytest

from generator import generate
from tests.output.support import capture_diagnostics
from tests.support import write_file, write_schema

SCHEMA = """\
enums: {Op: {members: {ADD: 0, MUL: 1}}}
mappings: {cost: {from: Op, to: int, pairs: {ADD: 1, MUL: 3}}}
outputs: {%s: {regions: {a: {define: [Op], functions: {cost: {lookup: cost, miss: {return: 0}}}}}}}
"""
C_REGION = "// opmap:begin a\n// opmap:end a\n"
PYTHON_REGION = "# opmap:begin a\n# opmap:end a\n"
INCLUDE, IMPORT = "#include <stdint.h>\n", "import enum\n"


@pytest.mark.parametrize(
    ("path", "text", "rule"),
    [
        ("a.c", C_REGION + INCLUDE, "undefined"),
        ("a.c", f"{INCLUDE}int f(void) {{\n{C_REGION}}}\n", "marker"),
        ("a.c", f"{INCLUDE}struct s {{\n{C_REGION}}};\n", "marker"),
        ("a.c", f"{INCLUDE}int a[] = {{\n{C_REGION}1}};\n", "marker"),
        ("a.cc", f"{INCLUDE}enum class K : int {{\n{C_REGION}}};\n", "marker"),
        ("a.py", PYTHON_REGION + IMPORT, "undefined"),
        ("a.py", f"{IMPORT}X = [\n{PYTHON_REGION}]\n", "marker"),
        ("a.py", f"{IMPORT}@decorator\n{PYTHON_REGION}def f(): ...\n", "marker"),
        ("a.py", f"{IMPORT}  # opmap:begin a\n  # opmap:end a\n", "marker"),
        # `y` would become a statement of the last generated function.
        ("a.py", f"{IMPORT}class A:\n    x = 1\n{PYTHON_REGION}    y = 2\n", "marker"),
    ],
)
def test_region_at_an_invalid_position_is_rejected(tmp_path, path, text, rule):
    host = write_file(tmp_path / "out" / path, text)
    (error,) = capture_diagnostics(generate, write_schema(tmp_path, SCHEMA % path))
    assert (error.rule, error.where.file) == (rule, host)
    assert host.read_text() == text
