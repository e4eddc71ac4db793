"""The manual's Make and Ninja recipes, run by the real tools."""

import re

import pytest

from tests.output.support import replace_text
from tests.support import ROOT, run_command, write_file

MANUAL = (ROOT / "docs/integrating.md").read_text()
BUILD_FILES = {"make": "Makefile", "ninja": "build.ninja"}
SCHEMA = """
    version: 1
    out: ../generated
    enums: {{Op: {{import: {{file: "{import_name}", name: Op}}}}}}
    outputs: {{ops.h: {{language: c, define: [Op]}}}}
"""


class Build:
    def __init__(self, tool, directory, import_name="ops.fbs"):
        self.tool, self.directory = tool, directory
        self.header = directory / "generated/ops.h"
        self.schema = write_file(
            directory / "schema/ops.yaml", SCHEMA.format(import_name=import_name)
        )
        self.imported_file = write_file(directory / "schema" / import_name, "enum Op : int { ADD }")
        recipe = re.search(rf"(?s)```{tool}\n(.*?)```", MANUAL)[1]
        self.build_file = directory / BUILD_FILES[tool]
        self.build_file.write_text(recipe)

    def run(self, check=True):
        return run_command(self.tool, cwd=self.directory, check=check, timeout=120)

    def runs_opmap(self):
        return "opmap --depfile" in self.run().stdout

    def assert_one_run(self):
        assert self.runs_opmap()
        assert not self.runs_opmap()

    def add_member(self):
        replace_text(self.imported_file, "ADD", "ADD, MUL")
        self.assert_one_run()
        assert "MUL" in self.header.read_text()


@pytest.mark.parametrize("directory_name", ["project", "a b#é$", "a:b", "a;b"])
@pytest.mark.parametrize("tool", BUILD_FILES)
def test_build_regenerates_exactly_when_needed(tool, directory_name, tmp_path):
    build = Build(tool, tmp_path / directory_name)
    build.assert_one_run()
    build.add_member()

    replace_text(build.schema, "version: 1", "version: 1\nbanner: Changed")
    build.assert_one_run()
    assert "Changed" in build.header.read_text()

    build.header.unlink()
    build.assert_one_run()
    assert build.header.exists()

    build.imported_file.rename(build.schema.with_name("renamed.fbs"))
    replace_text(build.schema, "ops.fbs", "renamed.fbs")
    build.assert_one_run()

    replace_text(build.schema.with_name("renamed.fbs"), "ADD", "NEW, ADD")
    result = build.run(check=False)
    assert result.returncode and "error[renumbered]" in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("tool", "import_name"),
    [("make", "a b:c#d$e;f=g%h|i.fbs"), ("ninja", "a b:c#d$e.fbs")],
)
def test_special_characters_in_an_input_name_are_escaped(tool, import_name, tmp_path):
    build = Build(tool, tmp_path, import_name)
    build.assert_one_run()
    build.add_member()


@pytest.mark.parametrize(
    ("tool", "old", "new"),
    [
        ("make", "ops.d:", "generated/ops.h: ops.d\nops.d:"),
        ("ninja", "build ops.d:", "build ops.d | generated/ops.h:"),
    ],
)
def test_build_file_can_declare_the_outputs(tool, old, new, tmp_path):
    build = Build(tool, tmp_path)
    replace_text(build.build_file, old, new)
    build.assert_one_run()
    build.add_member()
    assert "Circular" not in build.run().stderr
    build.header.unlink()
    build.assert_one_run()
