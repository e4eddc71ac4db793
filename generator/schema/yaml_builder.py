"""Builds a document from parser events, because PyYAML's composer limits neither depth nor size."""

from pathlib import Path
from typing import Any, NamedTuple

import yaml

from generator.diagnostics import DiagnosticList, Location, Note, OpmapError, RuleId, make_error
from generator.files import MAX_FILE_BYTES, read_bytes
from generator.schema.document import (
    QuotedString,
    YamlMapping,
    YamlNode,
    YamlSequence,
    convert_mark,
)

MAX_DEPTH = 64
MAX_NODES = 1_000_000
_MERGE_KEY = sentinel("_MERGE_KEY")
_SEQUENCE_END: type[Any] = yaml.SequenceEndEvent
_MAPPING_END: type[Any] = yaml.MappingEndEvent


def read_document(
    file: Path, referenced_at: Location | None, diagnostics: DiagnosticList
) -> YamlNode:
    """Parse `file`. Duplicate keys are added to `diagnostics`; any other error is raised."""
    data = read_bytes(file, referenced_at)
    try:
        return _DocumentBuilder(file, data, diagnostics).build_document()
    except yaml.MarkedYAMLError as error:
        message = ", ".join(filter(None, (error.context, error.problem)))
        location = convert_mark(file, error.problem_mark)
        # The parser's lookahead can reach its depth limit before the builder reaches MAX_DEPTH.
        if "nesting depth" in message:
            raise _make_depth_error(location) from None
        start = convert_mark(file, error.context_mark)
        notes = [Note(start, "it starts here")] if 1 < start.line < location.line else []
        hint = "indent with spaces, and quote strings that contain : , # * or brackets"
        raise make_error(location, "yaml", message, hint, *notes) from None
    except yaml.reader.ReaderError as error:
        location = Location(file, data.count(b"\n", 0, error.position) + 1)
        hint = "save the file as UTF-8"
        raise make_error(location, "encoding", str(error.reason), hint) from None


def _make_depth_error(location: Location) -> OpmapError:
    message = f"the nesting depth exceeds {MAX_DEPTH}"
    return make_error(location, "limit", message, "reduce the nesting")


class _Anchor(NamedTuple):
    """An anchored value, and the amounts that each alias of it adds to the limits."""

    value: Any
    node_count: int
    height: int
    character_count: int


class _DocumentBuilder:
    def __init__(self, file: Path, data: bytes, diagnostics: DiagnosticList) -> None:
        self._file = file
        self._diagnostics = diagnostics
        self._get_event: Any = yaml.CBaseLoader(data).get_event
        self._anchors: dict[str, _Anchor] = {}
        self._node_count = 0
        self._max_depth = 0
        self._aliased_character_count = 0
        # The character offset at which the last collection or anchored scalar ended.
        self._end_offset = 0

    def build_document(self) -> YamlNode:
        self._get_event()
        if isinstance(self._get_event(), yaml.StreamEndEvent):
            return YamlNode(self._file, YamlMapping())
        first_event = self._get_event()
        root = self._build_node(first_event, 1)
        self._get_event()
        if not isinstance(event := self._get_event(), yaml.StreamEndEvent):
            raise self._make_error(event, "yaml", "a second document starts here", "use `include`")
        return YamlNode(self._file, root, first_event.start_mark, first_event.start_mark)

    def _build_node(self, event: Any, depth: int) -> Any:
        self._node_count += 1
        if type(event) is yaml.ScalarEvent and event.anchor is None and event.tag is None:
            if self._node_count <= MAX_NODES:
                return QuotedString(event.value) if event.style else event.value
        elif type(event) is yaml.AliasEvent:
            return self._expand_alias(event, depth)
        elif event.tag not in (None, "tag:yaml.org,2002:str"):
            raise self._make_error(event, "yaml", f"`{event.tag}` is a YAML tag", "quote it")
        self._check_limits(event, depth)
        if event.anchor is None:
            return self._build_value(event, depth)
        return self._build_anchored_value(event, depth)

    def _build_anchored_value(self, event: Any, depth: int) -> Any:
        node_count, max_depth = self._node_count, self._max_depth
        aliased_count = self._aliased_character_count
        self._max_depth = depth
        self._end_offset = event.end_mark.index
        value = self._build_value(event, depth)
        source_length = self._end_offset - event.start_mark.index
        self._anchors[event.anchor] = _Anchor(
            value,
            node_count=self._node_count - node_count,
            height=self._max_depth - depth,
            character_count=source_length + self._aliased_character_count - aliased_count,
        )
        self._max_depth = max(max_depth, self._max_depth)
        return value

    def _expand_alias(self, event: Any, depth: int) -> Any:
        anchor = self._anchors.get(event.anchor)
        if anchor is None:
            message = f"undefined alias `*{event.anchor}`"
            raise self._make_error(event, "yaml", message, "quote a pattern that starts with `*`")
        self._node_count += anchor.node_count
        self._aliased_character_count += anchor.character_count
        self._check_limits(event, depth + anchor.height)
        return anchor.value

    def _build_value(self, event: Any, depth: int) -> Any:
        if type(event) is yaml.ScalarEvent:
            return QuotedString(event.value) if event.style or event.tag else event.value
        if type(event) is yaml.MappingStartEvent:
            return self._build_mapping(depth + 1)
        return self._build_sequence(depth + 1)

    def _build_sequence(self, depth: int) -> YamlSequence:
        sequence = YamlSequence()
        sequence.marks = {}
        while type(event := self._get_event()) is not _SEQUENCE_END:
            marks = sequence.marks[len(sequence)] = (event.start_mark, event.start_mark)
            sequence.append(item := self._build_node(event, depth))
            if isinstance(item, str):
                sequence.marks.setdefault(item, marks)
        self._end_offset = event.end_mark.index
        return sequence

    def _build_mapping(self, depth: int) -> YamlMapping:
        mapping = YamlMapping()
        mapping.marks = {}
        while type(event := self._get_event()) is not _MAPPING_END:
            text = self._build_node(event, depth)
            if not isinstance(text, str):
                raise self._make_error(event, "yaml", "a key must be a string", "quote it")
            value_event = self._get_event()
            value = self._build_node(value_event, depth)
            key = _MERGE_KEY if text == "<<" and not getattr(event, "style", None) else text
            if key in mapping:
                self._diagnostics.add_error(
                    convert_mark(self._file, event.start_mark),
                    "duplicate",
                    f"duplicate key `{text}`",
                    "remove one of them",
                    Note(convert_mark(self._file, mapping.marks[key][0]), "first defined here"),
                )
            else:
                mapping[key] = value
                mapping.marks[key] = (event.start_mark, value_event.start_mark)
        self._end_offset = event.end_mark.index
        return self._apply_merge_key(mapping) if _MERGE_KEY in mapping else mapping

    def _apply_merge_key(self, mapping: YamlMapping) -> YamlMapping:
        sources = mapping.pop(_MERGE_KEY)
        location = convert_mark(self._file, mapping.marks.pop(_MERGE_KEY)[0])
        merged = YamlMapping()
        merged.marks = {}
        if not isinstance(sources, YamlSequence):
            sources = [sources]
        for source in sources:
            if not isinstance(source, YamlMapping):
                message = "`<<` can merge only mappings"
                raise make_error(location, "yaml", message, "write `<<: *anchor`")
            for key in source:
                if key not in merged:
                    merged[key] = source[key]
                    merged.marks[key] = source.marks[key]
        merged.update(mapping)
        merged.marks.update(mapping.marks)
        return merged

    def _check_limits(self, event: Any, depth: int) -> None:
        self._max_depth = max(depth, self._max_depth)
        if depth > MAX_DEPTH:
            raise _make_depth_error(convert_mark(self._file, event.start_mark))
        if self._node_count > MAX_NODES or self._aliased_character_count > MAX_FILE_BYTES:
            message = f"the file exceeds {MAX_NODES:,} nodes or 32 MiB with its aliases expanded"
            raise self._make_error(event, "limit", message, "split it, or use fewer aliases")

    def _make_error(self, event: Any, rule: RuleId, message: str, hint: str) -> OpmapError:
        return make_error(convert_mark(self._file, event.start_mark), rule, message, hint)
