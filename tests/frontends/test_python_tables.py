"""Compares scanned Python tables with the objects and functions that the interpreter creates."""

import ast
import codecs
import pickle
from pathlib import Path

import pytest

from generator import rules
from generator.frontends import scan_source
from generator.frontends.python.module import Module
from generator.frontends.python.usage import UsageIndex
from generator.ir import NULL_SYMBOL, ListValue, Symbol

PRELUDE = """\
import collections, enum, types
class Op(enum.Enum):
    A = 1
    B = 2
    C = 3
    D = 4
BLOCK = 256
"""


def scan_text(source):
    scan = scan_source(Path("ops.py"), source if isinstance(source, bytes) else source.encode())
    assert scan.error is None
    return pickle.loads(pickle.dumps(scan))


def to_object(value, namespace):
    if isinstance(value, ListValue):
        return [to_object(item, namespace) for item in value.items]
    if isinstance(value, Symbol):
        return None if value == NULL_SYMBOL else eval(str(value), namespace)
    return value


def evaluate_table(source):
    """Return the only table in `source`, its rows as objects, and the executed module."""
    namespace = {}
    exec(PRELUDE + source, namespace)
    (scanned,) = scan_text(PRELUDE + source).tables
    rows = {}
    for key, (row, *_) in scanned.table.entries.values():
        cells = tuple(to_object(cell, namespace) for cell in row.cells)
        rows[to_object(key, namespace)] = cells[0] if len(cells) == 1 else cells
    return scanned, rows, namespace


@pytest.mark.parametrize(
    ("form", "expression"),
    [
        ("map", "{Op.A: 'a', Op.B: 'b', Op.A: 'c'}"),
        ("map", "{'a': 1 << 2, 'b': -BLOCK // 3, 'c': BLOCK, 'd': -0.5}"),
        ("map", "{1: len, 2: None, 3: True}"),
        ("map", "{Op.A: (1, 2 + BLOCK // 8), Op.B: (BLOCK, 4)}"),
        ("map", "{Op.A: ['x'], Op.B: [], Op.C: ['y', 'z']}"),
        ("map", "dict(a=Op.A, b=Op.B)"),
        ("map", "collections.OrderedDict([('a', 1), ('b', 2)], c=3)"),
        ("map", "types.MappingProxyType(dict({'a': 1}, b=2))"),
        ("structs", "[(Op.A, 'a'), (Op.B, 'b')]"),
        ("array", "['a', 'b', 'a']"),
        ("array", "Op.B, Op.A"),
        ("array", "((1, 4), (32, 18))"),
        ("set", "{Op.A, Op.C}"),
        ("set", "frozenset(['a', 'b'])"),
    ],
)
def test_literal_matches_runtime(form, expression):
    scanned, rows, namespace = evaluate_table(f"T = {expression}\n")
    convert = {"array": lambda t: dict(enumerate(t)), "set": lambda t: dict.fromkeys(t, ())}
    assert (scanned.form, scanned.names) == (form, ("T",))
    assert rows == convert.get(form, dict)(namespace["T"])


@pytest.mark.parametrize(
    "body",
    [
        " match op:\n  case Op.A | Op.B: return 1\n  case Op.C: return 2\n  case _: return 9",
        " match op:\n  case Op.A: r = 1\n  case Op.C: r = 2\n  case _: r = 9\n return r",
        " if op == Op.A: return 1\n elif op in (Op.B, Op.C): return 2\n else: return 9",
        " if Op.A == op: return 1\n if op is Op.B or op == Op.A: return 2\n return 9",
        " if op == Op.A: r = 1\n elif op == Op.B: r = 2\n else: r = 9\n return r",
        " return {Op.A: 1, Op.B: 2}.get(op, 9)",
    ],
)
def test_function_matches_runtime(body):
    scanned, rows, namespace = evaluate_table(f"def f(op):\n{body}\n")
    assert "f" in scanned.names
    for member in namespace["Op"]:
        assert rows.get(member, scanned.miss.value) == namespace["f"](member)


@pytest.mark.parametrize("test", ["op in (Op.A, Op.C)", "op == Op.A or op == Op.C"])
def test_predicate_matches_runtime(test):
    scanned, rows, namespace = evaluate_table(f"def f(op: Op) -> bool:\n return {test}\n")
    assert (scanned.form, scanned.key_type_name) == ("predicate", "Op")
    assert list(rows) == list(filter(namespace["f"], namespace["Op"]))


def test_raising_branches_are_misses():
    source = (
        "def f(op):\n if op == 1: return 'a'\n if op == 2: raise TypeError\n"
        " if op == 3: return 'c'\n raise ValueError('bad')"
    )
    (scanned,) = scan_text(source).tables
    assert (list(scanned.table.entries), list(scanned.table.unsupported)) == (["1", "3"], ["2"])
    assert (scanned.miss.exception, scanned.miss.message) == ("ValueError", "bad")


def test_long_elif_chain_is_one_table():
    arms = "".join(f" elif op == {index}: return {index}\n" for index in range(1, 600))
    (scanned,) = scan_text(f"def f(op):\n if op == 0: return 0\n{arms} return op").tables
    assert (len(scanned.table.entries), scanned.returns_key_on_miss) == (600, True)


def test_records_have_named_columns():
    source = "T = {'a': Traits(1, size=2), 'b': Traits(3, size=4)}"
    (scanned,) = scan_text(source).tables
    assert [column.name for column in scanned.table.columns] == ["0", "size"]


@pytest.mark.parametrize(
    "source",
    [
        "T = {'x': len, 'y': max, 'x': min}",
        "T = {'x': (1, 2), 'x': (5, 6)}",
        "def f(a, b):\n t = {'x': a, 'x': b}",
        "PUSH = 1\nREF_READ = 1\nT = {PUSH: 'a', REF_READ: 'b'}",
        "from enum import Enum\nclass E(Enum):\n A = 1\n B = A\nT = {E.A: 1, E.B: 2}",
        "T = {1: 'a', True: 'b'}",
    ],
)
def test_equal_keys_are_duplicates(source):
    (scanned,) = scan_text(source).tables
    assert [item.rule for item in rules.check_table(scanned.table)] == ["duplicate"]


@pytest.mark.parametrize(
    "source",
    [
        "N = 1\nT = {'a': N + 1, 'b': 0, 'c': 0}\nN = 2",
        "N = 1\ndef f(N):\n T = {'a': N + 1, 'b': 0, 'c': 0}",
    ],
)
def test_variable_is_not_evaluated(source):
    (scanned,) = scan_text(source).tables
    assert scanned.table.entries["a"].rows[0].result == Symbol("N + 1")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("T = {1: 2, 3: 4, **base}", "it unpacks another collection"),
        ("T = ['a', *base, 'b']", "it unpacks another collection"),
        ("T = {1: 'a', '1': 'b'}", "two keys differ only in their type"),
        ("def f(k):\n T = {1: 2, 3: 4, k: 5}", "key `k` is not a constant"),
        (
            "def f(k):\n if k == 1: return 2\n elif k > 5: return 0\n elif k == 7: return 4",
            "the branch at line 3 has another condition",
        ),
    ],
)
def test_unreadable_table_has_a_reason(source, reason):
    scan = scan_text(source)
    assert (scan.tables, [item.reason for item in scan.unread]) == ((), [reason])


@pytest.mark.parametrize(
    ("statement", "is_complete", "mutations"),
    [
        ("T[5] = 6", False, [True]),
        ("def f(): T.update(other)", False, [True]),
        ("T |= other", False, [True]),
        ("del T[1]", False, [True]),
        ("register(T)", True, [False]),
        ("alias = T", True, [False]),
        ("x = T[1], T.get(2), len(T), 1 in T, {**T}, [key for key in T]", True, []),
    ],
)
def test_mutation_and_escape_are_detected(statement, is_complete, mutations):
    source = f"T = {{1: 2, 3: 4}}\n{statement}\n"
    scanned = scan_text(source).tables[0]
    index = UsageIndex(Module(Path("ops.py"), source.encode()))
    assert scanned.is_complete == is_complete
    assert [use.is_mutation for use in index.list_unsafe_uses("T", scanned.location)] == mutations


@pytest.mark.parametrize(
    ("prefix", "encoding"), [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (b"#coding: gbk\n", "gbk")]
)
def test_span_and_comments_survive_encodings(prefix, encoding):
    statement = "T = {\r\n  # First.\r\n  'a': '#',\r\n  'b': 'x',  # Second.\r\n  'c': '表'}"
    data = prefix + f"s = '表'; {statement}\r\n".encode(encoding)
    (scanned,) = scan_text(data).tables
    assert data[slice(*scanned.span)].decode(encoding) == statement
    assert [rows[0].why for _, rows in scanned.table.entries.values()] == ["First.", "Second.", ""]


def test_missing_comma_is_recorded():
    source = (
        "T = {\n 1: ('a.b',  # x\n     'c.d'  # y\n     'e.f',),\n 2: ('g',)}\nf(['h' 'i', 'j'])"
    )
    assert ast.literal_eval(ast.parse(source).body[0].value)[1] == ("a.b", "c.de.f")
    scan = scan_text(source)
    (inside,), (outside,) = scan.tables[0].diagnostics, scan.diagnostics
    assert inside.message == "missing comma between the strings `c.d` and `e.f`"
    assert (inside.where[1:], outside.where[1:]) == ((3, 11), (6, 7))


@pytest.mark.parametrize("item", ["'two ' 'words'", "'dir/' 'file'", "'a long' 'sentence'"])
def test_intentional_concatenation_is_ignored(item):
    assert scan_text(f"T = ['a', {item}]").tables[0].diagnostics == ()


def test_enums_and_constant_groups_are_scanned():
    source = (
        f"{PRELUDE}OP_A = 1 << 0\nOP_B = OP_A | 2\nclass Outer:\n class Ids:\n  X = 1\n  Y = 2\n"
        "@dataclass\nclass Size:\n width: int = 1\n height: int = 2\n"
        "class Text(str, enum.Enum):\n A = 'a'\nclass Late(enum.Enum):\n A = f()\n B = 2\n"
    )
    values = {
        enum.name: [member.value for member in enum.declaration.members]
        for enum in scan_text(source).enums
    }
    expected = {"Op": [1, 2, 3, 4], "Outer.Ids": [1, 2], "Text": [None], "Late": [None, 2]}
    assert values == expected | {"OP_*": [1, 3]}


def test_syntax_error_is_returned():
    assert scan_source(Path("ops.py"), b"\nT = {1: 2,,}").error.where.line == 2
