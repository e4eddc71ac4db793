"""The keys of `import` and `mirrors`, which name hand-written enums and tables."""

from typing import Annotated, Literal

from generator.schema.fields import FilePath, Identifier, Integer, MacroDefinition, Pattern, Text
from generator.schema.shorthands import accept_name_list, accept_positions
from generator.schema.spec import Spec, define_key


class SourceKeys(Spec):
    file: FilePath = define_key("The source file. Its extension determines the format.", ...)
    include_dirs: tuple[FilePath, ...] = define_key("Directories to search for included files.", ())
    defines: Annotated[
        dict[MacroDefinition, Text], accept_name_list(dict[str, Text] | list[str])
    ] = define_key("Preprocessor definitions: NAME: value, or a list of NAME and NAME=value.", {})
    target: str | None = define_key("The target triple for parsing a header.")
    language: Literal["c", "cpp"] | None = define_key(
        "The language of a header. Defaults to that of its extension."
    )
    compile: bool = define_key("false reads a C or C++ file by its syntax alone.", True)


class MirrorKeys(Spec):
    match: Literal["name"] | None = define_key(
        "The copy's names may differ in case, underscores and a common prefix or suffix."
    )
    pairs: dict[str, Text] = define_key("The copy's other names, as source: copy.", {})
    unsupported: tuple[Text, ...] = define_key(
        "Exactly the members or keys that the copy lacks.", ()
    )
    partial: bool = define_key("The copy may lack any member or key.", False)


class ImportSpec(SourceKeys):
    name: str | None = define_key("The enum's name in that file, with or without its namespace.")
    macros: Pattern | None = define_key(
        "A pattern that selects #defines or Python constants, such as OP_*."
    )
    xmacro: Identifier | None = define_key("The macro that an X-macro list calls for each member.")
    member: Pattern | None = define_key(
        "A pattern that extracts member names. Alone, it selects an anonymous enum."
    )
    text: Pattern | None = define_key(
        "A pattern for the string constants that define the members' texts."
    )
    exclude: tuple[Text, ...] = define_key("Members to omit, by member name or declared name.", ())


class MirrorSpec(MirrorKeys, ImportSpec):
    ids: bool = define_key("false if the copy has its own ids.", True)


class TableImportSpec(SourceKeys):
    name: str = define_key("The table's variable or function, optionally qualified.", ...)
    index: Integer | None = define_key("Selects one of several tables with that name, from 0.")
    columns: Annotated[dict[Identifier, Text], accept_positions(dict[str, Text] | list[str])] = (
        define_key("The mapping's columns in the order of the table's cells, or column: field.", {})
    )


class TableMirrorSpec(MirrorKeys, TableImportSpec):
    pass
