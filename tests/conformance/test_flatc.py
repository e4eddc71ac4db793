import keyword
import runpy

import pytest

from generator.frontends.keywords import CPP_KEYWORDS
from tests.conformance.oracles import SAMPLE_INCLUDES, SAMPLES, parse_generated_enums, run_flatc
from tests.frontends.support import (
    get_docs,
    get_values,
    list_enums,
    make_query,
    read_enum,
    read_error,
    read_queries,
    write_file,
)

SCHEMAS = sorted(SAMPLES.rglob("*.fbs"))
parametrize_samples = pytest.mark.parametrize(
    "schema", SCHEMAS, ids=lambda p: str(p.relative_to(SAMPLES))
)


def assert_matches_flatc_cpp(schema, directory):
    enums = list_enums(schema, SAMPLE_INCLUDES).values()
    for index, style in enumerate([[], ["--scoped-enums"]]):
        run_flatc("--cpp", *style, schema, output_directory=directory)
        expected = parse_generated_enums(directory / f"{schema.stem}_generated.h")
        assert {enum.bindings["c"][index].type for enum in enums} == expected.keys()
        for enum in enums:
            binding = enum.bindings["c"][index]
            int_type, enumerators = expected[binding.type]
            actual = {binding.members[name]: value for name, value in get_values(enum).items()}
            assert (int_type, actual.items() <= enumerators.items()) == (str(enum.type), True)
            extra_enumerators = {
                name: value for name, value in enumerators.items() if name not in actual
            }
            assert not extra_enumerators or (enum.flags and len(extra_enumerators) == 2)
            assert set(binding.sentinels) == {
                n for n, v in extra_enumerators.items() if v not in actual.values()
            }


def test_samples_are_present():
    assert len(SCHEMAS) >= 59


@parametrize_samples
def test_members_and_bindings_match_flatc_cpp(schema, tmp_path):
    assert_matches_flatc_cpp(schema, tmp_path)


@parametrize_samples
def test_binary_schema_matches_text_schema(schema, tmp_path):
    run_flatc(
        "--binary",
        "--schema",
        "--bfbs-comments",
        "--bfbs-builtins",
        schema,
        output_directory=tmp_path,
    )
    binary = list_enums(tmp_path / f"{schema.stem}.bfbs")
    assert binary.keys() >= list_enums(schema, SAMPLE_INCLUDES).keys()
    sources = read_queries(
        [make_query(schema, name=name, include_dirs=SAMPLE_INCLUDES) for name in binary]
    )

    def get_properties(enum):
        deprecated = {member.declared_name for member in enum.members if member.deprecated}
        return (
            get_values(enum),
            enum.type,
            enum.flags,
            enum.doc,
            get_docs(enum),
            deprecated,
            enum.bindings,
        )

    assert list(map(get_properties, binary.values())) == list(map(get_properties, sources))


def test_keywords_and_integer_limits_match_flatc(tmp_path):
    similar_names = {
        "import",
        "module",
        "synchronized",
        "atomic_commit",
        "final",
        "NULL",
        "match",
        "print",
    }
    keywords = ", ".join(sorted({*CPP_KEYWORDS, *keyword.kwlist, *similar_names}))
    text = f"""namespace my.Ns;
        enum for : int {{ {keywords} }}
        enum Wide : long {{ Low = -9223372036854775808, High = 9223372036854775807 }}
        enum Top : ulong (bit_flags) {{ Bit = 63 }}
        enum Empty : byte {{}}
    """
    schema = write_file(tmp_path / "keywords.fbs", text)
    assert_matches_flatc_cpp(schema, tmp_path)
    run_flatc("--python", schema, output_directory=tmp_path)
    for enum in list_enums(schema).values():
        (binding,) = enum.bindings["python"]
        module = runpy.run_path(str(tmp_path / f"{binding.module.replace('.', '/')}.py"))
        assert {name: eval(code, module) for name, code in binding.members.items()} == get_values(
            enum
        )


def test_latin1_comment_is_accepted_as_by_flatc(tmp_path):
    schema = write_file(tmp_path / "x.fbs", b"// caf\xe9\nenum E : int { A = 3 }")
    assert_matches_flatc_cpp(schema, tmp_path)


def test_binary_schema_without_builtins_requires_flags_key(tmp_path):
    source = "enum F : ubyte (bit_flags) { A, B } enum Plain : ubyte { X, Y }"
    schema, binary = write_file(tmp_path / "x.fbs", source), tmp_path / "x.bfbs"
    run_flatc("--binary", "--schema", schema, output_directory=tmp_path)
    assert "`flags: true`" in read_error(binary, name="F").hint
    assert read_enum(binary, name="F", flags=True).bindings == read_enum(schema, name="F").bindings
    assert not read_enum(binary, name="Plain").flags


def test_builtin_attribute_of_field_shows_that_enum_is_not_flags(tmp_path):
    source = "enum E : ubyte { A = 1, B } table T { x: int (deprecated); }"
    schema = write_file(tmp_path / "x.fbs", source)
    run_flatc("--binary", "--schema", "--bfbs-builtins", schema, output_directory=tmp_path)
    assert not read_enum(tmp_path / "x.bfbs", name="E").flags
