"""python -m benchmarks [--quick] [--group NAME]"""

import argparse
import compileall
import os
import tempfile
from pathlib import Path

from benchmarks import (
    commands,
    generators,
    id_lookup,
    languages,
    overloads,
    parse,
    python_lookup,
    report,
    scaling,
)
from benchmarks.context import ROOT, Context

# Each name is also that of a `measured` section of the page.
GROUPS = {
    "parse": parse.run_benchmarks,
    "overloads": overloads.run_benchmarks,
    "name": id_lookup.run_name_benchmarks,
    "convert": id_lookup.run_conversion_benchmarks,
    "python": python_lookup.run_benchmarks,
    "languages": languages.run_benchmarks,
    "tools": generators.run_benchmarks,
    "commands": commands.run_benchmarks,
    "scaling": scaling.run_benchmarks,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Verify each implementation's results, then time it. Each group rewrites its "
        "own section of docs/performance.md.",
    )
    parser.add_argument("--quick", action="store_true", help="verify small inputs; write nothing")
    parser.add_argument("--group", action="append", choices=GROUPS, help="run only this group")
    options = parser.parse_args()

    # Precompile to bytecode, as pip did for the baselines.
    compileall.compile_dir(ROOT / "generator", quiet=1)
    tools_prefix = Path(os.environ["OPMAP_TOOLS"])
    for name in options.group or GROUPS:
        with tempfile.TemporaryDirectory(prefix="opmap-bench-") as directory:
            results = GROUPS[name](Context(Path(directory), tools_prefix, options.quick))
        print(report.format_tables(results), end="\n\n", flush=True)
        if not options.quick:
            report.update_page(name, results, tools_prefix)


if __name__ == "__main__":
    main()
