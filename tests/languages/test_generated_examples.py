"""The examples whose outputs need the toolchains of this session."""

import pytest

from tests.drivers import BATCH_DRIVERS, check_program, check_programs
from tests.drivers.calls import Call, Program, parse_signature
from tests.languages.toolchains import run_tool
from tests.support import generate_example

# The output of each language, and its name of the function that looks up `traits`.
OUTPUTS = {
    "c": ("c/element_type.h", "get_traits"),
    "cpp": ("cpp/element_type.hpp", "get_traits"),
    "python": ("python/element_type.py", "get_traits"),
    "rust": ("rust/element_type.rs", "get_traits"),
    "typescript": ("typescript/elementType.ts", "getTraits"),
    "java": ("java/runtime/ElementType.java", "getTraits"),
    "csharp": ("csharp/ElementTypes.cs", "TryGetTraits"),
    "go": ("go/tensor/element_type.go", "TraitsOf"),
}
CALLS = [
    ("element_type_parse", "(string) -> ElementType?", "bfloat16", 16),
    ("element_type_parse", "(string) -> ElementType?", "bfloat8", None),
    ("element_type_name", "(ElementType) -> name?", "DOUBLE", "float64"),
    ("get_traits", "(ElementType) -> TraitsRow?", "FLOAT16", {"bits": 16, "is_float": True}),
    ("get_traits", "(ElementType) -> TraitsRow?", "STRING", None),
]


@pytest.mark.parametrize("language", OUTPUTS)
def test_element_types_agree_in_all_languages(language, tmp_path):
    output_directory = generate_example("element_types", tmp_path / "example")
    file, function = OUTPUTS[language]
    if language == "python":
        output_directory, file = output_directory / "python", "element_type.py"
    record = {"TraitsRow": "struct traits_row"} if language == "c" else {}
    program = Program(
        language,
        language,
        [file],
        tmp_path / "example",
        output_directory,
        standard=17,
        namespace="runtime" if language == "cpp" else "",
        names={"get_traits": function, **record},
        records={"TraitsRow": {"bits": "int", "is_float": "bool"}},
        calls=tuple(
            Call(name, parse_signature(signature), (argument,), expected)
            for name, signature, argument, expected in CALLS
        ),
    )
    (directory := tmp_path / "build").mkdir()
    if language in BATCH_DRIVERS:
        check_programs([program], directory)
    else:
        check_program(program, directory)


def test_template_example_runs_on_node(tmp_path):
    output_directory = generate_example("template", tmp_path)
    script = 'import { Op, OpTexts } from "./ops.mjs"; console.log(OpTexts.get(Op.Relu))'
    process = run_tool(output_directory, "node", "--input-type=module", "--eval", script)
    assert process.stdout == 'ReLU "leaky"\n'
