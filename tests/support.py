"""Helpers that run opmap and compilers through their public interfaces."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import black
import pytest

from generator import OpmapError, check, generate

ROOT = Path(__file__).parent.parent
WARNING_FLAGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
SANITIZER_FLAGS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
CC, CXX = os.environ.get("CC", "cc"), os.environ.get("CXX", "c++")


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(textwrap.dedent(text).lstrip("\n").encode())
    return path


def write_schema(directory, body, name="ops.yaml"):
    """Write a schema whose output directory is `out`, relative to `directory`."""
    return write_file(
        directory / name, "version: 1\nout: out\n" + textwrap.dedent(body).lstrip("\n")
    )


def format_yaml(sections):
    """Format top-level schema sections as YAML, each in JSON syntax."""
    return "".join(f"{k}: {json.dumps(v, ensure_ascii=False)}\n" for k, v in sections.items())


def generate_outputs(directory, body, **options):
    generate(write_schema(directory, body), **options)
    return directory / "out"


def generate_example(name, directory, *replacements):
    """Copy an example, overwrite its files with `replacements`, and generate its outputs."""
    shutil.copytree(ROOT / "examples" / name, directory, dirs_exist_ok=True)
    for file in replacements:
        shutil.copyfile(file, directory / file.name)
    generate(directory / "ops.yaml")
    return directory / "generated"


def collect_errors(directory, body, **options):
    with pytest.raises(OpmapError) as raised:
        generate_outputs(directory, body, **options)
    return raised.value.diagnostics


def format_check_errors(schema_path):
    """Return each error of `check` as `file:line rule: message`."""
    try:
        check(schema_path)
    except OpmapError as error:
        return [
            f"{item.where.file.name}:{item.where.line} {item.rule}: {item.message}"
            for item in error.diagnostics
        ]
    return []


def get_rule_ids(diagnostics):
    return [diagnostic.rule for diagnostic in diagnostics]


def read_tree(directory):
    files = (
        path for path in directory.rglob("*") if path.is_file() and "__pycache__" not in path.parts
    )
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in files}


def run_command(*command, check=True, **options):
    process = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", errors="replace", **options
    )
    assert not check or process.returncode == 0, f"{command}\n{process.stdout}\n{process.stderr}"
    return process


def run_opmap(*arguments, env=None, **options):
    """Run the opmap CLI of this checkout."""
    env = os.environ | {"PYTHONPATH": str(ROOT)} | (env or {})
    return run_command(sys.executable, "-m", "generator", *arguments, env=env, **options)


def load_module(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec"), module.__dict__)
    return module


def compile_program(directory, source, *flags, std="c++17"):
    """Compile a program with every warning as an error. Return the executable."""
    is_cpp = "++" in std
    main = write_file(directory / ("main.cc" if is_cpp else "main.c"), source)
    run_command(
        CXX if is_cpp else CC, f"-std={std}", *WARNING_FLAGS, main, *flags, "-o", directory / "main"
    )
    return directory / "main"


def assert_black_formatted(source):
    """Remove the guard first, which would make black accept any text."""
    source = source.replace("# fmt: off\n", "", 1)
    assert black.format_str(source, mode=black.Mode()) == source
