"""Compares the statically computed enums with those that the interpreter creates."""

import random
import runpy

import pytest

from tests.frontends.support import get_aliases, get_values, read_enum, read_error, write_file

PRELUDE = "import enum, functools\nfrom enum import *\n"
PERMISSIONS = "class Perm(IntFlag):\n R = 1\n W = 2\n X = 4\n"


def assert_matches_runtime(path, source):
    file = write_file(path / "ops.py", PRELUDE + source)
    members = runpy.run_path(str(file))["E"].__members__
    expected = {name: member.value for name, member in members.items()}
    assert get_values(read_enum(file, name="E")) == expected, source


@pytest.mark.parametrize(
    "source",
    [
        f"{PERMISSIONS}class E(IntEnum):\n X = ~Perm.R\n Y = ~Perm.R.value\n Z = -Perm.W",
        f"{PERMISSIONS}class E(IntEnum):\n A = ~(Perm.R | Perm.W)\n B = Perm.R | -4",
        "class P(Flag):\n A = 1\n B = 6\nclass E(Enum):\n X = (~P.A).value",
        "class E(IntFlag):\n A = 1\n ALL = -1\n B = auto()\n NOT_A = ~A",
        "class E(Flag):\n ALL = -1\n A = auto()",
        "class E(Enum):\n _E__p = 9\n __q = 20\n A = auto()\n B = __p + _E__q",
        "class E(Enum):\n _x__ = 9\n A = auto()\n __y___ = 20\n B = auto()",
        "class _E(Enum):\n __x = 9\n A = auto()\nE = None\nclass E(Enum):\n A = _E.A.value",
        "class E(Enum):\n N = nonmember(7)\n A = auto()\n B = member(2)\n C = N + 1",
        "class E(Enum):\n A = member(auto())\n B = C = auto()\n D = auto()",
        "class E(Flag, boundary=KEEP):\n A = auto()\n B = auto()",
        "class E(IntFlag, boundary=enum.FlagBoundary.STRICT):\n A = 4",
        "class E(int, ReprEnum):\n A = 3\n B = auto()",
        "class E(Enum):\n A, B = auto(), auto()\n C = auto()",
        "class E(Enum):\n p = property(len)\n f = lambda self: 1\n g = f\n A = auto()",
        "class E(Enum):\n @property\n def p(self): ...\n A = auto()",
        "class E(Enum):\n s = staticmethod(len)\n class Inner: ...\n A = auto()",
        "class E(Enum):\n A = 1\n def __init__(self, value): self.label = self._value_",
        "X = 1\ndef f():\n X = 2\n (X := 3)\nclass E(Enum):\n A = X",
        "from os.path import *\nX = 1\nclass E(Enum):\n A = X",
    ],
)
def test_values_match_runtime(tmp_path, source):
    assert_matches_runtime(tmp_path, source)


@pytest.mark.parametrize("seed", range(40))
def test_flag_operators_match_runtime(tmp_path, seed):
    generator = random.Random(seed)
    base = generator.choice(["IntFlag", "Flag", "Flag, boundary=KEEP", "Flag, boundary=CONFORM"])
    values = generator.sample(["1", "2", "8", "32", "auto()", "-1", "-3"], 4)
    flags = "".join(f" F{index} = {value}\n" for index, value in enumerate(values))
    expressions = ["~P.F0", "~P.F3", "~(P.F0 | P.F1)", "P.F2 & ~P.F1", "~~P.F2 ^ P.F3"]
    members = "".join(f" M{index} = ({text}).value\n" for index, text in enumerate(expressions))
    assert_matches_runtime(tmp_path, f"class P({base}):\n{flags}class E(Enum):\n{members}")


@pytest.mark.parametrize(
    "rebinding",
    [
        "(X := 2)",
        "Y = (X := 2)",
        "Y = [X := item for item in (2,)]",
        "def f(y=(X := 2)): ...",
        "def f():\n global X\n X = 2\nf()",
        "class C:\n global X\n X = 2",
        "match 2:\n case X: pass",
        "match [2]:\n case [*X]: pass",
        "try: 1 / 0\nexcept Exception as X: pass",
        "from other import *",
        "if flag:\n from other import *",
        "globals()['X'] = 2",
        "globals().update(X=2)",
        "exec('X = 2')",
        "class C:\n V = 1\ndef f(): C.V = 2\nf()\nX = C.V",
        "class C:\n V = 1\nsetattr(C, 'V', 2)\nX = C.V",
    ],
)
def test_rebound_constant_is_rejected(tmp_path, rebinding):
    file = write_file(tmp_path / "ops.py", f"{PRELUDE}X = 1\n{rebinding}\nclass E(Enum):\n A = X")
    assert read_error(file, name="E").message == "cannot evaluate `A` as an integer"


@pytest.mark.parametrize(
    "source",
    [
        "class E(Enum):\n A = 1\n def __init__(self, value): self._value_ = value * 2",
        "class B(Enum):\n def __init__(self, v): setattr(self, '_value_', 0)\nclass E(B):\n A = 1",
        "class M:\n def __new__(cls, value): ...\nclass E(M, Enum):\n A = 1",
        "class E(Enum):\n A = 1\n @member\n def B(): ...",
        "class E(Enum):\n A = 1\n @member\n class B: ...",
        "class E(Enum):\n @unknown\n def f(): ...\n A = auto()",
        "class E(Enum):\n A = 1\n vars()['B'] = 2",
        "class E(str, Enum):\n A = 1",
        "class P(Enum):\n A = 1\nclass E(Enum):\n A = P.A",
        "def replace(cls): ...\n@replace\nclass E:\n A = 1",
    ],
)
def test_run_time_members_are_rejected(tmp_path, source):
    assert read_error(write_file(tmp_path / "ops.py", PRELUDE + source), name="E").rule == "import"


def test_only_written_aliases_are_recorded(tmp_path):
    source = f"{PRELUDE}class E(Enum):\n A = 1\n B = A\n C = 1\n D = F = 2"
    enum = read_enum(write_file(tmp_path / "ops.py", source), name="E")
    assert get_aliases(enum) == {"B": "A", "F": "D"}


@pytest.mark.parametrize("encoding", ["latin-1", "gbk", "shift_jis", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_source_encoding_matches_runtime(tmp_path, encoding, newline):
    character = "é" if encoding == "latin-1" else "表"
    coding_line = "" if encoding == "utf-8-sig" else f"# coding: {encoding}"
    source = f"{coding_line}\n\nOP_A = ord('{character}')  # {character}\n"
    file = write_file(tmp_path / "ops.py", source.replace("\n", newline).encode(encoding))
    (member,) = read_enum(file, macros="OP_*").members
    assert (member.value, member.doc) == (runpy.run_path(str(file))["OP_A"], character)
