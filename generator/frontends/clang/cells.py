"""Evaluates the cells of a hand-written table with the compiler."""

from collections.abc import Sequence
from pathlib import Path

from generator.frontends.clang.macros import Probe, evaluate_probes
from generator.frontends.clang.parsing import ParsedHeader
from generator.frontends.clang.reader import HOST_IS_DEFAULT_TARGET, build_target_config
from generator.frontends.query import EnumQuery


def evaluate_cells(
    options: EnumQuery, expressions: Sequence[str], namespace: Sequence[str]
) -> tuple[dict[str, int | str], tuple[Path, ...]]:
    """Return the values of `expressions`, and the files that were read.

    A bare name has a value only if it is a macro, so that enumerators remain symbols.
    """
    # The probes follow the file, outside the table's namespaces.
    directives = (
        f"using namespace {'::'.join(namespace[: depth + 1])};" for depth in range(len(namespace))
    )
    config = build_target_config(options)._replace(epilogue=" ".join(directives))
    if options.target is None and not HOST_IS_DEFAULT_TARGET:
        # A source file needs a C library, and only the host's is installed.
        config = config._replace(flags=())
    header = ParsedHeader(options, config)
    probes = [
        Probe(
            code, options.location, "integer_macro" if code.isidentifier() else "integer_expression"
        )
        for code in expressions
    ]
    values: dict[str, int | str] = {}
    while probes:
        constants = evaluate_probes(header, probes)
        values |= {code: value for code, (value, _) in constants.items() if value is not None}
        probes = [
            probe._replace(kind="string_macro")
            for probe in probes
            if probe.kind == "integer_macro"
            and probe.expression in constants
            and probe.expression not in values
        ]
    return values, header.input_files
