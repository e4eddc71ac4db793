"""Queries to the git repository that contains the generated files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import batched
from pathlib import Path
lazy import subprocess

from generator.diagnostics import Diagnostic, Location, format_path, make_error

# Windows limits a command line to 32,767 characters.
_MAX_PATH_COUNT = 100


def check_tracked(paths: Sequence[Path]) -> Iterator[Diagnostic]:
    """Report untracked `paths`. pre-commit detects modified files only, not new ones."""
    if not paths:
        return
    try:
        output = _run_git("ls-files", "-z", "--others", "--", *paths)
        unignored = output and _run_git(
            "ls-files", "-z", "--others", "--exclude-standard", "--", *paths
        )
    except (OSError, subprocess.CalledProcessError) as error:
        reason = os.fsdecode(getattr(error, "stderr", b"")).strip() or str(error)
        hint = "`--tracked` requires the files to be in the working directory's git repository"
        raise make_error(Location(paths[0]), "untracked", f"git failed: {reason}", hint) from None
    unignored_names = set(unignored.split("\0"))
    for name in filter(None, output.split("\0")):
        message = f"git does not track `{format_path(Path(name))}`"
        # Common .gitignore templates have `*.manifest`.
        hint = "`git add` it" if name in unignored_names else "git ignores it; `git add -f` it"
        yield Diagnostic(Location(Path(name)), "untracked", message, hint)


def was_ever_tracked(path: Path) -> bool:
    """Return whether `path` is in the index or the history. False without a repository."""
    try:
        return any(
            _run_git("-C", path.parent, *query, "--", path.name)
            for query in (["ls-files"], ["rev-list", "--max-count=1", "HEAD"])
        )
    except OSError, subprocess.CalledProcessError:
        return False


def check_committed(root: Path | None, paths: Sequence[Path]) -> Iterator[Diagnostic]:
    """Report the `paths` that differ from their version in HEAD of the repository at `root`."""
    committed: dict[Path, str] = {}
    for batch in batched(paths if root else (), _MAX_PATH_COUNT, strict=False):
        # `git status` would trust `--assume-unchanged`, so the contents are hashed.
        with suppress(OSError, subprocess.CalledProcessError):
            assert root
            entries = _run_git("-C", root, "ls-tree", "-z", "HEAD", "--", *batch).split("\0")[:-1]
            blobs = {
                root / name: info.split()[2]
                for info, _, name in (entry.partition("\t") for entry in entries)
            }
            hashes = _run_git("-C", root, "hash-object", "--", *batch).split()
            staged = _run_git("-C", root, "diff", "--cached", "--name-only", "-z", "--", *batch)
            for path, digest in zip(batch, hashes, strict=True):
                is_staged = path.relative_to(root).as_posix() in staged.split("\0")
                if path in blobs:
                    is_modified = blobs[path] != digest or is_staged
                    committed[path] = "has uncommitted changes" if is_modified else ""
    for path in paths:
        if problem := committed.get(path, "is not committed in git"):
            message = f"`{format_path(path)}` {problem}, so a rewrite could not be undone"
            yield Diagnostic(Location(path), "untracked", message, "commit it, or use `--diff`")


def _run_git(*arguments: str | Path) -> str:
    command = ["git", "--literal-pathspecs", *arguments]
    return os.fsdecode(subprocess.run(command, capture_output=True, check=True).stdout)
