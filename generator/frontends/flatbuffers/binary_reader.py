"""Reads enums and unions from a .bfbs file, the output of `flatc --binary --schema`."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from textwrap import dedent

from flatbuffers import number_types
from flatbuffers.table import Table

from generator.diagnostics import Location, make_error
from generator.files import read_bytes
from generator.frontends.flatbuffers.bindings import build_bindings
from generator.frontends.query import EnumQuery
from generator.frontends.reader import EnumReader, NamedEnum
from generator.frontends.validation import (
    FILE_NAME_PATTERN,
    QUALIFIED_NAME_PATTERN,
    make_corrupt_file_error,
    validate_members,
    validate_name,
)
from generator.ir import DeclaredEnum, DeclaredMember, IntType

# The vtable offsets of the fields of reflection.fbs.
_SCHEMA_OBJECTS, _SCHEMA_ENUMS = 4, 6
_OBJECT_FIELDS, _OBJECT_ATTRIBUTES, _FIELD_ATTRIBUTES = 6, 14, 22
_NAME = 4
_ENUM_VALUES, _ENUM_TYPE, _ENUM_ATTRIBUTES, _ENUM_DOC, _ENUM_FILE = 6, 10, 12, 14, 16
_MEMBER_VALUE, _MEMBER_DOC, _MEMBER_ATTRIBUTES = 6, 12, 14
_TYPE_BASE_TYPE = 4
# Keyed by reflection.BaseType: 1 is a union's tag, and 3 to 10 are Byte to ULong.
_INTEGER_TYPES = frozendict(
    {1: IntType(8, False)} | {3 + n: IntType(8 << n // 2, n % 2 == 0) for n in range(8)}
)
# Many offsets can refer to one string or vector, so the file size alone does not bound the work.
_MAX_READ_AMPLIFICATION = 16
# flatc writes these only with --bfbs-builtins, so any of them shows that the option was used.
_BUILTIN_ATTRIBUTES = frozenset({"bit_flags", "deprecated", "force_align", "id", "key", "required"})


class BfbsReader(EnumReader):
    def __init__(self, queries: Sequence[EnumQuery]) -> None:
        super().__init__(queries)
        self._file = self.options.file
        self._buffer = read_bytes(self._file, self.options.location)
        self._remaining_bytes = _MAX_READ_AMPLIFICATION * len(self._buffer)
        self._has_builtins = False
        self._file_stems: dict[str, str] = {}
        if self._buffer[4:8] != b"BFBS":
            raise make_corrupt_file_error(self._file, "the file identifier is not BFBS")
        try:
            root = Table(self._buffer, Table(self._buffer, 0).Indirect(0))
            self._enums = list(map(self._decode_enum, self._iter_tables(root, _SCHEMA_ENUMS)))
            self._scan_object_attributes(root)
        # The runtime raises TypeError for an offset that is negative or too large.
        except struct.error, TypeError:
            raise make_corrupt_file_error(self._file, "an offset is out of bounds") from None
        except UnicodeDecodeError:
            raise make_corrupt_file_error(self._file, "a string is not UTF-8") from None

    @property
    def named_enums(self) -> list[NamedEnum]:
        return self._enums

    def read_enum(self, query: EnumQuery) -> DeclaredEnum:
        entry = self.find_enum(query)
        name, enum = entry.names[0], entry.build()
        values = [member.value or 0 for member in enum.members]
        if self._has_builtins or not all(value > 0 and value.bit_count() == 1 for value in values):
            return enum
        if query.flags is None:
            message = f"`{self._file.name}` does not record whether enum `{name}` is `bit_flags`"
            hint = "set `flags: true` or `flags: false` on the enum, or import from the .fbs file"
            raise make_error(enum.location, "import", message, hint)
        bindings = build_bindings(name, enum.members, query.flags, self._file_stems[name])
        return replace(enum, flags=query.flags, bindings=bindings)

    def _scan_object_attributes(self, root: Table) -> None:
        for table in self._iter_tables(root, _SCHEMA_OBJECTS):
            self._read_attributes(table, _OBJECT_ATTRIBUTES)
            for field in self._iter_tables(table, _OBJECT_FIELDS):
                self._read_attributes(field, _FIELD_ATTRIBUTES)

    def _decode_enum(self, table: Table) -> NamedEnum:
        file = self._file
        name = validate_name(self._read_string_field(table, _NAME), file, QUALIFIED_NAME_PATTERN)
        int_type = self._decode_underlying_type(table)
        if int_type is None:
            raise make_corrupt_file_error(file, f"enum `{name}` has no integer type")
        members = tuple(
            self._decode_member(member, int_type)
            for member in self._iter_tables(table, _ENUM_VALUES)
        )
        validate_members(name, members, file)
        is_flags = "bit_flags" in self._read_attributes(table, _ENUM_ATTRIBUTES)
        stem = PurePosixPath(self._read_string_field(table, _ENUM_FILE)).stem
        stem = validate_name(stem, file, FILE_NAME_PATTERN) if stem else file.stem
        self._file_stems[name] = stem
        doc = self._read_doc(table, _ENUM_DOC)
        bindings = build_bindings(name, members, is_flags, stem)
        location = Location(file)
        build = partial(DeclaredEnum, location, int_type, members, (file,), doc, is_flags, bindings)
        return NamedEnum((name,), location, build)

    def _decode_underlying_type(self, enum: Table) -> IntType | None:
        if not (offset := enum.Offset(_ENUM_TYPE)):
            return None
        table = Table(self._buffer, enum.Indirect(enum.Pos + offset))
        return _INTEGER_TYPES.get(table.GetSlot(_TYPE_BASE_TYPE, 0, number_types.Int8Flags))

    def _decode_member(self, table: Table, int_type: IntType) -> DeclaredMember:
        name = validate_name(self._read_string_field(table, _NAME), self._file)
        storage_type = number_types.Int64Flags if int_type.signed else number_types.Uint64Flags
        value = table.GetSlot(_MEMBER_VALUE, 0, storage_type)
        if not int_type.can_represent(value):
            raise make_corrupt_file_error(self._file, f"`{name}` does not fit in {int_type}")
        doc = self._read_doc(table, _MEMBER_DOC)
        deprecated = "deprecated" in self._read_attributes(table, _MEMBER_ATTRIBUTES)
        return DeclaredMember(name, value, Location(self._file), doc, deprecated)

    def _read_attributes(self, table: Table, slot: int) -> set[str]:
        names = {self._read_string_field(pair, _NAME) for pair in self._iter_tables(table, slot)}
        self._has_builtins |= not names.isdisjoint(_BUILTIN_ATTRIBUTES)
        return names

    def _read_doc(self, table: Table, slot: int) -> str:
        positions = self._get_element_positions(table, slot)
        return dedent("\n".join(self._read_string(table, item) for item in positions)).strip()

    def _iter_tables(self, table: Table, slot: int) -> Iterator[Table]:
        positions = self._get_element_positions(table, slot)
        return (Table(self._buffer, table.Indirect(position)) for position in positions)

    def _get_element_positions(self, table: Table, slot: int) -> range:
        """Return the buffer positions of the elements of a vector of offsets."""
        if not (offset := table.Offset(slot)):
            return range(0)
        start, byte_count = table.Vector(offset), 4 * table.VectorLen(offset)
        self._count_read(byte_count)
        return range(start, start + byte_count, 4)

    def _read_string_field(self, table: Table, slot: int) -> str:
        offset = table.Offset(slot)
        return self._read_string(table, table.Pos + offset) if offset else ""

    def _read_string(self, table: Table, position: int) -> str:
        content = table.String(position)
        # The runtime silently truncates a string at the end of the buffer.
        end = table.Indirect(position) + 4 + len(content)
        if self._buffer[end : end + 1] != b"\0":
            raise make_corrupt_file_error(self._file, "a string is unterminated")
        self._count_read(len(content))
        return str(content, "utf-8")

    def _count_read(self, byte_count: int) -> None:
        self._remaining_bytes -= byte_count
        if self._remaining_bytes < 0:
            cause = f"its content exceeds {_MAX_READ_AMPLIFICATION} times the file size"
            raise make_corrupt_file_error(self._file, cause)
