"""The schema's keys. These models validate structure; the resolver validates semantics."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict

from generator.ir import Layout, Linkage
from generator.schema.fields import (
    CELL_SCHEMA,
    Cell,
    Condition,
    ExplicitText,
    FilePath,
    HeaderName,
    Identifier,
    ImportName,
    Integer,
    MemberName,
    Pattern,
    QualifiedName,
    Reason,
    RegionName,
    Text,
    TypeName,
)
from generator.schema.function_models import FunctionSpec, RowsSpec
from generator.schema.shorthands import (
    accept_empty,
    accept_list_type,
    accept_name_list,
    accept_scalar,
)
from generator.schema.source_models import ImportSpec, MirrorSpec, TableImportSpec, TableMirrorSpec
from generator.schema.spec import Spec, define_key

VERSION = 1
# The keys of a row that are not cells.
ROW_KEYS = ("lossy", "why", "when", "since", "if")


class NamesSpec(Spec):
    c: Identifier | None = define_key("The member's complete identifier in C and C++.")
    python: Identifier | None = define_key("The member's complete identifier in Python.")
    fbs: Identifier | None = define_key("The member's complete identifier in FlatBuffers.")
    rust: Identifier | None = define_key("The member's complete identifier in Rust.")
    typescript: Identifier | None = define_key("The member's complete identifier in TypeScript.")
    java: Identifier | None = define_key("The member's complete identifier in Java.")
    csharp: Identifier | None = define_key("The member's complete identifier in C#.")
    go: Identifier | None = define_key("The member's complete identifier in Go.")


class MemberSpec(Spec):
    value: Integer | None = define_key("The id.")
    text: ExplicitText | None = define_key(
        "The string that `name` returns and `parse` accepts. Defaults to the name."
    )
    doc: Text = define_key("A comment for the generated code.", "")
    aliases: tuple[MemberName, ...] = define_key(
        "Other names for the same id, which `parse` accepts.", ()
    )
    deprecated: ExplicitText | None = define_key(
        "true, or a deprecation message. The member remains usable."
    )
    why: Reason | None = define_key("The reason that the text is the name of another member.")
    names: NamesSpec | None = define_key("The member's identifier in specific languages.")
    if_: Condition | None = define_key(
        "MACRO or !MACRO: the C and C++ builds that have this member.", alias="if"
    )


class RetiredSpec(Spec):
    value: Integer = define_key("The id, which is never reused.", ...)
    text: ExplicitText = define_key("The string that `name` still returns for the id.", "")


class CStyleSpec(Spec):
    style: Literal["scoped", "plain", "macros"] | None = define_key("enum class, enum or #define.")
    name: TypeName | None = define_key("The type name. Defaults to the enum's name.")
    member: Pattern | None = define_key("A pattern for enumerators, such as kTfLite*.")
    text: Pattern | None = define_key("A pattern for the macros that define the members' texts.")
    end: Identifier | None = define_key(
        "A constant equal to the highest id plus one, including retired ids."
    )


class PythonStyleSpec(Spec):
    style: Literal["enum", "class", "constants"] | None = define_key(
        "An Enum, a class of integers, or a module's constants."
    )
    name: QualifiedName | None = define_key("The class name. Defaults to the enum's name.")
    member: Pattern | None = define_key("A pattern for member identifiers, such as DT_*.")
    module: ImportName | None = define_key(
        "The module that outputs import it from if they do not define it."
    )


class StyleSpec(Spec):
    name: QualifiedName | None = define_key("The type name. Defaults to the enum's name.")
    member: Pattern | None = define_key("A pattern for member identifiers, such as Type*.")
    case: Literal["keep", "pascal", "camel", "snake", "upper"] | None = define_key(
        "The case of member names. Defaults to the language's convention."
    )


_Member = Annotated[
    MemberSpec,
    BeforeValidator(
        lambda value: ({"value": value} if value else {}) if isinstance(value, str) else value,
        MemberSpec | Integer | None,
    ),
]


_Retired = Annotated[RetiredSpec, accept_scalar("value", RetiredSpec | Integer)]


class EnumSpec(Spec):
    doc: Text = define_key("A comment for the generated code.", "")
    type: (
        Literal["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"] | None
    ) = define_key("The integer type of the ids. Defaults to int32, or to the imported type.")
    members: Annotated[
        dict[MemberName, _Member], accept_name_list(dict[str, _Member] | list[Text])
    ] = define_key(
        "Names with ids, or a list of names. With `import`: texts, docs and aliases to add.", {}
    )
    ids: Literal["auto"] | None = define_key("auto numbers the members by position, from 0.")
    retired: dict[MemberName, _Retired] = define_key(
        "Former members, whose ids are never reused.", {}
    )
    flags: bool | None = define_key("Members are bit flags that can be combined.")
    stable: bool = define_key("false excludes the enum from the id lock.", True)
    partial: bool = define_key("The declared enum has more members than the schema lists.", False)
    import_: ImportSpec | None = define_key(
        "Import the members from a source file.", alias="import"
    )
    mirrors: tuple[MirrorSpec, ...] = define_key(
        "Hand-written copies that must match the enum.", ()
    )
    c: CStyleSpec | None = define_key("The enum's style and identifiers in C and C++.")
    python: PythonStyleSpec | None = define_key("The enum's style and identifiers in Python.")
    rust: StyleSpec | None = define_key("The enum's identifiers in Rust.")
    typescript: StyleSpec | None = define_key("The enum's identifiers in TypeScript.")
    java: StyleSpec | None = define_key("The enum's identifiers in Java.")
    csharp: StyleSpec | None = define_key("The enum's identifiers in C#.")
    go: StyleSpec | None = define_key("The enum's identifiers in Go.")


class RowSpec(Spec):
    """In a mapping with `columns`, the other keys of a row are its cells."""

    model_config = ConfigDict(
        extra="allow", json_schema_extra={"additionalProperties": CELL_SCHEMA}
    )

    to: Cell = define_key("The result.")
    lossy: Reason | None = define_key("The reason that this row loses information.")
    why: Reason | None = define_key(
        "The reason that the result is not the same-named or derived one."
    )
    when: tuple[Text, ...] | None = define_key("The dtype list that selects this row.")
    since: Integer | None = define_key("The first version that this row applies to.")
    if_: Condition | None = define_key(
        "MACRO or !MACRO: the C and C++ builds that have this row.", alias="if"
    )


class UnsupportedSpec(Spec):
    why: Reason | None = define_key("The reason that the key has no result.")


class SetMemberSpec(Spec):
    if_: Condition | None = define_key(
        "MACRO or !MACRO: the C and C++ builds whose set has this key.", alias="if"
    )


_SetMember = Annotated[SetMemberSpec, accept_empty(SetMemberSpec | None)]
_SetMembers = Annotated[dict[str, _SetMember], accept_name_list(dict[str, _SetMember] | list[Text])]
_Row = Annotated[RowSpec, accept_scalar("to", RowSpec | Text)]
_Rows = Annotated[
    list[_Row],
    BeforeValidator(lambda value: value if isinstance(value, list) else [value], _Row | list[_Row]),
]
_Unsupported = Annotated[UnsupportedSpec, accept_empty(UnsupportedSpec | None)]


_ResultType = Annotated[str, accept_list_type()]


class ColumnSpec(Spec):
    type: _ResultType = define_key("The type of the cells, as in a mapping's `to`.", ...)
    match: Literal["name"] | None = define_key(
        "A row without this cell has the member of the same name, or the key's text."
    )
    default: Cell = define_key("The cell of a row that omits it.")


_Column = Annotated[
    ColumnSpec,
    BeforeValidator(
        lambda value: value if isinstance(value, dict) else {"type": value},
        ColumnSpec | str | list[str],
    ),
]


class MappingSpec(Spec):
    doc: Text = define_key("A comment for the generated code.", "")
    from_: str | None = define_key(
        "The key type: an enum, `string`, `int` or `symbol`.", alias="from"
    )
    to: _ResultType | None = define_key(
        "The result type: an enum, `string`, `int`, `float`, `bool`, `symbol`, or [one of them]."
    )
    columns: dict[Identifier, _Column] | None = define_key(
        "In place of `to`: the type of each cell of a row, by column name."
    )
    members: _SetMembers | None = define_key("In place of `to`: the keys that form a set.")
    default: Cell = define_key("The result of every key without a row.")
    match: Literal["name"] | None = define_key(
        "Map members with equal names, ignoring case and underscores."
    )
    pairs: dict[str, _Rows] = define_key("The result of each key, or its rows.", {})
    unsupported: Annotated[
        dict[str, _Unsupported], accept_name_list(dict[str, _Unsupported] | list[Text])
    ] = define_key(
        "Keys that intentionally have no result. A pattern covers members without a row.", {}
    )
    overload_on: str | None = define_key("The enum of the items in `when` lists.")
    inverse: str | None = define_key("Derive this mapping by inverting another.")
    through: tuple[str, ...] | None = define_key("Derive this mapping by composing others.")
    extends: str | None = define_key("Inherit the entries of another mapping, by member name.")
    import_: TableImportSpec | None = define_key(
        "Import the rows from a hand-written table.", alias="import"
    )
    mirrors: tuple[TableMirrorSpec, ...] = define_key(
        "Hand-written tables that must match the mapping.", ()
    )


class ClassSpec(Spec):
    name: Identifier = define_key("The class name.", ...)
    base: QualifiedName | None = define_key("A base class, whose methods the functions override.")
    instance: Identifier | None = define_key("A static method that returns the singleton instance.")
    table: Identifier | None = define_key("In Python: the attribute for the first lookup's dict.")


class OutputSpec(Spec):
    doc: Text = define_key("A comment for the top of the file.", "")
    language: str | None = define_key(
        "c, cpp, python, rust, typescript, java, csharp, go, fbs, xmacro or markdown. "
        "Required for .h."
    )
    standard: Integer | None = define_key("For C++: 11, 14, 17 (the default) or 20.")
    namespace: QualifiedName | None = define_key("The namespace, or the Java or Go package.")
    includes: tuple[HeaderName, ...] = define_key("Headers that declare what this output uses.", ())
    imports: tuple[Text, ...] = define_key("The modules or names that this output imports.", ())
    source: FilePath | None = define_key("A C or C++ source file for the function bodies.")
    define: tuple[str, ...] = define_key("Enums to define here.", ())
    enums: tuple[str, ...] = define_key("Enums that get the conventional functions.", ())
    mappings: tuple[str, ...] = define_key(
        "Mappings that get a lookup function of the same name.", ()
    )
    functions: dict[Identifier, FunctionSpec] | None = define_key(
        "Functions by name. Without this key, defined enums get the conventional ones."
    )
    tables: dict[Identifier, FunctionSpec] = define_key(
        "Public data by name: arrays, maps, dicts or list macros.", {}
    )
    rows: RowsSpec | None = define_key(
        "In a region: only the rows of a mapping, inside a hand-written switch or initializer."
    )
    linkage: Linkage | None = define_key("The default linkage of the functions and tables.")
    guard: Identifier | None = define_key("The include guard's macro, or pragma.")
    class_: Annotated[ClassSpec, accept_scalar("name", ClassSpec | str)] | None = define_key(
        "Make the functions methods of a class.", alias="class"
    )
    layout: Layout = define_key("The default layout of this output's functions.", "auto")
    template: FilePath | None = define_key(
        "A custom Jinja template, which may extend a built-in one."
    )
    banner: ExplicitText | None = define_key(
        "A license notice for this file, overriding the schema's."
    )
    formatter: Literal["clang-format", "black", "ruff"] | None = define_key(
        "Format the generated code in the repository's style. By default formatters skip it."
    )
    regions: dict[RegionName, OutputSpec] | None = define_key(
        "Parts of a hand-written file to generate, by the name in their markers."
    )


class SchemaSpec(Spec):
    """An opmap schema: enums, mappings between them, and the files to generate."""

    version: Integer | None = define_key("The format version, 1. Required in the root file.")
    include: tuple[FilePath, ...] = define_key("Other schema files to include.", ())
    out: FilePath | None = define_key("The output directory, relative to this file.")
    banner: Text = define_key("A license notice for the top of every generated file.", "")
    enums: dict[Identifier, EnumSpec] = define_key("Enums by name.", {})
    mappings: dict[Identifier, MappingSpec] = define_key("Mappings by name.", {})
    outputs: dict[FilePath, Annotated[OutputSpec, accept_empty(OutputSpec | None)]] = define_key(
        "Files to generate, by path in the output directory.", {}
    )
