"""Cross targets, and hosts that lack the C library of the default target."""

import pytest

from generator.diagnostics import OpmapError
from generator.frontends.clang import reader
from tests.frontends.support import get_values, make_query, read_enum, write_file


@pytest.fixture
def read_on_other_host(tmp_path, monkeypatch):
    """Simulate such a host by changing the default target."""
    monkeypatch.setattr(reader, "DEFAULT_TARGET", "thumbv7m-none-eabi")
    monkeypatch.setattr(reader, "HOST_IS_DEFAULT_TARGET", False)

    def read_values(source):
        query = make_query(write_file(tmp_path / "x.h", source), name="E")
        return get_values(reader.HeaderReader([query]).read_enum(query))

    return read_values


def test_freestanding_header_has_default_target_values(read_on_other_host):
    assert read_on_other_host("#include <stdint.h>\nenum E { A = sizeof(intptr_t) };") == {"A": 4}


@pytest.mark.parametrize("include", ["stdio.h", "string"])
def test_host_library_is_used_if_values_are_independent_of_it(read_on_other_host, include):
    includes = f"#include <{include}>\n#include <stdint.h>\n"
    source = includes + "FILE *f();\nenum E : uint8_t { A = 3, B };"
    assert read_on_other_host(source) == {"A": 3, "B": 4}


@pytest.mark.parametrize(
    "members",
    ["A = sizeof(void *)", "A = SEEK_SET", "\n#ifdef ONLY_IN_TARGET_LIBC\nA,\n#endif\nB"],
)
def test_host_dependent_values_are_rejected(read_on_other_host, members):
    with pytest.raises(OpmapError, match="may differ between the host"):
        read_on_other_host(f"#include <stdio.h>\nFILE *f();\nenum E {{ {members} }};")


@pytest.mark.parametrize(("target", "size"), [("arm-none-eabi", 4), ("aarch64-linux-gnu", 8)])
@pytest.mark.parametrize("name", ["x.c", "x.h", "x.hpp"])
def test_freestanding_headers_are_available_for_cross_target(write_header, name, target, size):
    includes = ["stddef.h", "float.h", "limits.h", "stdint.h", "stdbool.h"]
    if name != "x.c":
        includes += ["cstdint", "cstddef", "climits", "limits", "type_traits"]
    source = "".join(f"#include <{include}>\n" for include in includes)
    file = write_header(source + "enum E { A = sizeof(size_t), B = FLT_MANT_DIG };", name)
    assert get_values(read_enum(file, name="E", target=target)) == {"A": size, "B": 24}


@pytest.mark.parametrize("name", ["x.c", "x.h"])
def test_msvc_truncates_enumerators_to_int_but_not_macros(write_header, name):
    macros = {"M_A": 2**32 - 1, "M_B": -1, "M_C": 2**40}
    source = "".join(f"#define {macro} {value}\n" for macro, value in macros.items())
    file = write_header(source + "enum E { A, FORCE = 0xFFFFFFFF };", name)
    target = "x86_64-pc-windows-msvc"
    assert get_values(read_enum(file, name="E", target=target)) == {"A": 0, "FORCE": -1}
    assert get_values(read_enum(file, macros="M_*", target=target)) == macros
