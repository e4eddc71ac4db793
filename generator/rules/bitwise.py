"""Mappings between flag enums, which are applied to each bit."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from generator.ir import Member, Table, Value, format_value
from generator.rules.registry import Violation, register_rule


@register_rule("flags", "error")
def check_bitwise_mapping(table: Table) -> Iterator[Violation]:
    """Report overloads, and masks whose entry contradicts the entries of their bits."""
    if table.hand_written or not table.is_bitwise:
        return
    results_by_bit = {
        _get_mask(key): _get_mask(rows[0].result)
        for key, rows in table.entries.values()
        if _get_mask(key).bit_count() == 1
    }
    for name, (key, (row, *overloads)) in table.entries.items():
        if overloads or row.is_overload:
            keys = "several rows for one key" if row.condition else "`when` and `since`"
            message = f"{keys} are not supported in a mapping between flag enums"
            yield Violation(row.location, message, "remove the condition", key=name)
        bits = [bit for bit in results_by_bit if bit & _get_mask(key)]
        expected = reduce(or_, (results_by_bit[bit] for bit in bits), 0)
        if sum(bits) == _get_mask(key) and expected != _get_mask(row.result):
            result = format_value(row.result)
            message = f"`{name}` maps to `{result}`, but its bits map to `{expected:#x}`"
            hint = "remove the entry; the result is computed from the bits"
            yield Violation(row.location, message, hint, key=name)
    mapped_bits = sum(results_by_bit)
    for name, (key, location, _, _) in table.unsupported.items():
        if not _get_mask(key) & ~mapped_bits:
            message = f"`{name}` is listed as unsupported, but all its bits are mapped"
            yield Violation(location, message, "remove it from `unsupported`", key=name)


def _get_mask(flag: Value) -> int:
    return (flag.value or 0) if isinstance(flag, Member) else 0
