"""A search omits function bodies, and finds the same tables as a scan of the complete file."""

from pathlib import Path
from textwrap import indent

import pytest

from generator.frontends import scan_source
from generator.frontends.python.selection import select_code

PLAIN_FUNCTION = '''
def run(
    x,
):
    """A docstring.

def not_a_function():
    """
    if x == 1 and x.y:
        print(x, names=["a", "b"])  # it's
    return [item for item in x]

'''


def summarize_scan(source, *, is_exhaustive):
    scan = scan_source(Path("sample.py"), source.encode(), is_exhaustive=is_exhaustive)
    tables = [(t.form, t.span, t.is_complete, t.table.entries) for t in scan.tables]
    return tables, scan.unread, scan.diagnostics, scan.error


def test_body_without_table_is_replaced_and_lines_are_preserved():
    source = select_code(f"{PLAIN_FUNCTION}# Doc.\nA = 1\n")
    assert source == "\ndef run(\n    x,\n): pass" + "\n" * 9 + "# Doc.\nA = 1\n"


@pytest.mark.parametrize(
    "body",
    [
        "names={'a': 1, 'b': 2}",
        "names: dict[str, int] = {\n    # Doc.\n    'a': 1,\n    'b': 2,\n}",
        "if x: names = ['a', 'b']",
        "names = dict(a=1, b=2)",
        "names = frozenset((1, 2))",
        "names = [Op.A, Op.B]",
        "names = 'a b', 'c'",
        "names = ({'a': 1, 'b': 2})",
        "SIZES = [1, 2]",
        "size = [1, 2][x]",
        "return (1, 2)[x]",
        "return {'a': 1, 'b': 2}.get(x)",
        "return x in (Op.A, Op.B)",
        "return x == Op.A or x == Op.B",
        "return 1 if x == Op.A else 2 if x == Op.B else 0",
        "if x in (1, 2):\n    return True\nreturn False",
        "if x == 'a':\n    return 1\nif x == 'b':\n    return 2",
        "if x is Op.A:\n    y = 1\nelif x is Op.B:\n    y = 2\nprint(y)",
        "if (\n    x == 1\n    or x == 2\n):\n    return True\nreturn False",
        "match x:\n    case 1:\n        return 'a'\n    case 2:\n        return 'b'",
        "print(['a', 'b' 'c'])",
    ],
)
def test_search_finds_table_in_function(body):
    source = f"{PLAIN_FUNCTION}def get_result(x):\n{indent(body, '    ')}\n{PLAIN_FUNCTION}"
    expected = summarize_scan(source, is_exhaustive=True)
    assert expected[0] or expected[2]
    assert summarize_scan(source, is_exhaustive=False) == expected


@pytest.mark.parametrize(
    "body",
    [
        "NAMES[x] = 3",
        "NAMES.update(x)",
        "del NAMES[x]",
        "global NAMES\n    NAMES = x",
        "alias = NAMES\n    alias.clear()",
        "ALIAS.clear()",
    ],
)
def test_search_finds_mutation_in_function(body):
    source = f"NAMES = {{'a': 1, 'b': 2}}\nALIAS = NAMES\ndef change(x):\n    {body}\n"
    (scanned,) = scan_source(Path("sample.py"), source.encode()).tables
    assert not scanned.is_complete


def test_unindented_continuation_line_is_not_a_syntax_error():
    source = "def run(x):\n    print(x,\nx)\nNAMES = {'a': 1, 'b': 2}\n"
    (scanned,) = scan_source(Path("sample.py"), source.encode()).tables
    assert list(scanned.table.entries) == ["a", "b"]


def test_file_without_enum_or_table_is_not_parsed():
    assert select_code(f"import os\n__all__ = ['run', 'os']\n{PLAIN_FUNCTION}") == ""


@pytest.mark.parametrize(
    "source",
    [
        "OP_A = 0  # First, of two.\nOP_B = 1  # Second, of two.",
        "OP_A, OP_B = 0, 1",
        "OP_A, OP_B = range(2)",
        "OP_A = (\n    0\n)\nOP_B = OP_A + 1",
    ],
)
def test_search_finds_group_of_constants(source):
    (enum,) = scan_source(Path("sample.py"), source.encode()).enums
    assert [member.value for member in enum.declaration.members] == [0, 1]
