"""Stores many strings in one byte array, addressed by offset, so that none needs a relocation."""

from collections.abc import Sequence
from typing import NamedTuple


class StringPool(NamedTuple):
    """Pages of `page_size` bytes. Each string is NUL-terminated, and each page is zero-padded."""

    pages: tuple[tuple[bytes, ...], ...]
    page_size: int
    # From the start of the first page, in input order.
    offsets: tuple[int, ...]
    # The offset of the last page's padding.
    padding_offset: int


def build_string_pool(
    texts: Sequence[bytes], max_page_size: int, min_padding: int = 1
) -> StringPool | None:
    """Store each distinct text once. Return None if a text does not fit in a page."""
    sizes = {text: len(text) + 1 for text in texts}
    capacity = max_page_size - min_padding - max(sizes.values())
    if capacity <= 0:
        return None
    # Every page has the size of the largest, so equal sizes minimize the padding.
    total_size = sum(sizes.values())
    page_count = -(-total_size // capacity)
    target_size = -(-total_size // page_count)

    pages: list[list[bytes]] = [[]]
    used_sizes = [0]
    positions: dict[bytes, tuple[int, int]] = {}
    for text, size in sizes.items():
        if used_sizes[-1] >= target_size:
            pages.append([])
            used_sizes.append(0)
        positions[text] = len(pages) - 1, used_sizes[-1]
        pages[-1].append(text)
        used_sizes[-1] += size
    page_size = max(used_sizes) + min_padding
    offsets = tuple(page * page_size + offset for page, offset in map(positions.__getitem__, texts))
    padding_offset = (len(pages) - 1) * page_size + used_sizes[-1]
    return StringPool(tuple(map(tuple, pages)), page_size, offsets, padding_offset)
