"""Properties that every schema satisfies."""

import contextlib
import random
import tempfile
from pathlib import Path
from typing import NamedTuple

import yaml
from hypothesis import given
from hypothesis import strategies as st

from generator import generate
from tests.support import assert_black_formatted, generate_outputs, load_module, write_file


class Chain(NamedTuple):
    """Enums A, B and C, and the entries from each to the next as `key: (result, is_exact)`."""

    enums: dict
    ab: dict
    bc: dict


@st.composite
def draw_chain(draw):
    ids = st.lists(st.integers(-300, 300), min_size=1, max_size=12, unique=True)
    enums = {
        name: {f"{name}{index}": value for index, value in enumerate(draw(ids))} for name in "ABC"
    }

    def draw_entries(key_enum, result_enum):
        keys, results = (st.sampled_from(list(enums[name])) for name in (key_enum, result_enum))
        entries = draw(st.dictionaries(keys, results))
        exact_keys = {result: key for key, result in entries.items() if draw(st.booleans())}
        return {key: (result, exact_keys.get(result) == key) for key, result in entries.items()}

    return Chain(enums, draw_entries("A", "B"), draw_entries("B", "C"))


def build_schema(chain):
    enums, ab, bc = chain

    def build_mapping(key_enum, result_enum, entries):
        pairs = {
            key: result if is_exact else {"to": result, "lossy": "yes"}
            for key, (result, is_exact) in entries.items()
        }
        unsupported = [name for name in enums[key_enum] if name not in entries]
        return {"from": key_enum, "to": result_enum, "pairs": pairs, "unsupported": unsupported}

    exact_results = {result for result, is_exact in ab.values() if is_exact}
    mappings = {
        "ab": build_mapping("A", "B", ab),
        "bc": build_mapping("B", "C", bc),
        "ba": {"inverse": "ab", "unsupported": [b for b in enums["B"] if b not in exact_results]},
        "ac": {
            "through": ["ab", "bc"],
            "unsupported": [a for a in enums["A"] if a not in ab or ab[a][0] not in bc],
        },
    }
    functions = {f"{name}_exact": {"lookup": name, "exact": True} for name in mappings}
    return {
        "enums": {name: {"members": members} for name, members in enums.items()},
        "mappings": mappings,
        "outputs": {"m.py": {"define": [*enums], "mappings": [*mappings], "functions": functions}},
    }


def evaluate_lookups(*documents):
    """Generate a schema that includes `documents`. Return each function's hits by member name."""
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        file_names = [f"{index}.yaml" for index in range(len(documents))]
        for file_name, document in zip(file_names, documents, strict=True):
            write_file(directory / file_name, yaml.safe_dump(document, sort_keys=False))
        generate(write_file(directory / "ops.yaml", f"version: 1\nout: .\ninclude: {file_names}"))
        module = load_module(directory / "m.py")
    results = {}
    for mapping in ("ab", "bc", "ba", "ac"):
        for function in (mapping, f"{mapping}_exact"):
            results[function] = {}
            for member in getattr(module, mapping[0].upper()):
                with contextlib.suppress(LookupError):
                    results[function][member.name] = getattr(module, function)(member).name
    return results


@given(draw_chain())
def test_inverse_reverses_exact_entries_and_through_composes_lookups(chain):
    actual = evaluate_lookups(build_schema(chain))
    assert actual["ab"] == {key: result for key, (result, _) in chain.ab.items()}
    assert actual["ba"] == {result: key for key, (result, is_exact) in chain.ab.items() if is_exact}
    for suffix in ("", "_exact"):
        ab, bc = actual[f"ab{suffix}"], actual[f"bc{suffix}"]
        assert actual[f"ac{suffix}"] == {a: bc[b] for a, b in ab.items() if b in bc}


@given(draw_chain(), st.integers())
def test_results_are_independent_of_key_and_file_order(chain, seed):
    rng = random.Random(seed)

    def shuffle_keys(node):
        if not isinstance(node, dict):
            return node
        return {key: shuffle_keys(node[key]) for key in rng.sample(list(node), len(node))}

    schema = build_schema(chain)
    documents = [
        {section: {name: shuffle_keys(definition)}}
        for section, definitions in schema.items()
        for name, definition in definitions.items()
    ]
    rng.shuffle(documents)
    assert evaluate_lookups(*documents) == evaluate_lookups(schema)


@given(st.integers(1, 90), st.integers(1, 70), st.integers(1, 40), st.booleans())
def test_signature_of_any_length_is_black_formatted(
    function_length, parameter_length, enum_length, is_method
):
    name = "E" * enum_length
    functions = {"f" * function_length: {"parse": name, "params": ["p" * parameter_length]}}
    output = {"define": [name], "functions": functions} | ({"class": "C"} if is_method else {})
    body = yaml.safe_dump({"enums": {name: {"members": {"A": 0}}}, "outputs": {"m.py": output}})
    with tempfile.TemporaryDirectory() as directory:
        source = (generate_outputs(Path(directory), body) / "m.py").read_text()
    assert_black_formatted(source)
