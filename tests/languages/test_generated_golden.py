"""The golden cases and the random schemas give the same results as in C, C++ and Python."""

import shutil

import pytest

from tests.drivers import BATCH_DRIVERS, check_programs
from tests.edge_case_names import EdgeCaseFixture
from tests.golden_cases import GOLDEN, list_programs
from tests.languages.formatters import FORMATTERS, format_tree
from tests.support import read_tree
from tests.test_edge_case_names import SEEDS


@pytest.fixture(scope="module")
def random_outputs(tmp_path_factory):
    root = tmp_path_factory.mktemp("random")
    fixtures = [EdgeCaseFixture(seed) for seed in SEEDS]
    return root, [(item, item.generate_outputs(root / str(i))) for i, item in enumerate(fixtures)]


@pytest.mark.parametrize("language", BATCH_DRIVERS)
def test_golden_output_returns_expected_results(language, tmp_path):
    check_programs(list_programs(language), tmp_path)


@pytest.mark.parametrize("language", BATCH_DRIVERS)
def test_random_schemas_return_expected_results(language, random_outputs, tmp_path):
    programs = [
        build(language, output_directory)
        for fixture, output_directory in random_outputs[1]
        for build in (fixture.build_program, fixture.build_reserved_program)
    ]
    check_programs(programs, tmp_path)


@pytest.mark.parametrize("language", FORMATTERS)
def test_formatter_changes_no_output(language, random_outputs, tmp_path):
    shutil.copytree(random_outputs[0], tmp_path / "random")
    for directory in GOLDEN.glob("*/expected"):
        shutil.copytree(directory, tmp_path / directory.parent.name)
    before = read_tree(tmp_path)
    format_tree(language, tmp_path)
    after = read_tree(tmp_path)
    for path, content in before.items():
        assert after[path].decode() == content.decode(), path
