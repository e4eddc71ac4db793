"""The directory for compiled templates and parser tables. No result of a run is ever cached."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path


@cache
def get_cache_directory() -> Path | None:
    """Return None if the directory is not writable, in which case each run compiles again."""
    directory = user_cache_path("opmap", appauthor=False)
    with suppress(OSError):
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    return directory if os.access(directory, os.W_OK) else None
