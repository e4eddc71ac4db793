"""Golden files check that output is stable; `calls.yaml` checks that it is correct.

`pytest tests/test_golden.py --update-golden` rewrites the expected files.
"""

import json
import shutil
import sys

import jsonschema
import pytest
import yaml

from generator import check, generate
from tests.drivers import check_program
from tests.golden_cases import CASES, GOLDEN, get_case_id, list_programs
from tests.support import ROOT, assert_black_formatted, read_tree, run_command, run_opmap

ERROR_CASES = sorted(path.parent for path in (ROOT / "tests/errors").glob("*/ops.yaml"))
PYTHON_OUTPUTS = sorted([*GOLDEN.glob("*/expected/*.py"), *ROOT.glob("generated/*/*.py")])


@pytest.fixture(scope="module")
def json_schema():
    return json.loads(run_opmap("json-schema").stdout)


@pytest.mark.parametrize("case", CASES, ids=get_case_id)
def test_output_matches_golden_files(case, tmp_path, request):
    copy = shutil.copytree(case, tmp_path / "a b é", ignore=shutil.ignore_patterns("expected"))
    generate(copy / "ops.yaml")
    (copy / "expected/opmap.manifest").unlink()
    if request.config.getoption("--update-golden"):
        shutil.rmtree(case / "expected", ignore_errors=True)
        shutil.copytree(copy / "expected", case / "expected")
    assert read_tree(copy / "expected") == read_tree(case / "expected")


@pytest.mark.parametrize("case", ERROR_CASES, ids=get_case_id)
def test_errors_match_golden_messages_and_nothing_is_written(case, tmp_path, request):
    copy = shutil.copytree(case, tmp_path / "case")
    before = read_tree(copy)
    process = run_opmap("--schema", "ops.yaml", cwd=copy, check=False)
    if request.config.getoption("--update-golden"):
        (case / "expected.txt").write_text(process.stderr, encoding="utf-8")
    assert process.stderr == (case / "expected.txt").read_text(encoding="utf-8")
    assert (process.returncode, process.stdout, read_tree(copy)) == (1, "", before)
    assert "Traceback" not in process.stderr


@pytest.mark.parametrize("program", list_programs(), ids=str)
def test_output_returns_expected_results(program, tmp_path):
    options = {"flags": ["-O1", "-fshort-enums"]} if program.language in ("c", "cpp") else {}
    check_program(program, tmp_path, **options)


@pytest.mark.parametrize("path", PYTHON_OUTPUTS, ids=lambda path: path.name)
def test_python_output_is_black_formatted(path):
    source = path.read_text(encoding="utf-8")
    assert_black_formatted(source)


def test_python_output_passes_strict_mypy_and_enum_types_are_distinct(tmp_path):
    for path in (*PYTHON_OUTPUTS, GOLDEN / "functions/user.py"):
        shutil.copy(path, tmp_path)
    (tmp_path / "wrong.py").write_text("import ops\nops.kernel(ops.Kernel.Add)\n")
    process = run_command(sys.executable, "-m", "mypy", "--strict", ".", cwd=tmp_path, check=False)
    errors = [line for line in process.stdout.splitlines() if ": error:" in line]
    assert [error.partition(":")[0] for error in errors] == ["wrong.py"], process.stdout


def test_shipped_output_is_up_to_date():
    assert len(check(ROOT / "schema/ops.yaml").outputs) == 13


def test_shipped_json_schema_is_up_to_date(json_schema):
    shipped = json.loads((ROOT / "schema/opmap.schema.json").read_bytes())
    assert shipped == json_schema, "run `opmap json-schema > schema/opmap.schema.json`"


def test_json_schema_describes_every_key(json_schema):
    undescribed = [
        f"{model['title']}.{key}"
        for model in (json_schema, *json_schema["$defs"].values())
        for key, definition in model.get("properties", {}).items()
        if not definition.get("description")
    ]
    assert undescribed == []


def test_json_schema_accepts_valid_schemas_and_rejects_unknown_keys(json_schema):
    validator = jsonschema.Draft202012Validator(json_schema)
    for pattern in ("tests/golden/*/ops.yaml", "schema/*.yaml", "examples/*/*.yaml"):
        paths = list(ROOT.glob(pattern))
        assert paths
        for path in paths:
            # Editors validate typed scalars and string keys.
            validator.validate(json.loads(json.dumps(yaml.safe_load(path.read_bytes()))))
    assert not validator.is_valid({"enums": {"E": {"member": []}}})


@pytest.mark.parametrize("seed", ["1", "2"])
def test_output_is_independent_of_hash_seed_locale_bom_and_line_endings(seed, tmp_path):
    case = GOLDEN / "names"
    source = (case / "ops.yaml").read_bytes().rstrip()
    (tmp_path / "ops.yaml").write_bytes(b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n"))
    (tmp_path / "pyproject.toml").write_text("[tool.black]\nline-length = 40\n")
    env = {"PYTHONHASHSEED": seed, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run_opmap("--schema", "ops.yaml", cwd=tmp_path, env=env)
    (tmp_path / "expected/opmap.manifest").unlink()
    assert read_tree(tmp_path / "expected") == read_tree(case / "expected")
