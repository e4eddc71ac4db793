"""Reads enums and unions from FlatBuffers schemas, in text or binary form."""
