import subprocess
import sys

import pytest

from tests.frontends.support import (
    get_aliases,
    get_docs,
    get_note_lines,
    get_values,
    list_enums,
    read_enum,
    read_error,
    write_file,
)

TYPES = """syntax = "proto3";
package a.b;
import "google/protobuf/any.proto";
// The types.
enum Type {
  option allow_alias = true;
  // Unset.
  UNKNOWN = 0;
  LOW = -2147483648;  // The lowest.
  OLD = 0x10 [deprecated = true];
  NEW = 16;
}
message Tensor { enum Layout { DENSE = 0; class = 1; } google.protobuf.Any any = 1; }
"""
MEMBERS = {"UNKNOWN": 0, "LOW": -(2**31), "OLD": 16, "NEW": 16}


@pytest.fixture
def types_file(tmp_path):
    return write_file(tmp_path / "types.proto", TYPES)


def test_members_have_locations_and_docs(types_file):
    enum = read_enum(types_file, name="a.b.Type")
    assert (get_values(enum), enum.files) == (MEMBERS, (types_file,))
    assert (enum.doc, get_docs(enum)) == ("The types.", {"UNKNOWN": "Unset.", "LOW": "The lowest."})
    assert [m.location.line for m in enum.members if m.deprecated] == [10]
    assert get_aliases(enum) == {"NEW": "OLD"}


def test_bindings_use_protoc_identifiers(types_file):
    enums = list_enums(types_file)
    assert list(enums) == ["a.b.Type", "a.b.Tensor.Layout"]
    (top_level,), (nested,) = (enum.bindings["c"] for enum in enums.values())
    assert (top_level.module, top_level.type, top_level.members["LOW"]) == (
        "types.pb.h",
        "a::b::Type",
        "a::b::LOW",
    )
    assert top_level.sentinels == ("a::b::Type_INT_MAX_SENTINEL_DO_NOT_USE_",)
    assert nested.members["class"] == "a::b::Tensor_Layout_class_"
    (python,) = enums["a.b.Tensor.Layout"].bindings["python"]
    assert (python.module, python.members["DENSE"]) == ("types_pb2", "Tensor.DENSE")


@pytest.mark.parametrize(
    ("preamble", "sentinel_count"),
    [
        ('syntax = "proto2";', 0),
        ('edition = "2023";', 2),
        ('edition = "2023"; option features.enum_type = CLOSED;', 0),
    ],
)
def test_only_open_enums_have_sentinels(tmp_path, preamble, sentinel_count):
    enum = read_enum(write_file(tmp_path / "x.proto", f"{preamble} enum E {{ A = 0; }}"), name="E")
    assert len(enum.bindings["c"][0].sentinels) == sentinel_count


def test_include_dir_determines_generated_module_path(tmp_path, types_file):
    file = write_file(tmp_path / "my-lib/x.proto", 'import "types.proto";\nenum E { A = 0; }')
    assert get_note_lines(read_error(file, name="E")) == [("x.proto", 1)]
    assert "include_dirs" in read_error(file, name="E").hint
    enum = read_enum(file, name="E", include_dirs=(tmp_path,))
    modules = [binding.module for (binding,) in enum.bindings.values()]
    assert (modules, enum.files) == (["my-lib/x.pb.h", "my_lib.x_pb2"], (file, types_file))


@pytest.mark.parametrize("text", ["enum E { A = 0;", "enum E { A = 0; B = 0; }", "enum E { A; }"])
def test_invalid_file_is_rejected_at_its_line(tmp_path, text):
    error = read_error(write_file(tmp_path / "x.proto", f'syntax = "proto3";\n{text}'), name="E")
    assert (error.rule, get_note_lines(error)) == ("import", [("x.proto", 2)])


def test_nesting_depth_is_limited(tmp_path):
    file = write_file(tmp_path / "x.proto", "message M {" * 999 + "}" * 999)
    assert read_error(file, name="E").rule == "limit"


def test_descriptor_set_gives_same_members_and_rejects_corruption(tmp_path):
    write_file(tmp_path / "types.proto", TYPES)
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", "-oset.binpb", "types.proto"]
    subprocess.run(protoc, cwd=tmp_path, check=True)
    file = tmp_path / "set.binpb"
    enum = read_enum(file, name="Type")
    assert (get_values(enum), enum.bindings["c"][0].module) == (MEMBERS, "types.pb.h")
    content = file.read_bytes()
    for data in (
        content[:-20],
        content.replace(b"OLD", b"O;D"),
        content.replace(b"OLD", b"O\xffD"),
    ):
        assert "corrupt" in read_error(write_file(file, data), name="Type").message
