import runpy

import pytest

from tests.frontends.support import (
    get_docs,
    get_note_lines,
    get_values,
    list_enums,
    read_enum,
    read_error,
    write_file,
)

CLASSES = """
import enum as e
from enum import Enum, IntFlag as Bits, auto
BASE = 1 << 4
BASE += 1
class Plain(Enum):
    A = auto()
    B = BASE * 2 - 1
    C = auto()
    ALIAS = A
    _hidden = -7 // 2
    __slots__ = ()
    def method(self): ...
class Shared(e.IntEnum):
    def method(self): ...
class Derived(Shared):
    A = -5
    B = e.auto()
    C: int = Plain.B.value + ord("a")
    D, E = range(200, 202)
class Outer:
    class Flags(Bits):
        NONE = 0
        A = auto()
        B = 12
        C = auto()
        AB = A | B
class Texts(str, Enum):
    A = "a"
"""


@pytest.fixture
def write_module(tmp_path):
    return lambda text: write_file(tmp_path / "ops.py", text)


def test_enum_values_match_python_runtime(write_module):
    file = write_module(CLASSES)
    runtime_globals = runpy.run_path(str(file))
    runtime_globals["Outer.Flags"] = runtime_globals["Outer"].Flags
    enums = list_enums(file)
    assert list(enums) == ["Plain", "Derived", "Outer.Flags"]
    for name, enum in enums.items():
        assert get_values(enum) == {
            key: item.value for key, item in runtime_globals[name].__members__.items()
        }
    assert [enum.flags for enum in enums.values()] == [False, False, True]


def test_module_and_class_constants_form_an_enum(write_module):
    text = """
OP_A = 1  # First.
OP_B = OP_A + 1
'''Second.'''
OP_A_NAME = "a # b"
def OP_helper(): ...
class Kinds(object):
    # Third.
    OP_C = OP_B + 1
    OTHER = 9
"""
    file = write_module(text)
    module_enum, class_enum = (
        read_enum(file, macros="OP_*", text="OP_*_NAME"),
        read_enum(file, name="Kinds", macros="OP_*"),
    )
    assert [(m.value, m.text) for m in module_enum.members] == [(1, "a # b"), (2, None)]
    assert get_docs(module_enum) | get_docs(class_enum) == {
        "OP_A": "First.",
        "OP_B": "Second.",
        "OP_C": "Third.",
    }
    (binding,) = class_enum.bindings["python"]
    assert (binding.style, binding.module) == ("class", "ops")
    assert binding.members == {"OP_C": "Kinds.OP_C"}
    assert get_values(read_enum(file, name="Kinds")) == {"OP_C": 3, "OTHER": 9}


def test_file_is_not_executed(write_module, tmp_path):
    file = write_module(f"open({str(tmp_path / 'ran')!r}, 'w')\nOP_A = 1")
    assert get_values(read_enum(file, macros="OP_*")) == {"OP_A": 1}
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "statement",
    [
        "OP_B = compute()",
        "OP_B = 9 ** 9 ** 9",
        "OP_B = 1 << 10 ** 12",
        "OP_B = 1 // 0",
        "OP_B = 2 ** -1",
        "OP_B = 1.0",
        "OP_B = True",
        "if flag: OP_B = 2",
        "for OP_B in range(3): pass",
        "from other import OP_B",
        "*_, OP_B = 1, 2",
    ],
)
def test_non_constant_value_is_rejected_unless_excluded(write_module, statement):
    file = write_module(f"OP_A = OP_B = 1\n{statement}")
    assert get_note_lines(read_error(file, macros="OP_*")) == [("ops.py", 2)]
    assert get_values(read_enum(file, macros="OP_*", exclude=["B"])) == {"OP_A": 1, "OP_B": None}


@pytest.mark.parametrize(
    "text",
    [
        "class E(Enum):\n def _generate_next_value_(*a): return 7\n A = auto()",
        "class E(Enum):\n def __new__(cls, v): ...\n A = 1",
        "class E(Unseen):\n A = 1",
        "class B:\n X = 1\nclass E(B):\n A = 2",
        "class E:\n A = 1\nE.A = 2",
        "class E(Enum):\n A = 2 ** 64",
        "class E(Enum):\n A = (",
        "\0",
    ],
)
def test_dynamic_or_invalid_class_is_rejected(write_module, text):
    diagnostic = read_error(write_module(f"from enum import Enum, auto\n{text}"), name="E")
    assert (diagnostic.rule, get_note_lines(diagnostic)[0][0]) == ("import", "ops.py")


def test_star_import_of_enum_module_is_resolved(write_module):
    file = write_module("from enum import *\nclass E(IntEnum):\n A = auto()")
    assert get_values(read_enum(file, name="E")) == {"A": 1}


def test_auto_after_unknown_value_is_rejected(write_module):
    file = write_module("from enum import Enum, auto\nclass E(Enum):\n A = f()\n B = auto()")
    assert "`B`" in read_error(file, name="E", exclude=["A"]).message


@pytest.mark.parametrize("value", ["-" * 50_000 + "1", "1+" * 50_000 + "1"], ids=["signs", "sums"])
def test_expression_depth_is_limited(write_module, value):
    assert read_error(write_module(f"OP_A = {value}"), macros="OP_*").rule == "limit"


def test_encoding_declaration_is_honored(tmp_path):
    file = write_file(tmp_path / "ops.py", b"# coding: latin-1\n\nOP_A = 1  # Caf\xe9.\n")
    assert get_docs(read_enum(file, macros="OP_*")) == {"OP_A": "Café."}


def test_invalid_utf_8_is_reported_at_its_line(tmp_path):
    file = write_file(tmp_path / "ops.py", b"OP_A = 1\n\nOP_B = 2  # Caf\xe9.\n")
    diagnostic = read_error(file, macros="OP_*")
    assert (diagnostic.rule, get_note_lines(diagnostic)) == ("encoding", [("ops.py", 3)])
