"""Finds the common prefix and suffix of identifiers, and creates names for the schema."""

import re
from collections.abc import Collection, Iterable, Sequence

from generator.naming import NamePattern, to_snake_case

_WORD_START = re.compile(r"(?<=_)(?=[A-Za-z])|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SUFFIX_START = re.compile(r"(?<=[A-Za-z0-9])(?=_)|(?<=[a-z0-9])(?=[A-Z][a-z])")


def split_qualified_name(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", name.removeprefix("enum ")))


def get_common_prefix_length(sequences: Collection[Sequence[object]]) -> int:
    columns = enumerate(zip(*sequences, strict=False))
    mismatches = (index for index, column in columns if len(set(column)) > 1)
    return next(mismatches, min(map(len, sequences), default=0))


def find_common_prefix(names: Collection[str]) -> str:
    """Return the longest common prefix of `names` that is followed by the start of a word."""
    prefix = min(names, default="")[: get_common_prefix_length(names)]
    for length in range(len(prefix), 0, -1):
        is_boundary = "_" not in prefix or prefix[length - 1] == "_"
        if is_boundary and all(_WORD_START.match(name, length) for name in names):
            return prefix[:length]
    return ""


def find_common_pattern(names: Collection[str]) -> NamePattern:
    if len(names) < 2:
        return NamePattern()
    prefix = find_common_prefix(names)
    stems = [name.removeprefix(prefix) for name in names]
    suffix = stems[0][len(stems[0]) - get_common_prefix_length([stem[::-1] for stem in stems]) :]
    while suffix and not all(_SUFFIX_START.match(stem, len(stem) - len(suffix)) for stem in stems):
        suffix = suffix[1:]
    return NamePattern(prefix, suffix)


def derive_type_name(prefix: str) -> str:
    """Convert a member prefix such as `OP_TYPE_` or `kOpType` to `OpType`."""
    words = re.findall(r"[A-Za-z0-9]+", re.sub(r"^k(?=[A-Z])", "", prefix))
    capitalized = (word.title() if word.isupper() else word[0].upper() + word[1:] for word in words)
    name = "".join(capitalized)
    return name if name[:1].isalpha() else f"Constant{name}"


class UniqueNames:
    """Names that differ from each other in more than case."""

    def __init__(self, reserved: Iterable[str] = (), separator: str = "") -> None:
        self._counts = dict.fromkeys(map(str.lower, reserved), 1)
        self._separator = separator

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._counts

    def add_name(self, name: str) -> str:
        """Reserve and return `name`, with a number if it is in use."""
        candidate, key = name, name.lower()
        while candidate in self:
            self._counts[key] += 1
            candidate = f"{name}{self._separator}{self._counts[key]}"
        self._counts[candidate.lower()] = 1
        return candidate


def to_schema_name(name: str, default: str) -> str:
    """Convert `name` to a snake-case ASCII identifier."""
    words = re.findall(r"[a-z0-9]+", to_snake_case(re.sub(r"^k(?=[A-Z])", "", name)))
    return "_".join(words if words and words[0][0].isalpha() else [default, *words])
