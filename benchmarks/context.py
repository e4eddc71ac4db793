"""Shared by all groups: a temporary directory, the opmap command, and interleaved measurement."""

import subprocess
import sys
import tempfile
from collections import abc
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parent.parent
OPMAP_COMMAND = (sys.executable, "-m", "generator")


class IncorrectResultError(Exception):
    """An implementation returned a wrong result, which invalidates its timing."""


def check_result(description: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise IncorrectResultError(
            f"{description}: got {actual!r:.300}, expected {expected!r:.300}"
        )


def run_command(*command: str | Path, stdin: str | None = None) -> str:
    """Run `command` in the repository root and return its stdout."""
    return subprocess.check_output(command, input=stdin, text=True, cwd=ROOT)


def write_schema(directory: Path, **sections: Any) -> Path:
    schema = directory / "schema.yaml"
    document = {"version": 1, "out": "out", **sections}
    schema.write_text(
        yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False, default_flow_style=None)
    )
    return schema


@dataclass(frozen=True)
class Context:
    temporary_directory: Path
    # The installation prefix of gperf, flatc and magic_enum.
    tools_prefix: Path
    quick: bool

    def make_directory(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.temporary_directory))

    def get_tool(self, name: str) -> Path:
        return self.tools_prefix / "bin" / name

    def generate_outputs(self, **sections: Any) -> Path:
        """Run opmap on a schema with `sections`, and return the output directory."""
        schema = write_schema(self.make_directory(), **sections)
        run_command(*OPMAP_COMMAND, "--schema", schema)
        return schema.parent / "out"

    def measure_minima[Key](
        self, measurements: abc.Mapping[Key, abc.Callable[[], float]], round_count: int
    ) -> dict[Key, float]:
        """Interleave `measurements`, and return the minimum of each: load only adds time."""
        samples: dict[Key, list[float]] = {key: [] for key in measurements}
        for _ in range(1 if self.quick else round_count):
            for key, measure in measurements.items():
                samples[key].append(measure())
        return {key: min(values) for key, values in samples.items()}
