"""Java outputs: one class, or one enum, with the name of the file."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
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
from generator.backends.planner.regions import require_class, require_import
from generator.backends.planner.tables import Item
from generator.backends.planner.text import format_block_comment
from generator.diagnostics import DiagnosticList, Location, make_error
from generator.ir import Enum, EnumBinding, IntType, Member, Model, Output

_KEYWORDS = """_ abstract assert boolean break byte case catch char class const continue default do
double else enum extends false final finally float for goto if implements import instanceof int
interface long native new null package permits private protected public record return sealed short
static strictfp super switch synchronized this throw throws transient true try var void volatile
while yield"""
_BOXED_TYPES = frozendict(
    {name: name.title() for name in ("boolean", "byte", "double", "float", "long", "short")},
    int="Integer",
)
_CLASSES = """java MAP Arrays AssertionError Collections Deprecated EnumMap HashMap LinkedHashMap
List Map NoSuchElementException Object Optional Set String StringJoiner SuppressWarnings"""
_METHODS = """clone compareTo describeConstable equals finalize fromId getClass getDeclaringClass
hashCode id name notify notifyAll ordinal toString valueOf values wait"""
_OBJECT_METHODS = "clone finalize getClass hashCode notify notifyAll toString wait"
# A method has at most 65,535 bytes. A member's constructor call takes 19 of them, and a literal
# with its share of the surrounding call at most 16.
_MAX_MEMBERS = 3000
_MAX_LITERALS = 4000
_MAX_STRING_SIZE = 65535
# With more keys, a hash table is faster than a switch on strings.
_MAX_SWITCH_KEYS = 8


def plan_files(model: Model, output: Output, diagnostics: DiagnosticList) -> list[OutputFile]:
    return plan_file(JavaTarget(model, output, diagnostics))


class JavaTarget(FileTarget):
    keywords = frozenset(_KEYWORDS.split())
    reserved_names = frozenset((*_CLASSES.split(), *_BOXED_TYPES.values()))
    scalar_names = frozendict(
        bool="boolean", float="double", size="int", string="String", symbol="Object"
    )
    integer_types = frozendict(
        byte=IntType(8), short=IntType(16), int=IntType(32), long=IntType(64)
    )
    member_case = "upper"
    table_case = "pascal"
    has_open_enums = False

    def __init__(self, model: Model, output: Output, diagnostics: DiagnosticList) -> None:
        super().__init__(model, output, diagnostics)
        self._imports = set(output.imports)
        self._class_name = PurePosixPath(output.path).stem
        if not (output.region or re.fullmatch(r"[A-Za-z_]\w*", self._class_name, re.ASCII)) or (
            not output.region and self.escape_type_name(self._class_name) != self._class_name
        ):
            message = f"`{self._class_name}` cannot be the name of a Java class"
            raise make_error(output.location, "path", message, "rename the output")

    def _import_class(self, name: str) -> str:
        """Return the name of a class in java.util. A region cannot import it."""
        self._imports.add(f"java.util.{name}")
        return f"java.util.{name}" if self.output.region else name

    @override
    def import_enum(self, name: str, origin: EnumOrigin | None) -> str | None:
        # The binding of a hand-written enum includes its package.
        if origin is None or origin.output is None:
            return ""
        package = () if origin.namespace == self.output.namespace else origin.namespace
        outer = origin.output.enclosing_classes
        if not origin.output.region and origin.path.stem != name:
            outer = (origin.path.stem,)
        return "".join(f"{part}." for part in (*map(self.escape_identifier, package), *outer))

    @override
    def can_refer_to(self, enum: Enum, binding: EnumBinding) -> bool:
        return binding.style == "enum" and not enum.flags

    @cached_property
    def _member_reserved_names(self) -> frozenset[str]:
        """A field hides a class of the same name."""
        classes = self.reserved_names - {"MAP"}
        types = (name for enum in self.model.enums.values() for name in _list_type_names(enum))
        return frozenset((*classes, *types, self._class_name, "id", "BY_ID"))

    @override
    def escape_member_name(self, name: str) -> str:
        return self.escape_identifier(name, self._member_reserved_names)

    @override
    def escape_field_name(self, name: str) -> str:
        return self.escape_identifier(name, frozenset(_OBJECT_METHODS.split()))

    @override
    def escape_function_name(self, name: str) -> str:
        methods = _METHODS if self._class_name in self.scope else f"{_OBJECT_METHODS} equals"
        return self.escape_identifier(name, self.reserved_names.union(methods.split()))

    @override
    def get_integer_type(self, int_type: IntType) -> CodeType:
        """Java has no unsigned types. A uint64 keeps its bits in a `long`."""
        return super().get_integer_type(IntType(32 if int_type.max_value < 2**31 else 64))

    @override
    def make_enum_type(
        self, enum: Enum, name: str, members: Mapping[str, str], *, is_generated: bool = False
    ) -> CodeType:
        if enum.flags:
            # Flags are integer constants, as in java.lang.reflect.Modifier.
            return replace(
                self.get_id_type(enum), enum=enum, members=members if is_generated else {}
            )
        return super().make_enum_type(enum, name, members, is_generated=is_generated)

    @override
    def get_list_type(self, name: str, element: CodeType, max_length: int) -> CodeType:
        return self.get_sequence_type(element)

    @override
    def get_sequence_type(self, element: CodeType) -> CodeType:
        return CodeType(
            f"{self._import_class('List')}<{_get_boxed_name(element)}>",
            "list",
            self,
            element=element,
        )

    @override
    def format_number(self, type_: CodeType, number: int | float) -> str:
        literal = super().format_number(type_, number)
        if type_.name in ("byte", "short"):
            return f"({type_}) {literal}"
        return literal + {"long": "L", "float": "f"}.get(type_.name, "")

    @override
    def format_string(self, type_: CodeType, text: str) -> str:
        # A class file stores NUL in two bytes, and a supplementary character in six.
        size = len(text.encode()) + 2 * sum(char > "\uffff" for char in text) + text.count("\0")
        if size > _MAX_STRING_SIZE:
            message = f"the text `{text[:20]}...` exceeds Java's limit of {_MAX_STRING_SIZE} bytes"
            raise make_error(self.output.location, "limit", message, "shorten it")
        return super().format_string(type_, text)

    @override
    def format_list(self, type_: CodeType, items: Sequence[str]) -> str:
        if type_.element and type_.element.is_nullable:
            arrays, collections = self._import_class("Arrays"), self._import_class("Collections")
            elements = ", ".join(
                f"({_get_boxed_name(type_.element)}) {item}" if item == "null" else item
                for item in items
            )
            return f"{collections}.unmodifiableList({arrays}.asList({elements}))"
        return f"{self._import_class('List')}.of({', '.join(items)})"

    @override
    def format_dtype_test(self, parameter: str, dtypes: Sequence[str]) -> str:
        dtype_list = f"{self._import_class('List')}.of({', '.join(dtypes)})"
        return f"{parameter}.isEmpty() || {parameter}.equals({dtype_list})"

    @override
    def format_comment(self, text: str, width: int = COMMENT_WIDTH) -> list[str]:
        # javac decodes `\u` in a comment too, unless its backslash is escaped.
        text = re.sub(r"(?<!\\)(?:\\\\)*\\(?=u|[^\0-~])", r"\g<0>\\", text)
        return super().format_comment(text, width)

    @override
    def format_doc(self, text: str) -> list[str]:
        return format_block_comment(_escape_javadoc(text))

    @override
    def format_member_doc(self, member: Member) -> list[str]:
        lines = _escape_javadoc(member.doc)
        if member.deprecated is None:
            return format_block_comment(lines)
        if notice := _escape_javadoc(member.deprecated):
            lines += [f"@deprecated {notice[0]}", *notice[1:]]
        return [*format_block_comment(lines), "@Deprecated"]

    @override
    def choose_search(self, function: CodeFunction) -> Search:
        is_small = len(function.query.entries) <= _MAX_SWITCH_KEYS
        is_scalar = function.result_type.kind not in ("list", "record")
        # A switch on an enum takes unqualified labels before Java 21, and none takes a `long`.
        can_switch = function.key.type.name in ("int", "String")
        return "switch" if is_small and is_scalar and can_switch else "map"

    @override
    def describe_enum(self, view: EnumView) -> Details:
        if len(view.members) + len(view.aliases) > _MAX_MEMBERS:
            subject = f"enum `{view.enum}` has {len(view.members) + len(view.aliases)} names"
            hint = "remove it from `define`, and use `params: {id: int}` and `returns: value`"
            self._refuse_size(view.enum.location, subject, _MAX_MEMBERS, hint)
        names = () if view.enum.flags else ("HashMap", "Map", "Optional")
        return {name: self._import_class(name) for name in names}

    @override
    def describe_table(self, view: TableView) -> Details:
        arguments = f"<{_get_boxed_name(view.key_type)}, {_get_boxed_name(view.value_type)}>"
        if view.key_type.kind == "enum":
            constructor = f"{self._import_class('EnumMap')}<>({view.key_type}.class)"
        else:
            constructor = (
                f"{self._import_class('LinkedHashMap' if view.is_public else 'HashMap')}<>()"
            )
        details = {"type": self._import_class("Map") + arguments, "constructor": constructor}
        details["holder"] = view.name
        if view.is_public:
            holder = self.scope.make_unique(f"{view.name.title().replace('_', '')}Rows")
            details["holder"] = self.scope.declare(holder, f"`{view.name}`", self.output.location)
            details["Collections"] = self._import_class("Collections")
        if view.is_public and view.is_set:
            details["set_type"] = f"{self._import_class('Set')}<{_get_boxed_name(view.key_type)}>"
        return {**details, "parts": list(self._split_items(view))}

    def _split_items(self, view: TableView) -> Iterator[list[Item]]:
        """Each part gets a class of its own, which has its own constant pool."""
        part: list[Item] = []
        size = 0
        for item in (*view.items, *_list_alias_items(view)):
            if item.size > _MAX_LITERALS:
                subject = f"the row {item.key} has {item.size} values"
                self._refuse_size(self.output.location, subject, _MAX_LITERALS, "shorten it")
            if part and size + item.size + 2 > _MAX_LITERALS:
                yield part
                part, size = [], 0
            part.append(item)
            size += item.size + 2
        yield part

    @override
    def describe_function(self, view: FunctionView) -> Details:
        lowered = view.lowered
        branches = [branch for case in view.cases for branch in case.branches]
        size = sum(
            f"{item.condition}{item.result}".count(",") + 2 + 3 * bool(item.condition)
            for item in branches
        )
        if size > _MAX_LITERALS:
            subject = f"function `{lowered.function.name}` has {size} operands"
            self._refuse_size(
                lowered.function.location, subject, _MAX_LITERALS, "split its mapping"
            )
        names = ["Optional"] if view.is_optional else []
        if view.body == "flags_name":
            names.append("StringJoiner")
        names += ("NoSuchElementException" for step in lowered.miss if step[:2] == ("throw", ""))
        return {
            "parameters": ", ".join(
                f"{type_} {name}" for name, type_ in lowered.parameters.values()
            ),
            "boxed_type": _get_boxed_name(lowered.result_type),
            "factory": "ofNullable" if lowered.result_type.kind == "symbol" else "of",
            **{name: self._import_class(name) for name in names},
        }

    def _refuse_size(self, location: Location, subject: str, limit: int, hint: str) -> None:
        message = f"{subject}, but Java's 64 KB method limit allows {limit} in {self.output.path}"
        self.diagnostics.add_error(location, "limit", message, hint)

    @override
    def describe_file(self, view: FileView) -> Details:
        require_class(self.output)
        for item in self.output.imports:
            require_import(self.output, item.rpartition(".")[2], f"import {item};")
        is_file = not self.output.region
        enums = (enum for enum in view.enums if is_file and enum.name == self._class_name)
        top_enum = next(enums, None)
        if is_file and top_enum is None:
            self.scope.declare(self._class_name, "the file's class", self.output.location)
        return {
            "package": ".".join(map(self.escape_identifier, self.output.namespace)),
            "imports": sorted(self._imports),
            "class_name": self._class_name if is_file else "",
            "top_enum": top_enum,
            "nested_enums": [enum for enum in view.enums if enum is not top_enum],
        }


def _get_boxed_name(type_: CodeType) -> str:
    return _BOXED_TYPES.get(type_.name, type_.name)


def _list_alias_items(view: TableView) -> Iterator[Item]:
    """In a hand-written enum, two constants with the same id are different keys."""
    enum, members = view.key_type.enum, view.key_type.members
    if enum and view.key_type.kind == "enum" and not view.key_type.is_generated:
        items = {item.key: item for item in view.items}
        for name, member in enum.by_name.items():
            if (
                name != member.name
                and name in members
                and (item := items.get(members[member.name]))
            ):
                yield item._replace(key=members[name], comment=())


def _list_type_names(enum: Enum) -> list[str]:
    style = enum.styles.get("java")
    return ((style and style.name) or enum.name).split(".")


def _escape_javadoc(text: str) -> list[str]:
    lines = (html.escape(line, quote=False) for line in wrap_comment(text))
    special = r"(?<=\*)/|[@\\]|[^\0-~]"
    return [re.sub(special, lambda match: f"&#{ord(match[0])};", line) for line in lines]
