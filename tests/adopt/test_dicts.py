"""Python dict literals, and the functions that query them."""

import sys

import pytest

from tests.support import run_command

format_queries = """
    for key in ("Relu", "NO", "on", "", "Missing"):
        try:
            print(repr({}(key)), end=" ")
        except Exception:
            print("raised", end=" ")
""".format
OPS = """OPS = {"Relu": "Relu_f", "NO": "010", "on": "~", "": "a\\nb # c"}\n"""
EXPECTED_HITS = "'Relu_f' '010' '~' 'a\\nb # c' "


def test_class_with_only_dict_and_lookups_is_generated(run_adopt):
    code = """
        class Ops(object):
            def __init__(self):
                self.ops = {
                    "Relu": 'Relu_f"',
                    "NO": "Nop",
                    "on": "Nop",
                    "Add": "Add_f",
                }

            def has(self, op):
                return op in self.ops

            def convert(self, op):
                if op not in self.ops:
                    raise Exception("no op", op)
                return self.ops[op]
    """
    run = run_adopt({"ops.py": code})
    assert run.rule_lines == [("punctuation", 4)]
    assert "did you mean `Relu_f`?" in run.get_message("punctuation")
    main_body = (
        format_queries("Ops().convert")
        + "    print(Ops().has(op='Add'), Ops().has('x'), len(Ops().ops))"
    )
    output = run.run_differential("ops.py", main_body)
    assert output == "'Relu_f\"' 'Nop' 'Nop' raised raised True False 4\n"


@pytest.mark.parametrize(
    ("body", "miss"),
    [
        ("return OPS[op]", "raised"),
        ("return OPS.get(op)", "None"),
        ("return OPS.get(op, 'None')", "'None'"),
        ("if op in OPS:\n        return OPS[op]\n    return ''", "''"),
        ("try:\n        return OPS[op]\n    except KeyError:\n        return '?'", "'?'"),
    ],
)
def test_function_preserves_miss_behavior(run_adopt, body, miss):
    run = run_adopt({"ops.py": f"{OPS}def convert(op):\n    {body}\n"})
    assert run.run_differential("ops.py", format_queries("convert")) == f"{EXPECTED_HITS}{miss} "


@pytest.mark.parametrize("error", ["ValueError(op)", "TypeError('bad')", "OSError(2, op)"])
def test_exception_is_preserved(run_adopt, error):
    function = f"def f(op):\n    if op not in OPS:\n        raise {error}\n    return OPS[op]"
    main_body = "try:\n    f('x')\nexcept Exception as error:\n    print(repr(error))"
    assert "Error(" in run_adopt({"ops.py": OPS + function}).run_differential("ops.py", main_body)


def test_annotations_are_preserved(run_adopt):
    code = "import torch\nT = {'f': torch.float32, 'i': torch.int8}\n"
    run = run_adopt({"a.py": code + "def f(key: str) -> torch.dtype:\n    return T[key]"})
    assert "def f(key: str) -> torch.dtype:" in (run.generate_outputs() / "a_tables.py").read_text()


def test_enum_of_same_module_is_imported_through_its_package(run_adopt):
    code = """
        import enum
        class T(enum.IntEnum):
            A = 1
            B = 2
        N = {T.A: "x", T.B: "y"}
        def f(key):
            return N[key]
    """
    run = run_adopt({"pkg/__init__.py": "", "pkg/consts.py": code})
    (run.generate_outputs() / "consts_tables.py").move_into(run.directory / "src/pkg")
    script = "from pkg import consts, consts_tables; print(consts_tables.f(consts.T.B))"
    assert run_command(sys.executable, "-c", script, cwd=run.directory / "src").stdout == "y\n"


def test_last_duplicate_key_takes_effect(run_adopt):
    run = run_adopt({"a.py": "N = {1: -1, 2: 5,\n 1: 7}\ndef f(n):\n    return N[n]"})
    assert run.rule_lines == [("duplicate", 2)]
    assert run.run_differential("a.py", "print(f(1), f(2))") == "7 5\n"


@pytest.mark.parametrize("input_names", [("a.py",), ("a.py", "kinds.py")], ids=["names", "import"])
def test_enum_members_are_preserved(run_adopt, input_names):
    enum_module = """
        import enum
        class Pad(enum.Enum):
            SAME = 1
            VALID = 2
        DT_HALF, DT_BYTE = "half", "byte"
    """
    code = """
        import kinds as k
        from kinds import Pad as P
        TYPES = {P.SAME: k.DT_HALF, P.VALID: k.DT_BYTE}
        PADS = {"s": P.SAME, "v": P.VALID}
        def type_of(pad):
            return TYPES[pad]
        def pad_of(text):
            return PADS.get(text, P.VALID)
    """
    run = run_adopt({"kinds.py": enum_module, "a.py": code}, *input_names)
    main_body = "print([(pad_of(text).name, type_of(pad_of(text))) for text in 'sx'])"
    assert run.run_differential("a.py", main_body) == "[('SAME', 'half'), ('VALID', 'byte')]\n"


def test_dict_in_larger_class_is_imported_without_executing_module(run_adopt):
    code = f"raise SystemExit\nclass Converter:\n    {OPS}    def run(self):\n        pass"
    assert run_adopt({"a.py": code}).imported_names == ["OPS"]


@pytest.mark.parametrize(
    "code",
    [
        OPS + "OPS['x'] = 'y'",
        OPS + "def add(more):\n    OPS.update(more)",
        OPS + "OPS |= {}",
        "OPS = {'a': 1, 'b': 2, **MORE}",
    ],
)
def test_modified_dict_is_skipped(run_adopt, code):
    result = run_adopt({"a.py": code}).result
    assert (result.adopted_count, result.skipped_count) == (0, 1)


@pytest.mark.parametrize(
    "code",
    [
        OPS + "def f(op):\n    return OPS[op]\nextend(OPS)",
        OPS + "def f(op):\n    return OPS[op]\ndef f(op):\n    return 0",
        OPS + "def f(op):\n    return OPS.get(op, 0)",
        OPS + "def f(op):\n    return OPS.get(op, op)",
        "import k\nOPS = {k.A: 1, k.B: 2}\ndef f(op):\n    return OPS.get(op, k.SIZE)",
        "OPS = {'a': 1, 'b': 2, 'c': size()}\ndef f(op):\n    return OPS[op]",
        "OPS = {'a': 1, 'b': 2.5}\ndef f(op):\n    return OPS[op]",
        "OPS = {'a': 1, 'b': True}\ndef f(op):\n    return OPS[op]",
    ],
    ids=["argument", "redefined", "miss type", "miss key", "miss name", "call", "float", "bool"],
)
def test_dict_without_exact_function_is_imported(run_adopt, code):
    run = run_adopt({"a.py": code})
    assert (run.imported_names, run.functions, run.list_check_rules()) == (["OPS"], {}, [])


def test_constant_expressions_are_evaluated(run_adopt):
    code = "T = {'a': 2 ** 2, 'b': 1 << 4 | 1, 'c': ~0}\ndef f(key):\n    return T[key]"
    assert (
        run_adopt({"a.py": code}).run_differential("a.py", "print(*map(f, 'abc'))") == "4 17 -1\n"
    )


def test_annotated_and_unpacked_globals_are_symbols(run_adopt):
    code = "A: int = 3\nB, C = 4, 5\nT = {'a': A, 'b': B, 'c': C}\ndef f(key):\n    return T[key]"
    assert run_adopt({"a.py": code}).run_differential("a.py", "print(*map(f, 'abc'))") == "3 4 5\n"


def test_encoding_declaration_is_honored(run_adopt):
    code = b"# coding: latin-1\nT = {1: 'caf\xe9', 2: 'tea'}\ndef f(n):\n    return T[n]"
    assert run_adopt({"a.py": code}).schema["mappings"]["t"]["pairs"] == {"1": "café", "2": "tea"}
