"""Runs each language's standard formatter over a directory."""

from tests.languages.toolchains import run_tool

# The extension and the command. The options are not the defaults, where the formatter has any.
FORMATTERS = {
    "rust": (".rs", "rustfmt --edition 2024 --config max_width=60,hard_tabs=true"),
    "typescript": (".ts", "prettier --write --print-width 60 --single-quote --use-tabs"),
    "go": (".go", "gofmt -s -w"),
}


def format_tree(language, directory):
    extension, command = FORMATTERS[language]
    paths = sorted(directory.rglob(f"*{extension}"))
    assert paths, f"`{directory}` has no {extension} file"
    run_tool(directory, *command.split(), *paths)
