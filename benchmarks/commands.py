"""Times each feature through the command, on a small and a large input."""

from collections import abc
from functools import partial
from pathlib import Path

from benchmarks.context import OPMAP_COMMAND, Context, run_command, write_schema
from benchmarks.process import measure_command
from benchmarks.results import Results, Table

_MEMBERS = [f"M{index}" for index in range(40)]
_MARKERS = "// opmap:begin table\n// opmap:end table\n"

# Writes an input of the given size to a directory, and returns the arguments to time.
type Scenario = abc.Callable[[Path, int], list[str | Path]]


def run_benchmarks(context: Context) -> Results:
    scenarios: dict[str, tuple[Scenario, int, int]] = {
        "`check`, imported headers": (_write_headers, 2, 100),
        "`check`, mirrors": (_write_mirrors, 2, 100),
        "`check`, files with a region": (_write_regions, 2, 100),
        "`check`, rows of 10 columns in C and Python": (_write_columns, 40, 10_000),
        "`audit`, copies of an enum and a switch": (partial(_write_switches, ["audit"]), 2, 1000),
        "`adopt --rewrite --diff`, the same": (_write_adopted_switches, 2, 100),
    }
    rows = [["`check`, the shipped schema", _measure_seconds(context, ["check"]), ""]]
    for name, (write_input, *sizes) in scenarios.items():
        cells = []
        for size in [sizes[0]] * 2 if context.quick else sizes:
            arguments = write_input(context.make_directory(), size)
            cells.append(f"{_measure_seconds(context, arguments)} ({size:,})")
        rows.append([name, *cells])
    caption = "Seconds, and in parentheses the count; each enum has 40 members"
    return Results([Table(caption, ["Command", "Small", "Large"], rows)])


def _measure_seconds(context: Context, arguments: abc.Sequence[str | Path]) -> str:
    measurements = {"": lambda: measure_command(context, *OPMAP_COMMAND, *arguments).seconds}
    return f"{context.measure_minima(measurements, 3)['']:.2f}"


def _generate_outputs(directory: Path, **sections: object) -> list[str | Path]:
    schema = write_schema(directory, **sections)
    run_command(*OPMAP_COMMAND, "--schema", schema)
    return ["check", "--schema", schema]


def _format_enum(name: str) -> str:
    return f"enum {name} {{ {', '.join(f'{name}_{member}' for member in _MEMBERS)} }};\n"


def _write_headers(directory: Path, count: int) -> list[str | Path]:
    enums = {}
    for name in (f"E{index}" for index in range(count)):
        (directory / f"{name}.h").write_text("#include <stdint.h>\n" + _format_enum(name))
        enums[name] = {"import": {"file": f"{name}.h", "name": name}}
    return _generate_outputs(directory, enums=enums, outputs={"e.hpp": {"enums": ["E0"]}})


def _write_mirrors(directory: Path, count: int) -> list[str | Path]:
    files = [f"copy{index}.{'cs' if index % 2 else 'h'}" for index in range(count)]
    for file in files:
        (directory / file).write_text(_format_enum("E"))
    mirrors = [{"file": file, "name": "E", "match": "name"} for file in files]
    enum = {"ids": "auto", "members": _MEMBERS, "mirrors": mirrors}
    return _generate_outputs(directory, enums={"E": enum})


def _write_regions(directory: Path, count: int) -> list[str | Path]:
    (directory / "out").mkdir()
    outputs = {}
    for file in (f"host{index}.cc" for index in range(count)):
        (directory / "out" / file).write_text("#include <cstdint>\n" + _MARKERS)
        region = {"define": ["E"], "functions": {}, "tables": {"NAMES": {"name": "E"}}}
        outputs[file] = {"regions": {"table": region}}
    enums = {"E": {"ids": "auto", "members": _MEMBERS}}
    return _generate_outputs(directory, enums=enums, outputs=outputs)


def _write_columns(directory: Path, count: int) -> list[str | Path]:
    columns = {f"c{index}": "int" for index in range(10)}
    pairs = {f"M{index}": dict.fromkeys(columns, index) for index in range(count)}
    output = {"define": ["E"], "functions": {}, "tables": {"ROWS": {"lookup": "rows"}}}
    return _generate_outputs(
        directory,
        enums={"E": {"ids": "auto", "members": list(pairs)}},
        mappings={"rows": {"from": "E", "columns": columns, "pairs": pairs}},
        outputs={"rows.h": {"language": "c", **output}, "rows.py": output},
    )


def _write_switches(command: list[str | Path], directory: Path, count: int) -> list[str | Path]:
    for name in (f"E{index}" for index in range(count)):
        cases = "".join(f'  case {name}_{member}: return "{member}";\n' for member in _MEMBERS)
        function = f"const char *name({name} key) {{\n  switch (key) {{\n{cases}  }}\n"
        (directory / f"{name}.cc").write_text(f'{_format_enum(name)}{function}  return "";\n}}\n')
    return [*command, directory]


def _write_adopted_switches(directory: Path, count: int) -> list[str | Path]:
    command: list[str | Path] = ["adopt", "--rewrite", "--diff", "--schema", directory / "ops.yaml"]
    return _write_switches(command, directory, count)
