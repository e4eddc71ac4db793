"""Benchmarks name to id in Rust, TypeScript, Java, C# and Go against each one's usual forms."""

import json
import os
import random
import statistics
import subprocess
from collections import abc, defaultdict
from pathlib import Path
from typing import NamedTuple

import jinja2

from benchmarks import key_sets
from benchmarks.context import Context, check_result
from benchmarks.results import Results, Table, format_speedups
from tools.dotnet import prepare_csharp_build

_KEY_SETS = ("dtypes", "tengine", "tflite", "hexagon", "vulkan")
_QUERY_COUNT = 65_536
_ROUND_COUNT = 101
_SOURCES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "sources/languages"),
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_ENVIRONMENT = {
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "GOFLAGS": "-buildvcs=false",
    "GOTOOLCHAIN": "local",
}

type Command = abc.Sequence[str | Path]


class Language(NamedTuple):
    name: str
    main_file: str
    baseline: str
    # The commands that build and run the program in a directory.
    list_commands: abc.Callable[[Path], list[Command]]


_LANGUAGES = (
    Language(
        "Rust",
        "main.rs",
        "`match`",
        lambda _: [("rustc", "--edition=2024", "-Copt-level=3", "main.rs"), ("./main",)],
    ),
    Language("TypeScript", "main.ts", "`Map`", lambda _: [("node", "main.ts")]),
    Language(
        "Java",
        "Main.java",
        "`Enum.valueOf`",
        lambda path: [("javac", *path.glob("*.java")), ("java", "Main")],
    ),
    Language(
        "C#",
        "Main.cs",
        "The faster of `switch` and `Dictionary`",
        lambda path: [(*prepare_csharp_build(path), "-optimize"), ("dotnet", "main.dll")],
    ),
    Language(
        "Go",
        "main.go",
        "The faster of `switch` and a map",
        lambda path: [("go", "run", *path.glob("*.go"))],
    ),
)


def run_benchmarks(context: Context) -> Results:
    sets = [*map(key_sets.load_reference, _KEY_SETS[:2] if context.quick else _KEY_SETS)]
    rows = []
    for language in _LANGUAGES:
        pairs = _measure_language(context, language, sets)
        cells = (f"{own:.1f} ({format_speedups(other / own)})" for own, other in pairs)
        mean = statistics.geometric_mean(other / own for own, other in pairs)
        rows.append([language.name, language.baseline, *cells, format_speedups(mean)])
    header = ["Language", "Baseline", *(key_set.title for key_set in sets), "Geometric mean"]
    return Results([Table("opmap's ns per name to id, and its speedup", header, rows)])


def _measure_language(
    context: Context, language: Language, sets: list[key_sets.KeySet]
) -> list[tuple[float, float]]:
    """Return the nanoseconds of opmap and of the fastest baseline, for each key set."""
    extension = Path(language.main_file).suffix
    enums = {key_set.name.title(): key_set.to_schema_enum() for key_set in sets}
    output: dict[str, object] = {
        "define": [*enums],
        "functions": {f"parse_{name.lower()}": {"parse": name} for name in enums},
    }
    output |= {"namespace": "main"} if extension == ".go" else {}
    directory = context.generate_outputs(enums=enums, outputs={f"Keys{extension}": output})
    checksums = {}
    for key_set in sets:
        queries = random.Random(0).choices(list(key_set.ids), k=_QUERY_COUNT)
        (directory / f"{key_set.name}.txt").write_text("\n".join(queries))
        checksums[key_set.name] = sum(map(key_set.ids.__getitem__, queries))
    source = _SOURCES.get_template(f"{language.main_file}.j2").render(
        sets=sets, round_count=1 if context.quick else _ROUND_COUNT, quote=json.dumps
    )
    (directory / language.main_file).write_text(source)
    for command in language.list_commands(directory):
        stdout = subprocess.check_output(
            command, cwd=directory, text=True, env=os.environ | _ENVIRONMENT
        )
    # Each line is one round: key set, implementation, sum of ids, nanoseconds.
    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, implementation, checksum, nanoseconds in map(str.split, stdout.splitlines()):
        check_result(f"{language.name} {implementation} on {name}", int(checksum), checksums[name])
        samples[name][implementation].append(float(nanoseconds) / _QUERY_COUNT)
    # The clocks measure wall time, so only the fastest round is free of other load and of warm-up.
    minimums = [
        {key: min(values) for key, values in samples[key_set.name].items()} for key_set in sets
    ]
    return [(times.pop("opmap"), min(times.values())) for times in minimums]
