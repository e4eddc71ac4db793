"""Benchmarks of lookups by id: id to name, and enum to enum."""

import random
from collections import abc

from benchmarks import key_sets
from benchmarks.context import Context, run_command
from benchmarks.key_sets import KeySet
from benchmarks.native import (
    COMPILERS,
    EMPTY_CALL,
    Implementation,
    Measurement,
    NativeRunner,
    Query,
    ResultType,
    Workload,
    draw_query_order,
    render_source,
    wrap_call,
)
from benchmarks.results import Results, Table

HAND_WRITTEN = "hand-written"
_KEY = "static_cast<Key>(query.id)"

# By key set title, then by compiler, then by implementation.
type Runs = dict[str, dict[str, dict[str, Measurement]]]
type Setup = tuple[dict[str, Implementation], list[Query]]


def run_name_benchmarks(context: Context) -> Results:
    return Results([_build_table(_measure_key_sets(context, _set_up_names))])


def run_conversion_benchmarks(context: Context) -> Results:
    return Results([_build_table(_measure_key_sets(context, _set_up_conversions))])


def _set_up_names(context: Context, keys: KeySet) -> Setup:
    pointer = {"name": "Key", "type": "const char *", "miss": {"return": ""}}
    output_directory = context.generate_outputs(
        enums={"Key": keys.to_schema_enum()},
        outputs={
            "pointer.hpp": {"define": ["Key"], "functions": {"name": pointer}},
            "compact.hpp": {
                "define": ["Key"],
                "functions": {"name": pointer | {"layout": "compact"}},
            },
            "plain.hpp": {"define": ["Key"], "functions": {"name": {"name": "Key"}}},
        },
    )
    names = {id_: name for name, id_ in sorted(keys.ids.items(), key=lambda row: row[1])}
    members = ", ".join(f"{name} = {id_}" for id_, name in names.items())
    # flatc prints enumerator names, so each key must be a C++ identifier.
    (output_directory / "key.fbs").write_text(f"enum Key : int {{ {members} }}")
    run_command(
        context.get_tool("flatc"), "--cpp", "-o", output_directory, output_directory / "key.fbs"
    )

    text = ResultType.C_STRING
    implementations = {
        "opmap": wrap_call(f"return name({_KEY});", output_directory / "pointer.hpp", result=text),
        "compact": wrap_call(
            f"return name({_KEY});", output_directory / "compact.hpp", result=text
        ),
        "optional": wrap_call(
            f"const auto text = name({_KEY}); return text ? text->data() : nullptr;",
            output_directory / "plain.hpp",
            result=text,
        ),
        "flatc": wrap_call(
            f"return EnumNameKey({_KEY});", output_directory / "key_generated.h", result=text
        ),
        HAND_WRITTEN: Implementation(
            render_source("switch.cpp.j2", result="std::string", cases=names, miss=""),
            ResultType.STRING,
        ),
    }
    return implementations, _list_queries(names, "")


def _set_up_conversions(context: Context, keys: KeySet) -> Setup:
    # Shuffled ids, so that the compiler cannot reduce the mapping to arithmetic.
    count = len(keys.ids)
    other = KeySet(
        "", dict(zip(keys.ids, random.Random(0).sample(range(count), count), strict=True))
    )
    functions = {
        "opmap": {"lookup": "pairs", "returns": "value", "type": "int", "miss": {"return": -1}},
        "optional": {"lookup": "pairs"},
    }
    output_directory = context.generate_outputs(
        enums={"Key": keys.to_schema_enum(), "Other": other.to_schema_enum()},
        mappings={"pairs": {"from": "Key", "to": "Other", "match": "name"}},
        outputs={
            f"{name}.hpp": {"define": ["Key", "Other"], "functions": {"convert": function}}
            for name, function in functions.items()
        },
    )
    cases = {id_: other.ids[name] for name, id_ in keys.ids.items()}
    implementations = {
        "opmap": wrap_call(f"return convert({_KEY});", output_directory / "opmap.hpp"),
        "optional": wrap_call(
            f"const auto to = convert({_KEY}); return to ? static_cast<int>(*to) : -1;",
            output_directory / "optional.hpp",
        ),
        "switch": Implementation(
            render_source("switch.cpp.j2", result="int", cases=cases, miss=-1)
        ),
    }
    return implementations, _list_queries(cases, -1)


def _list_queries(expected: abc.Mapping[int, int | str], miss: int | str) -> list[Query]:
    """List the ids, then the adjacent invalid ids, which are verified but not timed."""
    invalid_ids = sorted({id_ + offset for id_ in expected for offset in (-1, 1)} - expected.keys())
    return [Query(expected.get(id_, miss), id=id_) for id_ in (*expected, *invalid_ids)]


def _measure_key_sets(context: Context, set_up: abc.Callable[[Context, KeySet], Setup]) -> Runs:
    runner = NativeRunner(context)
    runs = {}
    sets = [
        key_sets.load_reference("tflite"),
        key_sets.load_syscalls(),
        _load_identifier_entities(),
        key_sets.load_reference("vulkan"),
    ]
    for keys in sets[:1] if context.quick else sets:
        implementations, queries = set_up(context, keys)
        workloads = {"hits": Workload(draw_query_order(len(keys.ids)))}
        density = "dense" if max(keys.ids.values()) < 2 * len(keys.ids) else "sparse"
        runs[f"{keys.title}, {density}"] = {
            compiler: runner.measure_implementations(compiler, implementations, queries, workloads)
            for compiler in COMPILERS
        }
    return runs


def _load_identifier_entities() -> KeySet:
    """Load the HTML entities, except for the C++ keywords, which flatc would rename."""
    keys = key_sets.load_html_entities()
    ids = {name: id_ for name, id_ in keys.ids.items() if name not in ("and", "int", "not", "or")}
    return keys._replace(ids=ids)


def _build_table(runs: Runs) -> Table:
    names = [name for name in next(iter(runs.values()))[COMPILERS[0]] if name != EMPTY_CALL]

    def format_cell(by_compiler: dict[str, dict[str, Measurement]], name: str) -> str:
        times = " / ".join(f"{run[name].nanoseconds['hits']:.1f}" for run in by_compiler.values())
        return f"{times} ({by_compiler[COMPILERS[0]][name].size:,})"

    return Table(
        f"ns per hit, and in parentheses the size in bytes with {COMPILERS[0]}",
        ["Keys", *names],
        [[title, *(format_cell(run, name) for name in names)] for title, run in runs.items()],
    )
