"""Typing errors in the strings of a hand-written table."""

import re
from collections.abc import Iterator

from generator.ir import Table
from generator.rules.messages import format_table
from generator.rules.registry import Violation, register_rule

_IDENTIFIER = re.compile(r"[\w.]+")
_PUNCTUATED_IDENTIFIER = re.compile(r"""["'`,;:\s]*([\w.]+)["'`,;:\s]*""")


@register_rule("punctuation", "error")
def check_stray_punctuation(table: Table) -> Iterator[Violation]:
    """Report a string with stray punctuation among strings that are mostly identifiers."""
    if not table.hand_written:
        return
    locations = {name: unsupported.location for name, unsupported in table.unsupported.items()}
    locations |= {name: entry.rows[0].location for name, entry in table.entries.items()}
    keys = {name: name for name in locations}
    for type_, texts in ((table.key_type, keys), (table.result_type, table.formatted_results)):
        outliers = {name: text for name, text in texts.items() if not _IDENTIFIER.fullmatch(text)}
        if type_ != "string" or 3 * len(outliers) > len(texts):
            continue
        for name, text in outliers.items():
            if match := _PUNCTUATED_IDENTIFIER.fullmatch(text):
                message = f"`{text}` in {format_table(table)} has stray punctuation"
                yield Violation(locations[name], message, f"did you mean `{match[1]}`?", key=name)
