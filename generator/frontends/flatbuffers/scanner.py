"""Scans one .fbs file for enums and unions, without its includes."""

from functools import cache
from pathlib import Path

from generator.frontends.flatbuffers.parser import EnumNode, FbsParser
from generator.frontends.flatbuffers.text_reader import INTEGER_TYPES, evaluate_members
from generator.frontends.reader import decode_source
from generator.frontends.scan import ScannedEnum, SourceScan
from generator.ir import DeclaredEnum

_get_parser = cache(FbsParser)


def scan_fbs(path: Path, data: bytes) -> SourceScan:
    if b"enum" not in data and b"union" not in data:
        return SourceScan()
    nodes = _get_parser().parse_file(path, decode_source(data))
    return SourceScan(tuple(_build_enum(node) for node in nodes if isinstance(node, EnumNode)))


def _build_enum(node: EnumNode) -> ScannedEnum:
    # The type may be an enum of an included file, which does not change the values.
    int_type = INTEGER_TYPES.get(node.type_name or "ubyte", INTEGER_TYPES["long"])
    is_flags = "bit_flags" in node.attributes
    members = tuple(evaluate_members(node, int_type, is_flags))
    files = (node.location.file,)
    enum = DeclaredEnum(node.location, int_type, members, files, node.doc, is_flags)
    return ScannedEnum(node.qualified_name, enum)
