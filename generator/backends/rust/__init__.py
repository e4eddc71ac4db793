"""Rust outputs: safe code that needs only `core`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import override

from generator.backends.comments import COMMENT_WIDTH, wrap_comment
from generator.backends.lowering import ScalarName
from generator.backends.lowering.layout import find_missed_members, needs_default_case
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
from generator.backends.planner.text import convert_case, quote_utf8
from generator.diagnostics import DiagnosticList, make_error
from generator.ir import (
    NULL_SYMBOL,
    Enum,
    EnumBinding,
    Function,
    IntType,
    Member,
    Model,
    Output,
    Symbol,
)

_KEYWORDS = """_ abstract as async await become box break const continue crate do dyn else enum
extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref
return self Self static struct super trait true try type typeof unsafe unsized use virtual where
while yield"""
_INTEGER_TYPES = frozendict(
    {f"{sign}{bits}": IntType(bits, sign == "i") for bits in (8, 16, 32, 64) for sign in "iu"}
    | {"isize": IntType(64), "usize": IntType(64, signed=False)}
)
_PRELUDE = "Option Some None Ok Err From TryFrom core bool str f32 f64 main"
_FLAG_METHODS = frozenset(("bits", "contains", "from_bits_retain"))
# The variables of the helper code. A pattern with the name of a table would refer to the table.
_LOCAL_NAME = re.compile(
    r"bytes|difference|flag|formatter|hash|key|known|length|offset|other|row|source|text|value|word\d*"
)
_STRING = "&'static str"
# Markdown that starts a list, a quotation, a heading or a code block, which would be a doctest.
_BLOCK_MARKER = re.compile(r"^(\d*)([-+*>#~`=|]|(?<=\d)[.)])")


def plan_files(model: Model, output: Output, diagnostics: DiagnosticList) -> list[OutputFile]:
    return plan_file(RustTarget(model, output, diagnostics))


class RustTarget(FileTarget):
    keywords = frozenset(_KEYWORDS.split())
    reserved_names = frozenset((*_PRELUDE.split(), *_INTEGER_TYPES))
    scalar_names = frozendict(bool="bool", float="f64", size="usize", string=_STRING, symbol="_")
    integer_types = _INTEGER_TYPES
    list_format = "&'static [{}]"
    sequence_format = "&[{}]"
    import_example = "crate::its_module::{}"
    separator = "::"
    function_case = field_case = helper_case = "snake"
    has_open_enums = False
    string_hash = "words"

    def __init__(self, model: Model, output: Output, diagnostics: DiagnosticList) -> None:
        super().__init__(model, output, diagnostics)
        self._imports = set(output.imports)
        # Without an allocator, the text of several flags is a value that implements `Display`.
        self._names_type = convert_case(f"{output.region or ''}_flag_names", "pascal").lstrip(
            "0123456789_"
        )

    @override
    def import_enum(self, name: str, origin: EnumOrigin | None) -> str | None:
        path = PurePosixPath(self.output.path)
        if origin is None or origin.path.parent != path.parent:
            return "" if self.output.region else None
        roots = ("lib", "main", "mod")
        module = "" if origin.path.stem in roots else f"{origin.path.stem}::"
        prefix = ("self::" if path.stem in roots else "super::") + module
        if self.output.region:
            return prefix
        self._imports.add(prefix + name)
        return ""

    @override
    def can_refer_to(self, enum: Enum, binding: EnumBinding) -> bool:
        # Only a `bitflags!` type has the operators that flags need.
        return binding.style == "object" if enum.flags else binding.style != "constants"

    @override
    def escape_member_name(self, name: str) -> str:
        return self.escape_identifier(name, _FLAG_METHODS)

    @override
    def escape_field_name(self, name: str) -> str:
        return self.escape_identifier(name)

    @override
    def get_function_name(self, function: Function) -> str:
        name = super().get_function_name(function)
        return (
            f"{name}_" if function in self.output.tables and _LOCAL_NAME.fullmatch(name) else name
        )

    @override
    def get_member_case(self, enum: Enum) -> str:
        return "upper" if enum.flags else "pascal"

    @override
    def get_scalar_type(self, name: ScalarName) -> CodeType:
        if name == "owned string":
            return CodeType(self._names_type, "string", self)
        return super().get_scalar_type(name)

    @override
    def format_nullable_type(self, name: str) -> str:
        return f"Option<{name}>"

    @override
    def format_enum_id(self, type_: CodeType, number: int) -> str:
        return f"{type_}::from_bits_retain({number})"

    @override
    def format_string(self, type_: CodeType, text: str) -> str:
        literal = quote_utf8(text, "\\u{{{:x}}}".format)
        return f"{type_}::from({literal})" if type_.name == self._names_type else literal

    @override
    def format_symbol(self, type_: CodeType, symbol: Symbol) -> str:
        if type_.name in ("_", "Option<_>"):
            message = f"the symbols of {self.output.path} have no Rust type"
            hint = "give the function a `type`, or the column a type in the function's `columns`"
            raise make_error(self.output.location, "signature", message, hint)
        if symbol == NULL_SYMBOL:
            return "None"
        if type_.name == self._names_type:
            return f"{type_}::from({symbol.name})"
        return f"Some({symbol.name})" if type_.is_nullable else symbol.name

    @override
    def format_list(self, type_: CodeType, items: Sequence[str]) -> str:
        return f"&[{', '.join(items)}]"

    @override
    def format_record(self, type_: CodeType, cells: Mapping[str, str]) -> str:
        return f"{type_} {{ {', '.join(f'{name}: {cell}' for name, cell in cells.items())} }}"

    @override
    def format_dtype_test(self, parameter: str, dtypes: Sequence[str]) -> str:
        return f"matches!({parameter}, [] | [{', '.join(dtypes)}])"

    @override
    def format_comment(self, text: str, width: int = COMMENT_WIDTH) -> list[str]:
        # rustfmt takes this for the end of a block comment, and removes the blank line after it.
        return super().format_comment(text.replace("*/", "*\\/"), width)

    @override
    def format_doc(self, text: str) -> list[str]:
        lines = (_BLOCK_MARKER.sub(r"\1\\\2", line.strip()) for line in wrap_comment(text))
        return [f"/// {re.sub(r'[<\[]', r'\\\g<0>', line)}".rstrip() for line in lines]

    @override
    def format_member_doc(self, member: Member) -> list[str]:
        lines = self.format_doc(member.doc)
        if member.deprecated:
            note = self.get_scalar_type("string").format_literal(member.deprecated)
            return [*lines, f"#[deprecated(note = {note})]"]
        return lines if member.deprecated is None else [*lines, "#[deprecated]"]

    @override
    def describe_enum(self, view: EnumView) -> Details:
        members, aliases = ([item.name for item in items] for items in (view.members, view.aliases))
        if view.enum.flags:
            lints = _find_case_lints(types=[view.name])
            return {"lints": lints, "impl_lints": _find_case_lints(constants=members + aliases)}
        lints = ["clippy::enum_variant_names", *_find_case_lints(types=[view.name, *members])]
        covers_all_ids = len(members) >= 1 << view.enum.type.bits
        return {
            "lints": lints,
            "impl_lints": _find_case_lints(constants=aliases),
            "match_lints": ["unreachable_patterns"] if covers_all_ids else [],
        }

    @override
    def describe_table(self, view: TableView) -> Details:
        key, value = (_elide_lifetime(type_) for type_ in (view.key_type, view.value_type))
        lints = _find_case_lints(constants=[view.name]) + _find_value_lints(view.value_type)
        is_list = view.is_set and view.is_public
        return {"row_type": key if is_list else f"({key}, {value})", "lints": lints}

    @override
    def describe_function(self, view: FunctionView) -> Details:
        lowered, parameters = view.lowered, view.lowered.parameters.values()
        lints = _find_case_lints(functions=[lowered.name, *(name for name, _ in parameters)])
        lints += _find_value_lints(lowered.result_type)
        details = self._describe_match(view, lints) if view.body == "switch" else {}
        if view.flags:
            if not view.flags.parts:
                lints.append("unused_mut")
            details = self._describe_flag_names(view) if view.body == "flags_name" else {}
        has_no_calls = view.is_optional or lowered.constant_miss or view.body == "count"
        takes_text = any(type_.has_kind("string") for _, type_ in parameters)
        is_static = view.body in ("switch", "count") and not lowered.result_type.has_kind("symbol")
        return {
            **details,
            "parameters": ", ".join(
                f"{name}: {_elide_lifetime(type_)}" for name, type_ in parameters
            ),
            "is_const": bool(has_no_calls and is_static and not takes_text),
            "lints": lints,
        }

    def _describe_flag_names(self, view: FunctionView) -> Details:
        (key, key_type), text_type = view.lowered.key, self.get_scalar_type("string")
        id_type = self.get_id_type(key_type.enum) if key_type.enum else key_type
        parts = (part for part in view.lowered.query.flag_parts if not part.is_exact)
        bits = f"{key}.bits()" if key_type.kind == "enum" else key
        return {
            "bits": bits if id_type.name == "u64" else f"{bits} as u64",
            "names": [
                (hex(flag.value or 0), text_type.format_literal(text)) for flag, text, _ in parts
            ],
        }

    def _describe_match(self, view: FunctionView, lints: list[str]) -> Details:
        """List the members that miss, so that a hand-written enum cannot grow unnoticed."""
        query, key_type = view.lowered.query, view.lowered.key.type
        if view.lowered.result_type.kind == "bool":
            lints.append("clippy::match_like_matches_macro")
        if key_type.kind == "int" and view.is_predicate:
            lints.append("clippy::manual_range_patterns")
        is_same_type = key_type.name == view.lowered.result_type.name or key_type.kind == "string"
        if is_same_type and not view.is_optional:
            lints.append("clippy::needless_match")
        if not view.cases:
            lints.append("clippy::match_single_binding")
        enum = key_type.enum
        if enum is None:
            is_exhaustive = view.covers_all_ids and not query.is_overloaded
            return {"misses": [] if is_exhaustive else ["_"]}
        binding = next(iter(enum.bindings.get("rust", ())), None)
        is_open = enum.flags or (
            not key_type.is_generated
            and (enum.partial or enum.excluded or (binding and binding.style != "enum"))
        )
        if is_open or needs_default_case(query) or any(case.is_conditional for case in view.cases):
            if enum.partial or not key_type.is_generated:
                lints.append("unreachable_patterns")
            return {"misses": ["_"]}
        return {"misses": [key_type.format_literal(item) for item, _ in find_missed_members(query)]}

    @override
    def describe_file(self, view: FileView) -> Details:
        for path in self.output.imports:
            require_import(self.output, path.rpartition("::")[2], f"use {path};")
        has_names = any(function.body == "flags_name" for function in view.functions)
        if has_names:
            self.scope.declare(self._names_type, "the result of `name`", self.output.location)
        return {
            "imports": sorted(self._imports),
            "names_type": self._names_type if has_names else "",
            "lints": ["dead_code", "deprecated"] if view.uses_deprecated else ["dead_code"],
            "constant_lints": _find_case_lints(constants=(item.name for item in view.constants)),
            "derives": {record.name: _list_derives(record) for record in view.records},
        }


def _elide_lifetime(type_: CodeType) -> str:
    return type_.name.replace("'static ", "")


def _list_derives(record: CodeType) -> str:
    parts = (part for part in record.walk() if part.kind in ("enum", "symbol"))
    is_comparable = all(part.is_generated for part in parts)
    return "Clone, Copy, Debug, PartialEq" if is_comparable else "Clone, Copy"


def _find_value_lints(type_: CodeType) -> list[str]:
    if not type_.has_kind("float"):
        return []
    return ["clippy::approx_constant", "clippy::excessive_precision"]


def _find_case_lints(
    types: Sequence[str] = (), constants: Iterable[str] = (), functions: Iterable[str] = ()
) -> list[str]:
    """Return the lints that names from the schema violate."""
    is_violated = {
        "non_camel_case_types": any(re.search(r"^_*[a-z]|[A-Za-z0-9]_+\D", name) for name in types)
        or any(re.search(r"[A-Za-z]_+\d|__", name) for name in types),
        "clippy::upper_case_acronyms": any(len(name) > 2 and name.isupper() for name in types),
        "non_upper_case_globals": any(name != name.upper() for name in constants),
        "non_snake_case": any(name != name.lower() or "__" in name for name in functions),
    }
    return [lint for lint, is_needed in is_violated.items() if is_needed]
