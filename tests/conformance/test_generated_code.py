"""Generated code, compiled and run against the output of flatc and protoc."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.conformance.oracles import SAMPLES, get_onnx_proto, run_flatc
from tests.support import compile_program, generate_outputs, load_module, run_command, write_file

FBS = """
    namespace my.format;
    enum Padding : byte { SAME, VALID, class = -3, None }
    enum Access : ubyte (bit_flags) { Read, Write }
    table Conv {}
    union Options { Conv }
"""
FBS_SCHEMA = """
    enums:
      Padding: {{import: {{file: format.fbs, name: Padding}}, c: {{style: {style}}}}}
      Access: {{import: {{file: format.fbs, name: Access}}, c: {{style: {style}}}}}
      Options: {{import: {{file: format.fbs, name: Options}}, c: {{style: {style}}}}}
      Builtin: {{import: {{file: schema.fbs, name: BuiltinOperator}}, c: {{style: {style}}}}}
    mappings:
      options: {{from: Padding, to: Options, pairs: {{class: Conv, None: NONE}},
                unsupported: [SAME, VALID]}}
      cost: {{from: Access, to: int, pairs: {{Read: 10, Write: 20}}}}
    outputs:
      ops.h:
        language: cpp
        layout: {layout}
        functions: &functions
          options_for: {{lookup: options}}
          cost_of: {{lookup: cost}}
          access_name: {{name: Access}}
          op_name: {{name: Builtin}}
          op_parse: {{parse: Builtin}}
      ops.py:
        functions: *functions
"""
PROTO = """
    syntax = "proto3";
    package my.wire;
    enum Type {
      option allow_alias = true;
      DT_INVALID = 0; DT_FLOAT = 1; DT_REAL = 1; DT_OLD = -4 [deprecated = true];
    }
    message Tensor { enum Layout { DENSE = 0; class = 1; } }
"""
PROTO_SCHEMA = """
    enums:
      Type: {{import: {{file: wire.proto, name: Type, member: DT_*}}}}
      Layout: {{import: {{file: wire.proto, name: Tensor.Layout}}}}
      Onnx: {{import: {{file: onnx.proto, name: TensorProto.DataType}}}}
    mappings:
      to_onnx: {{from: Type, to: Onnx, pairs: {{FLOAT: FLOAT, OLD: INT8}}, unsupported: [INVALID]}}
    outputs:
      ops.h:
        language: cpp
        layout: {layout}
        functions: &functions
          onnx_type: {{lookup: to_onnx}}
          layout_name: {{name: Layout}}
          onnx_parse: {{parse: Onnx}}
      ops.py:
        functions: *functions
"""
parametrize_layouts = pytest.mark.parametrize("layout", ["auto", "switch"])


def run_cpp(output_directory, checks):
    body = "".join(f"  assert({check});\n" for check in checks)
    program = f'#include <cassert>\n#include "ops.h"\nint main() {{\n{body}}}\n'
    headers = Path(os.environ["OPMAP_TOOLS"], "include")
    # -isystem suppresses warnings in the third-party headers.
    flags = ["-isystem", headers, "-isystem", output_directory.parent, "-I", output_directory]
    run_command(compile_program(output_directory, program, *flags))


def run_python(output_directory, imports, checks):
    write_file(
        output_directory / "main.py",
        "\n".join(["from ops import *", imports, *map("assert {}".format, checks)]),
    )
    run_command(
        sys.executable,
        output_directory / "main.py",
        env=os.environ | {"PYTHONPATH": str(output_directory.parent)},
    )


@parametrize_layouts
@pytest.mark.parametrize(("style", "separator"), [("plain", "_"), ("scoped", "::")])
def test_generated_code_works_with_flatc_output(tmp_path, style, separator, layout):
    sources = [
        write_file(tmp_path / "format.fbs", FBS),
        shutil.copy(SAMPLES / "tflite/schema.fbs", tmp_path),
    ]
    run_flatc(
        "--cpp",
        "--python",
        *["--scoped-enums"] * (style == "scoped"),
        *sources,
        output_directory=tmp_path,
    )
    output_directory = generate_outputs(tmp_path, FBS_SCHEMA.format(style=style, layout=layout))
    padding, access = f"my::format::Padding{separator}", f"my::format::Access{separator}"
    checks = [
        f"options_for({padding}class_) == my::format::Options{separator}Conv",
        f"!options_for({padding}SAME)",
        f"cost_of({access}Write) == 20",
        f"!cost_of({access}ANY)",
        f'access_name({access}Read) == "Read"',
        f'op_name(tflite::BuiltinOperator{separator}GELU) == "GELU"',
        f'op_parse("CONV_2D") == tflite::BuiltinOperator{separator}CONV_2D',
    ]
    run_cpp(output_directory, checks)
    imports = "from my.format import Options, Padding\nfrom tflite import BuiltinOperator as B"
    checks = [
        "options_for(Padding.Padding.class_) == Options.Options.Conv",
        "options_for(Padding.Padding.None_) == Options.Options.NONE",
        "op_name(B.BuiltinOperator.GELU) == 'GELU'",
        "op_parse('CONV_2D') == B.BuiltinOperator.CONV_2D",
    ]
    run_python(output_directory, imports, checks)


@parametrize_layouts
def test_generated_code_works_with_protoc_output(tmp_path, layout):
    write_file(tmp_path / "wire.proto", PROTO)
    shutil.copy(get_onnx_proto(), tmp_path)
    languages = ["--cpp_out=.", "--python_out=.", "--pyi_out=."]
    run_command("protoc", *languages, "wire.proto", "onnx.proto", cwd=tmp_path)
    output_directory = generate_outputs(tmp_path, PROTO_SCHEMA.format(layout=layout))
    checks = [
        "onnx_type(my::wire::DT_REAL) == onnx::TensorProto::FLOAT",
        "onnx_type(static_cast<my::wire::Type>(-4)) == onnx::TensorProto::INT8",
        "!onnx_type(my::wire::DT_INVALID)",
        "!onnx_type(static_cast<my::wire::Type>(9999))",
        'layout_name(my::wire::Tensor::class_) == "class"',
        'onnx_parse("BFLOAT16") == onnx::TensorProto::BFLOAT16',
    ]
    run_cpp(output_directory, checks)
    checks = [
        "onnx_type(wire_pb2.DT_REAL) == onnx_pb2.TensorProto.FLOAT",
        "layout_name(wire_pb2.Tensor.Layout.Value('class')) == 'class'",
        "onnx_parse('BFLOAT16') == onnx_pb2.TensorProto.BFLOAT16",
    ]
    run_python(output_directory, "import onnx_pb2, wire_pb2", checks)


def test_generated_python_imports_enum_of_keyword_message(tmp_path):
    source = "message from { enum E { A = 0; B = 4; } } message M { enum F { Clear = 0; C = 2; } }"
    write_file(tmp_path / "m.proto", f'syntax = "proto3"; {source}')
    run_command("protoc", "--python_out=.", "m.proto", cwd=tmp_path)
    body = """
        enums:
          E: {import: {file: m.proto, name: E}}
          F: {import: {file: m.proto, name: F}}
        mappings:
          m: {from: E, to: F, pairs: {A: C, B: Clear}}
        outputs:
          ops.py: {functions: {convert: {lookup: m}}}
    """
    run_python(generate_outputs(tmp_path, body), "", ["convert(0) == 2", "convert(4) == 0"])


def test_generated_python_passes_mypy_with_protoc_stubs(tmp_path):
    # protoc generates an invalid stub for a member that is a Python keyword.
    write_file(tmp_path / "wire.proto", PROTO.replace("class", "SPARSE"))
    shutil.copy(get_onnx_proto(), tmp_path)
    run_command("protoc", "--pyi_out=.", "wire.proto", "onnx.proto", cwd=tmp_path)
    output_directory = generate_outputs(tmp_path, PROTO_SCHEMA.format(layout="auto"))
    write_file(tmp_path / "mypy.ini", "[mypy]\n[mypy-onnx_pb2,wire_pb2]\nignore_errors = True\n")
    run_command(sys.executable, "-m", "mypy", "--strict", output_directory / "ops.py", cwd=tmp_path)


def test_c_header_enum_is_defined_in_python(tmp_path):
    body = """
        enums:
          StructureType:
            import:
              file: /usr/include/vulkan/vulkan_core.h
              name: VkStructureType
              member: VK_STRUCTURE_TYPE_*
        outputs:
          vk.py: {define: [StructureType]}
    """
    enum = load_module(generate_outputs(tmp_path, body) / "vk.py").StructureType
    assert (enum.APPLICATION_INFO, enum.PRESENT_INFO_KHR) == (0, 1000001001)
    assert enum.MEMORY_BARRIER_2_KHR is enum.MEMORY_BARRIER_2


def test_member_pattern_matches_flatc_no_prefix_output(tmp_path):
    source = write_file(tmp_path / "format.fbs", FBS.partition("table Conv")[0])
    run_command("flatc", "--cpp", "--no-prefix", "-o", tmp_path, source)
    schema = """
        enums:
          Padding: {import: {file: format.fbs, name: Padding}, c: {member: "*"}}
          Access: {import: {file: format.fbs, name: Access}, c: {member: "*"}}
        mappings: {cost: {from: Access, to: int, pairs: {Read: 10, Write: 20}}}
        outputs: {ops.h: {language: cpp, enums: [Padding], mappings: [cost]}}
    """
    conditions = ['padding_name(my::format::class_) == "class"', "cost(my::format::Write) == 20"]
    run_cpp(generate_outputs(tmp_path, schema), conditions)
