"""Runs black on the lines that need it.

The built-in templates produce black's style, except that they never split a line. Declarations are
split here, since importing black is slow. black runs only if a line is still too long, and it does
not see the rows of large tables. Tests compare the result with black's own.
"""

import re

lazy from black import format_str
lazy from black.mode import Mode, TargetVersion

LINE_LENGTH = 88
# black never changes a comment, or a table row that has no brackets to split at.
_ROW = r"    [^\s()\[\]{}#][^()\[\]{}#\n]*,\n|    #.*\n"
_SHORT_MEMBER = rf"(?=.{{0,{LINE_LENGTH}}}\n)    [A-Za-z0-9_]+ = -?[0-9A-Fx]+\n"
_SHORT_ROW = rf"(?=.{{0,{LINE_LENGTH}}}\n)    [\w\"'][ -~]*,\n"
_STABLE_LINE = rf"(?:{_ROW}|{_SHORT_MEMBER}|{_SHORT_ROW})"
# The rows of a table between `fmt: off` and `fmt: on`, or consecutive stable lines.
_STABLE_BLOCK = re.compile(rf"(?m)(?<=\{{\n)(?:    .*\n)+(?=\}}\n# fmt: on\n)|^{_STABLE_LINE}+")
# A non-ASCII character can be two columns wide.
_LONG_LINE = re.compile(
    rf"(?m)^(?!\s*#)(?:.{{{LINE_LENGTH + 1}}}|(?=.*[^\0-\x7f]).{{{LINE_LENGTH // 2}}})"
)

_LONG = rf"(?m)^(?=[ -~]{{{LINE_LENGTH + 1},}}$)"
_LONG_TABLE = re.compile(
    rf"{_LONG}(\w+: (?:dict|list|set)\[)(.{{1,{LINE_LENGTH - 4}}})(\] = [\[{{])$"
)
_LONG_FUNCTION = re.compile(rf"{_LONG}(def \w+\()(\w+: [\w.]+)(\) -> [\w.]+(?: \| None)?:)$")


def run_black(source: str) -> str:
    # An explicit mode makes the result independent of pyproject.toml and of version inference.
    mode = Mode(target_versions={TargetVersion.PY39}, line_length=LINE_LENGTH)
    return format_str(source, mode=mode)


def format_builtin_output(source: str) -> str:
    """Return what `run_black` would for the output of the built-in template."""
    source = _LONG_FUNCTION.sub(r"\1\n    \2,\n\3", _LONG_TABLE.sub(r"\1\n    \2\n\3", source))
    if not _LONG_LINE.search(_STABLE_BLOCK.sub("", source)):
        return source
    placeholder = "opmap_rows_"
    while placeholder in source:
        placeholder += "_"
    blocks: list[str] = []

    def extract_block(match: re.Match[str]) -> str:
        # The first statement or row remains, so that the enclosing syntax stays valid.
        lines = match[0].splitlines(keepends=True)
        code_indexes = (index for index, line in enumerate(lines) if not line.startswith("    #"))
        kept_count = next(code_indexes, len(lines)) + 1
        if kept_count >= len(lines):
            return match[0]
        blocks.append("".join(lines[kept_count:]))
        return "".join(lines[:kept_count]) + f"    # {placeholder}{len(blocks) - 1}\n"

    skeleton = run_black(_STABLE_BLOCK.sub(extract_block, source))
    return re.sub(rf" *# {placeholder}(\d+)\n", lambda match: blocks[int(match[1])], skeleton)
