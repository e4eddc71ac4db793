"""The built-in languages, and the schema options that each supports."""

from importlib import import_module
from typing import NamedTuple

from generator.backends.comments import wrap_comment
from generator.backends.output_file import OutputFile
from generator.diagnostics import DiagnosticList
from generator.ir import Model, Output
from generator.markers.syntax import (
    C_SYNTAX,
    CSHARP_SYNTAX,
    FBS_SYNTAX,
    GO_SYNTAX,
    JAVA_SYNTAX,
    MARKDOWN_SYNTAX,
    PYTHON_SYNTAX,
    RUST_SYNTAX,
    TYPESCRIPT_SYNTAX,
    Syntax,
)
lazy from generator.backends.row_lists import plan_row_list


class ImportSyntax(NamedTuple):
    # For one item of an output's `imports`.
    pattern: str
    hint: str


_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_PATH = r"[A-Za-z0-9_.@~/-]+"
_PYTHON_IMPORT = ImportSyntax(rf"\.*{_NAME}(\.{_NAME})*", "write `module` or `module.Name`")
_DOTTED_IMPORT = ImportSyntax(rf"(static )?{_NAME}(\.{_NAME})*", "write `a.b` or `static a.B.c`")


class Backend(NamedTuple):
    # The module of this package that defines `plan_files`. It is imported on first use.
    module: str
    # The extensions that imply the language.
    extensions: tuple[str, ...]
    # Its comments and strings, which is all that regions and formatter guards need to know.
    syntax: Syntax
    # The supported output keys, and the features of `OPTIONAL_FEATURES`.
    options: set[str]
    # The valid values of `standard`, default first.
    standards: tuple[int, ...] = ()
    # Whether an enum in `define` must have ids.
    requires_ids: bool = True
    # The module that defines `locate_region`, if the output depends on the code around a region.
    region_module: str | None = None
    import_syntax: ImportSyntax = _PYTHON_IMPORT
    # Whether a user's template can extend the built-in one. If not, it is the complete file.
    is_extensible: bool = True

    @property
    def has_functions(self) -> bool:
        return "functions" in self.options


COMMON_OPTIONS = {"doc", "language", "template", "banner", "regions", "formatter"}
# Keys and values nested in an output that only some languages support.
OPTIONAL_FEATURES = {
    "class.table",
    "function.capacity",
    "function.layout",
    "function.linkage",
    "function.miss.throw",
    "function.register",
    "function.status",
}

_CODE = {"define", "enums", "mappings", "functions", "tables"}
_C_FUNCTION = {"function.layout", "function.linkage", "function.register", "function.status"}
_C = {*_CODE, *_C_FUNCTION, "guard", "includes", "layout", "linkage", "rows", "source", "standard"}
_PYTHON_FUNCTION = {"function.miss.throw", "function.register"}


def _make_planned_backend(
    module: str, extension: str, syntax: Syntax, import_syntax: ImportSyntax, *options: str
) -> Backend:
    """Return the row of a back end that is built on `planner`."""
    return Backend(
        module,
        (extension,),
        syntax,
        {*_CODE, "imports", *options},
        region_module="planner.regions",
        import_syntax=import_syntax,
        is_extensible=False,
    )


BACKENDS = frozendict(
    c=Backend("c", (".c",), C_SYNTAX, {*_C, "function.capacity"}, (99,), region_module="c.regions"),
    cpp=Backend(
        "c",
        (".hpp", ".hh", ".hxx", ".cpp", ".cc", ".cxx"),
        C_SYNTAX,
        {*_C, "namespace", "class", "function.miss.throw"},
        (17, 11, 14, 20),
        region_module="c.regions",
    ),
    python=Backend(
        "python",
        (".py",),
        PYTHON_SYNTAX,
        {*_CODE, "imports", "class", "class.table", "rows", *_PYTHON_FUNCTION},
        region_module="python.regions",
    ),
    rust=_make_planned_backend(
        "rust",
        ".rs",
        RUST_SYNTAX,
        ImportSyntax(rf"{_NAME}(::{_NAME})*", "write `crate::module::name`"),
    ),
    typescript=_make_planned_backend(
        "typescript",
        ".ts",
        TYPESCRIPT_SYNTAX,
        ImportSyntax(rf"{_PATH}#{_NAME}", "write `./module.ts#name`"),
        "function.miss.throw",
    ),
    java=_make_planned_backend(
        "java", ".java", JAVA_SYNTAX, _DOTTED_IMPORT, "namespace", "function.miss.throw"
    ),
    csharp=_make_planned_backend(
        "csharp", ".cs", CSHARP_SYNTAX, _DOTTED_IMPORT, "namespace", "function.miss.throw"
    ),
    go=_make_planned_backend(
        "go",
        ".go",
        GO_SYNTAX,
        ImportSyntax(_PATH, "write a path such as `example.com/a/b`"),
        "namespace",
    ),
    fbs=Backend("fbs", (".fbs",), FBS_SYNTAX, {"define", "namespace"}),
    xmacro=Backend("xmacro", (".def",), C_SYNTAX, {"define", "tables"}, requires_ids=False),
    markdown=Backend("markdown", (".md",), MARKDOWN_SYNTAX, {"mappings"}),
)


def plan_files(model: Model, output: Output, diagnostics: DiagnosticList) -> list[OutputFile]:
    backend = BACKENDS.get(output.language)
    if backend is None:
        # Only the user's template knows the comment syntax, so the banner has no markers.
        return [OutputFile(output.path, "", None, wrap_comment)]
    if output.rows:
        return [plan_row_list(output, output.rows)]
    module = import_module(f"generator.backends.{backend.module}")
    files: list[OutputFile] = module.plan_files(model, output, diagnostics)
    return files


def locate_region(output: Output) -> Output:
    """Adapt a region's output to its `site`: the enclosing namespace, class and includes."""
    name = BACKENDS[output.language].region_module
    if name is None or output.rows:
        return output
    located: Output = import_module(f"generator.backends.{name}").locate_region(output)
    return located
