"""Adopts third-party tables from outside the project, and compares original and generated code."""

import re
import shutil
from collections import Counter

from generator import generate
from generator.commands.adopt import adopt
from tests.support import ROOT, compile_program, load_module, run_command, write_file

ORIGINALS = ROOT.parent / "shared" / "originals"


def adopt_original(directory, original, name):
    """Adopt a copy of `original`; return the copy, the result and the generated file."""
    source = shutil.copy(ORIGINALS / original, directory / name)
    result = adopt([source], directory / "ops.yaml")
    generate(directory / "ops.yaml")
    return source, result, next((directory / "generated").glob("*_tables.*"))


def test_dsp_ops_class_is_equivalent_and_stray_quote_is_reported(tmp_path):
    source, result, generated = adopt_original(tmp_path, "mace_dsp_ops.py.txt", "dsp_ops.py")
    (diagnostic,) = result.diagnostics
    assert (diagnostic.rule, diagnostic.where.line) == ("punctuation", 4)
    assert 'INPUT"' in diagnostic.message
    old, new = (load_module(path).DspOps() for path in (source, generated))
    assert len(old.dsp_ops) == 49
    assert new.dsp_ops == old.dsp_ops
    assert {op: new.map_nn_op(op) for op in old.dsp_ops if new.has_op(op)} == old.dsp_ops
    assert not new.has_op("Nop")


def test_enum_mappings_are_equivalent_and_defects_are_reported(tmp_path):
    source, result, generated = adopt_original(tmp_path, "enum_mapping.h.txt", "enum_mapping.h")
    assert (result.adopted_count, result.skipped_count) == (8, 0)
    assert Counter(diagnostic.rule for diagnostic in result.diagnostics) == {
        "loss": 4,
        "falls-off": 6,
    }
    code = re.sub(r"//.*", "", source.read_text())
    keys, targets, calls = [], [], []
    for target, name, key, body in re.findall(r"(?s)inline (\w+)\s+(\w+)\(\s*(\w+)(.*?)\n}", code):
        cases = re.findall(r"case (\w+):", body)
        # Sorted, so that keys and results do not have equal values by coincidence.
        results = sorted(set(re.findall(r"return (\w+);", body)))
        keys.append(f"enum {key} {{ {', '.join(cases)} }};")
        targets.append(f"namespace tflite {{ enum {target} {{ {', '.join(results)} }}; }}")
        calls += (f'printf("%d\\n", tflite::{name}({case}));' for case in cases)
    for header, lines in zip(re.findall(r'#include "(.*)"', code), (keys, targets), strict=True):
        write_file(tmp_path / header, "\n".join(lines))
    outputs = []
    for header in (source, generated):
        main = f'#include <cstdio>\n#include "{header}"\nint main() {{ {" ".join(calls)} }}'
        program = compile_program(tmp_path, main, f"-I{tmp_path}", "-Wno-return-type", std="c++11")
        outputs.append(run_command(program).stdout.split())
    assert len(outputs[0]) == 35
    assert outputs[0] == outputs[1]
