"""Reads enums from a descriptor set, the output of `protoc --descriptor_set_out`."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from textwrap import dedent

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FeatureSet,
    FileDescriptorProto,
    FileDescriptorSet,
    SourceCodeInfo,
)
from google.protobuf.message import DecodeError

from generator.diagnostics import Location
from generator.files import read_bytes
from generator.frontends.protobuf.bindings import build_cpp_binding, build_python_binding
from generator.frontends.query import EnumQuery
from generator.frontends.reader import EnumReader, NamedEnum
from generator.frontends.validation import (
    FILE_NAME_PATTERN,
    MAX_DEPTH,
    QUALIFIED_NAME_PATTERN,
    make_corrupt_file_error,
    make_depth_error,
    validate_members,
    validate_name,
)
from generator.ir import DeclaredEnum, DeclaredMember, IntType

# The field numbers and indices that identify a declaration in SourceCodeInfo.
type FieldPath = tuple[int, ...]


class DescriptorSetReader(EnumReader):
    def __init__(self, queries: Sequence[EnumQuery]) -> None:
        super().__init__(queries)
        try:
            descriptors = FileDescriptorSet.FromString(self.load_descriptor_set()).file
        except DecodeError:
            raise make_corrupt_file_error(self.options.file, "it is not a descriptor set") from None
        source_files = [self.find_source_file(_decode_field(item.name)) for item in descriptors]
        input_files = tuple(dict.fromkeys([self.options.file, *filter(None, source_files)]))
        self._proto_files = [
            _ProtoFile(descriptor, source_file, input_files)
            for descriptor, source_file in zip(descriptors, source_files, strict=True)
        ]

    def load_descriptor_set(self) -> bytes:
        return read_bytes(self.options.file, self.options.location)

    def find_source_file(self, descriptor_name: str) -> Path | None:
        """Return the user's .proto file that a descriptor was compiled from, if it is known."""
        return None

    @cached_property
    def named_enums(self) -> list[NamedEnum]:
        return [
            enum for file in self._proto_files for enum in file.iter_enums(file.descriptor, (), ())
        ]


class _ProtoFile:
    def __init__(
        self,
        descriptor: FileDescriptorProto,
        source_file: Path | None,
        input_files: tuple[Path, ...],
    ) -> None:
        self.descriptor, self._source_file, self._input_files = descriptor, source_file, input_files
        self._imported_file = input_files[0]

    def iter_enums(
        self,
        scope: FileDescriptorProto | DescriptorProto,
        path: tuple[str, ...],
        field_path: FieldPath,
    ) -> Iterator[NamedEnum]:
        if len(path) > MAX_DEPTH:
            raise make_depth_error(self._get_location(field_path), "messages")
        for index, enum in enumerate(scope.enum_type):
            enum_path = (*path, self._validate_identifier(enum.name))
            enum_field_path = (*field_path, scope.ENUM_TYPE_FIELD_NUMBER, index)
            name = ".".join(filter(None, [_decode_field(self.descriptor.package), *enum_path]))
            validate_name(name, self._imported_file, QUALIFIED_NAME_PATTERN)
            build = partial(self._build_enum, enum, enum_path, enum_field_path)
            yield NamedEnum((name,), self._get_location(enum_field_path), build)
        if isinstance(scope, FileDescriptorProto):
            field_number, messages = scope.MESSAGE_TYPE_FIELD_NUMBER, scope.message_type
        else:
            field_number, messages = scope.NESTED_TYPE_FIELD_NUMBER, scope.nested_type
        for index, message in enumerate(messages):
            message_path = (*path, self._validate_identifier(message.name))
            yield from self.iter_enums(message, message_path, (*field_path, field_number, index))

    def _build_enum(
        self, enum: EnumDescriptorProto, path: Sequence[str], field_path: FieldPath
    ) -> DeclaredEnum:
        members = tuple(self._iter_members(enum, field_path))
        validate_members(path[-1], members, self._imported_file)
        file_name = _decode_field(self.descriptor.name)
        validate_name(file_name, self._imported_file, FILE_NAME_PATTERN)
        package = self.descriptor.package
        bindings = {
            "c": (build_cpp_binding(file_name, package, path, members, self._is_open(enum)),),
            "python": (build_python_binding(file_name, path, members),),
        }
        location, doc = self._get_location(field_path), self._get_doc(field_path)
        return DeclaredEnum(location, IntType(), members, self._input_files, doc, bindings=bindings)

    def _iter_members(
        self, enum: EnumDescriptorProto, field_path: FieldPath
    ) -> Iterator[DeclaredMember]:
        first_names: dict[int, str] = {}
        for index, value in enumerate(enum.value):
            first_name = first_names.setdefault(value.number, value.name)
            value_path = (*field_path, enum.VALUE_FIELD_NUMBER, index)
            yield DeclaredMember(
                self._validate_identifier(value.name),
                value.number,
                self._get_location(value_path),
                self._get_doc(value_path),
                value.options.deprecated,
                alias_of=first_name
                if enum.options.allow_alias and first_name != value.name
                else "",
            )

    def _is_open(self, enum: EnumDescriptorProto) -> bool:
        """Whether a field of this type accepts values that no member has."""
        if self.descriptor.syntax != "editions":
            return self.descriptor.syntax == "proto3"
        enum_type = enum.options.features.enum_type or self.descriptor.options.features.enum_type
        return enum_type != FeatureSet.CLOSED

    @cached_property
    def _source_info(self) -> dict[FieldPath, SourceCodeInfo.Location]:
        return {tuple(info.path): info for info in self.descriptor.source_code_info.location}

    def _get_location(self, field_path: FieldPath) -> Location:
        if self._source_file is None:
            return Location(self._imported_file)
        line, column = self._source_info[field_path].span[:2]
        return Location(self._source_file, line + 1, column + 1)

    def _get_doc(self, field_path: FieldPath) -> str:
        info = self._source_info.get(field_path)
        comment = _decode_field(info.leading_comments or info.trailing_comments) if info else ""
        lines = (line.lstrip("/*").rstrip() for line in comment.splitlines())
        return dedent("\n".join(lines)).strip()

    def _validate_identifier(self, name: str) -> str:
        return validate_name(_decode_field(name), self._imported_file)


def _decode_field(field: str | bytes) -> str:
    """The runtime returns bytes for a string field that is not UTF-8."""
    return field if isinstance(field, str) else field.decode(errors="replace")
