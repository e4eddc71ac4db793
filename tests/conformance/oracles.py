"""Runs the reference compilers, and parses their output for expected values."""

import re
from importlib.metadata import distribution
from pathlib import Path

from tests.support import ROOT, run_command

SAMPLES = ROOT.parent / "shared" / "samples"
SAMPLE_INCLUDES = (SAMPLES / "flatbuffers", SAMPLES / "flatbuffers" / "include_test")

_NAMESPACE_OR_ENUM = re.compile(
    r"^namespace (?P<namespace>\w+) \{$|^\}  // namespace \w+$"
    r"|^enum (?P<scoped>class )?(?P<name>\w+) : (?P<type>\w+) \{$(?P<body>.*?)^\};",
    re.MULTILINE | re.DOTALL,
)
# Matches only integer literals, so aliases and std::numeric_limits values are skipped.
_ENUMERATOR = re.compile(
    r"^  (\w+)(?: \[\[deprecated\]\])? = \(?(-?\d+)U?L*( - 1LL)?\b", re.MULTILINE
)


def get_onnx_proto() -> Path:
    return Path(str(distribution("onnx").locate_file("onnx/onnx.proto")))


def run_flatc(*arguments: object, output_directory: Path) -> None:
    includes = [argument for directory in SAMPLE_INCLUDES for argument in ("-I", directory)]
    run_command("flatc", "-o", output_directory, *includes, *arguments)


def parse_generated_enums(header: Path) -> dict[str, tuple[str, dict[str, int]]]:
    """Return the type and the enumerators of each enum in generated C++, fully qualified."""
    enums = {}
    namespaces: list[str] = []
    for match in _NAMESPACE_OR_ENUM.finditer(header.read_text(encoding="utf-8")):
        if match["namespace"]:
            namespaces.append(match["namespace"])
        elif not match["name"]:
            namespaces.pop()
        else:
            name = "::".join([*namespaces, match["name"]])
            scope = [name] if match["scoped"] else namespaces
            members = {
                "::".join([*scope, member]): int(value) - bool(minus_one)
                for member, value, minus_one in _ENUMERATOR.findall(match["body"])
            }
            enums[name] = (match["type"].removesuffix("_t"), members)
    return enums


def evaluate_with_gcc(header: Path, names: list[str], directory: Path) -> dict[str, int]:
    statements = "".join(f'printf("%lld\\n", (long long)({name}));\n' for name in names)
    program = f'#include <stdio.h>\n#include "{header}"\nint main(void) {{\n{statements}}}\n'
    (directory / "values.c").write_text(program)
    run_command("gcc", "values.c", "-o", "values", cwd=directory)
    return dict(zip(names, map(int, run_command(directory / "values").stdout.split()), strict=True))
