"""Key sets (names with ids): ten that the hash design was tuned on, and five held out."""

import builtins
import csv
import dis
import encodings.aliases
import html.entities
import http
import keyword
import mimetypes
import random
import re
import signal
import string
import unicodedata
from collections import abc
from typing import Any, NamedTuple

from benchmarks.context import ROOT, run_command

REFERENCE = ROOT.parent / "shared" / "reference"


class KeySet(NamedTuple):
    name: str
    ids: dict[str, int]
    # Whether the names are valid C++ enumerators.
    has_identifiers: bool = False

    @property
    def title(self) -> str:
        return f"{self.name} ({len(self.ids):,})"

    def to_schema_enum(self) -> dict[str, Any]:
        """Convert to a schema enum. Members are `K<index>`, as keys may not be identifiers."""
        rows = enumerate(self.ids.items())
        return {
            "members": {f"K{index}": {"value": id_, "text": text} for index, (text, id_) in rows}
        }

    def list_near_misses(self) -> list[str]:
        """Change one letter of each name, so that a length check cannot reject it."""
        rng = random.Random(0)
        misses = []
        for name in self.ids:
            miss = name
            while miss in self.ids:
                index = rng.randrange(len(name))
                miss = name[:index] + rng.choice(string.ascii_letters) + name[index + 1 :]
            misses.append(miss)
        return misses


def read_reference_rows(path: str) -> list[dict[str, str]]:
    with (REFERENCE / path).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def load_reference(name: str) -> KeySet:
    ids = {row["name"]: int(row["value"]) for row in read_reference_rows(f"keys/{name}.tsv")}
    return KeySet(name, ids, has_identifiers=True)


def _number_sequentially(name: str, texts: abc.Iterable[str]) -> KeySet:
    return KeySet(name, {text: index for index, text in enumerate(dict.fromkeys(texts))})


def load_syscalls() -> KeySet:
    macros = run_command("gcc", "-E", "-dM", "-", stdin="#include <sys/syscall.h>\n")
    matches = re.findall(r"#define __NR_(\w+) (\d+)\n", macros)
    return KeySet("syscalls", {name: int(id_) for name, id_ in sorted(matches)})


def load_html_entities() -> KeySet:
    return KeySet("HTML entities", dict(html.entities.name2codepoint))


def load_tuning_sets() -> list[KeySet]:
    return [
        *map(load_reference, ("dtypes", "tengine", "tflite", "hexagon", "vulkan")),
        _number_sequentially("Python keywords", keyword.kwlist),
        _number_sequentially("media types", mimetypes.MimeTypes().types_map[True].values()),
        load_html_entities(),
        load_syscalls(),
        _number_sequentially(
            "Unicode math", (unicodedata.name(chr(c)) for c in range(0x2200, 0x2300))
        ),
    ]


def load_held_out_sets() -> list[KeySet]:
    return [
        _number_sequentially("signals", signal.Signals.__members__),
        KeySet("HTTP statuses", {status.phrase: status.value for status in http.HTTPStatus}),
        KeySet("Python opcodes", dict(dis.opmap)),
        _number_sequentially("Python builtins", dir(builtins)),
        _number_sequentially("encodings", encodings.aliases.aliases),
    ]


def make_synthetic(count: int) -> KeySet:
    """Generate `count` names that resemble operator names."""
    rng = random.Random(count)
    words = sorted(
        {word for name in load_reference("tflite").ids for word in name.split("_")} - {"OP"}
    )
    names: dict[str, None] = {}
    while len(names) < count:
        names["OP_" + "_".join(rng.sample(words, 3))] = None
    return _number_sequentially("synthetic", names)
