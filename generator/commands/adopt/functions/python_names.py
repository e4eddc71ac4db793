"""Resolves the global names of a Python module to imports that work from any other module."""

import ast
import builtins
from pathlib import Path

from generator.commands.adopt.errors import InexactError
from generator.commands.adopt.sources import TableFile
from generator.frontends.python.cells import split_dotted_name
from generator.ir import Symbol


def get_module_path(path: Path, root: Path) -> tuple[str, ...]:
    """Return the dotted name of `path`: from its outermost package, or else from `root`."""
    top = path.parent
    while (top / "__init__.py").is_file() and top != top.parent:
        top = top.parent
    base = root if top == path.parent else top
    return path.relative_to(base).with_suffix("").parts


class NameResolver:
    def __init__(self, file: TableFile) -> None:
        self._index, self._module = file.python_definitions, get_module_path(file.path, file.root)
        # What an output must import for the names that it repeats.
        self.imports: set[str] = set()

    def qualify_symbol(self, parts: list[str]) -> Symbol:
        root, *attributes = parts
        *scope, name = *self._qualify_global(root), *attributes
        if not all(part.isidentifier() for part in scope) or name in ("name", "value"):
            raise InexactError(f"another module cannot import `{'.'.join(parts)}`")
        return Symbol(name, tuple(scope))

    def import_name(self, node: ast.expr) -> str:
        """Return the dotted name `node`, and record the import that defines it."""
        root, *_ = split_dotted_name(node) or [""]
        if self._index.bindings[root] or not hasattr(builtins, root):
            path = self._qualify_global(root)
            if path[-1] != root or root in self._index.packages:
                raise InexactError(f"an output cannot import `{root}` under that name")
            self.imports.add(".".join(path))
        return ast.unparse(node)

    def import_annotation(self, node: ast.expr | None) -> str | None:
        if node is None:
            return None
        for child in ast.walk(node):
            if isinstance(child, ast.Name):
                self.import_name(child)
        return ast.unparse(node)

    def _qualify_global(self, name: str) -> tuple[str, ...]:
        if self._index.bindings[name] != 1:
            raise InexactError(f"`{name}` does not have exactly one definition")
        if name not in self._index.imports:
            return (*(part for part in self._module if part != "__init__"), name)
        level, path = self._index.imports[name]
        if level and level >= len(self._module):
            raise InexactError(f"the package of `{name}` is unknown")
        return (*self._module[: -level or 0], *path)
