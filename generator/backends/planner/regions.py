"""Reads the package and the classes around a region, and checks the imports of its file."""

import re
from dataclasses import replace

from generator.diagnostics import format_path, make_error
from generator.ir import Output

_PACKAGE = re.compile(r"(?m)^\s*(?:package|namespace)\s+([\w.]+)\s*;|^package (\w+)")
_BLOCK_NAME = re.compile(
    r"\b(namespace|class|struct|interface|enum|record(?: \w+(?= \w))?)\s+([\w.]+)"
)
# The names that the planner could give to a private table or function.
_HELPER_NAME = re.compile(r"(?i)\b(?:find\w+|\w+(?:rows|slots|words)\d*)\b")


def locate_region(output: Output) -> Output:
    site = output.site
    assert site is not None
    code = site.code[: site.offset]
    blocks: list[tuple[str, str]] = []
    for header, delimiter in re.findall(r"([^{};]*+)([{};]|\Z)", code):
        if delimiter == "{":
            match = _BLOCK_NAME.search(header)
            blocks.append((match[1], match[2]) if match else ("", ""))
        elif delimiter == "}":
            blocks = blocks[:-1]
    package = _PACKAGE.search(code)
    names = [package[1] or package[2]] if package else []
    names += (name for keyword, name in blocks if keyword == "namespace")
    site = site._replace(
        classes=tuple(name for keyword, name in blocks if keyword not in ("", "namespace")),
        reserved_names=frozenset(_HELPER_NAME.findall(site.code)),
    )
    namespace = output.namespace or tuple(part for name in names for part in name.split("."))
    return replace(output, site=site, namespace=namespace)


def require_import(output: Output, name: str, statement: str) -> None:
    """Raise an error if `output` is a region whose file never mentions the name or quoted path."""
    if (site := output.site) is None:
        return
    text = site.text if name.startswith('"') else site.code
    if not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text):
        path = format_path(site.location.file)
        message = f"region `{output.region}` needs `{statement}`, which `{path}` lacks"
        hint = "add the import to the file, outside the region"
        raise make_error(site.location, "undefined", message, hint)


def require_class(output: Output) -> None:
    """Raise an error if `output` is a region that has functions or tables outside a class."""
    if output.site and not output.site.classes and (output.functions or output.tables):
        message = f"region `{output.region}` has functions or tables, but is not in a class"
        hint = "move its markers into a class, or add `functions: {}`"
        raise make_error(output.site.location, "marker", message, hint)
