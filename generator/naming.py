"""Identifier comparison, case conversion, patterns and spelling suggestions."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, Self
lazy from difflib import get_close_matches

_RANGE_MARKER = re.compile(r"(?:^|_)(?:first|last|min|max|begin|end)(?:_|$)")


def normalize_name(name: str) -> str:
    """Remove case and underscores, which name matching ignores."""
    return name.replace("_", "").lower()


def to_snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def to_pascal_case(name: str) -> str:
    words = re.findall(r"[^\W_]+", name)
    return "".join(word.title() if word.isupper() else word[0].upper() + word[1:] for word in words)


def is_range_marker(name: str) -> bool:
    """Whether an alias called `name` marks the start or the end of a range of ids."""
    return bool(_RANGE_MARKER.search(to_snake_case(name)))


class NamePattern(NamedTuple):
    """An identifier with one `*` as the placeholder for a member name."""

    prefix: str = ""
    suffix: str = ""

    @classmethod
    def parse(cls, text: str | None) -> Self:
        prefix, _, suffix = (text or "*").partition("*")
        return cls(prefix, suffix)

    def extract_name(self, identifier: str) -> str | None:
        """Return the part of `identifier` that `*` matches, or None if there is no match."""
        end = len(identifier) - len(self.suffix)
        matches = identifier.startswith(self.prefix) and identifier.endswith(self.suffix)
        return identifier[len(self.prefix) : end] if matches and end > len(self.prefix) else None

    def matches_name(self, name: str) -> bool:
        """Whether `name` matches if `*` may also be empty."""
        return name == self.prefix + self.suffix or self.extract_name(name) is not None

    def format_name(self, name: str) -> str:
        return self.prefix + name + self.suffix


class NameSuggester:
    """Finds the known name closest to a misspelled one in logarithmic time."""

    _WINDOW_RADIUS = 16
    # Each suggestion costs a millisecond, which would dominate a run with thousands of errors.
    _MAX_SUGGESTIONS = 200

    def __init__(self, names: Iterable[str]) -> None:
        self._names = names
        self._query_count = 0

    @cached_property
    def _index(self) -> tuple[dict[str, str], list[str], list[str]]:
        originals = {normalize_name(name): name for name in self._names}
        return originals, sorted(originals), sorted(name[::-1] for name in originals)

    def find_closest(self, name: str) -> str | None:
        self._query_count += 1
        if self._query_count > self._MAX_SUGGESTIONS:
            return None
        originals, by_prefix, by_suffix = self._index
        # A typo preserves the prefix or the suffix, so it sorts near the intended name.
        query = normalize_name(name)[:200]
        candidates = {*self._get_window(by_prefix, query)}
        candidates.update(other[::-1] for other in self._get_window(by_suffix, query[::-1]))
        matches = get_close_matches(query, candidates, n=1)
        return originals[matches[0]] if matches else None

    def format_hint(self, name: str, default: str = "") -> str:
        closest = self.find_closest(name)
        return default if closest is None else f"did you mean `{closest}`?"

    def _get_window(self, sorted_names: list[str], name: str) -> list[str]:
        index = bisect_left(sorted_names, name)
        return sorted_names[max(0, index - self._WINDOW_RADIUS) : index + self._WINDOW_RADIUS]
