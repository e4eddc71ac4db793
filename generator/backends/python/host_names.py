"""The names that a hand-written module binds, read from its lines.

The module need not parse: a region of another schema may be empty or have a merge conflict.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from generator.ir import RegionSite

_DEFINITION = re.compile(r"(?:async\s+)?(class|def)\s+(\w+)")
_ENUM_BASE = re.compile(r"\b(?:Int|Str)?(?:Enum|Flag)\s*[,)]")
_IMPORT = re.compile(r"(?:lazy\s+)?(?:from\s+[\w.]+\s+)?import\b(.*)", re.DOTALL)
_ASSIGNMENT = re.compile(r"(?:type\s+)?\(?((?:\w++\s*+,\s*+)*+\w++)\)?\s*+(?:=(?!=)|:\s*+\S)")


class HostNames(NamedTuple):
    # The classes whose bodies contain the region, outermost first.
    classes: tuple[str, ...]
    # The names of the module and of enclosing functions, and those that precede the region.
    global_names: frozenset[str]
    preceding_names: frozenset[str]
    # The names of the innermost of `classes`.
    member_names: frozenset[str]
    is_in_enum: bool

    @property
    def all_names(self) -> frozenset[str]:
        return self.global_names | self.member_names


class _Block(NamedTuple):
    indent: int
    keyword: str
    name: str
    offset: int
    is_enum: bool


@lru_cache(maxsize=1)
def find_host_names(site: RegionSite) -> HostNames:
    bindings, blocks_by_offset = _scan_module(site.code)
    # The statement at this offset is the `pass` that replaces the region, unless brackets are open.
    enclosing = list(blocks_by_offset.get(site.offset, ()))
    classes: list[_Block] = []
    while enclosing and enclosing[-1].keyword == "class":
        classes.insert(0, enclosing.pop())
    visible = {**bindings[block] for block in (None, *enclosing)}
    return HostNames(
        tuple(block.name for block in classes),
        frozenset(visible),
        frozenset(name for name, offset in visible.items() if offset < site.offset),
        frozenset(bindings[classes[-1]] if classes else ()),
        bool(classes) and classes[-1].is_enum,
    )


@lru_cache(maxsize=1)
def _scan_module(
    code: str,
) -> tuple[dict[_Block | None, dict[str, int]], dict[int, tuple[_Block, ...]]]:
    """Return the offset of each block's names, and the blocks that enclose each statement."""
    bindings: dict[_Block | None, dict[str, int]] = {None: {}}
    blocks: list[_Block] = []
    blocks_by_offset = {}
    for offset, line in _iter_logical_lines(code):
        statement = line.lstrip()
        indent = len(line) - len(statement)
        while blocks and blocks[-1].indent >= indent:
            blocks.pop()
        blocks_by_offset[offset] = tuple(blocks)
        names = bindings.setdefault(blocks[-1] if blocks else None, {})
        for name in _list_bound_names(statement):
            names.setdefault(name, offset)
        if match := _DEFINITION.match(statement):
            is_enum = _ENUM_BASE.search(statement, match.end()) is not None
            blocks.append(_Block(indent, match[1], match[2], offset, is_enum))
    return bindings, blocks_by_offset


def _iter_logical_lines(code: str) -> Iterator[tuple[int, str]]:
    start = end = depth = 0
    for line in code.split("\n"):
        end += len(line) + 1
        depth = max(0, depth + sum(map(line.count, "([{")) - sum(map(line.count, ")]}")))
        if not depth and not line.endswith("\\"):
            if text := code[start:end].rstrip():
                yield start, text
            start = end


def _list_bound_names(statement: str) -> list[str]:
    """A wildcard import binds `*`."""
    if match := _DEFINITION.match(statement):
        return [match[2]]
    if match := _IMPORT.match(statement):
        items = (re.findall(r"[\w.]+|\*", item) for item in match[1].split(","))
        return [words[-1].partition(".")[0] for words in items if words]
    match = _ASSIGNMENT.match(statement)
    return re.findall(r"\w+", match[1]) if match else []
