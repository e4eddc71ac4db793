"""Source text that the audit tests share."""

NAMES = ["Add", "Sub", "Mul", "Div", "Pow", "Exp", "Log", "Sin", "Cos", "Tan"]
IDS = {name: index for index, name in enumerate(NAMES)}
EXCHANGED_IDS = IDS | {"Cos": 9, "Tan": 8}

# The declaration and one member, by file extension.
_ENUM_SYNTAX = {
    "h": ("enum {type} {{\n{members}}};\n", "  OP_{upper} = {id},\n"),
    "py": ("import enum\nclass {type}(enum.IntEnum):\n{members}", "    {upper} = {id}\n"),
    "cs": ("public enum {type} {{\n{members}}}\n", "  {name} = {id},\n"),
    "ts": ("export enum {type} {{\n{members}}}\n", "  {name} = {id},\n"),
    "rs": ("pub enum {type} {{\n{members}}}\n", "  {name} = {id},\n"),
    "go": ("package ops; type {type} int; const (\n{members})\n", "  Op{name} {type} = {id}\n"),
    "fbs": ("enum {type} : int {{\n{members}}}\n", "  {upper} = {id},\n"),
    "proto": ('syntax = "proto3"; enum {type} {{\n{members}}}\n', "  OP_{upper} = {id};\n"),
    "java": (
        "enum {type} {{\n{members}  ; final int id; {type}(int id) {{ this.id = id; }}\n}}\n",
        "  {upper}({id}),\n",
    ),
}
EXTENSIONS = list(_ENUM_SYNTAX)


def format_enum(extension, ids=IDS, type_name="Op"):
    declaration, member = _ENUM_SYNTAX[extension]
    members = "".join(
        member.format(type=type_name, name=name, upper=name.upper(), id=value)
        for name, value in ids.items()
    )
    return declaration.format(type=type_name, members=members)


def format_switch(results, signature="const char* get_name(Op op)", default="abort();"):
    """Format a C++ function whose first case is on line 3."""
    cases = "".join(f"    case {key}: return {result};\n" for key, result in results.items())
    return f"{signature} {{\n  switch (op) {{\n{cases}    default: {default}\n  }}\n}}\n"


def get_name_rows(names=NAMES):
    return {f"OP_{name.upper()}": f'"{name.lower()}"' for name in names}


def list_findings(report):
    return [(item.severity, item.rule, item.where.file.name) for item in report.findings]


DRIFTED_FILES = {"op.h": format_enum("h"), "op.py": format_enum("py", EXCHANGED_IDS)}
