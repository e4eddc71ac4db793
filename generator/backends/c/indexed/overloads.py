"""The helper function that selects one of a key's rows by dtypes and version."""

from itertools import accumulate
from typing import NamedTuple

from generator.backends.c.indexed.data import DataColumn, DataNames, get_storage_type
from generator.backends.c.signature import Signature
from generator.backends.c.syntax import format_integer
from generator.backends.hashing.packing import ListPacking
from generator.backends.lowering.layout import IndexedLayout, get_dtype_ids

# Up to this many rows per key, testing a fixed number is cheaper than one mispredicted loop exit.
_MAX_UNROLLED_ROWS = 4


class OverloadSelector(NamedTuple):
    name: str
    # None if no row has a dtype list.
    packing: ListPacking | None
    # The queried dtypes, with the last one repeated up to the packing's arity.
    dtypes: list[str]
    # The type that versions are compared in; empty if no row has a version.
    version_type: str
    # The number of rows tested for every key; 0 to test only the key's own.
    unrolled_count: int
    has_rejected_rows: bool
    # The columns of the key table, and those of the overload table.
    range_columns: list[DataColumn]
    condition_columns: list[DataColumn]


def plan_overload_selector(
    signature: Signature, names: DataNames, layout: IndexedLayout
) -> OverloadSelector:
    lowered, packing = signature.lowered, layout.packing
    rows, columns = [*entry.rows for entry in layout.entries], []
    if packing:
        words = [packing.pack(get_dtype_ids(row)) for row in rows]
        columns += [
            DataColumn(
                names.locals.dtypes,
                get_storage_type(words),
                ["0", *(format_integer(word, hexadecimal=True) for word in words)],
            ),
            DataColumn(
                names.locals.mask, "int8_t", ["0", *("-1" if word else "0" for word in words)]
            ),
        ]
    version_type = ""
    if lowered.query.uses_version:
        is_unsigned = lowered.parameters["version"].type.is_unsigned
        version_type, any_version = ("uint64_t", 0) if is_unsigned else ("int64_t", -1)
        versions = [any_version if row.since is None else row.since for row in rows]
        columns.append(DataColumn.from_integers(names.locals.since, [any_version, *versions]))
    rejected = [not lowered.function.accepts_row(row) for row in rows]
    if any(rejected):
        columns.append(
            DataColumn(
                names.locals.lossy, "bool", [str(flag).lower() for flag in (False, *rejected)]
            )
        )
    counts = [len(entry.rows) for entry in layout.entries]
    should_unroll = max(counts) <= _MAX_UNROLLED_ROWS and lowered.function.layout == "auto"
    return OverloadSelector(
        name=names.declare_helper("overload"),
        packing=packing,
        dtypes=_format_dtypes(signature, packing.arity) if packing else [],
        version_type=version_type,
        unrolled_count=max(counts) if should_unroll else 0,
        has_rejected_rows=any(rejected),
        range_columns=[
            DataColumn.from_integers(names.locals.first, [0, *accumulate(counts[:-1], initial=1)]),
            DataColumn.from_integers(names.locals.count, [0, *counts]),
        ],
        condition_columns=columns,
    )


def _format_dtypes(signature: Signature, arity: int) -> list[str]:
    # The index is a sum of comparisons, because GCC compiles `?:` to a branch.
    terms = [f"({signature.lowered.locals.count} > {index})" for index in range(1, arity)]
    indexes = (" + ".join(["0", *terms[:index]]) for index in range(arity))
    return [
        signature.dialect.format_cast("uint64_t", f"{signature.dtypes.data}[{index}]")
        for index in indexes
    ]
