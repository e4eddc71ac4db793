"""Regions with only the rows of a mapping."""

import pytest

from generator import generate
from tests.support import collect_errors, get_rule_ids, load_module, write_file, write_schema

MAPPINGS = """
enums: {Op: {members: {ADD: 0, MUL: 1, NEG: 3}}}
mappings:
  cost: {from: Op, to: int, pairs: {NEG: 1, ADD: 2, MUL: 3}}
  binary: {from: Op, members: [ADD, MUL]}
  labels: {from: symbol, to: string, pairs: {len: {to: "a\\n\\"", why: "x\\nopmap:end r"}}}
"""


def make_schema(path, rows):
    return MAPPINGS + f"outputs: {{{path}: {{regions: {{r: {rows}}}}}}}\n"


def test_rows_follow_the_order_of_pairs_and_keep_text_as_text(tmp_path):
    rows = "{rows: {lookup: labels, form: map}}, s: {rows: {lookup: cost, form: map}}"
    markers = "".join(f"# opmap:begin {name}\n# opmap:end {name}\n" for name in "rs")
    host = f"ADD, MUL, NEG = 'amn'\nT = {{\n{markers}}}\n"
    path = write_file(tmp_path / "out/a.py", host)
    schema = write_schema(tmp_path, make_schema("a.py", rows))
    generate(schema)
    assert list(load_module(path).T.items()) == [(len, 'a\n"'), ("n", 1), ("a", 2), ("m", 3)]
    assert generate(schema).written == ()


@pytest.mark.parametrize(
    ("path", "region", "rule"),
    [
        ("a.c", "{rows: {lookup: cost, form: array}}", "shape"),
        ("a.c", "{rows: {lookup: binary, form: map}}", "shape"),
        ("a.c", "{rows: {lookup: cost, form: if-chain}}", "shape"),
        ("a.c", "{rows: {lookup: cost, form: map, assign: [x]}}", "shape"),
        ("a.c", "{rows: {lookup: cost, form: switch, assign: [x, y]}}", "shape"),
        ("a.c", "{rows: {lookup: cost, form: switch, assign: ['x; f()']}}", "shape"),
        ("a.c", "{rows: {lookup: cost, form: map, cells: {to: '* + 1'}}}", "shape"),
        ("a.c", "{rows: {lookup: cost, form: map, cells: {size: '*'}}}", "unknown-name"),
        ("a.c", "{rows: {lookup: cost, form: map}, define: [Op]}", "shape"),
        ("a.c", "{rows: {lookup: cost, form: switch, indent: wide}}", "shape"),
        ("a.c", "{rows: {lookup: cost, form: map, indent: 4}}", "shape"),
        ("a.c", "{functions: {f: {lookup: labels}}}", "shape"),
        ("a.py", "{rows: {lookup: cost, form: switch}}", "language"),
    ],
)
def test_invalid_rows_are_rejected(tmp_path, path, region, rule):
    marker = "#" if path == "a.py" else "//"
    write_file(tmp_path / "out" / path, f"{marker} opmap:begin r\n{marker} opmap:end r\n")
    assert get_rule_ids(collect_errors(tmp_path, make_schema(path, region))) == [rule]
