"""The results of a benchmark group."""

from collections import abc
from typing import NamedTuple


class Table(NamedTuple):
    caption: str
    header: abc.Sequence[str]
    rows: abc.Sequence[abc.Sequence[str]]


class Results(NamedTuple):
    tables: list[Table]
    # Nanoseconds by key set, then by implementation.
    chart: abc.Mapping[str, abc.Mapping[str, float]] | None = None


def format_speedups(*speedups: float) -> str:
    """Format a baseline's time divided by opmap's, in bold where opmap is slower."""
    texts = (f"{speedup:.2f}" for speedup in speedups)
    return " / ".join(f"**{text}**" if float(text) < 1 else text for text in texts)
