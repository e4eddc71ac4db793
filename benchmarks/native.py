"""Builds C++ implementations as shared objects, verifies their results and times them."""

import ctypes
import enum
import json
import os
import random
from collections import abc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from benchmarks.context import Context, check_result, run_command

COMPILERS = ("g++", "clang++")
FLAGS = ("-std=c++17", "-O2", "-DNDEBUG", "-fPIC", "-fvisibility=hidden")
CALL_COUNT = 1 << 16
ROUND_COUNT = 15
EMPTY_CALL = "empty call"

_SOURCES = Path(__file__).parent / "sources"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_SOURCES), undefined=jinja2.StrictUndefined, trim_blocks=True
)
# Unlike `tojson`, which also escapes characters for HTML.
_TEMPLATES.filters["c_string"] = json.dumps
_SIZE_SECTIONS = (".text", ".rodata", ".data", ".bss", ".rela", ".got", ".plt", ".init_array")


class ResultType(enum.IntEnum):
    """The return type of an implementation. Matches the enum in driver.cpp."""

    NUMBER = 0
    C_STRING = 1
    STRING = 2


class Caller(enum.IntEnum):
    """How the timed loop uses each result. Matches the enum in driver.cpp."""

    INDEPENDENT = 0
    DEPENDENT = 1


class Implementation(NamedTuple):
    source: str
    result: ResultType = ResultType.NUMBER
    flags: tuple[str, ...] = ()


class Query(NamedTuple):
    expected: int | str
    text: str = ""
    dtypes: tuple[int, ...] = ()
    id: int = 0


class Workload(NamedTuple):
    # Indexes into the list of queries.
    order: abc.Sequence[int]
    caller: Caller = Caller.INDEPENDENT


class Measurement(NamedTuple):
    # By workload.
    nanoseconds: dict[str, float]
    # Bytes of code, data and relocations in excess of the empty call.
    size: int
    # Whether it has more relocations, initializers or writable data than the empty call.
    has_load_time_cost: bool


def render_source(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def wrap_call(
    body: str, *headers: str | Path, result: ResultType = ResultType.NUMBER
) -> Implementation:
    """Make an implementation from the function body `body`, which calls into `headers`."""
    return_type = "int" if result is ResultType.NUMBER else "const char *"
    return Implementation(
        render_source("call.cpp.j2", headers=headers, result=return_type, body=body), result
    )


def draw_query_order(count: int) -> list[int]:
    """Draw indexes below `count`, in a sequence too long for a branch predictor to learn."""
    return random.Random(count).choices(range(count), k=CALL_COUNT)


class NativeRunner:
    def __init__(self, context: Context) -> None:
        self._context = context
        driver = Implementation((_SOURCES / "driver.cpp").read_text())
        self._driver = ctypes.CDLL(self._build_library(COMPILERS[0], driver))
        self._driver.evaluate_query.restype = ctypes.c_char_p
        self._driver.measure_calls.restype = ctypes.c_double

    def measure_implementations(
        self,
        compiler: str,
        implementations: abc.Mapping[str, Implementation],
        queries: abc.Sequence[Query],
        workloads: abc.Mapping[str, Workload],
    ) -> dict[str, Measurement]:
        """Verify `implementations` on all `queries`, then measure them and the empty call."""
        candidates = {EMPTY_CALL: wrap_call("return query.id;"), **implementations}
        with ThreadPoolExecutor(os.cpu_count()) as executor:
            libraries = executor.map(partial(self._build_library, compiler), candidates.values())
            paths = dict(zip(candidates, libraries, strict=True))
        entry_points = {
            name: (candidates[name].result, ctypes.CDLL(paths[name]).lookup) for name in candidates
        }

        self._load_queries(queries)
        for name in implementations:
            for index, query in enumerate(queries):
                actual = self._driver.evaluate_query(
                    *entry_points[name], ctypes.c_size_t(index)
                ).decode()
                check_result(
                    f"{name}, built by {compiler}, for {query}", actual, str(query.expected)
                )

        timers = {}
        for title, (order, caller) in workloads.items():
            calls = (ctypes.c_uint16 * len(order))(*order), ctypes.c_size_t(len(order))
            for name, entry in entry_points.items():
                timers[name, title] = partial(self._driver.measure_calls, *entry, caller, *calls)
        times = self._context.measure_minima(timers, ROUND_COUNT)

        sizes = {name: _read_section_sizes(path) for name, path in paths.items()}
        return {
            name: Measurement(
                {title: times[name, title] for title in workloads},
                sum(sizes[name].values()) - sum(sizes[EMPTY_CALL].values()),
                any(
                    size > sizes[EMPTY_CALL].get(section, 0)
                    for section, size in sizes[name].items()
                    if section not in (".text", ".rodata")
                ),
            )
            for name in candidates
        }

    def _load_queries(self, queries: abc.Sequence[Query]) -> None:
        self._driver.clear_queries()
        for _, text, dtypes, id_ in queries:
            array = (ctypes.c_int32 * len(dtypes))(*dtypes), ctypes.c_size_t(len(dtypes))
            self._driver.add_query(text.encode(), *array, ctypes.c_int64(id_))

    def _build_library(self, compiler: str, implementation: Implementation) -> str:
        library = self._context.make_directory() / "implementation.so"
        # Searched after the system directories, so that absl's headers match its libraries.
        includes = (f"-I{_SOURCES}", f"-idirafter{self._context.tools_prefix / 'include'}")
        run_command(
            *(compiler, *FLAGS, *includes, "-shared", "-o", library, "-xc++", "-"),
            *implementation.flags,
            stdin=implementation.source,
        )
        return str(library)


def _read_section_sizes(library: str) -> dict[str, int]:
    lines = (line.split() for line in run_command("size", "-A", library).splitlines())
    return {
        columns[0]: int(columns[1])
        for columns in lines
        if columns and columns[0].startswith(_SIZE_SECTIONS)
    }
