"""Compiles and runs Rust, TypeScript, Java, C# and Go programs, without network access.

Each `run_*` function builds the language's source files in `directory`, runs the program and
returns its standard output. Warnings are errors unless `strict` is false.
"""

import os

from tests.support import run_command, write_file
from tools.dotnet import prepare_csharp_build

# These programs run for a moment, so start-up time matters and peak speed does not.
_JVM_FLAGS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
_ENVIRONMENT = {
    "CGO_ENABLED": "0",
    "GOFLAGS": "-buildvcs=false",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "DOTNET_TieredPGO": "0",
}


def run_tool(directory, *command, **options):
    """Run a compiler, formatter or program in `directory`."""
    return run_command(*command, cwd=directory, env=os.environ | _ENVIRONMENT, **options)


def run_rust(directory, *flags, strict=True):
    """The crate root is `main.rs`. clippy-driver is rustc with clippy's lints."""
    compiler = ["clippy-driver", "-Dwarnings"] if strict else ["rustc", "-Awarnings"]
    run_tool(
        directory, *compiler, "--edition=2024", "-Cprefer-dynamic", "-Crpath", *flags, "main.rs"
    )
    return run_tool(directory, directory / "main").stdout


def run_typescript(directory, *flags, strict=True):
    """The entry point is `main.ts`.

    If `strict`, Node.js runs the sources as they are, which rules out `enum` and `namespace`.
    Otherwise it runs the output of tsc.
    """
    write_file(directory / "package.json", '{"type": "module"}\n')
    options = ["--target", "esnext", "--module", "nodenext", "--skipLibCheck", "--strict"]
    options += ["--rewriteRelativeImportExtensions", *flags]
    options += ["--noEmit", "--erasableSyntaxOnly"] if strict else ["--outDir", "build"]
    run_tool(directory, "tsc", *options, "main.ts")
    return run_tool(directory, "node", "main.ts" if strict else "build/main.js").stdout


def run_java(directory, *flags, strict=True):
    """The entry point is the class `Main`, in no package."""
    options = [*(f"-J{flag}" for flag in _JVM_FLAGS), "-encoding", "UTF-8", "-d", "classes"]
    options += ["-Xlint:all", "-Werror"] if strict else ["-nowarn"]
    run_tool(directory, "javac", *options, *flags, *sorted(directory.rglob("*.java")))
    options = [*_JVM_FLAGS, "-Dstdout.encoding=UTF-8", "-cp", "classes"]
    return run_tool(directory, "java", *options, "Main").stdout


def run_csharp(directory, *flags, strict=True):
    options = ["-warnaserror", "-warn:9999"] if strict else ["-warn:0"]
    run_tool(directory, *prepare_csharp_build(directory), *options, *flags)
    return run_tool(directory, "dotnet", "main.dll").stdout


def run_go(directory, *flags, strict=True):
    """`directory` is package `main` of the module `example`; subdirectories are its packages."""
    write_file(directory / "go.mod", "module example\n\ngo 1.26\n")
    if strict:
        run_tool(directory, "go", "vet", "./...")
    return run_tool(directory, "go", "run", *flags, ".").stdout


RUNNERS = {
    "rust": run_rust,
    "typescript": run_typescript,
    "java": run_java,
    "csharp": run_csharp,
    "go": run_go,
}
