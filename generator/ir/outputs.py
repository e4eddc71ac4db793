"""Outputs, and the model that holds everything a schema resolves to."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from generator.diagnostics import Location
from generator.ir.enums import Enum
from generator.ir.functions import Function
from generator.ir.row_lists import RowList
from generator.ir.tables import Table


class WrapperClass(NamedTuple):
    """The class whose methods an output's functions become."""

    name: str
    location: Location
    base: str | None = None
    instance: str | None = None
    table: str | None = None


class RegionSite(NamedTuple):
    """The hand-written file around a region, with LF newlines and the schema's regions blank."""

    # The begin marker.
    location: Location
    text: str
    # `text` with spaces in place of comments and strings.
    code: str
    # The region's position in both.
    offset: int
    # The enclosing classes, outermost first. The back end's `locate_region` sets them.
    classes: tuple[str, ...] = ()
    # False in a class, a function or a linkage block, where C++ cannot declare every helper.
    is_namespace_scope: bool = True
    # The names that helpers must avoid, because the file or its earlier regions declare them.
    reserved_names: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Output:
    """A generated file, or one generated region of a hand-written file."""

    path: str
    location: Location
    language: str
    standard: int = 17
    namespace: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()
    define: tuple[Enum, ...] = ()
    mappings: tuple[Table, ...] = ()
    functions: tuple[Function, ...] = ()
    # Queries that are emitted as public data instead of code.
    tables: tuple[Function, ...] = ()
    # Set if the region is inside a hand-written statement or initializer.
    rows: RowList | None = None
    wrapper: WrapperClass | None = None
    # The include guard's macro, or "pragma"; None derives it from the path.
    guard: str | None = None
    source: str | None = None
    template: Path | None = None
    banner: str = ""
    doc: str = ""
    # The name in the region's markers; None for a whole file.
    region: str | None = None
    # Set for a region once its file has been read.
    site: RegionSite | None = None
    formatter: str | None = None

    @property
    def enclosing_classes(self) -> tuple[str, ...]:
        return self.site.classes if self.site else ()

    @property
    def is_namespace_scope(self) -> bool:
        return self.site is None or self.site.is_namespace_scope

    def find_register_functions(self, function: Function) -> list[Function]:
        """Return the `register` functions whose run-time entries `function` must search."""
        return [
            other
            for other in self._register_functions
            if other.overrides is function
            or (function.kind == "contains" and other.table is function.table)
        ]

    @cached_property
    def _register_functions(self) -> list[Function]:
        return [function for function in self.functions if function.overrides]


@dataclass(frozen=True)
class Model:
    schema_path: Path
    output_directory: Path | None
    enums: Mapping[str, Enum]
    mappings: Mapping[str, Table]
    outputs: tuple[Output, ...]
    # Every file that was read to build the model.
    inputs: tuple[Path, ...]
