"""Function bodies that decompose or compose a combination of flags."""

from typing import NamedTuple

from generator.backends.c.signature import Body, Signature, Span
from generator.backends.c.syntax import format_integer, format_string
from generator.backends.lowering import FlagPart
from generator.backends.lowering.query import to_integer
from generator.ir import Value


class FlagRow(NamedTuple):
    name: str
    bits: str
    # The mapped bits, or the text literal and its length in bytes.
    result: str
    length: int = 0
    is_exact: bool = False


class FlagsView(NamedTuple):
    rows: list[FlagRow]
    result: str
    # The buffer sizes for the longest text, and for all texts joined.
    text_size: int = 0
    joined_size: int = 0
    # For `name`: where the text is built, and whether that is a local array.
    buffer: Span | None = None
    has_local_buffer: bool = False


def plan_flags_body(signature: Signature) -> Body:
    lowered, names = signature.lowered, signature.lowered.locals
    if lowered.query.has_build_conditions:
        raise signature.make_error(
            "a function over flags does not support `if`", "remove the condition"
        )
    parts, kind = lowered.query.flag_parts, lowered.function.kind
    enums = (signature.key_type.enum, lowered.result_type.enum)
    asserted = tuple(enum for enum in enums if enum and enum.is_external)
    result = lowered.result_type.format_cast(names.result)
    if kind not in ("name", "parse"):
        rows = [
            FlagRow(flag.name, _format_bits(flag), _format_bits(bits)) for flag, bits, _ in parts
        ]
        view = FlagsView(rows or [FlagRow("none", "0x0", "0x0")], result)
        return Body("c/bodies/flags_lookup.j2", view, asserted_enums=asserted)

    rows = [_make_text_row(part) for part in parts]
    lengths = [row.length for row in rows]
    view = FlagsView(rows, result, max(lengths) + 1, sum(lengths) + len(lengths))
    if buffer := lowered.parameters.get("buffer"):
        view = view._replace(
            result=buffer.name, buffer=Span(buffer.name, lowered.parameters["size"].name)
        )
    elif kind == "name":
        view = view._replace(
            result=f"{lowered.result_type}({names.joined}, {names.used})",
            buffer=Span(names.joined, f"sizeof {names.joined}"),
            has_local_buffer=True,
        )
    return Body(f"c/bodies/flags_{kind}.j2", view, headers=("string.h",), asserted_enums=asserted)


def _make_text_row(part: FlagPart) -> FlagRow:
    flag, text = part.flag, str(part.result)
    return FlagRow(
        flag.name, _format_bits(flag), format_string(text), len(text.encode()), part.is_exact
    )


def _format_bits(flag: Value) -> str:
    return format_integer(to_integer(flag), hexadecimal=True)
