"""Go outputs. gofmt cannot be turned off, so they are written exactly as it formats them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple, override

from generator.backends.comments import COMMENT_WIDTH, wrap_comment
from generator.backends.output_file import OutputFile
from generator.backends.planner import (
    CodeType,
    Details,
    EnumOrigin,
    EnumView,
    FileTarget,
    FileView,
    FunctionView,
    TableView,
    plan_file,
)
from generator.backends.planner.regions import require_import
from generator.backends.planner.text import quote_utf8
from generator.diagnostics import DiagnosticList
from generator.ir import IntType, Member, Model, Output

_KEYWORDS = """_ break case chan const continue default defer else fallthrough for func go goto if
import interface map package range return select struct switch type var"""
_INTEGER_TYPES = frozendict(
    {
        str(type_): type_
        for bits in (8, 16, 32, 64)
        for type_ in (IntType(bits), IntType(bits, False))
    }
    | {"int": IntType(64), "uint": IntType(64, False), "byte": IntType(8, False)}
)
_PREDECLARED = (
    "any append bool false float64 fmt init len main min new nil panic string strings true"
)
# A member `COUNT`, `NAME` or `VALID` of `Op` already has the name `OpCount` and so on.
_CONVENTIONAL_NAMES = frozendict(
    name="name_of_{}", parse="parse_{}", valid="is_valid_{}", count="count_of_{}"
)
_ZERO_VALUES = frozendict(bool="false", int="0", float="0", string='""', list="nil")
# gofmt aligns the values of a map literal by another rule if a key has more bytes.
_MAX_ALIGNED_KEY_SIZE = 40


class Line(NamedTuple):
    comment: Sequence[str]
    text: str


def plan_files(model: Model, output: Output, diagnostics: DiagnosticList) -> list[OutputFile]:
    return plan_file(GoTarget(model, output, diagnostics))


class GoTarget(FileTarget):
    keywords = frozenset(_KEYWORDS.split())
    reserved_names = frozenset((*_PREDECLARED.split(), *_INTEGER_TYPES))
    scalar_names = frozendict(
        bool="bool", float="float64", size="int", string="string", symbol="any"
    )
    integer_types = _INTEGER_TYPES
    list_format = sequence_format = "[]{}"
    null_literal = "nil"
    import_example = "example.com/its/package"
    function_case = field_case = "pascal"
    table_case = "camel"
    has_scoped_members = False
    string_hash = "words"

    @override
    def shares_scope(self, other: Output) -> bool:
        return PurePosixPath(other.path).parent == PurePosixPath(self.output.path).parent

    @override
    def import_enum(self, name: str, origin: EnumOrigin | None) -> str | None:
        if origin is None or origin.path.parent == PurePosixPath(self.output.path).parent:
            return ""
        directory = origin.path.parent.name
        package = self._get_package(origin.output) if origin.output else "".join(origin.namespace)
        package = package or directory
        is_imported = any(
            item.rpartition("/")[2] in (package, directory) for item in self.output.imports
        )
        return f"{package}." if is_imported or self.output.region else None

    def _get_package(self, output: Output) -> str:
        directory = PurePosixPath(output.path).parent
        siblings = [other for other in self.peers if PurePosixPath(other.path).parent == directory]
        namespace = next(filter(None, (other.namespace for other in (output, *siblings))), ())
        name = (
            namespace[-1] if namespace else directory.name or PurePosixPath(siblings[0].path).stem
        )
        return self.escape_identifier(re.sub(r"\W", "_", name))

    @override
    def format_conventional_name(self, stem: str, kind: str) -> str:
        return _CONVENTIONAL_NAMES[kind].format(stem)

    @override
    def format_string(self, type_: CodeType, text: str) -> str:
        return quote_utf8(text, "\\u{:04x}".format)

    @override
    def format_list(self, type_: CodeType, items: Sequence[str]) -> str:
        return f"{type_}{{{', '.join(items)}}}"

    @override
    def format_record(self, type_: CodeType, cells: Mapping[str, str]) -> str:
        return f"{type_}{{{', '.join(f'{name}: {cell}' for name, cell in cells.items())}}}"

    @override
    def format_dtype_test(self, parameter: str, dtypes: Sequence[str]) -> str:
        tests = "".join(f" && {parameter}[{index}] == {item}" for index, item in enumerate(dtypes))
        return f"len({parameter}) == 0 || len({parameter}) == {len(dtypes)}{tests}"

    @override
    def format_comment(self, text: str, width: int = COMMENT_WIDTH) -> list[str]:
        # These would be a build constraint, or else a malformed one for `go vet`.
        text = text.replace("+build", "+ build").replace("go:build", "go: build")
        return super().format_comment(text, width)

    @override
    def format_doc(self, text: str) -> list[str]:
        """Write one paragraph without markup, which gofmt would rearrange."""
        text = text.replace("``", "\u201c").replace("''", "\u201d").replace("]:", "] :")
        lines = (" ".join(line.split()) for line in wrap_comment(text))
        return self.format_comment("\n".join(filter(None, lines)))

    @override
    def format_member_doc(self, member: Member) -> list[str]:
        lines = self.format_doc(member.doc)
        if member.deprecated is None:
            return lines
        notice = self.format_doc(f"Deprecated: {member.deprecated or 'do not use.'}")
        return [*lines, "//", *notice] if lines else notice

    @override
    def describe_enum(self, view: EnumView) -> Details:
        members = [*view.members, *view.aliases]
        rows = [(item.doc, item.name, f"{view.name} = {item.value}") for item in members]
        return {"lines": list(_align_columns(rows))}

    @override
    def describe_table(self, view: TableView) -> Details:
        if view.hash:
            return {}
        # `gofmt -s` removes the type of a composite value.
        prefix = view.value_type.name * (view.value_type.kind in ("list", "record"))
        rows = [
            (item.comment, f"{item.key}:", f"{item.value.removeprefix(prefix)},")
            for item in view.items
        ]
        if any(len(item.key.encode()) > _MAX_ALIGNED_KEY_SIZE for item in view.items):
            # A blank line ends the alignment.
            rows[1:] = ((["", *comment], key, value) for comment, key, value in rows[1:])
        return {"lines": list(_align_columns(rows))}

    @override
    def describe_function(self, view: FunctionView) -> Details:
        type_, parameters = view.lowered.result_type, view.lowered.parameters.values()
        is_numeric = type_.kind == "enum" and type_.enum is not None and type_.enum.has_ids
        zero = f"{type_}{{}}" if type_.kind == "record" else f"*new({type_})"
        return {
            "parameters": ", ".join(f"{name} {type_}" for name, type_ in parameters),
            "zero": "0" if is_numeric else _ZERO_VALUES.get(type_.kind, zero),
        }

    @override
    def describe_file(self, view: FileView) -> Details:
        packages = set(self.output.imports)
        for function in view.functions:
            packages |= {"strings"} if function.body in ("flags_name", "flags_parse") else set()
            packages |= {"fmt" for step in function.lowered.miss if step.kind == "abort"}
        for path in sorted(packages):
            require_import(self.output, f'"{path}"', f'import "{path}"')
        fields = {record.name: _align_fields(record) for record in view.records}
        package = self._get_package(self.output)
        return {"package": package, "imports": sorted(packages), "fields": fields}


def _align_fields(record: CodeType) -> list[Line]:
    return list(_align_columns([((), name, type_.name) for name, type_ in record.fields.items()]))


def _align_columns(rows: Sequence[tuple[Sequence[str], str, str]]) -> Iterator[Line]:
    """Pad the first column as gofmt does: equally within each run of lines without a comment."""
    starts = [index for index, row in enumerate(rows) if index == 0 or row[0]]
    for start, stop in zip(starts, [*starts[1:], len(rows)], strict=False):
        width = max(len(first) for _, first, _ in rows[start:stop])
        for comment, first, second in rows[start:stop]:
            yield Line(comment, f"{first:{width}} {second}")
