"""Reduces identifiers to the part that copies of an enum have in common."""

import re
from collections.abc import Sequence

from generator.naming import to_snake_case

_WORD_BOUNDARY = re.compile(r"(?<=_)(?=[^_])|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_LAST_WORD = re.compile(r"(?<=[^_])(?:_[A-Za-z]+|(?<=[a-z0-9])[A-Z][a-z]+)$")
# One name in this many may lack the prefix, as a sentinel or a legacy member often does.
_NAMES_PER_OUTLIER = 5
_GENERIC_TYPE_WORDS = frozenset({"e", "t", "enum", "type", "types", "kind", "id", "code", "mode"})


def strip_affixes(names: Sequence[str]) -> list[str]:
    """Return `names` without the prefix that most have and the last word that all have."""
    if len(names) < 2:
        return list(names)
    stems = list(names)
    # The prefix of a majority is a prefix of the median.
    median = sorted(names)[len(names) // 2]
    min_count = len(names) - len(names) // _NAMES_PER_OUTLIER
    for boundary in _WORD_BOUNDARY.finditer(median):
        prefix = median[: boundary.start()]
        indexes = [
            index
            for index, name in enumerate(names)
            if name.startswith(prefix) and _WORD_BOUNDARY.match(name, len(prefix))
        ]
        if len(indexes) < min_count:
            break
        for index in indexes:
            stems[index] = names[index][len(prefix) :]
    suffix = match[0] if (match := _LAST_WORD.search(stems[0])) else ""
    if suffix and all(stem.endswith(suffix) and stem != suffix for stem in stems):
        stems = [stem.removesuffix(suffix) for stem in stems]
    return stems if len(set(stems)) == len(set(names)) else list(names)


def split_words(name: str) -> list[str]:
    """Return the lower-case words of an identifier in any case style."""
    return re.findall(r"[^\W_]+", to_snake_case(name))


def get_type_words(name: str) -> frozenset[str]:
    """Return the words of a type name that distinguish it from other enums' names."""
    return frozenset(word.removesuffix("s") for word in split_words(name)) - _GENERIC_TYPE_WORDS
