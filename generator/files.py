"""Reads input files within the size limit, and validates output paths."""

import os
import stat
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path, PurePath

from generator.diagnostics import Location, format_path, make_error

MAX_FILE_BYTES = 32 * 2**20
MANIFEST = "opmap.manifest"
# Temporary files, which exist only during a run.
MUTEX_SUFFIX = ".opmap-mutex"
STAGED_SUFFIX = ".opmap-staged"
_RESERVED_PATH_COMPONENTS = frozenset({"", ".", "..", ".git", MANIFEST})
_OVERLAY = ContextVar[Mapping[Path, bytes]]("overlay", default=frozendict())


@contextmanager
def overlay_files(contents: Mapping[Path, bytes]) -> Iterator[None]:
    """Make `read_bytes` return `contents`, keyed by resolved path, instead of the files on disk.

    This is how every front end reads a host without the regions that the schema writes.
    """
    with _OVERLAY.set(contents):
        yield


def get_overlay() -> Mapping[Path, bytes]:
    """Return the current overlay, for a compiler that opens files itself."""
    return _OVERLAY.get()


def read_bytes(path: Path, referenced_at: Location | None = None) -> bytes:
    """Read a regular file. Errors are reported at `referenced_at`, or else at the file itself."""
    location = referenced_at or Location(path)
    if (overlay := get_overlay()) and (resolved := Path(os.path.realpath(path))) in overlay:
        return overlay[resolved]
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            message = f"`{format_path(path)}` is not a file"
            raise make_error(location, "file", message, "use the path of a regular file")
        if status.st_size > MAX_FILE_BYTES:
            message = f"`{format_path(path)}` is larger than 32 MiB"
            raise make_error(location, "limit", message, "split it")
        return path.read_bytes()
    except OSError as error:
        message = f"cannot read `{format_path(path)}`: {error.strerror}"
        hint = "check the path"
        if referenced_at:
            hint = "a path is relative to the file that contains it"
        raise make_error(location, "file", message, hint) from None


def read_text(path: Path, referenced_at: Location | None = None) -> str:
    """Decode a file as UTF-8, removing any BOM and normalizing line endings to LF."""
    try:
        text = read_bytes(path, referenced_at).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        location = Location(path, error.object.count(b"\n", 0, error.start) + 1)
        hint = "save the file as UTF-8"
        raise make_error(location, "encoding", "this line is not UTF-8", hint) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_contained_path(path: str) -> bool:
    """Whether a relative `path` stays inside the output directory on every platform."""
    if not path.isprintable() or "\\" in path or ":" in path:
        return False
    return all(
        component.lower() not in _RESERVED_PATH_COMPONENTS and component == component.strip()
        for component in path.split("/")
    )


def get_relative_path(path: PurePath, start: PurePath) -> str:
    """Return `path` relative to `start`, both resolved. It stays absolute on another drive."""
    is_same_drive = path.drive.lower() == start.drive.lower()
    return (path.relative_to(start, walk_up=True) if is_same_drive else path).as_posix()


def normalize_path(path: str) -> str:
    """Return a key that ignores case and Unicode normalization, as Windows and macOS may."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", path).casefold())
