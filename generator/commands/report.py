"""The result of a successful command."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Report:
    # Every output that the run covers, changed or not.
    outputs: tuple[Path, ...] = ()
    # Every file that the outputs depend on.
    inputs: tuple[Path, ...] = ()
    written: tuple[Path, ...] = ()
    removed: tuple[Path, ...] = ()
    # The language standards that the C and C++ outputs require, such as `c99` and `cpp17`.
    standards: tuple[str, ...] = ()
    # The `outputs` that are hand-written files with regions. A build must not delete them.
    hosts: tuple[Path, ...] = ()
