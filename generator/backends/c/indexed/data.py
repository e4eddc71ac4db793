"""One function's constant data: a single struct of arrays that contains no pointer."""

from collections.abc import Collection, Sequence
from itertools import batched
from typing import NamedTuple, Self

from generator.backends.c.signature import Signature
from generator.backends.c.syntax import (
    LINE_LENGTH,
    format_declaration,
    format_int_type,
    format_integer,
    format_string,
    format_trailing_comment,
)
from generator.backends.c.target import CTarget
from generator.backends.hashing.string_pool import StringPool, build_string_pool
from generator.backends.identifiers import LocalNames
from generator.ir import IntType

# The longest concatenated string literal that each standard requires compilers to accept.
_MAX_C_LITERAL, _MAX_CPP_LITERAL = 4095, 65535
# An initializer is indented by six columns.
_INITIALIZER_WIDTH = LINE_LENGTH - 6


class DataColumn(NamedTuple):
    # Includes the array bounds, if any.
    name: str
    type: str
    # Starts with row 0, which represents a miss.
    cells: list[str]

    @classmethod
    def from_integers(cls, name: str, values: list[int]) -> Self:
        return cls(name, get_storage_type(values), list(map(format_integer, values)))


class DataArray(NamedTuple):
    comment: str
    name: str
    dimensions: tuple[int, ...]
    # The initializer, one string per line.
    lines: list[str]
    # The element type, or the member declarations of an unnamed struct.
    type: str = ""
    members: Sequence[str] = ()


class DataNames:
    """The identifiers of one function's data, and of its helper functions."""

    def __init__(self, target: CTarget, signature: Signature) -> None:
        output, self._scope, self._lowered = target.output, target.scope, signature.lowered
        self.dialect = target.dialect
        # The members of the struct, and the variables of the helpers.
        self.locals = LocalNames(target.scope)
        self.type, self.name = self.declare_helper("data"), self.declare_helper("table")
        self.type_specifier = self.type if self.dialect.is_cpp else f"struct {self.type}"
        # Before C++17, a header can define a constant only as a member of a template.
        self.is_template = self.dialect.is_cpp and not self.dialect.has_cpp(17)
        self.expression = f"{self.name}<>::{self.locals.data}" if self.is_template else self.name
        # Headers can overload each other's functions, so each has its own namespace for data.
        checksum = target.compute_checksum(output.functions[0])
        self.namespace = f"tables_{checksum}" if self.dialect.is_cpp else ""
        self.qualifier = f"{self.namespace}::" if self.namespace else ""

    def declare_helper(self, suffix: str) -> str:
        function = self._lowered.function
        # Two consecutive underscores would make the name reserved.
        reserved = [parameter.name for parameter in self._lowered.parameters.values()]
        name = self._scope.make_unique(f"{function.name.strip('_')}_{suffix}", reserved)
        return self._scope.declare(name, f"the table of `{function.name}`", function.location)

    def plan_pool(self, texts: list[bytes], min_padding: int = 1) -> StringPool | None:
        max_page_size = _MAX_CPP_LITERAL if self.dialect.is_cpp else _MAX_C_LITERAL
        return build_string_pool(texts, max_page_size, min_padding)

    def format_pool_pointer(self, array: str, pool: StringPool, offset: str) -> str:
        if len(pool.pages) == 1:
            return f"{array}[0] + {offset}"
        if self.dialect.is_cpp:
            # A constant expression must not advance a pointer from one page into the next.
            return f"{array}[{offset} / {pool.page_size}] + {offset} % {pool.page_size}"
        return f"(const char *)&{array} + {offset}"


def get_storage_type(values: Collection[int]) -> str:
    """Return the narrowest type for `values`, which is signed only if one is negative."""
    bounds = min(values), max(values)
    candidates = (IntType(bits, signed=bounds[0] < 0) for bits in (8, 16, 32, 64))
    return format_int_type(
        next(type_ for type_ in candidates if all(map(type_.can_represent, bounds)))
    )


def make_struct_array(
    name: str, comment: str, columns: list[DataColumn], row_comments: list[str], size: int
) -> DataArray:
    """The rows from the end of `columns` up to `size` are zero-initialized."""
    rows = zip(zip(*(column.cells for column in columns), strict=True), row_comments, strict=True)
    lines = [f"{{{', '.join(cells)}}},{format_trailing_comment(text)}" for cells, text in rows]
    members = [format_declaration(column.type, column.name) for column in columns]
    return DataArray(comment, name, (size,), lines, members=members)


def make_integer_array(
    name: str, comment: str, values: Sequence[int], hexadecimal: bool = False
) -> DataArray:
    lines = _wrap_integers(values, hexadecimal)
    return DataArray(comment, name, (len(values),), lines, get_storage_type(values))


def make_integer_matrix(name: str, comment: str, rows: list[list[int]]) -> DataArray:
    lines = []
    for first, *rest in map(_wrap_integers, rows):
        lines += [f"{{{first}", *(f" {line}" for line in rest)]
        lines[-1] = f"{lines[-1][:-1]}}},"
    return DataArray(
        comment, name, (len(rows), len(rows[0])), lines, get_storage_type([*map(max, rows)])
    )


def make_pool_array(name: str, comment: str, pool: StringPool) -> DataArray:
    lines = []
    for page in pool.pages:
        lines += [f'{format_string(text.decode())[:-1]}\\0"' for text in page]
        lines[-1] += ","
    return DataArray(comment, name, (len(pool.pages), pool.page_size), lines, "char")


def _wrap_integers(values: Sequence[int], hexadecimal: bool = False) -> list[str]:
    literals = {value: format_integer(value, hexadecimal) for value in set(values)}
    width = max(map(len, literals.values()))
    cells = [literals[value].rjust(width) + "," for value in values]
    cells_per_line = _INITIALIZER_WIDTH // (width + 2)
    return [" ".join(line) for line in batched(cells, cells_per_line, strict=False)]
