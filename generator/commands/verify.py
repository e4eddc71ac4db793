"""`opmap verify`: checks generated files against their checksums, without a schema."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from generator.backends.registry import BACKENDS
from generator.commands.pipeline import StrPath
from generator.commands.report import Report
from generator.diagnostics import DiagnosticList, Location, OpmapError, format_path, make_error
from generator.files import MANIFEST
from generator.markers import parse_host
from generator.output import checksum
from generator.output.conflicts import (
    Conflict,
    describe_output,
    find_merge_in_file,
    find_merge_in_region,
    report_conflicts,
)
from generator.output.filesystem import (
    convert_os_errors,
    join_output_path,
    read_if_exists,
    resolve_host_path,
    resolve_path,
)
from generator.output.git import check_tracked
from generator.output.manifest import RegionRecord, read_manifest
from generator.output.regions import body

# How much of a file that no manifest lists is searched for a banner.
_HEAD_SIZE = 8192
# The two lines of the notice, after at most a comment opener or a shebang.
_VERSION_1_BANNER_LINE_COUNT = 3


def verify(folder: StrPath = ".", *, tracked: bool = False) -> Report:
    """Raise `OpmapError` if a generated file in or below `folder` is missing or was edited."""
    root, diagnostics = Path(folder), DiagnosticList()
    paths = list(_walk_files(root))
    manifest_paths = [path for path in paths if path.name == MANIFEST]
    listed_paths, outputs, hosts = set[Path](), list[Path](), list[Path]()
    for directory in (path.parent for path in manifest_paths):
        verifier = _DirectoryVerifier(directory, diagnostics)
        verifier.verify_outputs()
        listed_paths.update(verifier.listed_paths)
        outputs += verifier.outputs
        hosts += verifier.hosts
    for path in paths:
        if path not in listed_paths and _is_edited_output(path):
            diagnostics.extend(_make_edited_error(Location(path)).diagnostics)
    if not manifest_paths and not diagnostics:
        message = f"no `{MANIFEST}` in or below `{format_path(root)}`"
        hint = "pass the output directory, and commit the manifest with the generated files"
        raise make_error(Location(root), "manifest", message, hint)
    if tracked:
        diagnostics.extend(check_tracked([*manifest_paths, *outputs]))
    diagnostics.raise_if_any()
    return Report(tuple(outputs), hosts=tuple(hosts))


def _walk_files(root: Path) -> Iterator[Path]:
    """Yield the files below `root`, except those of git and of virtual environments."""

    def raise_error(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            with convert_os_errors(Path(error.filename), "list"):
                raise error

    for directory, subdirectories, file_names in root.walk(on_error=raise_error):
        if "pyvenv.cfg" in file_names and directory != root:
            subdirectories.clear()
        subdirectories[:] = sorted(name for name in subdirectories if name != ".git")
        yield from (directory / name for name in file_names)


class _DirectoryVerifier:
    """Checks the files and the regions that one manifest lists."""

    def __init__(self, directory: Path, diagnostics: DiagnosticList) -> None:
        self._directory, self._diagnostics = directory, diagnostics
        self._manifest = read_manifest(directory)
        self._merges_by_owner: dict[str, list[Conflict]] = {}
        self.listed_paths = [directory / path for path in self._manifest.owners]
        # The files that exist. `outputs` includes `hosts`.
        self.outputs: list[Path] = []
        self.hosts: list[Path] = []

    def verify_outputs(self) -> None:
        for path, owner in self._manifest.owners.items():
            with self._diagnostics.collect_errors():
                self._verify_file(path, owner)
        records: dict[str, dict[str, RegionRecord]] = {}
        for (path, name), record in self._manifest.regions.items():
            records.setdefault(path, {})[name] = record
        for path, regions in records.items():
            with self._diagnostics.collect_errors():
                self._verify_host(path, regions)
        for owner, merges in self._merges_by_owner.items():
            recorded_path = self._manifest.schema_paths.get(owner)
            schema_path = resolve_path(self._directory / recorded_path) if recorded_path else None
            self._diagnostics += report_conflicts(merges, schema_path, self._directory)

    def _read_output(self, path: Path, hint: str) -> bytes:
        content = read_if_exists(resolve_path(path))
        if content is None:
            raise make_error(Location(path), "missing", f"`{format_path(path)}` is missing", hint)
        self.outputs.append(path)
        return content

    def _verify_file(self, relative_path: str, owner: str) -> None:
        path = join_output_path(self._directory, relative_path)
        content = self._read_output(path, "regenerate it")
        if checksum.is_intact(content):
            if not checksum.matches_path(content, relative_path):
                message = f"`{format_path(path)}` was generated for another path"
                raise make_error(Location(path), "edited", message, "restore it, or regenerate it")
        elif merge := find_merge_in_file(path, relative_path, content):
            self._merges_by_owner.setdefault(owner, []).append(merge)
        else:
            raise _make_edited_error(Location(path))

    def _verify_host(self, relative_path: str, records: Mapping[str, RegionRecord]) -> None:
        resolve_host_path(self._directory, relative_path)
        path, language = self._directory / relative_path, next(iter(records.values())).language
        host = parse_host(path, self._read_output(path, "restore it"), BACKENDS[language].syntax)
        self.hosts.append(path)
        for name, (owner, _) in records.items():
            if name not in host.regions:
                message = f"`{format_path(path)}` has no markers for region `{name}`"
                hint = "restore them, or remove the region from the schema and regenerate"
                self._diagnostics.add_error(Location(path), "marker", message, hint)
            elif not body.is_intact(host, name):
                if merge := find_merge_in_region(host, relative_path, name):
                    self._merges_by_owner.setdefault(owner, []).append(merge)
                else:
                    error = _make_edited_error(host.regions[name].location, name)
                    self._diagnostics += error.diagnostics


def _is_edited_output(path: Path) -> bool:
    """Check a file that no manifest lists. Any unrelated file may be unreadable."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(_HEAD_SIZE)
                return _has_own_banner(path, head) and not checksum.is_intact(head + file.read())
    return False


def _has_own_banner(path: Path, head: bytes) -> bool:
    """Distinguish a generated file from a patch or a document that quotes a banner."""
    if checksum.has_path_digest(head):
        parts = Path(os.path.abspath(path)).parts
        suffixes = ("/".join(parts[index:]) for index in range(1, len(parts)))
        return any(checksum.matches_path(head, suffix) for suffix in suffixes)
    lines = head.split(b"\n", _VERSION_1_BANNER_LINE_COUNT)[:_VERSION_1_BANNER_LINE_COUNT]
    return any(map(checksum.has_checksum, lines))


def _make_edited_error(location: Location, region: str | None = None) -> OpmapError:
    message = f"{describe_output(location.file, region)} does not match its checksum"
    hint = "revert the edit, or make it in the schema and regenerate"
    return make_error(location, "edited", message, hint)
