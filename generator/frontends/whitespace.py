"""Replaces Unicode spaces in code, such as the non-breaking space of text from a web page."""

import re

# The category Zs in UTF-8, and the non-breaking space of Latin-1.
_UNICODE_SPACES = (
    rb"\xc2\xa0",
    rb"\xe1\x9a\x80",
    rb"\xe2(?:\x80[\x80-\x8a\xaf]|\x81\x9f)",
    rb"\xe3\x80\x80",
    rb"\xa0(?<![\x80-\xff]\xa0)",
)


def replace_unicode_spaces(data: bytes, skipped: bytes) -> bytes:
    """Return `data` with ASCII spaces at the same offsets, except in the matches of `skipped`."""
    if data.isascii() or not any(re.search(space, data) for space in _UNICODE_SPACES):
        return data
    pattern = b"%b|(?P<space>%b)" % (skipped, b"|".join(_UNICODE_SPACES))
    return re.sub(pattern, lambda match: b" " * len(match[0]) if match["space"] else match[0], data)
