"""C# outputs: enums in a namespace, and functions in a static class with the name of the file."""

import html
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import override

from generator.backends.comments import wrap_comment
from generator.backends.hashing.code_units import CodeUnitIndex
from generator.backends.output_file import OutputFile
from generator.backends.planner import (
    CodeFunction,
    CodeType,
    Details,
    EnumOrigin,
    FileTarget,
    FileView,
    FunctionView,
    Search,
    TableView,
    plan_file,
)
from generator.backends.planner.regions import require_class, require_import
from generator.diagnostics import DiagnosticList
from generator.ir import IntType, Member, Model, Output

_KEYWORDS = """_ __arglist __makeref __reftype __refvalue abstract as base bool break byte case
catch char checked class const continue decimal default delegate do double else enum event explicit
extern false finally fixed float for foreach goto if implicit in int interface internal is lock long
namespace new null object operator out override params private protected public readonly ref return
sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint
ulong unchecked unsafe ushort using value__ virtual void volatile while"""
# Contextual keywords that cannot name a type, and the members that every class or record has.
_RESERVED = """async dynamic extension file global nameof partial record required scoped var System
Clone Deconstruct Equals Finalize GetHashCode GetType Main MemberwiseClone PrintMembers
ReferenceEquals ToString"""
_INTEGER_NAMES = frozendict({8: "sbyte byte", 16: "short ushort", 32: "int uint", 64: "long ulong"})
# The JIT does not optimize a much larger switch, and the compiler's time grows steeply.
_MAX_SWITCH_KEYS = 500
# Longer keys are compared faster by the vector instructions of `==`.
_MAX_UNROLLED_LENGTH = 40
_COLLECTIONS = "System.Collections.Generic"


def plan_files(model: Model, output: Output, diagnostics: DiagnosticList) -> list[OutputFile]:
    return plan_file(CSharpTarget(model, output, diagnostics))


class CSharpTarget(FileTarget):
    keywords = frozenset(_KEYWORDS.split())
    reserved_names = frozenset(_RESERVED.split())
    scalar_names = frozendict(
        bool="bool", float="double", size="int", string="string", symbol="object"
    )
    integer_types = frozendict(
        (name, IntType(bits, signed))
        for bits, names in _INTEGER_NAMES.items()
        for name, signed in zip(names.split(), (True, False), strict=True)
    )
    list_format = f"{_COLLECTIONS}.IReadOnlyList<{{}}>"
    sequence_format = "System.ReadOnlySpan<{}>"
    function_case = field_case = table_case = "pascal"
    helper_case = "pascal"
    string_hash = "code units"

    @override
    def import_enum(self, name: str, origin: EnumOrigin | None) -> str | None:
        # The binding of a hand-written enum includes its namespace.
        if origin is None or origin.output is None:
            return ""
        is_visible = self.output.namespace[: len(origin.namespace)] == origin.namespace
        classes = origin.output.enclosing_classes
        scope = (*(() if is_visible else origin.namespace), *classes)
        return f"{self._format_namespace(scope)}." if scope else ""

    def _format_namespace(self, namespace: Sequence[str]) -> str:
        return ".".join(map(self.escape_identifier, namespace))

    @override
    def escape_member_name(self, name: str) -> str:
        return self.escape_identifier(name)

    @override
    def format_nullable_type(self, name: str) -> str:
        return f"{name}?"

    @override
    def format_number(self, type_: CodeType, number: int | float) -> str:
        suffix = {"float": "f", "decimal": "m"}.get(type_.name, "")
        return super().format_number(type_, number) + suffix

    @override
    def format_enum_id(self, type_: CodeType, number: int) -> str:
        return f"({type_})({number})" if number < 0 else f"({type_}){number}"

    @override
    def format_list(self, type_: CodeType, items: Sequence[str]) -> str:
        if not items:
            return f"System.Array.Empty<{type_.element}>()"
        return f"new {type_.element}[] {{ {', '.join(items)} }}"

    @override
    def format_dtype_test(self, parameter: str, dtypes: Sequence[str]) -> str:
        tests = "".join(f" && {parameter}[{index}] == {item}" for index, item in enumerate(dtypes))
        return f"{parameter}.IsEmpty || ({parameter}.Length == {len(dtypes)}{tests})"

    @override
    def format_doc(self, text: str) -> list[str]:
        lines = [html.escape(line, quote=False) for line in wrap_comment(text)]
        if len(lines) < 2:
            return [f"/// <summary>{line}</summary>" for line in lines]
        return [f"/// {line}".rstrip() for line in ("<summary>", *lines, "</summary>")]

    @override
    def format_member_doc(self, member: Member) -> list[str]:
        lines = self.format_doc(member.doc)
        if member.deprecated:
            message = self.get_scalar_type("string").format_literal(member.deprecated)
            return [*lines, f"[System.Obsolete({message})]"]
        return lines if member.deprecated is None else [*lines, "[System.Obsolete]"]

    @override
    def choose_search(self, function: CodeFunction) -> Search:
        # A switch would allocate a list on each call.
        is_large = len(function.query.entries) > _MAX_SWITCH_KEYS
        return "map" if is_large or function.result_type.has_kind("list") else "switch"

    @override
    def describe_function(self, view: FunctionView) -> Details:
        lowered = view.lowered
        parameters = [f"{type_} {name}" for name, type_ in lowered.parameters.values()]
        if view.is_optional:
            attribute = self._format_out_attribute(lowered.result_type)
            parameters.append(f"{attribute}out {lowered.result_type} {lowered.locals.result}")
        has_break = any(
            case.is_conditional or any(branch.result is None for branch in case.branches)
            for case in view.cases
        )
        return {"parameters": ", ".join(parameters), "has_break": has_break}

    @override
    def describe_table(self, view: TableView) -> Details:
        index = view.hash and view.hash.key_index
        return {
            "slot_type": view.hash and self.get_integer_type(view.hash.slot_type),
            "compares_words": isinstance(index, CodeUnitIndex)
            and index.max_length <= _MAX_UNROLLED_LENGTH,
            "out_attribute": self._format_out_attribute(view.value_type),
        }

    def _format_out_attribute(self, type_: CodeType) -> str:
        is_own_struct = type_.kind == "record" and type_.is_generated
        is_value_type = is_own_struct or type_.kind in ("bool", "int", "float", "enum")
        return "" if is_value_type else "[System.Diagnostics.CodeAnalysis.MaybeNullWhen(false)] "

    @override
    def describe_file(self, view: FileView) -> Details:
        require_class(self.output)
        for item in self.output.imports:
            require_import(self.output, item.removeprefix("static "), f"using {item};")
        # `Ops.g.cs` is the usual name of a generated part of the class `Ops`.
        stem = PurePosixPath(self.output.path).name.partition(".")[0]
        class_name = self.escape_type_name(re.sub(r"\W", "_", stem) or "_")
        return {
            "namespace": self._format_namespace(self.output.namespace),
            "imports": sorted(self.output.imports),
            # A class cannot have the name of an enum beside it, or of one of its members.
            "class_name": self.scope.make_unique(f"{class_name}Functions")
            if class_name in self.scope
            else class_name,
        }
