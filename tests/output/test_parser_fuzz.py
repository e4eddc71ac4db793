"""A mutated lock or manifest is parsed or rejected with a diagnostic, and round-trips if parsed.

`OPMAP_FUZZ_ROUNDS` sets the number of mutations.
"""

import os
import random
from pathlib import Path

from generator import OpmapError
from generator.output.lock import format_lock, read_lock
from generator.output.manifest import format_manifest, read_manifest

ROUNDS = int(os.environ.get("OPMAP_FUZZ_ROUNDS", 500))
STORED = Path(__file__).parent.parent / "compatibility/stored"
LOCK = rb"""version 2
schema 0123456789abcdef
Op: int8
Op.ADD = 0 "A\u00e9\n\"\\"
Op.DIV = -3 retired ""
Op.PLUS = 0 alias
end
"""
MANIFEST = rb"""version 2
schema 0123456789abcdef "../a \u00e9/ops.yaml"
0123456789abcdef c/a b.h
"""
TOKENS = [
    *(text.encode() for text in '\0\n\r\t "\\#./:=-\ufeff\u2028\x85\u0663\u00b2\u00e9'),
    *(b"\xff", b"\\ud800", b"\\u0000", b"\\u", b"../", b"9" * 5000, b"<<<<<<< HEAD\n"),
    *(b" former", b" alias", b"end\n", b"version 1\n", b"Op: int64\n"),
]


def generate_mutations(*samples):
    generator = random.Random(0)
    for _ in range(ROUNDS):
        content = bytearray(generator.choice(samples))
        for _ in range(generator.randint(1, 3)):
            start = generator.randrange(len(content) + 1)
            line = generator.choice(generator.choice(samples).splitlines(keepends=True))
            replacement = generator.choice([b"", generator.randbytes(1), line, *TOKENS])
            content[start : start + generator.choice([0, 0, 1, 8])] = replacement
        yield bytes(content)


def count_round_trips(path, read, format_content, mutations):
    count = 0
    for content in mutations:
        path.write_bytes(content)
        try:
            formatted = format_content(read())
        except OpmapError as error:
            (diagnostic,) = error.diagnostics
            assert diagnostic.where.file == path and diagnostic.hint
            continue
        if formatted is not None:
            path.write_bytes(formatted)
            assert format_content(read()) == formatted
            count += 1
    return count


def test_mutated_lock_is_rejected_or_round_trips(tmp_path):
    path = tmp_path / "ops.lock"
    mutations = generate_mutations(LOCK, (STORED / "schema/ops.lock").read_bytes())
    assert 0 < count_round_trips(path, lambda: read_lock(path), format_lock, mutations) < ROUNDS


def test_mutated_manifest_is_rejected_or_round_trips(tmp_path):
    path = tmp_path / "opmap.manifest"
    mutations = generate_mutations(MANIFEST, (STORED / "generated/opmap.manifest").read_bytes())
    count = count_round_trips(path, lambda: read_manifest(tmp_path), format_manifest, mutations)
    assert 0 < count < ROUNDS
