"""The strict mode of each runner accepts a clean program and rejects one with a warning."""

import pytest

from tests.languages.toolchains import RUNNERS
from tests.support import write_file

# The file name, a program with a placeholder, a statement that causes a warning, and its message.
PROGRAMS = {
    "rust": ("main.rs", 'fn main() { println!("é"); @ }', "return;", "needless_return"),
    "typescript": ("main.ts", 'console.log("é"); @', "function f(x) {}", "TS7006"),
    "java": (
        "Main.java",
        'class Main { public static void main(String[] a) { System.out.println("é"); @ } }',
        "int x = (int) 1;",
        "redundant cast",
    ),
    "csharp": ("Main.cs", 'System.Console.WriteLine("é"); @', "string s = null;", "CS8600"),
    "go": (
        "main.go",
        'package main\nimport "fmt"\nfunc main() { fmt.Println("é"); @ }',
        'fmt.Printf("%d", "x")',
        "wrong type",
    ),
}


@pytest.mark.parametrize("language", RUNNERS)
def test_strict_mode_treats_warnings_as_errors(tmp_path, language):
    file_name, program, statement, message = PROGRAMS[language]
    write_file(tmp_path / file_name, program.replace("@", ""))
    assert RUNNERS[language](tmp_path) == "é\n"
    write_file(tmp_path / file_name, program.replace("@", statement))
    with pytest.raises(AssertionError, match=message):
        RUNNERS[language](tmp_path)
