"""The manifest of an output directory: which schema generated which file."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from generator.backends.registry import BACKENDS
from generator.files import MANIFEST, is_contained_path
from generator.markers import REGION_NAME_PATTERN
from generator.output.records import STRING_PATTERN, read_records

# Version 2 added the `schema` and `region` records.
VERSION = 2
_HEADER = "# The files that opmap generated here, by schema id. Commit this file with them."
_SCHEMA_RECORD = re.compile(rf"schema ([0-9a-f]{{16}}) ({STRING_PATTERN})")
_FILE_RECORD = re.compile(r"([0-9a-f]{16}) (.+)")
_REGION_RECORD = re.compile(rf"region ([0-9a-f]{{16}}) (\w+) ({REGION_NAME_PATTERN}) (.+)")


class RegionKey(NamedTuple):
    path: str
    name: str


class RegionRecord(NamedTuple):
    owner: str
    # It gives `verify` the comment syntax.
    language: str


@dataclass(frozen=True)
class Manifest:
    # Maps each path, relative to the output directory, to the id of the schema that owns it.
    owners: dict[str, str] = field(default_factory=dict)
    # Maps each id to its schema file, relative to the directory. It distinguishes a copied schema,
    # whose original still exists, from a moved one.
    schema_paths: dict[str, str] = field(default_factory=dict)
    regions: dict[RegionKey, RegionRecord] = field(default_factory=dict)


def read_manifest(directory: Path) -> Manifest:
    """Read the manifest of `directory`. A missing file is an empty manifest."""
    manifest = Manifest()
    path = directory / MANIFEST
    if not os.path.lexists(path):
        return manifest
    file = read_records(path, "manifest", VERSION)
    for number, record in file.records:
        if (match := _FILE_RECORD.fullmatch(record)) and is_contained_path(match[2]):
            manifest.owners[match[2]] = match[1]
        elif (match := _REGION_RECORD.fullmatch(record)) and is_contained_path(match[4]):
            if match[2] not in BACKENDS:
                raise file.make_syntax_error(number, f"unknown language `{match[2]}`")
            manifest.regions[RegionKey(match[4], match[3])] = RegionRecord(match[1], match[2])
        elif match := _SCHEMA_RECORD.fullmatch(record):
            manifest.schema_paths[match[1]] = json.loads(match[2])
        else:
            reason = "expected a schema id and a path inside the output directory"
            raise file.make_syntax_error(number, reason)
    return manifest


def format_manifest(manifest: Manifest) -> bytes | None:
    """Return the file's content, or None if there is no file to list."""
    owners = {*manifest.owners.values(), *(record.owner for record in manifest.regions.values())}
    if not owners:
        return None
    lines = [_HEADER, f"version {VERSION}"]
    for schema_id in sorted(manifest.schema_paths.keys() & owners):
        lines.append(f"schema {schema_id} {json.dumps(manifest.schema_paths[schema_id])}")
    lines += (f"{owner} {path}" for path, owner in sorted(manifest.owners.items()))
    for (path, name), (owner, language) in sorted(manifest.regions.items()):
        lines.append(f"region {owner} {language} {name} {path}")
    return "\n".join([*lines, ""]).encode()
