"""`map` initializers, and the functions that query them."""

import pytest

HEADER = """
    #pragma once
    #include <map>
    #include <stdexcept>
    #include <string>
    #include <unordered_map>
    enum Op { kAdd, kMul, kNone };
"""
TABLE = """#include "op.h"
static std::unordered_map<std::string, Op> ops = {{"add", kAdd}, {"mul", kMul}, {"add", kMul}};
"""
format_key_loop = 'for (auto key : {{"add", "mul", "", "adds"}}) {{ {} }}'.format


@pytest.mark.parametrize(
    "body",
    [
        "auto it = ops.find(name); if (it == ops.end()) return kNone; return it->second;",
        "auto it = ops.find(name); if (it != ops.end()) { return it->second; } else return kNone;",
        "const auto it = ops.find(name); return it == ops.end() ? kNone : it->second;",
        "if (!ops.count(name)) { return kNone; } return ops.at(name);",
    ],
)
def test_lookup_function_is_preserved_and_first_duplicate_key_takes_effect(run_adopt, body):
    code = f"""{TABLE} Op Parse(const std::string& name) {{ {body} }}
    bool Has(const std::string& name) {{ return ops.find(name) != ops.end(); }}"""
    run = run_adopt({"op.h": HEADER, "a.cc": code})
    main_body = format_key_loop('printf("%d%d ", Has(key), Parse(key));')
    assert run.run_differential("a.cc", main_body) == "10 11 02 02 "
    assert run.rule_lines == [("duplicate", 2)]


def test_at_throws_and_subscript_returns_default_value(run_adopt):
    code = f"""{TABLE} Op Parse(const std::string& name) {{ return ops.at(name); }}
    std::string Name(Op op) {{
      static std::map<Op, std::string> names{{{{kAdd, "+"}}, {{kMul, "*"}}}};
      return names[op];
    }}"""
    main_body = format_key_loop(
        'try { printf("%d", Parse(key)); } catch (std::out_of_range&) { puts("!"); }'
    )
    main_body += 'printf("%s", (Name(kAdd) + Name(kNone) + Name(kMul)).c_str());'
    files = {"op.h": HEADER, "a.cc": code}
    assert run_adopt(files).run_differential("a.cc", main_body) == "01!\n!\n+*"


UNIQUE_TABLE = TABLE.replace(', {"add", kMul}', "")
LOOKUP = "Op Parse(const std::string& name) { return ops.at(name); }"


@pytest.mark.parametrize(
    "code",
    [
        UNIQUE_TABLE,
        UNIQUE_TABLE + LOOKUP.replace("Op", "const Op&"),
        UNIQUE_TABLE.replace("std::string", "const char*") + LOOKUP,
        UNIQUE_TABLE.replace("Op>", "Op, NoCase>") + LOOKUP,
    ],
    ids=["unused", "reference", "pointer keys", "comparator"],
)
def test_map_without_exact_function_is_imported(run_adopt, code):
    run = run_adopt({"op.h": HEADER, "a.cc": code})
    assert (run.imported_names, run.functions, run.list_check_rules()) == (["ops"], {}, [])


@pytest.mark.parametrize(
    "statement",
    [
        'ops["neg"] = kMul;',
        'ops.erase("add");',
        "Fill(ops);",
        "for (auto& kv : ops) kv.second = kMul;",
    ],
)
def test_modified_map_is_skipped(run_adopt, statement):
    run = run_adopt({"a.cc": f"{UNIQUE_TABLE} void f() {{ {statement} }}"})
    assert "may change its rows" in run.get_message("skipped")
