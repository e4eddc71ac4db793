"""Benchmarks the generator by enum size, for each format and command."""

import re
from collections import abc
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import key_sets
from benchmarks.context import OPMAP_COMMAND, Context, check_result, run_command, write_schema
from benchmarks.process import ResourceUsage, measure_clean_run, measure_command
from benchmarks.results import Results, Table

SIZES, QUICK_SIZES = (10_000, 100_000), (200,)
OUTPUT_FILES = {
    "python": "op.py",
    "c": "op.h",
    "cpp": "op.hpp",
    "fbs": "op.fbs",
    "xmacro": "op.def",
    "markdown": "op.md",
}
# Source text by extension: (header, member format, footer).
SOURCES = {
    "fbs": ("enum Op : int {\n", "  {} = {},\n", "}\n"),
    "h": ("enum Op {\n", "  {} = {},\n", "};\n"),
    "proto": ('syntax = "proto3";\nenum Op {\n', "  {} = {};\n", "}\n"),
    "py": ("import enum\n\nclass Op(enum.IntEnum):\n", "    {} = {}\n", ""),
}

type Ids = dict[str, int]
# Writes the input of a case and measures it.
type Case = abc.Callable[[Context, Ids], ResourceUsage]


def run_benchmarks(context: Context) -> Results:
    cases: dict[str, Case] = {
        **{f"Write {language}": partial(_measure_output, language) for language in OUTPUT_FILES},
        **{f"Import .{suffix}": partial(_measure_import, suffix) for suffix in (*SOURCES, "bfbs")},
        "`check`": _measure_check,
        "10% of keys misspelled": _measure_errors,
    }
    sizes = QUICK_SIZES if context.quick else SIZES
    ids = {size: key_sets.make_synthetic(size).ids for size in sizes}
    rows = [
        [title, *(_format_cell(case(context, ids[size])) for size in sizes)]
        for title, case in cases.items()
    ]
    header = ["Command", *(f"{size:,}" for size in sizes)]
    return Results([Table("Seconds / MiB of one run, by number of members", header, rows)])


def _format_cell(usage: ResourceUsage) -> str:
    return f"{usage.seconds:.2f} / {usage.mebibytes:.0f}"


def _measure_generation(
    context: Context, directory: Path, enum: dict[str, Any], language: str, ids: Ids
) -> ResourceUsage:
    file = OUTPUT_FILES[language]
    output = {"language": language} | ({} if language == "markdown" else {"define": ["Op"]})
    mappings = {"texts": {"from": "Op", "to": "string", "match": "name"}} if file == "op.md" else {}
    schema = write_schema(directory, enums={"Op": enum}, mappings=mappings, outputs={file: output})
    usage = measure_clean_run(context, schema)
    text = (directory / "out" / file).read_text().replace("\\_", "_")
    written = set(re.findall(r"OP_(?!OP_)\w+", text))
    check_result(f"members missing from {file}", ids.keys() - written, set())
    return usage


def _measure_output(language: str, context: Context, ids: Ids) -> ResourceUsage:
    return _measure_generation(context, context.make_directory(), {"members": ids}, language, ids)


def _measure_import(suffix: str, context: Context, ids: Ids) -> ResourceUsage:
    directory = context.make_directory()
    text_suffix = "fbs" if suffix == "bfbs" else suffix
    header, member_format, footer = SOURCES[text_suffix]
    source = directory / f"op.{text_suffix}"
    source.write_text(
        header + "".join(member_format.format(*member) for member in ids.items()) + footer
    )
    if suffix == "bfbs":
        run_command(context.get_tool("flatc"), "--binary", "--schema", "-o", directory, source)
    # The cheapest output format, so that the import dominates the time.
    enum = {"import": {"file": f"op.{suffix}", "name": "Op"}}
    return _measure_generation(context, directory, enum, "xmacro", ids)


def _measure_check(context: Context, ids: Ids) -> ResourceUsage:
    output_directory = context.generate_outputs(
        enums={"Op": {"members": ids}}, outputs={"op.hpp": {"define": ["Op"]}}
    )
    return measure_command(
        context,
        *OPMAP_COMMAND,
        "check",
        "--schema",
        output_directory.parent / "schema.yaml",
    )


def _measure_errors(context: Context, ids: Ids) -> ResourceUsage:
    pairs = {name + "X" * (id_ % 10 == 0): id_ for name, id_ in ids.items()}
    schema = write_schema(
        context.make_directory(),
        enums={"Op": {"members": ids}},
        mappings={"cost": {"from": "Op", "to": "int", "pairs": pairs}},
        outputs={"op.py": {"define": ["Op"], "mappings": ["cost"]}},
    )
    return measure_clean_run(context, schema, exit_status=1)
