import json
import re
import sys

import pytest

from generator.frontends.keywords import CPP_KEYWORDS
from tests.conformance.oracles import get_onnx_proto, parse_generated_enums
from tests.frontends.support import get_values, list_enums, write_file
from tests.support import run_command

KEYWORDS = sorted({*CPP_KEYWORDS, "NULL", "assert", "import", "module", "final", "None"})
MEMBERS = " ".join(f"{keyword} = {number};" for number, keyword in enumerate(KEYWORDS))
EDGE_CASE_NAMES = f"""
    package my.new;
    enum switch_ {{ {MEMBERS} }}
    enum Limits {{ ZERO = 0; HIGH = 2147483647; LOW = -2147483647 [deprecated = true]; }}
    message Outer {{ message Inner {{ enum Deep {{ {MEMBERS} }} }} }}
"""
KEYWORD_NAMES = "message union { enum E { A = 0; } } enum register { B = 0; }"
METHOD_NAMES = [
    *("Clear", "CopyFrom", "GetDescriptor", "GetMetadata", "GetReflection", "IsInitialized"),
    *("MergeFrom", "New", "Swap", "UnsafeArenaSwap", "default_instance", "ByteSize", "HasField"),
    *("Extensions", "FromString", "from", "None"),
]
METHOD_MESSAGES = "".join(f"message {name} {{ enum Mode {{ A = 0; }} }}" for name in METHOD_NAMES)
METHOD_ENUMS = "".join(f"enum {name} {{ V{i} = 0; }}" for i, name in enumerate(METHOD_NAMES))
METHOD_VALUES = "".join(f"{name} = {i};" for i, name in enumerate(METHOD_NAMES))
CLOSED = "enum Closed { option features.enum_type = CLOSED; X = 1; }"
SOURCES = {
    "proto2": f'syntax = "proto2"; {EDGE_CASE_NAMES}',
    "proto3": f'syntax = "proto3"; {EDGE_CASE_NAMES}',
    "editions": f'edition = "2023"; {EDGE_CASE_NAMES} {CLOSED}',
    "messages": f'syntax = "proto3"; {METHOD_MESSAGES} message M {{ {METHOD_MESSAGES} }}',
    "enums": f'syntax = "proto3"; {METHOD_ENUMS} message M {{ {METHOD_ENUMS} }}',
    "values": f'syntax = "proto3"; message M {{ enum E {{ {METHOD_VALUES} }} }}',
    "latin1": b'syntax = "proto3"; /* caf\xe9 */ enum E { A = 0; }',
    "names": f'syntax = "proto3"; {KEYWORD_NAMES}',
}


@pytest.fixture(params=["onnx", *SOURCES])
def proto(request, tmp_path):
    text = get_onnx_proto().read_bytes() if request.param == "onnx" else SOURCES[request.param]
    file = write_file(tmp_path / "x.proto", text)
    outputs = ["--cpp_out=.", "--python_out=.", "-ox.binpb"]
    run_command("protoc", *outputs, file.name, cwd=tmp_path)
    return file


@pytest.mark.parametrize("suffix", [".proto", ".binpb"])
def test_members_and_bindings_match_protoc_cpp(proto, suffix):
    header = proto.with_suffix(".pb.h")
    enums = list_enums(proto.with_suffix(suffix)).values()
    actual, sentinels = {}, set()
    for enum in enums:
        (binding,) = enum.bindings["c"]
        members = {binding.members[name]: value for name, value in get_values(enum).items()}
        actual[binding.type] = ("int", members)
        sentinels.update(name.rpartition("::")[2] for name in binding.sentinels)
    assert actual
    assert actual == parse_generated_enums(header)
    expected = set(re.findall(r"(\w+_SENTINEL_DO_NOT_USE_) =", header.read_text()))
    # This sentinel has the value of a member, so it would be a duplicate case label.
    assert sentinels == expected - {"Limits_INT_MAX_SENTINEL_DO_NOT_USE_"}


def test_python_bindings_evaluate_to_member_values(proto):
    enums = list_enums(proto).values()
    expressions = [code for enum in enums for code in enum.bindings["python"][0].members.values()]
    program = f"import x_pb2; print([eval(code, vars(x_pb2)) for code in {expressions}])"
    expected = json.loads(run_command(sys.executable, "-c", program, cwd=proto.parent).stdout)
    assert expected == [member.value for enum in enums for member in enum.members]
