import re
from pathlib import Path

from tests.conformance.oracles import evaluate_with_gcc
from tests.frontends.support import get_values, list_enums, read_enum
from tests.support import run_command

VULKAN = Path("/usr/include/vulkan/vulkan_core.h")
V4L2 = Path("/usr/include/linux/videodev2.h")


def test_vulkan_enums_match_gcc(tmp_path):
    code = run_command("gcc", "-E", "-P", VULKAN).stdout
    declared = {
        name: re.findall(r"(\w+) =", body)
        for name, body in re.findall(r"typedef enum (Vk\w+) \{(.*?)\}", code, re.DOTALL)
    }
    expected_values = evaluate_with_gcc(
        VULKAN, [name for names in declared.values() for name in names], tmp_path
    )
    assert len(declared) > 200
    assert {name: list(get_values(enum).items()) for name, enum in list_enums(VULKAN).items()} == {
        name: [(member, expected_values[member]) for member in members]
        for name, members in declared.items()
    }


def test_v4l2_pixel_formats_match_gcc(tmp_path):
    names = re.findall(r"#define (V4L2_PIX_FMT_\w+) ", run_command("gcc", "-E", "-dM", V4L2).stdout)
    assert len(names) > 200
    assert get_values(read_enum(V4L2, macros="V4L2_PIX_FMT_*")) == evaluate_with_gcc(
        V4L2, names, tmp_path
    )
