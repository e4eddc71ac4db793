"""opmap as users install it: outside the checkout."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, load_module, read_tree, run_command, write_file


@pytest.fixture(scope="module")
def sources(repository, tmp_path_factory):
    dist_directory = tmp_path_factory.mktemp("dist")
    run_command(sys.executable, "-m", "build", "--outdir", dist_directory, repository)
    (wheel,), (sdist,) = dist_directory.glob("*.whl"), dist_directory.glob("*.tar.gz")
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{repository.as_uri()}"}


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_installed_package_works_outside_the_checkout(source, sources, tmp_path):
    run_command(sys.executable, "-m", "venv", tmp_path / "venv")
    run_command(tmp_path / "venv/bin/pip", "install", sources[source])
    project = tmp_path / "a project"
    write_file(project / "generator.py", "raise SystemExit('the user has a module of this name')")

    def run_installed(*arguments, **options):
        return run_command(tmp_path / "venv/bin/opmap", *arguments, cwd=project, **options)

    run_installed("init")
    run_installed()
    assert load_module(project / "generated/ops.py").op_parse("Relu") == 2
    assert (Path(run_installed("cmake-dir").stdout.strip()) / "opmap.cmake").is_file()

    shutil.copytree(ROOT / "schema", project / "shipped")
    run_installed("--schema", "shipped/ops.yaml", "--out", "copy")
    copied, expected = read_tree(project / "copy"), read_tree(ROOT / "generated")
    # The manifest records the schema's path, which differs.
    del copied["opmap.manifest"], expected["opmap.manifest"]
    assert copied == expected

    result = run_installed("--schema", ROOT / "examples/cmake/ops.yaml", "--out", "c", check=False)
    assert "error[extra]" in result.stderr and "[headers]" in result.stderr
