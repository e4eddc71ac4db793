"""The hooks, installed by pre-commit and run by `git commit`."""

import os
import sys

import pytest

from tests.integration.git import commit_all, run_git
from tests.output.support import append_text
from tests.regions.test_formatters import create_project as create_formatted_project
from tests.support import format_yaml, run_command, run_opmap, write_file, write_schema

SCHEMA = """
    enums:
      Op: {import: {file: ops.fbs, name: Op}}
    outputs:
      ops.py: {define: [Op], template: ops.j2}
"""


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    return os.environ | {"PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("pre-commit"))}


@pytest.fixture
def project(tmp_path):
    write_schema(tmp_path, SCHEMA)
    write_file(tmp_path / "ops.fbs", "enum Op : int { ADD }")
    write_file(tmp_path / "ops.j2", "{% extends builtin %}")
    run_opmap("--schema", "ops.yaml", cwd=tmp_path)
    run_git(tmp_path, "init")
    return tmp_path


@pytest.fixture
def install_hook(project, repository, env):
    """A function that installs a hook and returns a function that commits tracked changes."""

    def install(hook):
        revision = run_git(repository, "rev-parse", "HEAD").stdout.strip()
        config = f"repos: [{{repo: {repository}, rev: '{revision}', hooks: [{hook}]}}]"
        write_file(project / ".pre-commit-config.yaml", config)
        run_command(sys.executable, "-m", "pre_commit", "install", cwd=project, env=env)
        commit_all(project, env=env)
        return lambda: run_git(project, "commit", "--all", "--message=x", env=env, check=False)

    return install


CHANGES = {
    "schema": lambda project: append_text(project / "ops.yaml", "banner: New\n"),
    "import": lambda project: write_file(project / "ops.fbs", "enum Op : int { ADD, MUL }"),
    "template": lambda project: append_text(
        project / "ops.j2", "{% block top %}X = 1\n{% endblock %}"
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_changed_input_regenerates_and_the_second_commit_succeeds(change, project, install_hook):
    commit = install_hook("{id: opmap, args: [--schema, ops.yaml]}")
    CHANGES[change](project)
    assert "wrote out/ops.py" in commit().stderr
    assert commit().returncode == 0
    assert "out/ops.py" in run_git(project, "show", "--stat").stdout


def test_untracked_output_fails_the_commit(project, install_hook):
    commit = install_hook("{id: opmap, args: [--schema, ops.yaml]}")
    append_text(project / "ops.yaml", "  new.hpp: {define: [Op]}\n")
    for _ in range(2):
        result = commit()
        assert result.returncode and "git does not track `out/new.hpp`" in result.stderr
    run_git(project, "add", "out")
    assert commit().returncode == 0


def test_writing_hook_runs_only_before_a_commit(project, install_hook, env):
    commit = install_hook("{id: opmap, args: [--schema, ops.yaml]}")
    hook_types = [f"--hook-type={name}" for name in ("commit-msg", "post-commit", "post-checkout")]
    run_command(sys.executable, "-m", "pre_commit", "install", *hook_types, cwd=project, env=env)
    append_text(project / "ops.yaml", "# comment\n")
    assert commit().stderr.count("Passed") == 1
    (project / "out/ops.py").unlink()
    run_git(project, "add", "--all")
    run_git(project, "checkout", "-b", "other", env=env)
    assert not (project / "out/ops.py").exists()


def test_check_hook_writes_nothing_and_installs_an_extra(project, install_hook):
    write_file(project / "ops.h", "enum Op { ADD };")
    write_schema(project, SCHEMA.replace("ops.fbs", "ops.h"))
    extra = "additional_dependencies: ['.[headers]']"
    commit = install_hook(f"{{id: opmap-check, args: [--schema, ops.yaml], {extra}}}")
    write_file(project / "ops.h", "enum Op { ADD, MUL };")
    assert "error[outdated]" in commit().stderr
    assert "MUL" not in (project / "out/ops.py").read_text()


def test_verify_hook_needs_no_schema(project, install_hook):
    (project / "ops.yaml").unlink()
    commit = install_hook("{id: opmap-verify}")
    append_text(project / "out/ops.py", "X = 1\n")
    assert "error[edited]" in commit().stderr
    (project / "out/ops.py").unlink()
    assert "error[missing]" in commit().stderr


def test_audit_hook_needs_no_schema(project, install_hook):
    (project / "ops.yaml").unlink()
    commit = install_hook("{id: opmap-audit}")
    write_file(project / "sizes.py", 'SIZES = {"int8": 1, "int16": 2, "int8": 4}')
    assert "error[duplicate]" in commit().stderr


def test_this_repository_passes_its_own_hooks(repository, env):
    result = run_command(
        sys.executable, "-m", "pre_commit", "run", "--all-files", cwd=repository, env=env
    )
    assert result.stdout.count("Passed") == 2


@pytest.mark.parametrize("has_formatter_key", [False, True])
def test_formatter_hooks_and_opmap_hooks_pass_in_one_run(
    has_formatter_key, tmp_path, repository, env
):
    keys = ("formatter: clang-format", "formatter: ruff") if has_formatter_key else ()
    create_formatted_project(tmp_path, *keys)
    write_file(tmp_path / ".clang-format", "BasedOnStyle: GNU\n")
    write_file(tmp_path / "ruff.toml", "line-length = 40\n")
    formatters = [
        {"id": name, "name": name, "entry": entry, "language": "system", "types": [file_type]}
        for name, entry, file_type in (
            ("clang", "clang-format -i", "c++"),
            ("ruff", "ruff format -n", "python"),
        )
    ]
    hooks = [{"id": name, "args": ["--schema=ops.yaml"]} for name in ("opmap", "opmap-check")]
    revision = run_git(repository, "rev-parse", "HEAD").stdout.strip()
    repos = [
        {"repo": "local", "hooks": formatters},
        {"repo": str(repository), "rev": revision, "hooks": [*hooks, {"id": "opmap-verify"}]},
    ]
    write_file(tmp_path / ".pre-commit-config.yaml", format_yaml({"repos": repos}))
    run_git(tmp_path, "init")
    commit_all(tmp_path)
    command = (sys.executable, "-m", "pre_commit", "run", "--all-files")
    # The formatters change files once. With `formatter`, opmap then follows their new style.
    first_run = run_command(*command, cwd=tmp_path, env=env, check=False).stdout
    assert first_run.count("Failed") == 2 + has_formatter_key and "error[" not in first_run, (
        first_run
    )
    assert run_command(*command, cwd=tmp_path, env=env).stdout.count("Passed") == 5
