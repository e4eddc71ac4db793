"""Schemas that import an excerpt give the same members with the complete upstream file."""

import shutil

from generator import generate
from tests.conformance.oracles import SAMPLES, get_onnx_proto
from tests.support import ROOT, generate_example, load_module

TFLITE = SAMPLES / "tflite/schema.fbs"


def load_members(path):
    enums = (value for value in vars(load_module(path)).values() if hasattr(value, "__members__"))
    return {(enum.__name__, member.name, member.value) for enum in enums for member in enum}


def test_onnx_example_accepts_upstream_files(tmp_path):
    excerpt = generate_example("onnx_to_tflite", tmp_path / "excerpt")
    upstream = generate_example("onnx_to_tflite", tmp_path / "upstream", get_onnx_proto(), TFLITE)
    assert (
        set()
        < load_members(excerpt / "onnx_to_tflite.py")
        < load_members(upstream / "onnx_to_tflite.py")
    )


def test_shipped_schema_accepts_upstream_tflite_schema(tmp_path):
    schema = shutil.copytree(ROOT / "schema", tmp_path / "schema")
    shutil.copyfile(TFLITE, schema / "schema.fbs")
    generate(schema / "ops.yaml")
    module = "generated/python/tflite_enums.py"
    assert set() < load_members(tmp_path / module) == load_members(ROOT / module)
