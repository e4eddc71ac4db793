"""An index of a Python module's top-level statements, so that each lookup takes constant time."""

import ast
from collections import Counter

from generator.frontends.python.bindings import get_bound_name, iter_scope_nodes


class DefinitionIndex:
    def __init__(self, tree: ast.Module) -> None:
        # How often each global name is bound.
        self.bindings: Counter[str | None] = Counter()
        # The number of leading dots and the dotted path of each name that an import binds.
        self.imports: dict[str, tuple[int, tuple[str, ...]]] = {}
        # The names that `import a.b` binds, whose attributes need that statement.
        self.packages: set[str] = set()
        self._classes: dict[str, ast.ClassDef] = {}
        self._dicts: dict[int, ast.Dict] = {}
        self._readers: dict[str, list[ast.FunctionDef]] = {}
        for statement in tree.body:
            for node in iter_scope_nodes(statement):
                self.bindings[get_bound_name(node)] += 1
                if isinstance(node, ast.Import | ast.ImportFrom):
                    self._add_import(node)
            match statement:
                case ast.ClassDef(name):
                    self._classes[name] = statement
                case (
                    ast.Assign(value=ast.Dict() as value) | ast.AnnAssign(value=ast.Dict() as value)
                ):
                    self._dicts[statement.lineno] = value
                # A pure lookup has at most a docstring, a test and a result.
                case ast.FunctionDef(body=body) if len(body) <= 3:
                    for name in {
                        node.id for node in ast.walk(statement) if isinstance(node, ast.Name)
                    }:
                        self._readers.setdefault(name, []).append(statement)

    def find_class(self, name: str) -> ast.ClassDef | None:
        return self._classes.get(name) if self.bindings[name] == 1 else None

    def find_dict(self, line: int) -> ast.Dict | None:
        return self._dicts.get(line)

    def list_readers(self, variable: str) -> list[ast.FunctionDef]:
        """Return the short functions that mention `variable` and that nothing redefines."""
        return [node for node in self._readers.get(variable, ()) if self.bindings[node.name] == 1]

    def _add_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            path = tuple(alias.name.split("."))
            if isinstance(node, ast.ImportFrom):
                module = node.module.split(".") if node.module else ()
                self.imports[alias.asname or alias.name] = node.level, (*module, *path)
            elif alias.asname:
                self.imports[alias.asname] = 0, path
            else:
                self.imports[path[0]] = 0, path[:1]
                self.packages.update(path[: len(path) > 1])
