"""Parses the `type` of a table, which names its element type or its container."""

import re
from typing import NamedTuple

_CONTAINER = re.compile(
    r"(?:const )?(?:(?P<bare>std::(?:unordered_)?(?:map|set))|[\w:]*(?:map|set)<(?P<arguments>.*)>)"
)


class TableType(NamedTuple):
    key: str | None = None
    element: str | None = None
    # A map or a set, as declared; empty for an array.
    container: str = ""
    # Whether the declaration is complete, so that no `const` or template argument is added.
    is_exact: bool = False
    is_set: bool = False
    # Whether a template argument follows the key and the element.
    has_comparator: bool = False


def parse_table_type(declared_type: str | None) -> TableType:
    if declared_type is None:
        return TableType()
    if declared_type.endswith("[]"):
        return TableType(element=declared_type.removesuffix("[]").rstrip(), is_exact=True)
    match = _CONTAINER.fullmatch(declared_type)
    if match is None:
        return TableType(element=declared_type)
    is_set = declared_type.partition("<")[0].endswith("set")
    if match["bare"]:
        return TableType(container=match["bare"], is_set=is_set)
    key, *rest = _split_arguments(match["arguments"])
    element = rest.pop(0) if rest and not is_set else None
    return TableType(
        key, element, declared_type, is_exact=True, is_set=is_set, has_comparator=bool(rest)
    )


def _split_arguments(text: str) -> list[str]:
    arguments, depth = [""], 0
    for char in text:
        depth += (char == "<") - (char == ">")
        if char == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += char
    return [argument.strip() for argument in arguments]
