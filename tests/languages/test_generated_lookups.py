"""Lookups return the schema's results for worst-case key sets, large tables and wide flags."""

import random

import pytest

from tests.drivers import BATCH_DRIVERS, check_programs
from tests.drivers.calls import Call, Program, parse_signature
from tests.languages.formatters import FORMATTERS, format_tree
from tests.support import format_yaml, generate_outputs, read_tree
from tests.tables.lookup_fixtures import DTYPES, FIXTURES, INTEGER_KEY_SETS, STRING_KEY_SETS

FILES = {
    "rust": "rows.rs",
    "typescript": "rows.ts",
    "java": "Rows.java",
    "csharp": "Rows.cs",
    "go": "rows.go",
}
_MAX_QUERIES = 150
# The others of `FIXTURES` test features of C.
_NAMES = [*STRING_KEY_SETS, *INTEGER_KEY_SETS]
_NAMES += (name for name, fixture in FIXTURES.items() if "overload_on" in fixture.mapping)
PORTABLE_FIXTURES = {name: FIXTURES[name] for name in _NAMES}


def check_schema(language, directory, sections, output, calls, **options):
    """Generate `output` in `language`, and run `calls`: (function, signature, args, expected)."""
    package = {} if language in ("rust", "typescript") else {"namespace": "lookups"}
    schema = sections | {"outputs": {FILES[language]: output | package}}
    output_directory = generate_outputs(directory / "schema", format_yaml(schema))
    calls = tuple(Call(name, parse_signature(text), *remaining) for name, text, *remaining in calls)
    files = [FILES[language]]
    program = Program(
        language,
        language,
        files,
        directory,
        output_directory,
        calls=calls,
        schema=schema,
        **options,
    )
    (directory / "build").mkdir()
    check_programs([program], directory / "build")
    return output_directory


def list_fixture_calls(name, fixture):
    """Yield a sample of the queries. These languages have no string that is invalid UTF-8."""
    dtype_names = {id_: key for key, id_ in DTYPES.items()}
    queries = [
        item for item in fixture.queries if item.text.decode(errors="ignore").encode() == item.text
    ]
    for expected, text, number, dtypes in random.Random(0).sample(
        queries, min(len(queries), _MAX_QUERIES)
    ):
        if name in STRING_KEY_SETS:
            yield f"find_{name}", "(string) -> int", (text.decode(),), expected
        elif name in INTEGER_KEY_SETS:
            # A number, unlike a bigint, cannot represent every probe.
            if abs(number) < 2**53 or is_wide(name):
                yield f"find_{name}", "(int) -> string", (number,), expected
        else:
            version = (number,) if "versioned" in name else ()
            signature = f"(string, list[DType]{', int' * len(version)}) -> int"
            yield (
                f"find_{name}",
                signature,
                (text.decode(), [dtype_names[i] for i in dtypes], *version),
                expected,
            )


def is_wide(name):
    return max(map(abs, INTEGER_KEY_SETS[name])) >= 2**53


@pytest.mark.parametrize("language", BATCH_DRIVERS)
def test_keys_hit_and_near_misses_miss(language, tmp_path):
    sections = {
        "enums": {"DType": {"members": DTYPES}},
        "mappings": {name: fixture.mapping for name, fixture in PORTABLE_FIXTURES.items()},
    }
    functions = {
        f"find_{name}": {"lookup": name}
        | {key: fixture.function[key] for key in ("miss", "exact") if key in fixture.function}
        for name, fixture in PORTABLE_FIXTURES.items()
    }
    tables = {f"{name}_table": {"lookup": name} for name in (*STRING_KEY_SETS, *INTEGER_KEY_SETS)}
    output = {"define": ["DType"], "functions": functions, "tables": tables}
    calls = [*list_fixture_calls(name, fixture) for name, fixture in PORTABLE_FIXTURES.items()]
    bigint = (
        [f"find_{name}" for name in INTEGER_KEY_SETS if is_wide(name)]
        if language == "typescript"
        else []
    )
    output_directory = check_schema(language, tmp_path, sections, output, calls, bigint=bigint)
    check_formatting(language, output_directory)


def check_formatting(language, directory):
    if language in FORMATTERS:
        before = read_tree(directory)
        format_tree(language, directory)
        assert read_tree(directory) == before


@pytest.mark.parametrize("language", BATCH_DRIVERS)
def test_ten_thousand_members_compile(language, tmp_path):
    texts = [f"operator_{index * index}_v{index % 7}" for index in range(10_000)]
    members = {f"M{index}": {"value": 3 * index, "text": text} for index, text in enumerate(texts)}
    # A Java enum cannot be this large, so Java uses the ids, as its error message advises.
    output = {
        "define": [] if language == "java" else ["Op"],
        "functions": {
            "get_text": {"name": "Op", "params": {"id": "int"}},
            "get_id": {"parse": "Op", "returns": "value"},
            "is_id": {"valid": "Op"},
        },
    }
    calls = [("get_id", "(string) -> int?", ("operator_2_v1",), None)]
    for index in (0, 1332, 1333, 5000, 9999):
        calls += [
            ("get_text", "(int) -> string?", (3 * index,), texts[index]),
            ("get_id", "(string) -> int?", (texts[index],), 3 * index),
            ("is_id", "(int) -> bool", (3 * index,), True),
            ("is_id", "(int) -> bool", (3 * index + 1,), False),
        ]
    check_schema(language, tmp_path, {"enums": {"Op": {"members": members}}}, output, calls)


def test_java_compiles_at_its_documented_limits(tmp_path):
    members = {f"M{index}": 2**40 + index for index in range(3000)}
    pairs = {
        f"k{index}": [{"since": 2**30, "to": f"M{index}", "lossy": "shared"}]
        for index in range(800)
    }
    sections = {
        "enums": {"Rows": {"type": "int64", "members": members}},
        "mappings": {"find": {"from": "string", "to": "Rows", "pairs": pairs}},
    }
    calls = [
        ("rows_parse", "(string) -> Rows?", ("M2999",), 2**40 + 2999),
        ("find", "(string, int) -> Rows?", ("k799", 2**30), 2**40 + 799),
    ]
    check_schema("java", tmp_path, sections, {"define": ["Rows"], "mappings": ["find"]}, calls)


@pytest.mark.parametrize("language", BATCH_DRIVERS)
def test_flags_sets_and_records_at_boundary_values(language, tmp_path):
    top, names = 2**31, [f"name{index}" for index in range(40)]
    sections = {
        "enums": {
            "Wide": {"type": "uint32", "flags": True, "members": {"LOW": 1, "TOP": top}},
            "Narrow": {"type": "uint8", "flags": True, "members": {"LOW": 128, "TOP": 1}},
            "Empty": {"flags": True, "members": {"NONE": 0}},
            "Octet": {"type": "uint8", "members": {f"B{index}": index for index in range(256)}},
        },
        "mappings": {
            "widen": {"from": "Narrow", "to": "Wide", "match": "name"},
            "is_name": {"from": "string", "members": names},
            "is_low": {"from": "Octet", "members": ["B1", "B2", "B3"]},
            "nothing": {"from": "Octet", "to": "int", "unsupported": ["*"]},
            "identity": {"from": "Octet", "to": "Octet", "match": "name"},
            "row": {
                "from": "string",
                "columns": {
                    "type": "Octet",
                    "ratio": "float",
                    "tags": ["string"],
                    "to_string": "bool",
                },
                "pairs": {
                    name: {
                        "type": "B7",
                        "ratio": 3.14159,
                        "tags": [name],
                        "to_string": True,
                        "why": "a test",
                    }
                    for name in names
                },
            },
        },
    }
    output = {
        "define": ["Wide", "Narrow", "Empty", "Octet"],
        "enums": ["Wide", "Empty", "Octet"],
        "mappings": ["widen", "is_name", "is_low", "nothing", "identity", "row"],
        "functions": {
            "name_or_default": {"name": "Wide", "miss": {"return": "?"}},
            "parse_or_abort": {"parse": "Wide", "miss": "abort"},
            "octet_or_abort": {"parse": "Octet", "miss": "abort"},
            "ratio_of": {"lookup": "row.ratio", "miss": {"return": 1e30}},
            "tags_of": {"lookup": "row.tags"},
            "name_of_id": {"name": "Octet", "params": {"id": "int", "unused": "int"}},
        },
        "tables": {
            "NAMES": {"contains": "is_name"},
            "ROWS": {"lookup": "row"},
            "NOTHING": {"lookup": "nothing"},
        },
    }
    calls = [
        ("wide_name", "(Wide) -> string?", (top + 1,), "LOW|TOP"),
        ("wide_name", "(Wide) -> string?", (top + 2,), None),
        ("wide_parse", "(string) -> Wide?", ("TOP|LOW",), top + 1),
        *(
            ("wide_valid", "(int) -> bool", (id_,), id_ in (0, top))
            for id_ in (0, top, -top, 2**32, 2**32 + 1)
        ),
        ("empty_name", "(Empty) -> string?", (0,), "NONE"),
        ("empty_valid", "(int) -> bool", (1,), False),
        ("widen", "(Narrow) -> Wide?", (129,), top + 1),
        ("name_or_default", "(Wide) -> string", (2,), "?"),
        ("parse_or_abort", "(string) -> Wide", ("TOP",), top),
        ("octet_or_abort", "(string) -> Octet", ("B255",), 255),
        *(
            ("is_name", "(string) -> bool", (name,), name in names)
            for name in ("name39", "name40", "")
        ),
        *(("is_low", "(Octet) -> bool", (id_,), id_ == 3) for id_ in (3, 4)),
        ("nothing", "(Octet) -> int?", (0,), None),
        ("identity", "(Octet) -> Octet?", (255,), 255),
        ("ratio_of", "(string) -> float", ("name3",), 3.14159),
        ("ratio_of", "(string) -> float", ("other",), 1e30),
        ("tags_of", "(string) -> list[string]?", ("name3",), ["name3"]),
        ("name_of_id", "(int, int) -> string?", (256, 0), None),
    ]
    check_formatting(language, check_schema(language, tmp_path, sections, output, calls))


# Text that a compiler, a linter or a formatter interprets in a comment.
COMMENT_MARKUP = (
    "- item\ncontinued\n\n    indented code\n```\nfn main() {}\n```\n> quote\n1. first\nlazy",
    "# Heading",
    "Intro.\n\nOld Style Heading\n\nText with ``quotes'' and a\ttab.",
    "[link]: https://example.com",
    "+build ignore\ngo:build ignore\nprettier-ignore\nopmap:end region",
    "@ts-expect-error\n@param <T> & {@code x}",
    "C:\\users \\\\u \\u000a \\é */",
    "!",
)


@pytest.mark.parametrize("language", BATCH_DRIVERS)
def test_markup_in_comments_has_no_effect(language, tmp_path):
    enums = {
        f"E{index}": {"doc": text, "members": {"A": {"value": 1, "doc": text, "deprecated": text}}}
        for index, text in enumerate(COMMENT_MARKUP)
    }
    pairs = {f"k{index}": {"to": 7, "lossy": text} for index, text in enumerate(COMMENT_MARKUP)}
    sections = {"enums": enums, "mappings": {"m": {"from": "string", "to": "int", "pairs": pairs}}}
    output = {
        "doc": "\n".join(COMMENT_MARKUP),
        "banner": "\n".join(COMMENT_MARKUP),
        "define": [*enums],
        "functions": {
            f"f{index}": {"lookup": "m", "doc": text} for index, text in enumerate(COMMENT_MARKUP)
        },
        "tables": {"ROWS": {"lookup": "m"}},
    }
    calls = [("f0", "(string) -> int?", ("k6",), 7)]
    check_formatting(language, check_schema(language, tmp_path, sections, output, calls))
