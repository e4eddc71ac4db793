"""Resolves the options of each mirror, and checks the mirrors of enums."""

from collections.abc import Mapping
from pathlib import Path

from generator import rules
from generator.diagnostics import DiagnosticList
from generator.frontends.languages import get_language_name
from generator.ir import Enum, Type, format_value
from generator.rules.mirror import MirrorOptions, Renaming
from generator.schema import Definition
from generator.schema.document import YamlNode
from generator.schema.models import EnumSpec
from generator.schema.resolution.imports import EnumSource, SourceKey, select_members
from generator.schema.resolution.scope import Scope
from generator.schema.resolution.values import resolve_value
from generator.schema.source_models import MirrorKeys


def check_enum_mirrors(
    definitions: Mapping[str, Definition[EnumSpec]],
    sources: Mapping[SourceKey, EnumSource],
    enums: Scope[Enum],
    diagnostics: DiagnosticList,
) -> list[rules.Mirror]:
    mirrors = []
    for (name, index), source in sources.items():
        definition = definitions[name]
        enum = enums.resolved.get(name)
        if index is None or enum is None or definition.spec is None:
            continue
        spec = definition.spec.mirrors[index]
        node = definition.node / "mirrors" / index
        options = resolve_mirror_options(spec, node, enum, diagnostics)._replace(
            compares_ids=spec.ids,
            compares_texts=spec.text is not None,
            language=get_language_name(Path(spec.file)),
        )
        mirrors.append(rules.Mirror(enum, source.declaration, select_members(source), options))
        diagnostics.extend(rules.check_mirror(mirrors[-1]))
    return mirrors


def resolve_mirror_options(
    spec: MirrorKeys, node: YamlNode, key_type: Type, diagnostics: DiagnosticList
) -> MirrorOptions:
    """Resolve the source names in `pairs` and `unsupported`. Unknown ones are omitted."""
    pairs = {}
    unsupported = {}
    for text, copy_name in spec.pairs.items():
        location = (node / "pairs" / text).key_location
        if (key := resolve_value(key_type, text, location, diagnostics)) is not None:
            pairs[format_value(key)] = Renaming(copy_name, location)
    for text in spec.unsupported:
        location = (node / "unsupported" / text).key_location
        if (key := resolve_value(key_type, text, location, diagnostics)) is not None:
            unsupported[format_value(key)] = location
    return MirrorOptions(bool(spec.match), pairs, unsupported, spec.partial)
