"""The functions that an output contains, independent of its language."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from generator.diagnostics import Location
from generator.ir.enums import Enum
from generator.ir.tables import Row, Table
from generator.ir.values import Value

# Not `type` statements: get_args and the JSON Schema need the literals themselves.
FunctionKind = Literal["lookup", "contains", "name", "parse", "valid", "count", "register"]
Layout = Literal["auto", "compact", "switch"]
ResultForm = Literal["member", "value", "text"]
Linkage = Literal["inline", "static", "extern"]
# In `columns`, the name that stands for a row's key.
KEY_COLUMN = "key"


class MissPolicy(NamedTuple):
    """What a function does with a key that has no entry."""

    # "report" is the language's default: false, an empty optional or a KeyError.
    action: Literal["report", "abort", "throw", "return"] = "report"
    call: str | None = None
    # With the action "return", None means that the result of `call` is returned.
    value: Value | None = None
    # The arguments of `call`, where a Symbol is a parameter or a constant. None passes the key.
    args: tuple[Value, ...] | None = None
    # With the action "throw": the exception type and its text, if not the defaults.
    exception: str | None = None
    message: str | None = None


_DEFAULT_MISS = MissPolicy()


class Parameter(NamedTuple):
    name: str
    type: str | None = None


class StatusCodes(NamedTuple):
    ok: str
    miss: str


@dataclass(frozen=True, eq=False)
class Function:
    """A query on a table. Kinds that take an enum query a derived table, such as member to text."""

    name: str
    location: Location
    kind: FunctionKind
    table: Table
    miss: MissPolicy = _DEFAULT_MISS
    exact: bool = False
    returns: ResultForm = "member"
    params: tuple[Parameter, ...] = ()
    type: str | None = None
    status: StatusCodes | None = None
    layout: Layout = "auto"
    doc: str = ""
    # For `register`: the function whose entries it overrides, and the entry limit in C.
    overrides: Function | None = None
    capacity: int = 64
    # "extern" if the user's header declares it. None is inline, or external with `source`.
    linkage: Linkage | None = None
    # The schema's `columns`, each with its type in the output's language. `table` is already
    # reduced to them, in this order, except that `KEY_COLUMN` is not one of its columns.
    columns: tuple[Parameter, ...] = ()
    # Whether opmap derived the name from an enum's, so that a language may adapt it.
    is_conventional: bool = False

    @property
    def is_predicate(self) -> bool:
        """Whether it returns only the presence of an entry."""
        return self.kind in ("contains", "valid")

    @property
    def flag_enum(self) -> Enum | None:
        """The flag enum whose combinations it decomposes or composes, if any."""
        enum = self.table.result_type if self.kind == "parse" else self.table.key_type
        per_bit = self.kind in ("name", "parse", "valid") or self.table.is_bitwise
        return enum if per_bit and isinstance(enum, Enum) and enum.flags else None

    @property
    def description(self) -> str:
        return self.doc or (self.table.doc if self.kind == "lookup" else "")

    def accepts_row(self, row: Row) -> bool:
        return not (self.exact and row.lossy)
