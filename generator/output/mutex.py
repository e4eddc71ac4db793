"""Mutual exclusion between runs, also of other users, that write the same files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy from filelock import FileLock

from generator.files import MUTEX_SUFFIX
from generator.output.filesystem import convert_os_errors

_POLL_INTERVAL_SECONDS = 0.01


@contextmanager
def acquire_mutex(directory: Path, name: str = "") -> Iterator[None]:
    """Wait for the mutex `name` in `directory`. Its file exists only while it is held."""
    if not (directory.is_dir() and os.access(directory, os.W_OK)):
        # This run cannot write there, so it cannot race with another.
        yield
        return
    path = directory / f"{name}{MUTEX_SUFFIX}"
    mutex = FileLock(path, mode=0o666, poll_interval=_POLL_INTERVAL_SECONDS)
    with convert_os_errors(path, "lock"):
        mutex.acquire()
    try:
        yield
    finally:
        # On Unix, filelock keeps the file and retries if it locked an unlinked one. On Windows,
        # this call fails and `release` removes the file.
        with suppress(OSError):
            path.unlink()
        mutex.release()
