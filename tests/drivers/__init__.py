"""Runs the calls of a golden case against its output, with one driver per language.

A driver's `run_program(program, directory, **options)` renders and runs a program that prints one
line of JSON per call, and returns its stdout. The comparison is shared, so adding a language takes
one driver, its entry in `DRIVERS`, and an entry under `programs` in each `calls.yaml`.
"""

import json
from itertools import islice

from tests.drivers.batch import run_batch
from tests.drivers.c import CDriver
from tests.drivers.cpp import CppDriver
from tests.drivers.csharp import CSharpDriver
from tests.drivers.go import GoDriver
from tests.drivers.java import JavaDriver
from tests.drivers.python import PythonDriver
from tests.drivers.rust import RustDriver
from tests.drivers.typescript import TypeScriptDriver

DRIVERS = {"c": CDriver, "cpp": CppDriver, "python": PythonDriver}
# These need the toolchains of the `languages` session.
BATCH_DRIVERS = {
    "rust": RustDriver,
    "typescript": TypeScriptDriver,
    "java": JavaDriver,
    "csharp": CSharpDriver,
    "go": GoDriver,
}


def check_program(program, directory, **options):
    """Assert that every call of `program` runs and returns its expected result."""
    assert program.calls or program.native, f"{program} checks nothing"
    stdout = DRIVERS[program.language](program).run_program(directory, **options)
    _check_results(program, stdout.split("\n")[:-1])


def check_programs(programs, directory):
    """Like `check_program`, with one build for all `programs` of a language in `BATCH_DRIVERS`."""
    driver_class = BATCH_DRIVERS[programs[0].language]
    drivers = [driver_class(program, index) for index, program in enumerate(programs)]
    lines = run_batch(drivers, directory).split("\n")[:-1]
    assert len(lines) == sum(len(program.calls) for program in programs)
    remaining_lines = iter(lines)
    for driver in drivers:
        _check_results(driver.program, list(islice(remaining_lines, len(driver.program.calls))))


def _check_results(program, lines):
    assert len(lines) == len(program.calls), (
        f"{program} printed {len(lines)} results for {len(program.calls)} calls"
    )
    mismatches = [
        f"{program}: {call} returned {line}, expected {json.dumps(call.expected)}"
        for call, line in zip(program.calls, lines, strict=True)
        if _format_json(json.loads(line)) != _format_json(call.expected)
    ]
    assert not mismatches, "\n".join(mismatches)


def _format_json(value):
    # Compared as JSON, because `True == 1` in Python.
    return json.dumps(value, sort_keys=True)
