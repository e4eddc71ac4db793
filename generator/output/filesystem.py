"""Read access to the output directory, with OS errors converted to diagnostics."""

import os
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path

from generator.diagnostics import Location, format_path, make_error


@contextmanager
def convert_os_errors(path: Path, action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot {action} `{format_path(path)}`: {error.strerror}"
        hint = "check the path, its permissions and the free disk space"
        raise make_error(Location(path), "file", message, hint) from None


def resolve_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def join_output_path(directory: Path, relative_path: str) -> Path:
    """Join the paths, rejecting a symlink and any path that resolves outside `directory`."""
    path = directory / relative_path
    if path.is_symlink() or not resolve_path(path).is_relative_to(resolve_path(directory)):
        message = f"`{format_path(path)}` is a symlink or resolves outside the output directory"
        raise make_error(Location(path), "path", message, "remove the symlink")
    return path


def resolve_host_path(directory: Path, relative_path: str) -> Path:
    """Return the file that contains a host's text. It may be behind a symlink in `directory`."""
    path = directory / relative_path
    if not (resolved := resolve_path(path)).is_relative_to(resolve_path(directory)):
        message = f"`{format_path(path)}` resolves outside the output directory"
        hint = "set `out` to a directory that contains the symlink's target"
        raise make_error(Location(path), "path", message, hint)
    return resolved


def read_if_exists(path: Path) -> bytes | None:
    with convert_os_errors(path, "read"):
        try:
            path.lstat()
        except FileNotFoundError, NotADirectoryError:
            return None
        if not path.is_file():
            message = f"`{format_path(path)}` is not a regular file"
            raise make_error(Location(path), "path", message, "move it, or choose another path")
        return path.read_bytes()


def find_blocking_file(path: Path) -> Path | None:
    """Return the ancestor of `path` that exists but is not a directory, if there is one."""
    ancestor = next(filter(os.path.lexists, path.parents), None)
    return None if ancestor is None or ancestor.is_dir() else ancestor


def read_before_write(path: Path, removed_paths: Set[Path] = frozenset()) -> bytes | None:
    """Read the file that a write would replace, treating the resolved `removed_paths` as absent."""
    blocking_file = find_blocking_file(path)
    if blocking_file and resolve_path(blocking_file) not in removed_paths:
        message = f"`{format_path(blocking_file)}` is not a directory"
        raise make_error(Location(path), "path", message, "move it, or choose another path")
    contents = (parent / name for parent, _, names in path.walk() for name in names)
    if path.is_dir() and all(
        not file.is_symlink() and resolve_path(file) in removed_paths for file in contents
    ):
        return None
    return read_if_exists(path)
