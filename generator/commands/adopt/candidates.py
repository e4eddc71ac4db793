"""A hand-written table, and the form in which the schema currently has it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from generator.commands.adopt.row_syntax.layout import Layout
from generator.commands.adopt.schema_enums import ImportedEnum, SchemaEnum, UndeclaredEnum
from generator.commands.adopt.sources import TableFile
from generator.diagnostics import Diagnostic, Location
from generator.frontends.scan import ScannedTable, infer_type
from generator.ir import BuildCondition, CellPattern, Function, ScalarType, Symbol, Value

# A "region" replaces the table's rows, a "function" is generated in a new file, and an "import"
# leaves the table as the definition.
type ConversionKind = Literal["region", "function", "import"]


class Strategy(NamedTuple):
    kind: ConversionKind
    # The columns whose symbols become enum members: all, the key or none.
    enums: Literal["all", "key", "none"]


class TypedColumn(NamedTuple):
    name: str
    type: SchemaEnum | ScalarType
    is_list: bool = False
    # The declared name in `type` of each symbol, or the member's own name if `type` is imported.
    members: Mapping[Value, str] = frozendict()
    pattern: CellPattern = CellPattern()

    def find_member_name(self, value: Value) -> str | None:
        """Return the member that `value` is, if it is a cell or has the qualifier of one."""
        enum = self.type
        if value in self.members:
            name = self.members[value]
            return enum.get_member_name(name) if isinstance(enum, UndeclaredEnum) else name
        if not (isinstance(enum, ImportedEnum) and isinstance(value, Symbol)):
            return None
        scopes = {item.scope for item in self.members if isinstance(item, Symbol)}
        member = enum.find_member(value.name) if value.scope in scopes else None
        return (
            member.name if member and value.name in enum.source.members_by_declared_name else None
        )


class SchemaRow(NamedTuple):
    key: Value
    cells: tuple[Value, ...]
    line: int
    why: str = ""
    condition: BuildCondition | None = None


class PreservedFunctions(NamedTuple):
    """The functions that only query a table, and that an output can generate exactly."""

    functions: list[Function]
    # The keys of the output, besides `functions`.
    options: dict[str, Any]
    # As the signatures declare them, without qualifiers; empty if they do not.
    key_type: str = ""
    result_type: str = ""
    # In Python: the symbols of the table, qualified by their modules.
    qualified_symbols: Mapping[Value, Symbol] = frozendict()
    diagnostics: tuple[Diagnostic, ...] = ()


@dataclass(eq=False)
class Conversion:
    kind: ConversionKind
    key: TypedColumn
    columns: list[TypedColumn]
    # In source order. An import has none.
    rows: list[SchemaRow] = field(default_factory=list)
    # The result of every other key, if the mapping has `default`.
    default: Value | None = None
    layout: Layout | None = None
    preserved: PreservedFunctions | None = None
    # The `lossy` and `why` that the rules require, by key.
    reasons: dict[str, dict[str, str]] = field(default_factory=dict)
    # For an import: the members without a row, or `*`.
    unsupported: list[str] = field(default_factory=list)
    # Whether an unsupported member has a result of the same name, which requires `why`.
    has_stale_members: bool = False
    # False if the hand-written table has a defect that would fail a comparison with it.
    is_mirrored: bool = True

    def accepts_default(self, row_count: int, value: Value | None) -> bool:
        """A `default` hides new members, so it is only for a table that is partial by design."""
        key = self.key.type
        is_sparse = isinstance(key, ImportedEnum) and len(key.enum.members) > 2 * row_count
        types = [(column.type, column.is_list) for column in self.columns]
        return (
            is_sparse
            and isinstance(value, str | int | float)
            and types == [(infer_type([value]), False)]
        )

    @property
    def enums(self) -> list[SchemaEnum]:
        columns = (self.key, *self.columns)
        return [column.type for column in columns if isinstance(column.type, SchemaEnum)]


@dataclass(eq=False)
class Candidate:
    file: TableFile
    scanned: ScannedTable
    # Of its mapping, and of its region.
    name: str
    # The remaining ones, the current one first.
    strategies: list[Strategy]
    findings: list[Diagnostic] = field(default_factory=list)
    conversion: Conversion | None = None
    # Why the first strategy of each kind failed.
    failures: dict[ConversionKind, str] = field(default_factory=dict)

    @property
    def location(self) -> Location:
        return self.scanned.location

    @cached_property
    def last_line(self) -> int:
        return self.location.line + self.file.text.count("\n", *self.scanned.span)

    def reject_strategy(self, reason: str) -> None:
        self.failures.setdefault(self.strategies.pop(0).kind, reason)
        self.conversion = None


def iter_conversions(
    candidates: Iterable[Candidate], kind: ConversionKind
) -> Iterator[tuple[Candidate, Conversion]]:
    for candidate in candidates:
        if candidate.conversion and candidate.conversion.kind == kind:
            yield candidate, candidate.conversion
