"""Benchmarks name to id against gperf, hash maps and magic_enum."""

from statistics import geometric_mean

from benchmarks import key_sets
from benchmarks.context import Context, check_result, run_command
from benchmarks.key_sets import KeySet
from benchmarks.native import (
    CALL_COUNT,
    COMPILERS,
    EMPTY_CALL,
    Caller,
    Implementation,
    Measurement,
    NativeRunner,
    Query,
    Workload,
    draw_query_order,
    render_source,
    wrap_call,
)
from benchmarks.results import Results, Table, format_speedups

GPERF_FLAGS = ("", "-l", "-c", "-P", "-l -P", "-l -m 10", "-l -S 1", "-l -k *")
HITS, MISSES = "hits", "half near-misses"
DEPENDENT, REPEATING = "dependent", "repeating"
UNORDERED_MAP = "unordered_map"
LIBRARIES = ("absl", UNORDERED_MAP, "magic_enum")

# By key set title, then by implementation.
type Runs = dict[str, dict[str, Measurement]]


def run_benchmarks(context: Context) -> Results:
    runner = NativeRunner(context)
    tuning_sets, held_out_sets = key_sets.load_tuning_sets(), key_sets.load_held_out_sets()
    if context.quick:
        tuning_sets, held_out_sets = tuning_sets[:1], held_out_sets[:1]
    results: dict[str, Runs] = {compiler: {} for compiler in COMPILERS}
    for keys in (*tuning_sets, *held_out_sets):
        implementations = _generate_opmap(context, keys) | _generate_gperf(context, keys)
        queries = [Query(id_, name) for name, id_ in keys.ids.items()]
        queries += [Query(-1, miss) for miss in keys.list_near_misses()]
        for compiler in COMPILERS:
            # The libraries dominate compile time, so only one compiler builds them.
            libraries = _render_libraries(keys) if compiler == COMPILERS[0] else {}
            measurements = runner.measure_implementations(
                compiler, implementations | libraries, queries, _make_workloads(len(keys.ids))
            )
            for name in ("opmap", "compact"):
                check_result(
                    f"{name}: load-time cost", measurements[name].has_load_time_cost, False
                )
            results[compiler][keys.title] = measurements | {
                "gperf": _select_best_gperf(measurements)
            }

    runs = results[COMPILERS[0]]
    chart = {
        title: {
            name: measurements[name].nanoseconds[MISSES]
            for name in ("opmap", "gperf", "absl", UNORDERED_MAP)
        }
        for title, measurements in runs.items()
    }
    groups = {"tuned on": tuning_sets, "held out": held_out_sets}
    return Results([_build_speedup_table(results, groups), _build_time_table(runs)], chart)


def _make_workloads(count: int) -> dict[str, Workload]:
    hits, mixed = draw_query_order(count), draw_query_order(2 * count)
    return {
        HITS: Workload(hits),
        MISSES: Workload(mixed),
        DEPENDENT: Workload(hits, Caller.DEPENDENT),
        REPEATING: Workload([index % count for index in range(CALL_COUNT)]),
    }


def _generate_opmap(context: Context, keys: KeySet) -> dict[str, Implementation]:
    as_id = {"parse": "Key", "returns": "value", "type": "int", "miss": {"return": -1}}
    functions = {"fast": as_id, "compact": as_id | {"layout": "compact"}, "plain": {"parse": "Key"}}
    outputs = {
        f"{name}.hpp": {"define": ["Key"], "functions": {"parse": function}}
        for name, function in functions.items()
    }
    c_output = {"language": "c", "define": ["Key"], "functions": {"parse": {"parse": "Key"}}}
    output_directory = context.generate_outputs(
        enums={"Key": keys.to_schema_enum()}, outputs={**outputs, "plain.h": c_output}
    )
    call = "parse({query.text, query.length})"
    return {
        "opmap": wrap_call(f"return {call};", output_directory / "fast.hpp"),
        "compact": wrap_call(f"return {call};", output_directory / "compact.hpp"),
        "optional": wrap_call(
            f"const auto key = {call}; return key ? static_cast<int>(*key) : -1;",
            output_directory / "plain.hpp",
        ),
        "C bool": wrap_call(
            "Key key; return parse(query.text, query.length, &key) ? static_cast<int>(key) : -1;",
            output_directory / "plain.h",
        ),
    }


def _generate_gperf(context: Context, keys: KeySet) -> dict[str, Implementation]:
    return {
        f"gperf {flags}": Implementation(
            run_command(
                context.get_tool("gperf"),
                *flags.split(),
                stdin=render_source("gperf.j2", ids=keys.ids, flags=flags),
            )
        )
        for flags in (["-P"] if context.quick else GPERF_FLAGS)
    }


def _render_libraries(keys: KeySet) -> dict[str, Implementation]:
    def render_hash_map(header: str, name: str) -> str:
        return render_source("map.cpp.j2", ids=keys.ids, header=header, map=name)

    absl_flags = tuple(run_command("pkg-config", "--libs", "absl_flat_hash_map").split())
    implementations = {
        UNORDERED_MAP: Implementation(render_hash_map("unordered_map", "std::unordered_map")),
        "absl": Implementation(
            render_hash_map("absl/container/flat_hash_map.h", "absl::flat_hash_map"),
            flags=absl_flags,
        ),
    }
    # magic_enum needs keys that are C++ identifiers, and instantiates a template per id.
    if keys.has_identifiers and max(keys.ids.values()) < 1024:
        implementations["magic_enum"] = Implementation(
            render_source("magic_enum.cpp.j2", ids=keys.ids)
        )
    return implementations


def _select_best_gperf(measurements: dict[str, Measurement]) -> Measurement:
    """Combine the best gperf time for each workload with the size of `gperf -P`."""
    timings = [
        measurement.nanoseconds
        for name, measurement in measurements.items()
        if name.startswith("gperf ")
    ]
    best = {workload: min(times[workload] for times in timings) for workload in timings[0]}
    return measurements["gperf -P"]._replace(nanoseconds=best)


def _build_speedup_table(results: dict[str, Runs], groups: dict[str, list[KeySet]]) -> Table:
    columns = [("opmap", workload) for workload in (HITS, MISSES, DEPENDENT, REPEATING)]
    columns += [("optional", HITS), ("optional", MISSES), ("C bool", HITS)]

    def compute_speedup(measurements: dict[str, Measurement], name: str, workload: str) -> float:
        return (
            measurements["gperf"].nanoseconds[workload] / measurements[name].nanoseconds[workload]
        )

    def format_row(label: str, sets: list[KeySet]) -> list[str]:
        def compute_mean(runs: Runs, column: tuple[str, str]) -> float:
            return geometric_mean(compute_speedup(runs[keys.title], *column) for keys in sets)

        cells = ([compute_mean(runs, column) for runs in results.values()] for column in columns)
        return [label, *(format_speedups(*cell) for cell in cells)]

    rows = []
    for name, sets in groups.items():
        rows += [format_row(keys.title, [keys]) for keys in sets]
        rows.append(format_row(f"*Geometric mean, {name}*", sets))
    return Table(
        f"Speedup over gperf, with {' / '.join(COMPILERS)}",
        ["Keys", *(f"{name}: {workload}".removeprefix("opmap: ") for name, workload in columns)],
        rows,
    )


def _build_time_table(runs: Runs) -> Table:
    timed, sized = ("opmap", "compact", "gperf", *LIBRARIES), ("opmap", "compact", "gperf -P")
    overhead = min(measurements[EMPTY_CALL].nanoseconds[HITS] for measurements in runs.values())
    return Table(
        f"With {COMPILERS[0]}, ns per hit (an empty call takes {overhead:.1f}), and size in bytes",
        ["Keys", *timed, *(f"Size: {name}" for name in sized)],
        [
            [
                title,
                *(f"{run[name].nanoseconds[HITS]:.1f}" if name in run else "" for name in timed),
                *(f"{run[name].size:,}" for name in sized),
            ]
            for title, run in runs.items()
        ],
    )
