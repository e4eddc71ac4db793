"""Random tables in every form behave the same before and after `adopt`, on every key and miss."""

import json
import random
import sys

import pytest

from tests.support import CC, CXX, run_command

MEMBERS = ["ADD", "MUL", "NEG", "ABS", "EXP", "LOG", "POW", "MIN"]
TEXTS = [
    *MEMBERS,
    "",
    "null",
    "no",
    "a: b",
    "# x",
    '"',
    "\\",
    "*/",
    "é",
    "{{ x }}",
    "1.0",
    "a\nb",
    "~",
]
COMMENTS = ["", "", "", "a note", "key: 'value' # {x}", "ünï"]
HEADER = f"""#pragma once
enum Op {{ {", ".join(f"OP_{name}" for name in MEMBERS)}, OP_COUNT }};
enum Wire {{ {", ".join(f"k{name.title()} = {9 - i}" for i, name in enumerate(MEMBERS))} }};
"""
C_PROLOGUE = '#include <stdio.h>\n#include <string.h>\n#include "op.h"\n'
CPP_PROLOGUE = "".join(f"#include <{name}>\n" for name in ("map", "set", "stdexcept", "string"))


def to_literal(text):
    return json.dumps(text, ensure_ascii=False)


class TableWriter:
    """Writes tables, each with a statement that prints its result for the integer `i`."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def choose_members(self):
        return self.random.sample(MEMBERS, self.random.randint(3, len(MEMBERS)))

    def choose_column(self):
        """Return a C type, its printf conversion and a function from a member to a cell."""
        choice, randint = self.random.choice, self.random.randint
        return choice(
            [
                (
                    "const char*",
                    "%s",
                    lambda name: to_literal(choice([name, name, choice(TEXTS)])),
                ),
                ("int", "%d", lambda name: str(randint(-2, 2))),
                ("unsigned", "%u", lambda name: f"0x{randint(0, 2**32 - 1):x}u"),
                ("float", "%a", lambda name: f"{randint(-999, 999) / 7:.3f}f"),
                ("enum Wire", "%d", lambda name: "k" + choice([name, name, "ADD"]).title()),
            ]
        )

    def join_rows(self, rows, marker="//", has_conditions=False):
        lines = []
        for index, row in enumerate(rows):
            above, beside = (self.random.choice(COMMENTS) for _ in range(2))
            text = f"{marker} {above}\n" * bool(above) + row + f"  {marker} {beside}" * bool(beside)
            if has_conditions and index and self.random.random() < 0.2:
                text = f"#{self.random.choice(['ifdef', 'ifndef'])} FEATURE\n{text}\n#endif"
            lines.append(text)
        is_plain = not any(marker in line or "\n" in line for line in lines)
        return " ".join(lines) if is_plain else "\n" + "\n".join(lines) + "\n"

    def write_returning_switch(self, name, has_conditions=True):
        type_name, conversion, make_cell = self.choose_column()
        rows = [f"case OP_{key}: return {make_cell(key)};" for key in self.choose_members()]
        miss = self.random.choice(["", 'printf("no %d ", op); ']) + f"return {make_cell('ADD')};"
        end = self.random.choice([f"default: {miss} }}", f"}} {miss}"])
        body = f"switch (op) {{{self.join_rows(rows, has_conditions=has_conditions)}{end}"
        return (
            f"{type_name} {name}(enum Op op) {{ {body} }}",
            f'printf("{conversion} ", {name}((enum Op)i));',
        )

    def write_assigning_switch(self, name):
        type_name, conversion, make_cell = self.choose_column()
        end = self.random.choice(["break;", "return 1;"])
        rows = [
            f"case OP_{key}: {{ *a = {make_cell(key)}; *b = {index}; {end} }}"
            for index, key in enumerate(self.choose_members())
        ]
        cases = f"case 15: return 7; {self.join_rows(rows)} default: return 7;"
        body = f"switch (op) {{ {cases} }} return 2;"
        call = f"{type_name} a = {make_cell('ADD')}; int b = 0, status = {name}(i, &a, &b);"
        return (
            f"static int {name}(int op, {type_name}* a, int* b) {{ {body} }}",
            f'{{ {call} printf("{conversion} %d %d ", a, b, status); }}',
        )

    def write_predicate(self, name):
        rows = self.join_rows([f"case OP_{key}:" for key in self.choose_members()])
        body = f"switch (op) {{{rows} return 1; default: return 0; }}"
        return f"int {name}(enum Op op) {{ {body} }}", f'printf("%d ", {name}((enum Op)i));'

    def write_if_chain(self, name):
        type_name, conversion, make_cell = self.choose_column()
        test = self.random.choice(["strcmp(s, {}) == 0", "!strcmp(s, {})"]).format
        first, *rows = (
            f"if ({test(to_literal(key))}) return {make_cell(key)};"
            for key in self.choose_members()
        )
        link = self.random.choice(["", "else "])
        chain = self.join_rows([first, *(link + row for row in rows)])
        body = f"{chain} {link}return {make_cell('ADD')};"
        return (
            f"{type_name} {name}(const char* s) {{ {body} }}",
            f'printf("{conversion} ", {name}(KEYS[i % 9]));',
        )

    def write_array(self, name):
        type_name, conversion, make_cell = self.choose_column()
        rows = self.join_rows([f"{make_cell(key)}," for key in MEMBERS])
        return (
            f"static {type_name} const {name}[OP_COUNT] = {{{rows}}};",
            f'printf("{conversion} ", {name}[i % 8]);',
        )

    def write_designated_array(self, name):
        rows = [f"[OP_{key}] = {self.random.randint(1, 9)}," for key in self.choose_members()]
        return (
            f"const int {name}[OP_COUNT] = {{{self.join_rows(rows, has_conditions=True)}}};",
            f'printf("%d ", {name}[i % 8]);',
        )

    def write_struct_array(self, name):
        type_name, conversion, make_cell = self.choose_column()
        rows = [
            f"{{OP_{key}, {make_cell(key)}, {to_literal(key)}}}," for key in self.choose_members()
        ]
        items = self.join_rows(rows, has_conditions=True)
        struct = f"struct {name}_row {{ enum Op op; {type_name} cell; const char* label; }};"
        row = f"{name}[i % (sizeof {name} / sizeof *{name})]"
        return (
            f"{struct}\nconst struct {name}_row {name}[] = {{{items}}};",
            f'printf("%d {conversion} %s ", {row}.op, {row}.cell, {row}.label);',
        )

    def write_map(self, name, has_conditions=True):
        type_name, conversion, make_cell = self.choose_column()
        rows = [f"{{{to_literal(key)}, {make_cell(key)}}}," for key in self.choose_members()]
        items = self.join_rows(rows, has_conditions=has_conditions)
        table = f"static const std::map<std::string, {type_name}> {name}_map = {{{items}}};"
        message = to_literal(self.random.choice(TEXTS))
        miss = f"if (!{name}_map.count(s)) throw std::logic_error({message});"
        function = f"{type_name} {name}(const std::string& s) {{ {miss} return {name}_map.at(s); }}"
        call = f'printf("{conversion} ", {name}(KEYS[i % 9]));'
        return (
            f"{table}\n{function}",
            f"try {{ {call} }} catch (std::logic_error& e) {{ puts(e.what()); }}",
        )

    def write_set(self, name):
        rows = self.join_rows([f"OP_{key}," for key in self.choose_members()], has_conditions=True)
        return (
            f"static const std::set<Op> {name} = {{{rows}}};",
            f'printf("%zu ", {name}.count(Op(i)));',
        )

    def write_python_table(self, name):
        choice, randint = self.random.choice, self.random.randint
        make_key = choice([repr, "Op.{}".format, MEMBERS.index])
        make_cell = choice(
            [
                lambda key: repr(choice([key, choice(TEXTS)])),
                lambda key: repr(randint(-9, 9) / 8),
                lambda key: f"Op.{choice([key, key, 'ADD'])}",
                lambda key: choice(["len", "os.sep", "None"]),
                lambda key: repr((key, randint(0, 1), choice([True, False]))),
                lambda key: repr([choice(TEXTS) for _ in range(randint(0, 14))]),
                lambda key: repr(tuple(range(randint(0, 3)))),
            ]
        )
        row, brackets = choice(
            [("{}: {},", "{}"), ("{}: {},", "{}"), ("{},", "{}"), ("({}, {}),", "[]")]
        )
        if brackets == "[]":
            make_key, make_cell = repr, MEMBERS.index
        rows = self.join_rows(
            [row.format(make_key(key), make_cell(key)) for key in self.choose_members()], "#"
        )
        return f"{name} = {brackets[0]}{rows}{brackets[1]}\n"


def write_c_program(writer, methods):
    tables = [method(f"table{index}") for index, method in enumerate(methods * 3)]
    keys = f"const char* KEYS[] = {{{', '.join(map(to_literal, [*MEMBERS, 'other']))}}};"
    calls = "\n".join(call for _, call in tables)
    main = f"{keys}\nint main(void) {{ for (int i = 0; i < 16; i++) {{ {calls} }} }}"
    return "\n".join(code for code, _ in tables), main, len(tables)


def run_c_program(directory, name, text, *flags):
    (directory / name).write_text(text, encoding="utf-8")
    compiler = CC if name.endswith(".c") else CXX
    run_command(compiler, "-w", "-Isrc", *flags, name, "-o", "program", cwd=directory)
    return run_command(directory / "program").stdout


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["a.c", "a.cc"])
def test_rewritten_c_tables_behave_like_the_originals(run_adopt, tmp_path, seed, name):
    writer = TableWriter(seed)
    methods = [
        writer.write_returning_switch,
        writer.write_assigning_switch,
        writer.write_predicate,
        writer.write_if_chain,
        writer.write_array,
        writer.write_struct_array,
    ]
    methods += (
        [writer.write_designated_array] if name == "a.c" else [writer.write_map, writer.write_set]
    )
    code, main, table_count = write_c_program(writer, methods)
    code = CPP_PROLOGUE * (name == "a.cc") + C_PROLOGUE + code + "\n"
    run = run_adopt({"op.h": HEADER, name: code.encode()}, rewrite=True)
    assert (run.result.rewritten_count, run.list_check_rules()) == (table_count, [])
    for flags in ([], ["-DFEATURE"]):
        expected = run_c_program(tmp_path, name, code + main, *flags)
        assert run_c_program(tmp_path, name, run.read_source(name) + main, *flags) == expected


@pytest.mark.parametrize("seed", range(3))
def test_generated_functions_behave_like_the_originals(run_adopt, tmp_path, seed):
    writer = TableWriter(seed)
    methods = [
        lambda name: writer.write_returning_switch(name, has_conditions=False),
        lambda name: writer.write_map(name, has_conditions=False),
    ]
    # A float result is imported, so that no function would replace the original.
    choose_column = writer.choose_column
    writer.choose_column = lambda: next(
        item for item in iter(choose_column, None) if item[0] in ("int", "const char*", "enum Wire")
    )
    code, main, table_count = write_c_program(writer, methods)
    prologue = CPP_PROLOGUE + C_PROLOGUE
    run = run_adopt({"op.h": HEADER, "a.cc": (prologue + code).encode()})
    assert (len(run.functions), run.list_check_rules()) == (table_count, [])
    includes = "".join(f'#include "{path}"\n' for path in (tmp_path / "generated").glob("*.cc"))
    expected = run_c_program(tmp_path, "a.cc", prologue + code + main)
    assert run_c_program(tmp_path, "a.cc", prologue + includes + main) == expected


@pytest.mark.parametrize("seed", range(5))
def test_rewritten_python_tables_equal_the_originals(run_adopt, seed):
    writer, names = TableWriter(seed), [f"TABLE{index}" for index in range(20)]
    members = "".join(f"    {name} = {index}\n" for index, name in enumerate(MEMBERS))
    code = f"import enum, os\nclass Op(enum.IntEnum):\n{members}" + "".join(
        map(writer.write_python_table, names)
    )
    run = run_adopt({"a.py": code.encode()}, rewrite=True)
    assert (run.result.rewritten_count, run.list_check_rules()) == (len(names), [])
    # `ascii` shows the order of the rows and the type of each cell.
    main = f"print(ascii([sorted(t) if type(t) is set else t for t in ({', '.join(names)})]))"
    expected, actual = (
        run_command(sys.executable, "-c", text + main).stdout
        for text in (code, run.read_source("a.py"))
    )
    assert actual == expected
