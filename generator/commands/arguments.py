"""The command line grammar."""

from argparse import SUPPRESS, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from functools import partial
from typing import Any

from generator import __version__
from generator.commands.pipeline import DEFAULT_SCHEMA

_EPILOG = """\
examples:
  opmap audit                         find drift in hand-written enums and tables
  opmap init                          create schema/ops.yaml
  opmap                               write its outputs
  opmap check                         fail if they are out of date
  opmap --out ../app/gen --only 'c/*' vendor a subset into another directory
  opmap verify ../app/gen             check vendored files without the schema
  opmap adopt src --schema new.yaml   convert hand-written tables to a schema

exit status: 0 success, 1 errors found, 2 invalid usage
"""


def parse_arguments(argv: Sequence[str] | None) -> tuple[str, dict[str, Any]]:
    """Return the command's name, and only those options that `argv` sets."""
    parser, command_parsers = _build_parsers()
    options = vars(parser.parse_args(argv))
    command = options.pop("command", None) or "generate"
    # The top-level parser accepts all options of `generate` before any command.
    supported = {action.dest for action in command_parsers[command]._actions}
    for name in sorted(options.keys() - supported):
        parser.error(f"`{command}` does not accept --{name.replace('_', '-')}")
    if options.get("update_baseline") and "baseline" not in options:
        parser.error("--update-baseline requires --baseline FILE")
    if options.keys() >= {"rewrite", "out"}:
        parser.error("--rewrite generates into the source files, so it does not accept --out")
    return command, options


def _create_parser(**settings: Any) -> ArgumentParser:
    # Without defaults, a subparser does not reset an option that precedes the command.
    return ArgumentParser(argument_default=SUPPRESS, allow_abbrev=False, **settings)


def _build_parsers() -> tuple[ArgumentParser, dict[str, ArgumentParser]]:
    paths, only, writing, tracked, reporting = (_create_parser(add_help=False) for _ in range(5))
    paths.add_argument("--schema", metavar="PATH", help=f"schema file (default: {DEFAULT_SCHEMA})")
    paths.add_argument("--out", metavar="DIR", help="output directory; overrides the `out` key")
    only.add_argument("--only", metavar="GLOB", action="append", help="select matching outputs")
    writing.add_argument("--force", action="store_true", help="overwrite or remove edited files")
    writing.add_argument(
        "--accept-breaking", action="store_true", help="record breaking changes in the lock"
    )
    writing.add_argument("--depfile", metavar="PATH", help="write a Make rule with the inputs")
    tracked.add_argument(
        "--tracked", action="store_true", help="fail if git does not track a generated file"
    )
    reporting.add_argument(
        "--format", choices=["text", "json"], help="json prints one object to stdout"
    )
    all_options = [paths, only, writing, tracked, reporting]

    parser = _create_parser(
        prog="opmap",
        description="Op and enum tables from one schema, checked and generated as code.",
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
        parents=all_options,
    )
    parser.add_argument("--version", action="version", version=f"opmap {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")

    def add_command(name: str, summary: str, *parents: ArgumentParser) -> ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=summary, parents=parents, allow_abbrev=False
        )

    add_command("generate", "write the outputs that changed (the default)", *all_options)
    add_command("check", "fail if an output is out of date", paths, only, tracked, reporting)
    verify = add_command("verify", "check files against their checksums", tracked, reporting)
    verify.add_argument("directories", metavar="DIR", nargs="*", default=["."])
    add_command("init", "write a small working schema", paths, reporting)
    adopt = add_command("adopt", "convert hand-written tables to a schema", paths, reporting)
    adopt.add_argument("files", metavar="FILE", nargs="+", help="a source file or a directory")
    _add_exclude_option(adopt)
    adopt.add_argument("--rewrite", action="store_true", help="turn the tables into regions")
    adopt.add_argument("--diff", action="store_true", help="print a patch, and write nothing")
    _add_audit_options(add_command("audit", "find drift in hand-written enums and tables"))
    add_command("json-schema", "print the JSON Schema for editors")
    add_command("cmake-dir", "print the directory that contains opmap.cmake")
    return parser, dict(commands.choices)


def _add_exclude_option(parser: ArgumentParser) -> None:
    text = "skip a gitignore pattern"
    parser.add_argument("--exclude", metavar="GLOB", action="append", default=SUPPRESS, help=text)


def _add_audit_options(parser: ArgumentParser) -> None:
    add_argument = partial(parser.add_argument, default=SUPPRESS)
    add_argument("paths", metavar="PATH", nargs="*", help="a file or a directory (default: .)")
    add_argument("--format", choices=["text", "json", "sarif"], help="json and sarif go to stdout")
    _add_exclude_option(parser)
    add_argument("--baseline", metavar="FILE", help="hide the findings that FILE lists")
    add_argument("--update-baseline", action="store_true", help="record all findings in FILE")
