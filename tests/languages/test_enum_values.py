"""The scanned value of every member is the compiler's, and its binding compiles."""

import pytest

from generator.frontends import scan_source
from tests.languages import constant_cases as cases
from tests.languages.toolchains import RUNNERS
from tests.support import write_file


def format_java(expressions):
    calls = [f"{text}.id()" if style == "enum" else f"(long) {text}" for text, style in expressions]
    body = "".join(f"System.out.println({call});\n" for call in calls)
    return {"Main.java": f"class Main {{ public static void main(String[] a) {{\n{body}}} }}"}


def format_csharp(expressions):
    lines = (f"System.Console.WriteLine((decimal){text});\n" for text, _ in expressions)
    return {"Main.cs": "".join(lines)}


def format_typescript(expressions):
    body = "".join(f"console.log(String(ids.{text}));\n" for text, _ in expressions)
    return {"main.ts": f'import * as ids from "./ids.ts";\n{body}'}


def format_rust(expressions):
    values = [f"{text}.0" if "Newtype" in text else text for text, _ in expressions]
    body = "".join(f'println!("{{}}", {value} as i128);\n' for value in values)
    return {"main.rs": f'include!("ids.rs");\nfn main() {{\n{body}}}'}


def format_go(expressions):
    body = "".join(f"fmt.Println({text})\n" for text, _ in expressions)
    return {"main.go": f'package main\nimport "fmt"\ntype Foreign int8\nfunc main() {{\n{body}}}'}


@pytest.mark.parametrize(
    ("language", "file_name", "source", "format_program", "member_count"),
    [
        ("java", "Ids.java", cases.JAVA, format_java, 42),
        ("csharp", "Ids.cs", cases.CSHARP, format_csharp, 46),
        ("typescript", "ids.ts", cases.TYPESCRIPT, format_typescript, 29),
        ("rust", "ids.rs", cases.RUST, format_rust, 43),
        ("go", "ids.go", cases.GO, format_go, 31),
    ],
    ids=["java", "csharp", "typescript", "rust", "go"],
)
def test_values_match_compiler(tmp_path, language, file_name, source, format_program, member_count):
    file = write_file(tmp_path / file_name, source)
    members = [
        (member, enum.declaration.bindings[language][0])
        for enum in scan_source(file, file.read_bytes()).enums
        for member in enum.declaration.members
    ]
    assert len(members) == member_count
    unknown_names = [member.declared_name for member, _ in members if member.value is None]
    assert [name for name in unknown_names if not name.startswith("Unknown")] == []
    scanned = {
        (binding.members[member.declared_name], binding.style): member.value
        for member, binding in members
        if member.value is not None
    }
    for name, text in format_program(scanned).items():
        write_file(tmp_path / name, text)
    output = RUNNERS[language](tmp_path, strict=False)
    assert scanned == dict(zip(scanned, map(int, output.split()), strict=True))
