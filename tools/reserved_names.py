"""Update the lists of identifiers that C and C++ toolchains reserve.

Needs the compilers that `.ci/run` installs. Names are only ever added: removing one would
rename a member in users' generated code.
"""

import re
import subprocess
from pathlib import Path

from clang import cindex

LIST_DIRECTORY = Path(__file__).parent.parent / "generator/backends/c/reserved"
C_HEADERS = """assert ctype errno fenv float inttypes limits locale math setjmp signal stdarg
stddef stdint stdio stdlib string time wchar wctype"""
C_ONLY_HEADERS = "complex iso646 stdalign stdbool stdnoreturn"
CPP_HEADERS = "atomic optional stdexcept string string_view"
UNIX_COMPILERS = ["gcc", "clang", "arm-none-eabi-gcc", "s390x-linux-gnu-gcc"]
WINDOWS_COMPILER = "x86_64-w64-mingw32-gcc"
TARGETS = """i686-linux-gnu aarch64-linux-android arm64-apple-macos mips-linux-gnu riscv64
powerpc64-linux-gnu sparc-sun-solaris hexagon wasm32"""


def format_includes(names: str, suffix: str = ".h") -> str:
    return "".join(f"#include <{name}{suffix}>\n" for name in names.split())


def list_macros(source: str, *command: str) -> tuple[set[str], set[str]]:
    """Return the object-like and the function-like macros defined after `source`."""
    definitions = subprocess.check_output([*command, "-dM", "-E", "-"], input=source, text=True)
    matches = re.findall(r"^#define (\w+)(\(?)(.*)", definitions, re.MULTILINE)
    # A macro such as `GetObject` -> `GetObjectA` is harmless: it renames all uses consistently.
    object_like = {
        name for name, parenthesis, body in matches if not parenthesis and "_AW(" not in body
    }
    return object_like, {name for name, parenthesis, _ in matches if parenthesis}


def list_declarations(source: str) -> set[str]:
    unit = cindex.Index.create().parse("all.c", ["-D_GNU_SOURCE"], [("all.c", source)])
    return {cursor.spelling for cursor in unit.cursor.get_children()}


def extend_list(file: str, names: set[str]) -> None:
    path = LIST_DIRECTORY / file
    # Names with two leading underscores are always escaped, so they need no entry.
    identifiers = {name for name in names if name.isidentifier() and not name.startswith("__")}
    path.write_text("\n".join(sorted(identifiers.union(path.read_text().split()))) + "\n")


def main() -> None:
    c, cpp = format_includes(C_HEADERS), format_includes(CPP_HEADERS, "")
    results = [
        list_macros(c + cpp, compiler, "-xc++", "-std=gnu++20") for compiler in UNIX_COMPILERS
    ]
    results.append(list_macros(c + format_includes(C_ONLY_HEADERS), "gcc", "-xc"))
    results += [list_macros("", "clang", "-xc", f"--target={target}") for target in TARGETS.split()]
    portable_macros = set().union(*(object_like for object_like, _ in results))
    windows, windows_function_like = list_macros(
        format_includes("windows") + c + cpp, WINDOWS_COMPILER, "-xc++", "-std=gnu++20"
    )
    extend_list("macros.txt", portable_macros)
    extend_list("windows.txt", windows - portable_macros)
    extend_list(
        "calls.txt", windows_function_like.union(*(function_like for _, function_like in results))
    )
    extend_list("globals.txt", list_declarations(c) | {"main", "std"})


if __name__ == "__main__":
    main()
