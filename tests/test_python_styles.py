"""An output defines an enum as an `IntEnum`, a class of integers or module constants."""

import sys

import pytest

from tests.support import (
    assert_black_formatted,
    collect_errors,
    format_yaml,
    generate_outputs,
    get_rule_ids,
    load_module,
    run_command,
    write_file,
)

MEMBERS = {"ADD": 1, "None": 2, "list": 3, "key": 4, "value": 5, "text": 6}
FUNCTIONS = {
    "to_name": {"name": "Op"},
    "to_op": {"parse": "Op", "miss": {"return": "text"}},
    "is_op": {"valid": "Op"},
}
IDENTIFIERS = {
    "class": ["ADD", "None_", "list", "key", "value_", "text"],
    "constants": ["ADD", "None_", "list_", "key", "value", "text"],
}


def format_schema(style, outputs, **python):
    enums = {
        "Op": {"doc": "An operator.", "python": {"style": style, **python}, "members": MEMBERS},
        "Mode": {"flags": True, "python": {"style": style}, "members": {"READ": 1, "WRITE": 2}},
    }
    return format_yaml({"enums": enums, "outputs": outputs})


def check_lookups(module):
    assert [module.to_name(id_) for id_ in MEMBERS.values()] == list(MEMBERS)
    assert [module.to_op(text) for text in (*MEMBERS, "?")] == [*MEMBERS.values(), 6]
    assert (module.is_op(6), module.is_op(7)) == (True, False)


@pytest.mark.parametrize("style", IDENTIFIERS)
def test_defined_members_are_plain_integers(tmp_path, style):
    functions = {**FUNCTIONS, "to_mode": {"parse": "Mode"}, "to_text": {"name": "Mode"}}
    outputs = {"ops.py": {"define": ["Op", "Mode"], "functions": functions}}
    path = generate_outputs(tmp_path, format_schema(style, outputs)) / "ops.py"
    module = load_module(path)
    scope = module.Op if style == "class" else module
    values = [getattr(scope, name) for name in IDENTIFIERS[style]]
    assert [(type(value), value) for value in values] == [(int, id_) for id_ in MEMBERS.values()]
    check_lookups(module)
    assert (module.to_mode("READ|WRITE"), module.to_text(3)) == (3, "READ|WRITE")
    assert_black_formatted(path.read_text())


@pytest.mark.parametrize("style", IDENTIFIERS)
def test_other_output_imports_the_defined_members(tmp_path, monkeypatch, style):
    name = f"ops_as_{style}"
    outputs = {f"{name}.py": {"define": ["Op"]}, "user.py": {"functions": FUNCTIONS}}
    output_directory = generate_outputs(tmp_path, format_schema(style, outputs, module=name))
    monkeypatch.syspath_prepend(output_directory)
    check_lookups(load_module(output_directory / "user.py"))


@pytest.mark.parametrize("style", IDENTIFIERS)
def test_region_uses_the_members_that_a_region_in_a_class_defines(tmp_path, style):
    path = write_file(
        tmp_path / "out/ops.py",
        "class Ids:\n    # opmap:begin ids\n    # opmap:end ids\n\n\n"
        "# opmap:begin lookups\n# opmap:end lookups\n",
    )
    regions = {"ids": {"define": ["Op"]}, "lookups": {"functions": FUNCTIONS}}
    generate_outputs(tmp_path, format_schema(style, {"ops.py": {"regions": regions}}))
    check_lookups(load_module(path))


def test_constant_with_the_name_of_a_function_is_a_clash(tmp_path):
    outputs = {"ops.py": {"define": ["Op"], "functions": {"ADD": {"name": "Op"}}}}
    assert get_rule_ids(collect_errors(tmp_path, format_schema("constants", outputs))) == ["clash"]


@pytest.mark.parametrize(
    ("style", "expected"), [("enum", "enum"), ("class", ""), ("constants", "")]
)
def test_module_imports_no_slow_module_that_it_does_not_need(tmp_path, style, expected):
    outputs = {"ops.py": {"define": ["Op"], "functions": FUNCTIONS}}
    output_directory = generate_outputs(tmp_path, format_schema(style, outputs))
    script = "import sys, ops; print(*sys.modules.keys() & {'__future__', 'enum', 'typing'})"
    process = run_command(sys.executable, "-S", "-c", script, cwd=output_directory)
    assert process.stdout.strip() == expected


@pytest.mark.parametrize("keys", [{"miss": {"return": {"constant": "None"}}}, {"type": "Unknown"}])
def test_annotation_that_python_3_9_cannot_evaluate_is_deferred(tmp_path, keys):
    outputs = {"ops.py": {"define": ["Op"], "functions": {"to_name": {"name": "Op", **keys}}}}
    module = load_module(generate_outputs(tmp_path, format_schema("enum", outputs)) / "ops.py")
    assert module.to_name.__annotations__["return"] == keys.get("type", "str | None")
