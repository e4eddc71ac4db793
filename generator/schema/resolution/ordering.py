"""Orders mappings so that each follows those that it is derived from."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from generator.diagnostics import DiagnosticList, Location

# graphlib finds one cycle per pass over the graph, so a limit keeps the time linear.
_MAX_REPORTED_CYCLES = 32

# For each mapping, the location of its reference to each base.
type DependencyGraph = Mapping[str, Mapping[str, Location]]


def sort_mappings(graph: DependencyGraph, diagnostics: DiagnosticList) -> Iterator[str]:
    """Yield the keys of `graph` in dependency order, reporting and omitting those in a cycle."""
    remaining = dict(graph)
    for _ in range(_MAX_REPORTED_CYCLES):
        sorter = TopologicalSorter(remaining)
        try:
            sorter.prepare()
            break
        except CycleError as error:
            # graphlib lists each base before its dependent, and repeats the first node.
            cycle = error.args[1][:0:-1]
            _report_cycle(cycle, graph, diagnostics)
            for name in cycle:
                del remaining[name]
    while ready := sorter.get_ready():
        yield from (name for name in ready if name in remaining)
        sorter.done(*ready)


def _report_cycle(cycle: list[str], graph: DependencyGraph, diagnostics: DiagnosticList) -> None:
    """Report the reference back to the cycle's first mapping in definition order."""
    names = set(cycle)
    first = next(name for name in graph if name in names)
    start = cycle.index(first)
    path = [*cycle[start:], *cycle[:start], first]
    message = f"mapping `{first}` is derived from itself: {' -> '.join(path)}"
    hint = "define one of them with `pairs`"
    diagnostics.add_error(graph[path[-2]][first], "cycle", message, hint)
