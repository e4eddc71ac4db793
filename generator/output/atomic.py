"""Atomic file replacement: an interrupted run leaves no partially written file."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
lazy import ctypes
lazy import shutil

from generator.diagnostics import Diagnostic, Location, OpmapError, format_path
from generator.files import STAGED_SUFFIX
from generator.output.change import FileChange
from generator.output.filesystem import (
    convert_os_errors,
    find_blocking_file,
    read_if_exists,
    resolve_path,
)

_AT_FDCWD = -100
_RENAME_EXCHANGE = 2


class ConcurrentEditError(OpmapError):
    """A host changed after it was read, so the run has to start again."""

    @classmethod
    def from_path(cls, path: Path) -> ConcurrentEditError:
        message = f"`{format_path(path)}` changed while opmap was running"
        return cls(Diagnostic(Location(path), "overwrite", message, "run opmap again"))


def commit_changes(changes: Sequence[FileChange], schema_id: str) -> None:
    """Apply `changes` in order. All content is staged first, so a full disk changes nothing."""
    staged_paths: dict[int, Path] = {}
    try:
        for index, change in enumerate(changes):
            if change.expected is not None:
                # An obsolete file may occupy the path of the directory until it is removed.
                path = resolve_path(change.path) if change.is_host else change.path
                directory = (find_blocking_file(path) or path).parent
                staged_paths[index] = directory / f".{schema_id}-{index}{STAGED_SUFFIX}"
                _stage_file(change.path, staged_paths[index], change.expected, change.is_host)
        for index, change in enumerate(changes):
            with convert_os_errors(change.path, "replace"):
                if change.expected is None:
                    change.path.unlink()
                elif change.is_host:
                    _replace_host(change, staged_paths[index])
                else:
                    _replace_file(change.path, staged_paths[index])
                    del staged_paths[index]
    finally:
        _remove_files(staged_paths.values())


def remove_staged_files(directories: Iterable[Path], schema_id: str) -> None:
    """Remove the temporary files of a killed run. Those of other schemas may be in use."""
    for directory in set(directories):
        _remove_files(directory.glob(f".{schema_id}-*{STAGED_SUFFIX}"))


def remove_empty_parents(path: Path, root: Path) -> None:
    """Remove the empty directories between `path` and `root`."""
    with suppress(OSError):
        while (path := path.parent) != root:
            path.rmdir()


def touch_file(path: Path) -> None:
    with convert_os_errors(path, "touch"):
        path.touch()


def _stage_file(path: Path, staged_path: Path, content: bytes, is_host: bool) -> None:
    with convert_os_errors(path, "write"):
        staged_path.parent.mkdir(parents=True, exist_ok=True)
        with staged_path.open("xb") as file:
            file.write(content)
            if is_host:
                # Unlike a generated file, it cannot be recreated after a power failure.
                file.flush()
                os.fsync(file)
        if is_host and sys.platform != "win32":
            status = path.stat()
            with suppress(PermissionError):
                os.chown(staged_path, status.st_uid, status.st_gid)
        if path.is_file():
            shutil.copymode(path, staged_path)


def _replace_file(path: Path, staged_path: Path) -> None:
    # Directories that contained only obsolete files may occupy `path`.
    for directory, _, _ in path.walk(top_down=False):
        directory.rmdir()
    path.parent.mkdir(parents=True, exist_ok=True)
    os.replace(staged_path, path)


def _replace_host(change: FileChange, staged_path: Path) -> None:
    """Replace the file only if it still has the content that the plan read."""
    path = resolve_path(change.path)
    if read_if_exists(path) != change.current:
        raise ConcurrentEditError.from_path(change.path)
    if not _exchange_files(staged_path, path):
        os.replace(staged_path, path)
    elif staged_path.read_bytes() != change.current:
        # An editor saved after the comparison above. A second save is the newer one, so it stays.
        if read_if_exists(path) == change.expected:
            os.replace(staged_path, path)
        raise ConcurrentEditError.from_path(change.path)


def _exchange_files(first: Path, second: Path) -> bool:
    """Swap two files atomically. Return False if the system or the file system cannot."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    return rename is not None and not rename(
        _AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE
    )


def _remove_files(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()
