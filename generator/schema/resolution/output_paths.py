"""Validation of output paths: each must name a distinct file on Linux, macOS and Windows."""

import ntpath
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from generator.diagnostics import Diagnostic, Location, Note
from generator.files import MUTEX_SUFFIX, STAGED_SUFFIX, is_contained_path, normalize_path

_MAX_COMPONENT_BYTES = 255


class _PathUse(NamedTuple):
    """An output's path, or one of its parent directories."""

    path: str
    is_directory: bool
    location: Location


def check_output_paths(paths: Iterable[tuple[str, Location]]) -> Iterator[Diagnostic]:
    first_uses: dict[str, _PathUse] = {}
    for path, location in paths:
        if diagnostic := _check_portability(path, location):
            yield diagnostic
            continue
        for prefix in accumulate(path.split("/"), "{}/{}".format):
            use = _PathUse(prefix, prefix != path, location)
            first = first_uses.setdefault(normalize_path(prefix), use)
            if first is not use and (diagnostic := _check_collision(use, first)):
                yield diagnostic
                break


def _check_portability(path: str, location: Location) -> Diagnostic | None:
    if not is_contained_path(path) or path.endswith((MUTEX_SUFFIX, STAGED_SUFFIX)):
        message = f"`{path}` is not a plain relative path inside the output directory"
        hint = "use the form `sub/name.h`, and set the directory with `out`"
    elif ntpath.isreserved(path):
        message = f"`{path}` is not a valid path on Windows"
        hint = (
            "rename it: avoid device names such as `aux` (write `aux_.h`), "
            'a trailing dot, and the characters `*?"<>|`'
        )
    elif max(map(len, path.encode().split(b"/"))) > _MAX_COMPONENT_BYTES:
        message = f"a component of `{path}` is longer than {_MAX_COMPONENT_BYTES} bytes"
        hint = "shorten it"
    else:
        return None
    return Diagnostic(location, "path", message, hint)


def _check_collision(use: _PathUse, first: _PathUse) -> Diagnostic | None:
    hint = "rename one"
    if use.is_directory != first.is_directory:
        message = f"`{use.path}` is both a file and a directory"
    elif use.path != first.path:
        message = f"`{use.path}` and `{first.path}` differ only in case or Unicode normalization"
        hint = f"write `{first.path}` in both paths, or {hint}" if use.is_directory else hint
    elif not use.is_directory:
        message = f"duplicate output path `{use.path}`"
    else:
        return None
    note = Note(first.location, "first used here")
    return Diagnostic(use.location, "path", message, hint, (note,))
