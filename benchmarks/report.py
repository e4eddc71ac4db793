"""Formats results as Markdown, and updates the marked sections of docs/performance.md."""

import os
import platform
import re
import textwrap
from importlib.metadata import version
from pathlib import Path

from benchmarks import chart
from benchmarks.context import ROOT, run_command
from benchmarks.native import COMPILERS, FLAGS
from benchmarks.results import Results, Table

PAGE = ROOT / "docs" / "performance.md"


def format_tables(results: Results) -> str:
    return "\n\n".join(map(_format_table, results.tables))


def update_page(group: str, results: Results, tools_prefix: Path) -> None:
    page = _replace_section(PAGE.read_text(), group, format_tables(results))
    PAGE.write_text(_replace_section(page, "machine", _describe_machine(tools_prefix)))
    if results.chart:
        PAGE.with_suffix(".svg").write_text(chart.render_bar_chart(results.chart))


def _replace_section(page: str, name: str, text: str) -> str:
    start_marker, end_marker = f"<!-- measured: {name} -->\n", "<!-- end -->"
    start = page.index(start_marker) + len(start_marker)
    return f"{page[:start]}{text}\n{page[page.index(end_marker, start) :]}"


def _format_table(table: Table) -> str:
    lines = (table.header, ["---"] * len(table.header), *table.rows)
    return f"{table.caption}:\n\n" + "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _describe_machine(tools_prefix: Path) -> str:
    cpu = dict(re.findall(r"(?m)^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text()))
    programs = (*COMPILERS, tools_prefix / "bin" / "gperf", tools_prefix / "bin" / "flatc")
    lines = [
        f"{os.cpu_count()} cores of {cpu['model name']} (family {cpu['cpu family']})",
        *(run_command(program, "--version").splitlines()[0] for program in programs),
        f"`{' '.join(FLAGS)}`",
        f"Python {platform.python_version()}",
        f"datamodel-code-generator {version('datamodel-code-generator')}",
    ]
    return textwrap.fill("; ".join(lines) + ".", 110, break_on_hyphens=False)
