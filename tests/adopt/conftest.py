"""Runs `adopt` in a temporary directory, and compares generated code with the original."""

import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import pytest
import yaml

from generator import OpmapError, check, generate
from generator.commands.adopt import AdoptResult, adopt
from tests.support import CC, CXX, run_command


@dataclass
class AdoptRun:
    directory: Path
    result: AdoptResult

    @property
    def schema_text(self):
        return (self.directory / "ops.yaml").read_text(encoding="utf-8")

    @property
    def schema(self):
        return yaml.load(self.schema_text, yaml.BaseLoader)

    @property
    def functions(self):
        outputs = self.schema.get("outputs", {}).values()
        return {name: entry for output in outputs for name, entry in output["functions"].items()}

    @property
    def rule_lines(self):
        return [(diagnostic.rule, diagnostic.where.line) for diagnostic in self.result.diagnostics]

    def get_message(self, rule):
        """Return the message and hint of the only diagnostic with the id `rule`."""
        (diagnostic,) = (item for item in self.result.diagnostics if item.rule == rule)
        return f"{diagnostic.message} ({diagnostic.hint})"

    @property
    def imported_names(self):
        mappings = self.schema.get("mappings", {}).values()
        return [entry["import"]["name"] for entry in mappings if "import" in entry]

    def read_source(self, name):
        return (self.directory / "src" / name).read_bytes().decode()

    def edit_file(self, name, old, new):
        path = self.directory / name
        assert old.encode() in path.read_bytes()
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))

    def list_check_rules(self):
        """Return the rule id of each error of `opmap check`."""
        try:
            check(self.directory / "ops.yaml")
        except OpmapError as error:
            return [diagnostic.rule for diagnostic in error.diagnostics]
        return []

    def generate_outputs(self):
        generate(self.directory / "ops.yaml")
        return self.directory / "generated"

    def run_program(self, main_body, *includes, language="c++"):
        """Compile and run a program with `includes` and `main_body`; return its stdout."""
        directives = "".join(f'#include "{file}"\n' for file in includes)
        source = f"#include <stdio.h>\n{directives}int main() {{{main_body}}}"
        (self.directory / "main").write_text(source)
        compiler = [CXX, "-std=c++17"] if language == "c++" else [CC, "-std=c99"]
        run_command(*compiler, "-Isrc", "-x", language, "main", "-o", "program", cwd=self.directory)
        return run_command(self.directory / "program", cwd=self.directory).stdout

    def run_differential(self, original, main_body):
        """Assert that `original` and the generated code print the same; return that output."""
        output_directory = self.generate_outputs()
        if original.endswith(".py"):
            (module,) = output_directory.glob("*.py")
            module.move_into(self.directory / "src")
            expected = self._run_python(Path(original).stem, main_body)
            actual = self._run_python(module.stem, main_body)
        else:
            language = "c" if original.endswith(".c") else "c++"
            generated_files = sorted(output_directory.glob("*_tables*"), reverse=True)
            expected = self.run_program(main_body, original, language=language)
            actual = self.run_program(main_body, *generated_files, language=language)
        assert actual == expected
        return actual

    def _run_python(self, module_name, main_body):
        script = f"from {module_name} import *\n{dedent(main_body)}"
        return run_command(sys.executable, "-c", script, cwd=self.directory / "src").stdout


def commit_files(directory):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Add"]):
        run_command("git", "-c", "core.autocrlf=false", *arguments, cwd=directory)


@pytest.fixture
def run_adopt(tmp_path):
    """Write `files` under `src`, then adopt `input_names`, or that directory.

    With `rewrite`, the default is every file by name, so that all tables are eligible.
    """

    def adopt_files(files, *input_names, **options):
        for name, content in files.items():
            path = tmp_path / "src" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            data = content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
            path.write_bytes(data)
        default_names = files if options.get("rewrite") and files else [""]
        paths = [tmp_path / "src" / name for name in input_names or default_names]
        if options.get("rewrite") and files:
            commit_files(tmp_path)
        return AdoptRun(tmp_path, adopt(paths, tmp_path / "ops.yaml", **options))

    return adopt_files
