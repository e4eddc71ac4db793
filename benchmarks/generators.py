"""Benchmarks the opmap command against other code generators."""

import json
import runpy
import sys

from benchmarks import key_sets
from benchmarks.context import Context, check_result, write_schema
from benchmarks.key_sets import KeySet
from benchmarks.native import (
    COMPILERS,
    Implementation,
    NativeRunner,
    Query,
    render_source,
    wrap_call,
)
from benchmarks.process import measure_clean_run, measure_command
from benchmarks.results import Results, Table, format_speedups

DATAMODEL = "datamodel-code-generator"


def run_benchmarks(context: Context) -> Results:
    comparisons = [
        ("A Python enum with `name` and `parse`", _measure_python_enum, DATAMODEL, 200),
        ("A C parse function", _measure_c_parser, "gperf", 5_000),
    ]
    rows = []
    for description, measure, baseline, size in comparisons:
        count = min(size, 500) if context.quick else size
        seconds = measure(context, key_sets.make_synthetic(count))
        times = (f"{seconds[name]:.2f}" for name in ("opmap", baseline))
        speedup = format_speedups(seconds[baseline] / seconds["opmap"])
        rows.append([f"{description}, {count:,} members", baseline, *times, speedup])
    header = ["Output", "Baseline", "opmap's time", "Baseline's time", "Speedup"]
    return Results([Table("Seconds", header, rows)])


def _measure_python_enum(context: Context, keys: KeySet) -> dict[str, float]:
    directory = context.make_directory()
    functions = {"name": {"name": "Op"}, "parse": {"parse": "Op"}}
    schema = write_schema(
        directory,
        enums={"Op": {"members": keys.ids}},
        outputs={"op.py": {"define": ["Op"], "functions": functions}},
    )
    ids = list(keys.ids.values())
    json_schema = {"title": "Op", "type": "integer", "enum": ids, "x-enum-varnames": list(keys.ids)}
    (directory / "op.json").write_text(json.dumps(json_schema))
    command = (sys.executable, "-m", "datamodel_code_generator", "--input-file-type", "jsonschema")
    files = ("--input", directory / "op.json", "--output", directory / "baseline.py")
    seconds = context.measure_minima(
        {
            "opmap": lambda: measure_clean_run(context, schema).seconds,
            DATAMODEL: lambda: measure_command(context, *command, *files).seconds,
        },
        5,
    )

    generated = runpy.run_path(str(directory / "out" / "op.py"))
    check_result(
        "opmap",
        {generated["name"](m): generated["parse"](m.name) for m in generated["Op"]},
        keys.ids,
    )
    members = runpy.run_path(str(directory / "baseline.py"))["Op"]
    check_result(DATAMODEL, {member.name: member.value for member in members}, keys.ids)
    return seconds


def _measure_c_parser(context: Context, keys: KeySet) -> dict[str, float]:
    directory = context.make_directory()
    function = {"parse": "Op", "returns": "value", "type": "int", "miss": {"return": -1}}
    schema = write_schema(
        directory,
        enums={"Op": {"members": keys.ids}},
        outputs={"op.h": {"language": "c", "define": ["Op"], "functions": {"parse": function}}},
    )
    (directory / "op.gperf").write_text(render_source("gperf.j2", ids=keys.ids, flags=""))
    gperf = (
        context.get_tool("gperf"),
        directory / "op.gperf",
        f"--output-file={directory / 'op.c'}",
    )
    seconds = context.measure_minima(
        {
            "opmap": lambda: measure_clean_run(context, schema).seconds,
            "gperf": lambda: measure_command(context, *gperf).seconds,
        },
        5,
    )

    implementations = {
        "opmap": wrap_call("return parse(query.text, query.length);", directory / "out" / "op.h"),
        "gperf": Implementation((directory / "op.c").read_text()),
    }
    queries = [Query(id_, name) for name, id_ in keys.ids.items()]
    NativeRunner(context).measure_implementations(
        COMPILERS[0], implementations, queries, workloads={}
    )
    return seconds
