"""Adapts generated code to a region, which has no imports and may be in a class body."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from generator.backends.python.host_names import find_host_names
from generator.diagnostics import Note, format_list, format_path, make_error
from generator.ir import Output, RegionSite
from generator.markers.syntax import PYTHON_SYNTAX

_BUILTIN_NAMES = frozenset(dir(builtins))

type _Edit = tuple[int, int, str]


def locate_region(output: Output) -> Output:
    assert output.site is not None
    if output.rows is None:
        _check_position(output.site, output.region)
    host = find_host_names(output.site)
    # Hand-written code may use a generated class, so only private names are avoided.
    reserved = frozenset(name for name in host.all_names if name.startswith("_"))
    return replace(output, site=output.site._replace(classes=host.classes, reserved_names=reserved))


def _check_position(site: RegionSite, name: str | None) -> None:
    """Raise inside brackets, or if the module parses only without a statement at `site`."""
    text, offset = site.text, site.offset
    opened, closed = (
        sum(site.code.count(bracket, 0, offset) for bracket in side) for side in ("([{", ")]}")
    )
    if opened > closed or (
        not _is_valid_module(text)
        and _is_valid_module(text[:offset] + text[offset:].partition("\n")[2])
    ):
        message = f"region `{name}` is at a position where no statement is valid"
        hint = "put the markers between statements, at the indentation of their block"
        raise make_error(site.location, "marker", message, hint)


@lru_cache(maxsize=2)
def _is_valid_module(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text.encode(errors="replace").decode())
    except SyntaxError, RecursionError, MemoryError:
        return False
    return True


class RegionAdapter:
    def __init__(
        self,
        output: Output,
        imports: Iterable[str],
        declared: Iterable[str],
        siblings: Iterable[str],
    ) -> None:
        """The region defines `declared`, and the other regions of its scope define `siblings`."""
        assert output.site is not None
        self._output, self._site, self._host = output, output.site, find_host_names(output.site)
        self._imports = {path.rpartition(".")[2]: path for path in sorted(imports)}
        own_names = {*declared} - self._imports.keys()
        self._member_names = set[str]()
        self._evaluable_names = {*_BUILTIN_NAMES, *self._host.preceding_names}
        if self._host.classes:
            inherited = self._host.global_names | _BUILTIN_NAMES
            self._member_names = {*own_names, *siblings, *(self._host.member_names - inherited)}
        else:
            self._evaluable_names |= own_names - {output.wrapper and output.wrapper.name}

    def adapt_source(self, source: str) -> str:
        if self._host.is_in_enum:
            message = (
                f"region `{self._output.region}` is in an enum class, where tables become members"
            )
            raise make_error(self._site.location, "marker", message, "move it below the class")
        content = source.encode(errors="backslashreplace")
        self._line_offsets = [0, *accumulate(map(len, content.splitlines(keepends=True)))]
        parts, offset = list[bytes](), 0
        for start, end, text in sorted(self._edit_block(ast.parse(content).body, is_top=True)):
            parts += content[offset:start], text.encode()
            offset = end
        source = b"".join([*parts, content[offset:]]).decode()
        self._check_imports(source)
        return source

    def _edit_block(self, statements: list[ast.stmt], is_top: bool = False) -> Iterator[_Edit]:
        for node in statements:
            if isinstance(node, ast.AnnAssign):
                yield from self._edit_annotation(node.annotation)
            elif isinstance(node, ast.ClassDef):
                yield from self._edit_bases(node)
                yield from self._edit_block(node.body)
            elif isinstance(node, ast.FunctionDef):
                if is_top and self._host.classes and not node.decorator_list:
                    start = self._get_span(node)[0]
                    yield start, start, "@staticmethod\n"
                yield from self._edit_function(node)

    def _edit_bases(self, node: ast.ClassDef) -> Iterator[_Edit]:
        """Use `IntEnum` if the file imports that and not `enum`."""
        names = self._host.preceding_names
        for base in node.bases:
            match base:
                case ast.Attribute(ast.Name("enum"), name) if name in names and "enum" not in names:
                    yield *self._get_span(base), name

    def _edit_function(self, node: ast.FunctionDef) -> Iterator[_Edit]:
        for annotation in (*(parameter.annotation for parameter in node.args.args), node.returns):
            yield from self._edit_annotation(annotation) if annotation else ()
        names = [item for statement in node.body for item in _find_names(statement)]
        local_names = {parameter.arg for parameter in node.args.args}
        local_names.update(name.id for name in names if isinstance(name.ctx, ast.Store))
        # A function body cannot see the names of its class.
        for name in names:
            if name.id in self._member_names and name.id not in local_names:
                yield *self._get_span(name), ".".join([*self._host.classes, name.id])

    def _edit_annotation(self, node: ast.expr) -> Iterator[_Edit]:
        """Quote what Python 3.9 could not evaluate."""
        text = ast.unparse(node)
        is_evaluable = "annotations" in self._host.global_names or (
            "|" not in text and all(name.id in self._evaluable_names for name in _find_names(node))
        )
        yield *self._get_span(node), text if is_evaluable else f'"{text}"'

    def _get_span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        start = self._line_offsets[node.lineno - 1] + node.col_offset
        return start, self._line_offsets[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)

    def _check_imports(self, source: str) -> None:
        code, statements = PYTHON_SYNTAX.blank_tokens(source), []
        # Only a function's body can use a name that is imported below the region.
        late_names = self._host.global_names - self._host.preceding_names
        tree = ast.parse(source.encode(errors="backslashreplace"))
        available = self._host.all_names - late_names.intersection(_iter_eager_names(tree))
        for name, path in self._imports.items():
            # These also occur in quoted annotations.
            text = source if name in ("Any", "Sequence") else code
            is_used = path in self._output.imports or re.search(rf"(?<![\w.]){name}\b", text)
            if is_used and name not in available:
                module = path.removesuffix(name)
                module = module.removesuffix(".") if module.strip(".") else module
                statements.append(f"`{f'from {module} ' if module else ''}import {name}`")
        if statements:
            location = self._site.location
            message = (
                f"region `{self._output.region}` needs {format_list(statements, 20)}, "
                f"which `{format_path(location.file)}` lacks"
            )
            hint = "add the imports above the region, or move them there"
            note = Note(self._output.location, "the region is defined here")
            raise make_error(location, "undefined", message, hint, note)


def _iter_eager_names(node: ast.AST) -> Iterator[str]:
    """Yield the names that are evaluated when the module is imported."""
    if isinstance(node, ast.Name):
        yield node.id
    is_function = isinstance(node, ast.FunctionDef)
    for child in ast.iter_child_nodes(node):
        if not (is_function and isinstance(child, ast.stmt)):
            yield from _iter_eager_names(child)


def _find_names(node: ast.AST) -> Iterator[ast.Name]:
    return (item for item in ast.walk(node) if isinstance(item, ast.Name))
