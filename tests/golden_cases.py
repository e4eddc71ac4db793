"""The golden cases.

A case is a directory with `ops.yaml`, its output in `expected/`, and `calls.yaml`, which lists the
results that the output must return. tests/drivers/calls.py describes that format.
"""

from tests.drivers import DRIVERS
from tests.drivers.calls import load_programs
from tests.support import ROOT

GOLDEN = ROOT / "tests/golden"
CASES = sorted(path.parent for path in GOLDEN.glob("*/ops.yaml"))


def get_case_id(case_directory):
    return case_directory.name


def list_programs(*languages):
    """List the test programs of all cases in `languages`, by default in those of `DRIVERS`."""
    programs = [program for case in CASES for program in load_programs(case)]
    return [program for program in programs if program.language in (languages or DRIVERS)]
