"""Benchmarks the lookups and the import of generated Python against hand-written code."""

import compileall
import random
import runpy
import sys
import time
import timeit
from functools import partial
from pathlib import Path

from benchmarks import key_sets
from benchmarks.context import Context, check_result, run_command
from benchmarks.results import Results, Table, format_speedups

BASELINE = "hand-written method"
STATEMENTS = {
    BASELINE: "hand_written.map_op(key)",
    "opmap method": "generated.map_op(key)",
    "opmap function": "map_op(key)",
    "opmap table": "generated.ops[key]",
}
# Run without `site`, which can import the same modules first.
_IMPORT_SCRIPT = """
import sys, time
sys.path.insert(0, sys.argv[1])
start = time.thread_time()
import op
print(time.thread_time() - start, int(getattr(op.Op, sys.argv[2])))
"""


class HandWritten:
    def __init__(self, ops: dict[str, str]) -> None:
        self.ops = ops

    def map_op(self, op: str) -> str:
        if op not in self.ops:
            raise KeyError(op)
        return self.ops[op]


def run_benchmarks(context: Context) -> Results:
    return Results([_measure_lookups(context), _measure_imports(context)])


def _measure_lookups(context: Context) -> Table:
    pairs = {row["tf_op"]: row["nn_op"] for row in key_sets.read_reference_rows("mace_dsp_ops.tsv")}
    functions = {"map_op": {"lookup": "ops"}}
    output_directory = context.generate_outputs(
        mappings={"ops": {"from": "string", "to": "string", "pairs": pairs}},
        outputs={
            "method.py": {"class": {"name": "Ops", "table": "ops"}, "functions": functions},
            "function.py": {"functions": functions},
        },
    )
    keys = random.Random(0).choices(list(pairs), k=50_000)
    scope = {
        "hand_written": HandWritten(pairs),
        "generated": runpy.run_path(str(output_directory / "method.py"))["Ops"](),
        "map_op": runpy.run_path(str(output_directory / "function.py"))["map_op"],
    }
    timers = {}
    for name, statement in STATEMENTS.items():
        check_result(name, {key: eval(statement, scope, {"key": key}) for key in pairs}, pairs)
        timer = timeit.Timer(
            f"for key in keys: {statement}", timer=time.thread_time, globals=scope | {"keys": keys}
        )
        timers[name] = partial(timer.timeit, 1)
    seconds = context.measure_minima(timers, 31)

    row = [f"{seconds[name] * 1e9 / len(keys):.1f}" for name in STATEMENTS]
    return Table("ns per lookup, including the loop", list(STATEMENTS), [row])


def _measure_imports(context: Context) -> Table:
    ids = key_sets.make_synthetic(200).ids
    last_name = [*ids][-1]
    directory = context.make_directory()
    members = "".join(f"    {name} = {id_}\n" for name, id_ in ids.items())
    (directory / "op.py").write_text(f"import enum\n\n\nclass Op(enum.IntEnum):\n{members}")
    directories = {"hand-written `IntEnum`": directory}
    functions = {"name": {"name": "Op"}, "parse": {"parse": "Op"}}
    for title, style, output in (
        ("`IntEnum`", "enum", {"functions": {}}),
        ("with `name` and `parse`", "enum", {"functions": functions}),
        ("the same, `style: class`", "class", {"functions": functions}),
    ):
        directories[title] = context.generate_outputs(
            enums={"Op": {"members": ids, "python": {"style": style}}},
            outputs={"op.py": {"define": ["Op"], **output}},
        )

    def measure_import(path: Path) -> float:
        command = (sys.executable, "-S", "-c", _IMPORT_SCRIPT, path, last_name)
        seconds, value = run_command(*command).split()
        check_result(f"`{last_name}` in {path}", int(value), ids[last_name])
        return float(seconds)

    for path in directories.values():
        compileall.compile_dir(path, quiet=1)
    timers = {title: partial(measure_import, path) for title, path in directories.items()}
    baseline, *generated = context.measure_minima(timers, 31).values()
    cells = [f"{1e3 * time:.2f} ({format_speedups(baseline / time)})" for time in generated]
    return Table(
        f"ms to import an enum of {len(ids)} members from bytecode, and the speedup",
        list(directories),
        [[f"{1e3 * baseline:.2f}", *cells]],
    )
