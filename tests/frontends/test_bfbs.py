import pytest

from tests.frontends.binary_schema import INT, LONG, UBYTE, ULONG, build_bfbs
from tests.frontends.support import get_values, read_enum, read_error, write_file
from tests.support import collect_errors, generate_outputs, load_module


@pytest.mark.parametrize(
    ("base_type", "int_type", "members"),
    [(ULONG, "uint64", {"A": 0, "B": 2**64 - 1}), (LONG, "int64", {"A": -(2**63), "B": -1})],
)
def test_64_bit_limits_are_exact(tmp_path, base_type, int_type, members):
    enum = read_enum(
        write_file(tmp_path / "x.bfbs", build_bfbs("n.E", base_type, members)), name="E"
    )
    assert (str(enum.type), get_values(enum)) == (int_type, members)


def test_flags_docs_and_bindings_are_read(tmp_path):
    data = build_bfbs("n.E", UBYTE, {"A": 1, "B": 4}, "bit_flags", " Some flags.")
    enum = read_enum(write_file(tmp_path / "x.bfbs", data), name="n.E")
    plain = enum.bindings["c"][0]
    assert (enum.flags, enum.doc) == (True, "Some flags.")
    assert (plain.module, plain.members["A"]) == ("x_generated.h", "n::E_A")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "BFBS"),
        (build_bfbs("E", INT, {"A": 0})[:40], "out of bounds"),
        (build_bfbs("E", INT, {"A; evil()": 0}), "not a valid name"),
        (build_bfbs("E", INT, {}), "no members"),
        (build_bfbs("E", UBYTE, {"A": 256}), "does not fit"),
        (build_bfbs("E", 11, {"A": 0}), "no integer type"),
        (
            build_bfbs("E", INT, {"A": 0}, doc="x" * 9000, reference_count=9000),
            "times the file size",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_corrupt_file_is_rejected(tmp_path, data, cause):
    assert cause in read_error(write_file(tmp_path / "x.bfbs", data), name="E").message


def test_single_bit_values_without_builtins_require_flags_key(tmp_path):
    write_file(tmp_path / "x.bfbs", build_bfbs("E", UBYTE, {"A": 1, "B": 4}))
    body = "enums:\n  E: {import: {file: x.bfbs, name: E}%s}\noutputs:\n  e.py: {define: [E]}"
    (error,) = collect_errors(tmp_path, body % "")
    assert "does not record whether enum `E` is `bit_flags`" in error.message
    enum = load_module(generate_outputs(tmp_path, body % ", flags: true") / "e.py").E
    assert list(enum(5)) == [enum.A, enum.B]
