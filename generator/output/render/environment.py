"""The Jinja configuration of both built-in and user templates."""

from collections.abc import Iterable
from pathlib import Path

from jinja2 import (
    BaseLoader,
    Environment,
    FileSystemBytecodeCache,
    FileSystemLoader,
    StrictUndefined,
)

from generator.cache import get_cache_directory


def create_builtin_loader() -> FileSystemLoader:
    # A wheel has the templates inside the package, and a checkout has them beside it.
    package = Path(__file__).parents[2]
    packaged = package / "templates"
    return FileSystemLoader(packaged if packaged.is_dir() else package.parent / "templates")


def create_environment[E: Environment](environment_class: type[E], loader: BaseLoader) -> E:
    environment = environment_class(
        loader=loader,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        # Constant folding costs more time than it saves in one run.
        optimized=False,
    )
    environment.filters |= {"join_lines": _join_lines, "nest": _nest_block}
    return environment


def create_builtin_environment() -> Environment:
    """Only this environment caches bytecode, since a sandboxed one compiles differently."""
    environment = create_environment(Environment, create_builtin_loader())
    if directory := get_cache_directory():
        environment.bytecode_cache = FileSystemBytecodeCache(str(directory), "%s.template")
    return environment


def _join_lines(lines: Iterable[str], indent: int = 0) -> str:
    """Join `lines`, and indent all nonempty lines but the first."""
    newline = "\n" + " " * indent
    return newline.join(lines).replace(newline + "\n", "\n\n").replace(newline + "\n", "\n\n")


def _nest_block(block: str, indent: int) -> str:
    """Embed a macro's lines in a line that has the given indentation."""
    return _join_lines(block.removesuffix("\n").split("\n"), indent)
