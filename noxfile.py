"""All project checks. `nox -l` lists them; docs/architecture.md gives their requirements."""

from collections.abc import Sequence

import nox

nox.options.sessions = ["tests", "lint", "types", "contracts", "generated"]
nox.options.reuse_venv = "yes"

BENCHMARK_BASELINES = ["datamodel-code-generator"]


def run_pytest(session: nox.Session, *default_args: str, packages: Sequence[str] = ()) -> None:
    """Run pytest with the arguments after `--`, or else with `default_args`."""
    session.install("-e", ".[test]", *packages)
    session.run("pytest", "-q", "-n", "auto", *(session.posargs or default_args))


@nox.session
def tests(session: nox.Session) -> None:
    """Run the test suite and enforce minimum coverage. Needs only git and a C/C++ compiler."""
    run_pytest(session, "tests", "--cov")


@nox.session
def lint(session: nox.Session) -> None:
    """Run the ruff linter and format check."""
    session.install("ruff")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")


@nox.session
def types(session: nox.Session) -> None:
    """Run mypy --strict on the source and on the generated Python."""
    session.install("-e", ".[test]", "nox", "types-protobuf", "types-PyYAML")
    session.run("mypy")


@nox.session
def contracts(session: nox.Session) -> None:
    """Check the package layers and the absence of import cycles."""
    session.install("import-linter")
    session.run("lint-imports", "--no-cache")


@nox.session
def generated(session: nox.Session) -> None:
    """Check that generated/ is up to date, with no extras installed."""
    session.install("-e", ".")
    session.run("python", "-m", "generator", "check")


@nox.session
def conformance(session: nox.Session) -> None:
    """Compare the front ends and adopt with flatc, gcc, protoc and the reference data."""
    # Only its onnx.proto is read. Later versions add types that the example does not map.
    session.install("--no-deps", "onnx==1.24.0")
    run_pytest(session, "tests/conformance", packages=["types-protobuf"])


@nox.session
def portability(session: nox.Session) -> None:
    """Test generated code with other compilers, targets, sanitizers and Python 3.9."""
    run_pytest(session, "tests/portability")


@nox.session
def languages(session: nox.Session) -> None:
    """Test Rust, TypeScript, Java, C# and Go against their compilers."""
    run_pytest(session, "tests/languages")


@nox.session
def integration(session: nox.Session) -> None:
    """Test the installed packages, the pre-commit hooks and the CMake module."""
    run_pytest(session, "tests/integration", packages=["build", "pre-commit"])


@nox.session
def bench(session: nox.Session) -> None:
    """Run the benchmarks and rewrite docs/performance.md; `-- --quick` is a smoke test."""
    session.install("-e", ".[headers,proto]", *BENCHMARK_BASELINES)
    session.run("python", "-m", "benchmarks", *session.posargs)
