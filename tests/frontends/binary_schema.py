"""Builds a .bfbs file with the layout of reflection.fbs, so that these tests need no flatc."""

from flatbuffers import Builder

UBYTE, INT, LONG, ULONG = 4, 7, 9, 10


def _add_vector(builder, offsets):
    builder.StartVector(4, len(offsets), 4)
    for offset in reversed(offsets):
        builder.PrependUOffsetTRelative(offset)
    return builder.EndVector()


def _add_table(builder, offsets_by_slot, value=0):
    builder.StartObject(8)
    for slot, offset in offsets_by_slot.items():
        builder.PrependUOffsetTRelativeSlot(slot, offset, 0)
    builder.PrependUint64Slot(1, value % 2**64, 0)
    return builder.EndObject()


def build_bfbs(name, base_type, members, attribute="", doc="", reference_count=1):
    builder = Builder()
    member_tables = [
        _add_table(builder, {0: builder.CreateString(member)}, value)
        for member, value in members.items()
    ]
    builder.StartObject(1)
    builder.PrependInt8Slot(0, base_type, 0)
    fields = {3: builder.EndObject(), 0: builder.CreateString(name)}
    fields[1] = _add_vector(builder, member_tables)
    fields[4] = _add_vector(builder, [_add_table(builder, {0: builder.CreateString(attribute)})])
    fields[5] = _add_vector(builder, [builder.CreateString(doc)])
    enums = _add_vector(builder, [_add_table(builder, fields)] * reference_count)
    builder.Finish(_add_table(builder, {1: enums}), b"BFBS")
    return bytes(builder.Output())
