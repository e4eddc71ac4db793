"""The drivers report wrong expectations, wrong output and calls that did not run."""

import dataclasses
import shutil

import pytest

from tests.drivers import check_program
from tests.drivers.calls import load_programs
from tests.golden_cases import GOLDEN
from tests.support import write_file

PROGRAM_NAMES = ["c", "cpp11", "cpp17", "python"]


@pytest.fixture
def case(tmp_path):
    return shutil.copytree(GOLDEN / "functions", tmp_path / "functions")


def load_program(case, name):
    return next(program for program in load_programs(case) if program.name == name)


def replace_text(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


@pytest.mark.parametrize("name", PROGRAM_NAMES)
def test_wrong_expected_values_fail(name, case, tmp_path):
    replace_text(case / "calls.yaml", "op_count, expect: 4", "op_count, expect: 5")
    replace_text(case / "calls.yaml", "{9: true,", "{9: 1,")
    replace_text(case / "calls.yaml", "{Add: 0, RECTIFY", "{Add: null, RECTIFY")
    with pytest.raises(AssertionError) as raised:
        check_program(load_program(case, name), tmp_path)
    assert str(raised.value).splitlines() == [
        f"functions/{name}: op_count() returned 4, expected 5",
        f"functions/{name}: op_parse('Add') returned 0, expected null",
        f"functions/{name}: op_valid(9) returned true, expected 1",
    ]


@pytest.mark.parametrize("name", PROGRAM_NAMES)
def test_wrong_output_fails(name, case, tmp_path):
    program = load_program(case, name)
    replace_text(program.output_directory / program.files[0], '"ReLu"', '"Relu"')
    with pytest.raises(AssertionError, match='returned "Relu", expected "ReLu"'):
        check_program(program, tmp_path)


@pytest.mark.parametrize("name", PROGRAM_NAMES)
def test_native_checks_are_run(name, case, tmp_path):
    program = load_program(case, name)
    source = "int last_missed_key; static void run_native_checks(void) { CHECK(40 == 41); }\n"
    write_file(case / program.native, "assert 40 == 41" if name == "python" else source)
    with pytest.raises(AssertionError, match="40 == 41"):
        check_program(program, tmp_path)


def test_early_exit_with_status_zero_fails(case, tmp_path):
    replace_text(case / "user.py", "return key + 100", "raise SystemExit(0)")
    with pytest.raises(AssertionError, match=r"printed \d+ results for \d+ calls"):
        check_program(load_program(case, "python"), tmp_path)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("{call: op_count, expect: 4, only: []}", r"no program of `functions` runs op_count\(\)"),
        ("{call: legacy, args: [1], expect: 0, only: [cpp11]}", r"runs legacy\(1\)"),
        ("{call: op_count, expect: 4, only: [c, pyhton]}", r"unknown programs \['pyhton'\]"),
        ("{call: op_count, expected: 4}", "needs `expect` or `results`"),
    ],
)
def test_call_that_no_program_checks_is_rejected(row, message, case):
    with (case / "calls.yaml").open("a") as file:
        file.write(f"  - {row}\n")
    with pytest.raises(ValueError, match=message):
        load_programs(case)


@pytest.mark.parametrize("language", ["c", "cpp", "python"])
def test_records_floats_and_tables_are_compared(language, tmp_path):
    calls = """
        programs:
          c: {language: c, files: [traits.h]}
          cpp: {language: cpp, standard: 17, files: [traits.h]}
          python: {language: python, files: [traits.py]}
        records:
          Traits: {label: string, scale: float}
        symbols:
          get_traits: (int) -> Traits?
          TRAITS: "[int] -> Traits"
        calls:
          - {call: get_traits, results: {0: {label: f32, scale: 2.0}, 1: null}}
          - {read: TRAITS, args: [0], expect: {scale: 2.0, label: f32}}
    """
    header = """
        typedef struct { const char *label; double scale; } Traits;
        static const Traits TRAITS[] = {{"f32", 2}};
        static inline const Traits *get_traits(int key) { return key ? 0 : TRAITS; }
    """
    module = """
        from types import SimpleNamespace
        TRAITS = {0: SimpleNamespace(label="f32", scale=2.0)}
        get_traits = TRAITS.__getitem__
    """
    write_file(tmp_path / "calls.yaml", calls)
    write_file(tmp_path / "expected/traits.h", header)
    write_file(tmp_path / "expected/traits.py", module)
    program = load_program(tmp_path, language)
    check_program(program, tmp_path)
    wrong_call = dataclasses.replace(program.calls[-1], expected={"label": "f32", "scale": 2.5})
    with pytest.raises(AssertionError, match=r"TRAITS\(0\) returned"):
        check_program(dataclasses.replace(program, calls=(wrong_call,)), tmp_path)
