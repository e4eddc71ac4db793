"""Protects generated code from formatters, or else runs the one that the schema selects."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
lazy import subprocess

from generator.diagnostics import Location, format_path, make_error
from generator.markers import Host, convert_newlines, parse_host
from generator.markers.syntax import Syntax
from generator.output import checksum
from generator.output.regions import body

_TIMEOUT_SECONDS = 120
# A formatter may change its own output again.
_MAX_PASSES = 4


class FormatterCommand(NamedTuple):
    # Formats stdin to stdout. The last argument is completed with the path that selects the style.
    arguments: tuple[str, ...]
    config_names: tuple[str, ...]


_COMMANDS = frozendict(
    {
        "clang-format": FormatterCommand(
            ("clang-format", "--style=file", "--assume-filename="),
            (".clang-format", "_clang-format"),
        ),
        "black": FormatterCommand(
            ("black", "--quiet", "-", "--stdin-filename="), ("pyproject.toml",)
        ),
        "ruff": FormatterCommand(
            ("ruff", "format", "--no-cache", "--stdin-filename="),
            (".ruff.toml", "ruff.toml", "pyproject.toml"),
        ),
    }
)


class Formatter(NamedTuple):
    name: str
    # The output in the schema, and its file.
    location: Location
    path: Path

    def find_config_files(self) -> list[Path]:
        names = _COMMANDS[self.name].config_names
        directories = Path(self._absolute_path).parents
        candidates = (directory / name for directory in directories for name in names)
        return [path for path in candidates if os.path.isfile(path)]

    def format_file(self, content: bytes, relative_path: str) -> bytes:
        """Format a generated file, and update its checksum."""
        content = checksum.normalize_content(self._format_until_stable(content))
        if not checksum.has_path_digest(content):
            raise self._make_error("split the checksum line")
        return checksum.insert_checksum(content, relative_path)

    def format_regions(self, host: Host, bodies: dict[str, str]) -> dict[str, str]:
        """Format `bodies` in the context of `host`. Changes outside them are discarded."""
        filled = host.encoding.decode(host.replace_bodies(bodies))
        content = self._format_until_stable(filled.encode(errors="surrogateescape"))
        formatted = parse_host(host.path, content, host.syntax)
        results = {}
        for name in bodies:
            code = formatted.get_body(name)
            old_indent = formatted.regions[name].indent
            indent = host.regions[name].indent
            if old_indent != indent:
                code = re.sub(rf"(?m)^{old_indent}(?=.)", indent, code)
            results[name] = body.insert_checksum(host, name, code)
        return results

    @property
    def _absolute_path(self) -> str:
        return os.path.abspath(self.path)

    def _format_until_stable(self, content: bytes) -> bytes:
        for _ in range(_MAX_PASSES):
            previous = content
            content = self._run_formatter(content)
            if content == previous:
                break
        return content

    def _run_formatter(self, content: bytes) -> bytes:
        *arguments, path_option = _COMMANDS[self.name].arguments
        try:
            process = subprocess.run(
                [*arguments, path_option + self._absolute_path],
                input=content,
                capture_output=True,
                timeout=_TIMEOUT_SECONDS,
            )
        except OSError as error:
            message = f"cannot run formatter `{self.name}`: {error.strerror}"
            hint = f"install `{self.name}` on the PATH, or remove the key `formatter`"
            raise make_error(self.location, "formatter", message, hint) from None
        except subprocess.TimeoutExpired:
            raise self._make_error(f"timed out after {_TIMEOUT_SECONDS} seconds") from None
        if process.returncode:
            raise self._make_error(f"failed: {process.stderr.decode(errors='replace').strip()}")
        # clang-format prints nothing for a file that `.clang-format-ignore` lists.
        return process.stdout or content

    def _make_error(self, problem: str) -> Exception:
        message = f"formatter `{self.name}` on `{format_path(self.path)}` {problem}"
        hint = "correct the file or the formatter's configuration, or remove the key `formatter`"
        return make_error(self.location, "formatter", message, hint)


def guard_file(text: str, syntax: Syntax, has_user_template: bool) -> str:
    """Turn formatters off for a generated file, below its license notice if that is safe."""
    guard = syntax.guard
    # A user's Markdown may have to start with its front matter.
    if guard is None or (has_user_template and not guard.is_open_ended):
        return text
    off = syntax.format_comment(guard.off)
    text = remove_guards(text, syntax)
    if not guard.is_open_ended:
        return f"{off}\n{text}\n{syntax.format_comment(guard.on)}\n"

    def precedes_notice(line: str) -> bool:
        return syntax.is_comment_line(line) and checksum.NOTICE_PREFIX not in line

    lines = text.split("\n")
    head = list(takewhile(precedes_notice, lines))
    is_wrapped = guard.comment_width and any(len(line) > guard.comment_width for line in head)
    lines.insert(0 if is_wrapped else len(head), off)
    return "\n".join(lines)


def guard_regions(host: Host, codes: Mapping[str, str]) -> dict[str, str]:
    """Enclose each region's code in guards. The last is omitted where formatters stay off."""
    syntax = host.syntax
    if syntax.guard is None:
        return dict(codes)
    off, on = syntax.format_comment(syntax.guard.off), syntax.format_comment(syntax.guard.on)
    open_names = set(_find_open_regions(host, off, on))
    return {
        name: f"{off}\n{code}" if name in open_names else f"{off}\n{code}{on}\n"
        for name, code in codes.items()
    }


def _find_open_regions(host: Host, off: str, on: str) -> Iterator[str]:
    """Yield the regions that the hand-written text guards, or that another guard follows.

    If no statement is between `on` and the next `off`, ruff moves that `off` up to the `on`,
    across any marker.
    """
    syntax = host.syntax
    names = {item.location.line: name for name, item in host.regions.items()}
    lines = convert_newlines(host.mask_regions(host.regions)).split("\n")
    is_movable = syntax.guard is not None and syntax.guard.is_movable
    is_off = False
    previous_line = ""
    adjacent_name = None
    for number, line in enumerate(map(str.strip, lines), 1):
        name = names.get(number)
        if (
            name
            and adjacent_name
            and host.regions[name].indent != host.regions[adjacent_name].indent
        ):
            adjacent_name = None
        if (name or line == off) and adjacent_name and is_movable:
            yield adjacent_name
        if name and is_off:
            yield name
        if line in (off, on):
            is_off = line == off and not (is_movable and previous_line == on)
        if name or (line and not syntax.is_comment_line(line)):
            adjacent_name = name
        previous_line = line


def remove_guards(text: str, syntax: Syntax) -> str:
    """Guards do not nest, so an inner pair would end the outer one."""
    if syntax.guard is None or syntax.guard.on not in text:
        return text
    comments = (re.escape(syntax.format_comment(text)) for text in syntax.guard[:2])
    return re.sub(rf"(?m)^ *(?:{'|'.join(comments)})\n", "", text)
