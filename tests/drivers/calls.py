"""Loads `calls.yaml`: the calls and expected results of a golden case, for every language.

programs:   One entry per test program, by name.
  language    A key of `DRIVERS`.
  files       The generated files to include or import.
  standard    The C++ standard that the files were generated for.
  namespace   The namespace of their symbols.
  names       Source expressions for types, members and symbols that do not have the default name.
              `Enum.*: kPrefix*` covers all members.
  exclude     Patterns of the symbols that `files` lack.
  native      A file of language-specific checks, run after the calls.
  bigint      The TypeScript functions whose `int` parameter is a bigint.
enums:      `Name: {members, type, flags}` for enums that `ops.yaml` imports.
records:    `Name: {field: type}`.
symbols:    `(types) -> type` for a function, `[type] -> type` for a table, `type` for a variable.
            A result type ends in `?` if a miss is reported in the language's default way.
calls:      Run in order, so a `register` call affects later ones.
  call, read  The function to call; or the table, variable or `Enum.MEMBER` to read.
  args        Enum arguments are member names or ids.
  expect      Enum results are ids, and a miss is null.
  results     In place of `args` and `expect`: `argument: expected`. `1..9` is an inclusive range.
  only        The programs that run the call. The default is all that have the symbol.

Types are `int`, `float`, `bool`, `string`, `list[T]`, an enum or a record. These aliases select
another C or C++ signature: `cstring` (no length parameter), `vector[T]`, and the results `name`
(a pointer), `flags_name` (written to a buffer) and `success` (of `register`; true if it is void).
"""

import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

import yaml

STRING_TYPES = ("string", "cstring", "name", "flags_name")
_SIGNATURE = re.compile(r"(?:([(\[])(.*)[)\]] -> )?([\w\[\]]+)(\??)")
_KINDS = {"(": "function", "[": "table", None: "variable"}


@dataclass(frozen=True)
class Signature:
    kind: str
    parameter_types: tuple
    result_type: str
    is_optional: bool


@dataclass(frozen=True)
class Call:
    symbol: str
    signature: Signature
    args: tuple
    expected: object
    only: tuple | None = None

    @property
    def typed_args(self):
        return list(zip(self.signature.parameter_types, self.args, strict=True))

    def __str__(self):
        return f"{self.symbol}({', '.join(map(repr, self.args))})"


@dataclass(frozen=True)
class Program:
    name: str
    language: str
    files: list
    case_directory: Path
    output_directory: Path
    standard: int | None = None
    namespace: str = ""
    names: dict = field(default_factory=dict)
    native: str = ""
    records: dict = field(default_factory=dict)
    calls: tuple = ()
    # The parsed schema, if it is not the case's `ops.yaml`. Only the drivers in `batch` read it.
    schema: dict = field(default_factory=dict)
    enums: dict = field(default_factory=dict)
    bigint: tuple = ()

    def resolve_name(self, name, separator):
        """Return the source expression for a type, a symbol or an `Enum.MEMBER`."""
        enum, _, member = name.partition(".")
        if name in self.names or not member:
            return self.names.get(name, name)
        default_pattern = f"{self.names.get(enum, enum)}{separator}*"
        return self.names.get(f"{enum}.*", default_pattern).replace("*", member)

    def __str__(self):
        return f"{self.case_directory.name}/{self.name}"


class _SchemaLoader(yaml.SafeLoader):
    """Keeps booleans as text, because `True` and `On` are distinct member names."""


_SchemaLoader.add_constructor("tag:yaml.org,2002:bool", yaml.SafeLoader.construct_scalar)


def load_schema(case_directory):
    return yaml.load((case_directory / "ops.yaml").read_bytes(), _SchemaLoader)


def parse_signature(text):
    bracket, parameters, result_type, optional = _SIGNATURE.fullmatch(text).groups()
    parameter_types = tuple(parameters.split(", ")) if parameters else ()
    return Signature(_KINDS[bracket], parameter_types, result_type, bool(optional))


def get_element_type(type_name):
    """Return `T` for `list[T]` and `vector[T]`, else an empty string."""
    return type_name.partition("[")[2].removesuffix("]")


def load_programs(case_directory):
    """Load the programs of a case. Raise ValueError if a call is in none of them."""
    document = yaml.safe_load((case_directory / "calls.yaml").read_bytes())
    calls = [call for row in document["calls"] for call in _parse_row(document["symbols"], **row)]
    for call in calls:
        if unknown := set(call.only or ()) - document["programs"].keys():
            raise ValueError(f"`only` of {call} names unknown programs {sorted(unknown)}")
    programs = []
    for name, options in document["programs"].items():
        excluded = options.pop("exclude", ())
        selected = tuple(
            call
            for call in calls
            if (call.only is None or name in call.only)
            and not any(fnmatchcase(call.symbol, pattern) for pattern in excluded)
        )
        programs.append(
            Program(
                name,
                case_directory=case_directory,
                output_directory=case_directory / "expected",
                records=document.get("records", {}),
                calls=selected,
                enums=document.get("enums", {}),
                **options,
            )
        )
    selected_ids = {id(call) for program in programs for call in program.calls}
    if unused := [str(call) for call in calls if id(call) not in selected_ids]:
        raise ValueError(f"no program of `{case_directory.name}` runs {', '.join(unused)}")
    return programs


def _parse_row(symbols, *, call=None, read=None, only=None, **row):
    symbol = call or read
    enum, _, member = symbol.partition(".")
    signature = parse_signature(enum if member else symbols[symbol])
    if row.keys() == {"results"}:
        rows = [
            ([arg], value) for key, value in row["results"].items() for arg in _expand_range(key)
        ]
    elif row.keys() - {"args"} == {"expect"}:
        rows = [(row.get("args", ()), row["expect"])]
    else:
        raise ValueError(f"a call of `{symbol}` needs `expect` or `results`, got {sorted(row)}")
    return [Call(symbol, signature, tuple(args), expected, only) for args, expected in rows]


def _expand_range(key):
    bounds = re.fullmatch(r"(-?\d+)\.\.(-?\d+)", str(key))
    return range(int(bounds[1]), int(bounds[2]) + 1) if bounds else [key]
