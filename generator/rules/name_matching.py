"""Matches names, ignoring case and underscores, and for two copies of an enum common affixes."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import accumulate, product

from generator.ir import Enum, Member, Table, Value, format_value
from generator.naming import is_range_marker, normalize_name, to_snake_case

_MAX_PREFIX_WORDS = 8
_MAX_SUFFIX_WORDS = 2


def find_members_by_name(key: Value, enum: Enum) -> list[Member]:
    """Return the members of `enum` that have the name of `key`, ignoring case and underscores."""
    aliases = key.aliases if isinstance(key, Member) else ()
    members = enum.by_normalized_name.get(normalize_name(format_value(key)), [])
    for alias in aliases:
        matches = enum.by_normalized_name.get(normalize_name(alias), [])
        # The range markers of two enums need not be aliases of corresponding members.
        if matches and not (members and is_range_marker(alias)):
            members = [*dict.fromkeys([*members, *matches])]
    return members


def find_results_by_name(table: Table, key: Value) -> list[str]:
    """Return the formatted results that `match: name` would consider for `key`."""
    if isinstance(table.result_type, Enum):
        return [member.name for member in find_members_by_name(key, table.result_type)]
    return [key.text] if isinstance(key, Member) and table.result_type == "string" else []


def match_names(names: Collection[str], candidates: Collection[str]) -> dict[str, str]:
    """Map each of `names` to the one of `candidates` that it denotes, if exactly one does.

    Of the affixes that most names of each side have, those that give the most matches are ignored.
    """
    candidate_set = set(candidates)
    matches = {name: name for name in names if name in candidate_set}
    if len(matches) == len(names):
        return matches
    # `max` keeps the first of equal results, which has the shortest affixes.
    keys, candidate_keys = max(
        product(_iter_key_indexes(names), _iter_key_indexes(candidates)),
        key=lambda pair: len(pair[0].keys() & pair[1].keys()),
    )
    for key in keys.keys() & candidate_keys.keys():
        for name in keys[key]:
            options = candidate_keys[key]
            if len(options) > 1:
                # `Q4_0` and `Q40` differ only in what was ignored.
                options = [option for option in options if _has_suffix(name, option)]
            if len(options) == 1:
                matches.setdefault(name, options[0])
    return matches


def _has_suffix(first: str, second: str) -> bool:
    shorter, longer = sorted((first.lower(), second.lower()), key=len)
    return longer.endswith(shorter)


def _iter_key_indexes(names: Collection[str]) -> Iterator[dict[str, list[str]]]:
    """For each choice of affixes, yield the names by their normalized remainder."""
    normalized = {name: normalize_name(name) for name in names}
    for prefix, suffix in product(*_list_affixes(names)):
        index: dict[str, list[str]] = {}
        for name, text in normalized.items():
            index.setdefault(_strip_affixes(text, prefix, suffix), []).append(name)
        yield index


def _strip_affixes(text: str, prefix: str, suffix: str) -> str:
    text = text.removeprefix(prefix) or text
    return text.removesuffix(suffix) or text


def _list_affixes(names: Collection[str]) -> tuple[list[str], list[str]]:
    """Return the word prefixes and suffixes that more than half of `names` have, by length."""
    prefixes: Counter[str] = Counter()
    suffixes: Counter[str] = Counter()
    for name in names:
        words = [word for word in to_snake_case(name).split("_") if word]
        prefixes.update(accumulate(words[:-1][:_MAX_PREFIX_WORDS]))
        suffixes.update(accumulate(words[:0:-1][:_MAX_SUFFIX_WORDS], lambda end, word: word + end))

    def select_common(counts: Counter[str]) -> list[str]:
        return ["", *sorted((a for a, n in counts.items() if 2 * n > len(names)), key=len)]

    return select_common(prefixes), select_common(suffixes)
