"""Assembles the text of a schema."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from generator.commands.adopt.candidates import Candidate, Conversion
from generator.commands.adopt.mappings import MappingBuilder, build_import, is_set
from generator.commands.adopt.outputs import build_function_outputs, build_region_outputs
from generator.commands.adopt.rewrite.edits import HostEdit
from generator.commands.adopt.schema_enums import (
    ImportedEnum,
    SchemaEnum,
    format_selector,
)
from generator.commands.adopt.selectors import TableSelectors
from generator.commands.adopt.sources import IncludeGraph, is_c_family
from generator.commands.adopt.yaml_writer import BlockMapping, CommentedValue, Line, YamlWriter

# Smaller tables may be equal by coincidence.
_MIN_SHARED_ROWS = 4


class SchemaPaths(NamedTuple):
    schema: Path
    # The schema's `out`.
    output_directory: Path
    # The directory that contains every input file.
    source_root: Path


def build_document(
    candidates: Sequence[Candidate],
    enums: Iterable[SchemaEnum],
    edits: Collection[HostEdit],
    paths: SchemaPaths,
    includes: IncludeGraph,
) -> list[Line]:
    """Return a schema with `candidates`, the enums that they use, and `enums`."""
    used_enums = [*item.conversion.enums for item in candidates if item.conversion]
    sections: dict[str, dict[str, Any]] = {
        "enums": {
            enum.name: _build_enum(enum, includes) for enum in dict.fromkeys([*used_enums, *enums])
        },
        "mappings": _build_mappings(candidates, TableSelectors(edits), paths.source_root),
        "outputs": {
            **build_region_outputs(candidates, paths.output_directory),
            **build_function_outputs(candidates),
        },
    }
    writer = YamlWriter(paths.schema.parent)
    header = {"version": 1, "out": paths.output_directory}
    lines = [*writer.format_block(header)]
    for title, entries in sections.items():
        for index, (name, entry) in enumerate(entries.items()):
            lines += [Line("")] if index else [Line(""), Line(f"{title}:")]
            lines += writer.format_block({name: entry}, "  ")
    return lines


def _build_enum(enum: SchemaEnum, includes: IncludeGraph) -> CommentedValue:
    entry, comment = enum.build_entry(includes)
    if isinstance(enum, ImportedEnum):
        mirrors = [
            CommentedValue(
                item.options | {"ids": False} if enum.is_listed else item.options,
                item.review_notes,
                origin=item,
            )
            for item in enum.mirrors
            if item.is_valid
        ]
        if enum.readings[0] == "mirrored":
            selector = format_selector(enum.query) | (
                {"compile": False} if is_c_family(enum.file) else {}
            )
            mirrors.insert(0, CommentedValue(selector))
        entry |= {"mirrors": mirrors} if mirrors else {}
    return CommentedValue(entry, comment=comment, origin=enum)


def _build_mappings(
    candidates: Sequence[Candidate], selectors: TableSelectors, source_root: Path
) -> dict[str, CommentedValue]:
    mappings, names_by_pairs = dict[str, CommentedValue](), dict[object, str]()
    names_by_entry: dict[str, str] = {}
    for candidate in candidates:
        if (conversion := candidate.conversion) is None:
            continue
        row_notes, notes = _split_notes(candidate, conversion)
        comment = ""
        if conversion.kind == "import":
            entry = build_import(candidate, conversion, selectors.select_table(candidate))
        else:
            builder = MappingBuilder(conversion, row_notes)
            entry = builder.build_entry()
            if pairs := builder.invertible_pairs:
                types = conversion.key.type, conversion.columns[0].type
                inverse = types[::-1], frozenset(zip(pairs.values(), pairs, strict=True))
                if inverse in names_by_pairs and not row_notes:
                    entry = builder.build_inverse(names_by_pairs[inverse]) or entry
                names_by_pairs.setdefault((types, frozenset(pairs.items())), candidate.name)
        # Identical copies share their rows, so that one edit changes them all.
        if conversion.kind == "region" and len(entry.get("pairs", ())) >= _MIN_SHARED_ROWS:
            original = names_by_entry.setdefault(repr(entry), candidate.name)
            entry = entry if original == candidate.name else BlockMapping(extends=original)
        if conversion.kind == "function":
            if conversion.is_mirrored:
                entry = BlockMapping(entry, mirrors=[selectors.select_table(candidate)])
            else:
                path = candidate.file.path.relative_to(source_root).as_posix()
                comment = f"From {path}:{candidate.location.line}"
        mappings[candidate.name] = CommentedValue(entry, notes, comment, candidate)
    return mappings


def _split_notes(
    candidate: Candidate, conversion: Conversion
) -> tuple[dict[int, list[str]], list[str]]:
    """Return the findings that concern one listed row, by its line, and the others."""
    has_pairs = not is_set(conversion)
    lines = Counter(row.line for row in conversion.rows if has_pairs)
    row_notes, notes = dict[int, list[str]](), list[str]()
    for finding in candidate.findings:
        line = finding.where.line
        is_row = lines[line] == 1 and finding.where != candidate.location
        (row_notes.setdefault(line, []) if is_row else notes).append(finding.message)
    return row_notes, notes
