"""Invariants over random sequences of schema edits, file operations and runs without `force`."""

import random
import shutil
from contextlib import suppress

import pytest

from generator import OpmapError, check, generate
from tests.output.support import append_text, make_schema
from tests.support import read_tree, write_schema

PATHS = ["a.fbs", "b.fbs", "a.fbs/c.fbs", "d/a.fbs", "link/a.fbs", "d/e/b.fbs"]
MEMBERS = ["ADD: 0", "ADD: 0, MUL: 1", "ADD: 1", "ADD: {value: 0, text: Add}"]
STEP_COUNT = 40


class Project:
    """Two schemas that share an output directory. Each public method is one operation."""

    def __init__(self, root, seed):
        self._root, self._out, self._random = root, root / "out", random.Random(seed)
        self._schemas = [root / "one.yaml", root / "two.yaml"]
        for schema, path in zip(self._schemas, PATHS, strict=False):
            generate(write_schema(root, make_schema(path), schema.name))

    def edit_schema(self):
        paths = self._random.sample(PATHS, self._random.randint(0, 2))
        members = self._random.choice(MEMBERS)
        write_schema(self._root, make_schema(*paths, members=members), self._choose_schema().name)

    def write_by_hand(self):
        path = self._choose_path()
        path.parent.mkdir(parents=True, exist_ok=True)
        append_text(path, "// hand-written\n")

    def delete_file(self):
        manifest, lock = self._out / "opmap.manifest", self._choose_schema().with_suffix(".lock")
        self._random.choice([manifest, lock, self._choose_path(), self._choose_path()]).unlink()

    def copy_file(self):
        shutil.copy(self._choose_path(), self._choose_path())

    def move_file(self):
        self._choose_path().rename(self._choose_path())

    def copy_lock(self):
        shutil.copy(*(path.with_suffix(".lock") for path in self._random.sample(self._schemas, 2)))

    def link_directory(self):
        (self._out / "d").mkdir(parents=True, exist_ok=True)
        (self._out / "link").symlink_to("d")

    def run_commands(self):
        schema = self._choose_schema()
        options = {"only": self._random.choice([[], [], [], ["*a.fbs"]])}
        depfile = self._random.choice([None] * 4 + [self._root / "ops.d", self._choose_path()])
        before = read_tree(self._root)
        is_up_to_date = run_successfully(check, schema, **options)
        assert read_tree(self._root) == before
        if is_up_to_date:
            generate(schema, **options)
            assert read_tree(self._root) == before
        accept_breaking = self._random.random() < 0.7
        if run_successfully(
            generate, schema, accept_breaking=accept_breaking, depfile=depfile, **options
        ):
            # A glob may have matched only an obsolete file, which is now removed.
            if not options["only"]:
                check(schema)
        else:
            assert read_tree(self._root) == before
        after = read_tree(self._root)
        for name, content in before.items():
            if b"hand-written" in content or name.endswith(".yaml"):
                assert after.get(name) == content, name

    def _choose_schema(self):
        return self._random.choice(self._schemas)

    def _choose_path(self):
        return self._out / self._random.choice(PATHS)


FILE_OPERATIONS = [
    Project.write_by_hand,
    Project.delete_file,
    Project.copy_file,
    Project.move_file,
    Project.copy_lock,
    Project.link_directory,
]


def run_successfully(command, *arguments, **options):
    try:
        command(*arguments, **options)
    except OpmapError:
        return False
    return True


@pytest.mark.parametrize("seed", range(12))
def test_no_hand_written_byte_is_lost_and_check_agrees_with_generate(seed, tmp_path):
    project, generator = Project(tmp_path, seed), random.Random(f"operations {seed}")
    for _ in range(STEP_COUNT):
        # An operation may be impossible, such as deleting a missing file.
        with suppress(OSError):
            generator.choice([Project.edit_schema] * 4 + FILE_OPERATIONS)(project)
        project.run_commands()
