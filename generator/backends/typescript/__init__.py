"""TypeScript outputs, with only the syntax that Node.js runs by erasing types."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import batched
from pathlib import PurePosixPath
from typing import override

from generator.backends.comments import COMMENT_WIDTH, wrap_comment
from generator.backends.output_file import OutputFile
from generator.backends.planner import (
    CodeFunction,
    CodeType,
    Details,
    EnumOrigin,
    EnumView,
    FileTarget,
    FileView,
    FunctionView,
    Search,
    TableView,
    plan_file,
)
from generator.backends.planner.regions import require_import
from generator.backends.planner.text import format_block_comment, quote_utf16
from generator.diagnostics import DiagnosticList, Location, make_error
from generator.ir import Enum, IntType, Member, Model, Output

_KEYWORDS = """arguments await break case catch class const continue debugger default delete do
else enum eval export extends false finally for function if implements import in instanceof
interface let new null package private protected public return static super switch this throw true
try typeof undefined var void while with yield"""
_GLOBALS = """any as bigint boolean globalThis infer intrinsic keyof never number object readonly
string symbol unique unknown Error Map Math RangeError ReadonlyMap ReadonlySet Set String Uint8Array
Uint16Array Uint32Array"""
_MAX_SAFE_INTEGER = 2**53 - 1
# tsc compares the types of an array literal's elements pairwise, and gives up at about 1,000.
_MAX_ARRAY_ROWS = 800


def plan_files(model: Model, output: Output, diagnostics: DiagnosticList) -> list[OutputFile]:
    return plan_file(TypeScriptTarget(model, output, diagnostics))


class TypeScriptTarget(FileTarget):
    keywords = frozenset(_KEYWORDS.split())
    reserved_names = frozenset(_GLOBALS.split())
    scalar_names = frozendict(
        bool="boolean", float="number", size="number", string="string", symbol="unknown"
    )
    # Neither wraps around, so neither has an `int_type`.
    integer_types = frozendict()
    list_format = sequence_format = "readonly {}[]"
    import_example = "./its_module.ts#{}"
    member_case = "keep"
    has_big_integers = True
    string_hash = "code units"

    def __init__(self, model: Model, output: Output, diagnostics: DiagnosticList) -> None:
        super().__init__(model, output, diagnostics)
        self._imports: dict[str, set[str]] = {}
        for item in output.imports:
            module, _, name = item.partition("#")
            self._imports.setdefault(module, set()).add(name)

    @override
    def import_enum(self, name: str, origin: EnumOrigin | None) -> str | None:
        if origin is None:
            return "" if self.output.region else None
        path = str(origin.path.relative_to(PurePosixPath(self.output.path).parent, walk_up=True))
        self._imports.setdefault(path if path.startswith("../") else f"./{path}", set()).add(name)
        return ""

    @override
    def escape_member_name(self, name: str) -> str:
        # A property can have the name of a keyword.
        return f"_{name}" if name[0].isdigit() else name

    @override
    def escape_field_name(self, name: str) -> str:
        return self.escape_member_name(name)

    @override
    def format_nullable_type(self, name: str) -> str:
        return name if name == "unknown" else f"{name} | null"

    @override
    def format_type_argument(self, type_: CodeType) -> str:
        return f"({type_})" if "|" in type_.name else type_.name

    @override
    def get_integer_type(self, int_type: IntType) -> CodeType:
        return CodeType("number", "int", self)

    @override
    def get_range_type(self, int_type: IntType, values: Collection[int]) -> CodeType:
        is_safe = all(abs(value) <= _MAX_SAFE_INTEGER for value in values)
        return CodeType("number" if is_safe else "bigint", "int", self)

    @override
    def get_id_type(self, enum: Enum) -> CodeType:
        """A 64-bit enum uses bigint for any ids, so that a new member does not change its type."""
        if enum.type.bits == 64 and "typescript" not in enum.bindings:
            return CodeType("bigint", "int", self)
        return self.get_range_type(enum.type, [member.value or 0 for member in enum.members])

    @override
    def get_enum_type(
        self, enum: Enum, location: Location, as_int: IntType | None = None
    ) -> CodeType:
        return super().get_enum_type(enum, location, as_int and enum.type)

    @override
    def is_integer_type(self, declared_type: str) -> bool:
        return declared_type in ("int", "number", "bigint")

    @override
    def override_type(self, default: CodeType, declared_type: str) -> CodeType:
        if declared_type == "bigint":
            return CodeType("bigint", "int", self)
        return super().override_type(default, declared_type)

    @override
    def format_number(self, type_: CodeType, number: int | float) -> str:
        if type_.name == "bigint":
            return f"{number}n"
        if isinstance(number, int) and abs(number) > _MAX_SAFE_INTEGER:
            message = f"{number} does not fit `{type_}` in {self.output.path}"
            raise make_error(self.output.location, "range", message, "declare the type `bigint`")
        return super().format_number(type_, number)

    @override
    def format_enum_id(self, type_: CodeType, number: int) -> str:
        assert type_.enum is not None
        id_type = self.get_id_type(type_.enum)
        literal = id_type.format_literal(number)
        return literal if type_.enum.flags else f"({literal} as {id_type} as {type_})"

    @override
    def format_list(self, type_: CodeType, items: Sequence[str]) -> str:
        return f"[{', '.join(items)}]"

    @override
    def format_record(self, type_: CodeType, cells: Mapping[str, str]) -> str:
        properties = (f"{_format_property(name)}: {cell}" for name, cell in cells.items())
        return f"{{ {', '.join(properties)} }}"

    @override
    def format_dtype_test(self, parameter: str, dtypes: Sequence[str]) -> str:
        tests = "".join(f" && {parameter}[{index}] === {item}" for index, item in enumerate(dtypes))
        return f"{parameter}.length === 0 || ({parameter}.length === {len(dtypes)}{tests})"

    @override
    def format_comment(self, text: str, width: int = COMMENT_WIDTH) -> list[str]:
        lines = super().format_comment(text, width)
        return [re.sub(r"^//\s*(?=@|prettier-ignore)", r"// \\", line) for line in lines]

    @override
    def format_doc(self, text: str) -> list[str]:
        return format_block_comment(_escape_doc(text))

    @override
    def format_member_doc(self, member: Member) -> list[str]:
        lines = _escape_doc(member.doc)
        if member.deprecated is not None:
            first, *remaining = _escape_doc(member.deprecated) or [""]
            lines += [f"@deprecated {first}".rstrip(), *remaining]
        return format_block_comment(lines)

    @override
    def choose_search(self, function: CodeFunction) -> Search:
        # A switch compares its cases in turn, unless they are literals.
        return "map"

    @override
    def describe_enum(self, view: EnumView) -> Details:
        values = {member.name: member.value for member in view.members}
        rows = [(item, item.value) for item in view.members]
        rows += ((item, values[item.value]) for item in view.aliases)
        return {"rows": [(item.doc, _format_property(item.name), value) for item, value in rows]}

    @override
    def describe_table(self, view: TableView) -> Details:
        if view.is_set and not view.hash:
            return {"parts": [view.items]}
        # Flat arrays save a hashed lookup one indirection.
        names = (f"{view.name}_{column}" for column in ("KEYS", "VALUES") if view.hash)
        columns = [
            self.scope.declare(self.scope.make_unique(name), f"`{view.name}`", self.output.location)
            for name in names
        ]
        parts = list(batched(view.items, _MAX_ARRAY_ROWS, strict=False))
        return {"parts": parts, "columns": columns}

    @override
    def describe_function(self, view: FunctionView) -> Details:
        parameters = [f"{name}: {type_}" for name, type_ in view.lowered.parameters.values()]
        if [*view.lowered.parameters][-1:] == ["dtypes"]:
            parameters[-1] += " = []"
        return {"parameters": ", ".join(parameters), **self._describe_flags(view)}

    def _describe_flags(self, view: FunctionView) -> Details:
        """A bitwise operator on numbers returns an int32, in which bit 31 is the sign."""
        if view.flags is None:
            return {}
        function, flags = view.lowered.function, view.flags
        key_bits, result_bits = (
            max(member.value or 0 for member in enum.members).bit_length()
            if isinstance(enum, Enum) and empty == "0"
            else 0
            for enum, empty in (
                (function.table.key_type, flags.empty_key),
                (function.table.result_type, flags.empty_result),
            )
        )
        if max(key_bits, result_bits) > 32:
            message = f"function `{function.name}`: flags above bit 31 do not fit `number`"
            raise make_error(function.location, "range", message, "declare the type `bigint`")
        known, key = view.lowered.locals.known, view.lowered.key.name
        tests = [f"{known} >>> 0 === {key}"] if key_bits == 32 else []
        # `A | B` is negative if it has bit 31, but that is not a valid id.
        if key_bits < 32 or function.kind != "valid":
            tests.append(f"{known} === {key}")
        return {
            "is_known": " || ".join(tests),
            "to_unsigned": " >>> 0" if result_bits == 32 else "",
        }

    @override
    def describe_file(self, view: FileView) -> Details:
        imports = [
            (sorted(names), quote_utf16(path)) for path, names in sorted(self._imports.items())
        ]
        for names, module in imports:
            for name in names:
                require_import(self.output, name, f"import {{ {name} }} from {module};")
        return {"imports": imports}


def _format_property(name: str) -> str:
    """In an object literal, a plain `__proto__` would set the prototype."""
    return f'["{name}"]' if name == "__proto__" else name


def _escape_doc(text: str) -> list[str]:
    lines = (line.replace("*/", "*\\/") for line in wrap_comment(text))
    return [re.sub(r"@(?=\w)", r"\\@", line) for line in lines]
