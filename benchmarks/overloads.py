"""Benchmarks (name, dtypes) to id against a hash map from each name to its signatures."""

import random

from benchmarks import key_sets
from benchmarks.context import Context
from benchmarks.native import (
    COMPILERS,
    Implementation,
    NativeRunner,
    Query,
    Workload,
    draw_query_order,
    render_source,
    wrap_call,
)
from benchmarks.results import Results, Table, format_speedups

BASELINE = "hand-written"

# By name, then by dtype list. An empty list denotes a row without `when`.
type Signatures = dict[str, dict[tuple[int, ...], int]]


def run_benchmarks(context: Context) -> Results:
    dtypes = list(key_sets.load_reference("dtypes").ids)
    signatures = _draw_signatures(len(dtypes))
    # A node has inputs whether or not its op is overloaded.
    hits = [
        Query(id_, name, when or (0,) * (1 + len(name) % 3))
        for name, rows in signatures.items()
        for when, id_ in rows.items()
    ]
    # The last dtype is in no signature, so only a row without `when` accepts it.
    other_dtype_queries = [
        Query(signatures[hit.text].get((), -1), hit.text, (*hit.dtypes[1:], len(dtypes) - 1))
        for hit in hits
    ]
    workloads = {
        "hits": Workload(draw_query_order(len(hits))),
        "half with another dtype": Workload(draw_query_order(2 * len(hits))),
    }
    implementations = {
        "opmap": _generate_opmap(context, signatures, dtypes),
        BASELINE: Implementation(render_source("overloads.cpp.j2", signatures=signatures)),
    }
    runner = NativeRunner(context)
    runs = {
        compiler: runner.measure_implementations(
            compiler, implementations, hits + other_dtype_queries, workloads
        )
        for compiler in COMPILERS
    }

    def format_row(workload: str) -> list[str]:
        times = [
            [run[name].nanoseconds[workload] for run in runs.values()] for name in implementations
        ]
        speedups = (baseline / opmap for opmap, baseline in zip(*times, strict=True))
        cells = (" / ".join(f"{time:.1f}" for time in cell) for cell in times)
        return [workload, *cells, format_speedups(*speedups)]

    caption = f"ns, for {len(signatures)} names with {len(hits)} signatures"
    header = ["Queries", *implementations, "Speedup"]
    return Results([Table(caption, header, list(map(format_row, workloads)))])


def _draw_signatures(dtype_count: int) -> Signatures:
    """Give two thirds of TFLite's names up to four signatures of up to three dtypes each."""
    rng = random.Random(0)
    signatures: Signatures = {}
    for name, id_ in key_sets.load_reference("tflite").ids.items():
        arity = rng.randint(1, 3) if id_ % 3 else 0
        lists = [
            tuple(rng.choices(range(dtype_count - 1), k=arity)) for _ in range(rng.randint(1, 4))
        ]
        signatures[name] = {when: 4 * id_ + index for index, when in enumerate(lists)}
    return signatures


def _generate_opmap(context: Context, signatures: Signatures, dtypes: list[str]) -> Implementation:
    pairs = {
        name: rows[()]
        if () in rows
        else [{"when": [dtypes[d] for d in when], "to": id_} for when, id_ in rows.items()]
        for name, rows in signatures.items()
    }
    function = {"lookup": "kernels", "miss": {"return": -1}}
    output_directory = context.generate_outputs(
        enums={"DType": {"members": {name: index for index, name in enumerate(dtypes)}}},
        mappings={
            "kernels": {"from": "string", "to": "int", "overload_on": "DType", "pairs": pairs}
        },
        outputs={"kernels.hpp": {"define": ["DType"], "functions": {"kernel": function}}},
    )
    return wrap_call(
        "const auto &dtypes = *static_cast<const std::vector<DType> *>(query.dtypes);"
        "return kernel({query.text, query.length}, dtypes.data(), dtypes.size());",
        "vector",
        output_directory / "kernels.hpp",
    )
