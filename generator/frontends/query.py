"""The input of a front end: which enum or table to read from which file, with which options."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from generator.diagnostics import Location
from generator.naming import NamePattern


@dataclass(frozen=True)
class EnumQuery:
    """One `import` or `mirrors` entry of a schema, with its paths resolved."""

    file: Path
    location: Location
    name: str | None = None
    macros: NamePattern | None = None
    xmacro: str | None = None
    member: NamePattern | None = None
    text: NamePattern | None = None
    exclude: frozenset[str] = frozenset()
    include_dirs: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    target: str | None = None
    language: str | None = None
    # Whether the enum is bit flags, if the schema says so.
    flags: bool | None = None
    # A mirror needs no bindings, so it is read by syntax where possible. The value of one of its
    # members is None if it is unknown.
    is_mirror: bool = False
    # False reads a C or C++ file by its syntax alone.
    uses_compiler: bool = True

    @property
    def parse_options(self) -> Hashable:
        """The fields that determine the result of parsing `file`."""
        return (
            self.file,
            self.include_dirs,
            self.defines,
            self.target,
            self.language,
            self.uses_compiler,
        )

    def get_member_name(self, declared_name: str) -> str:
        """Strip the pattern's prefix and suffix; return `declared_name` if it does not match."""
        pattern = self.member or self.macros or NamePattern()
        return pattern.extract_name(declared_name) or declared_name

    def is_excluded(self, declared_name: str) -> bool:
        return declared_name in self.exclude or self.get_member_name(declared_name) in self.exclude


@dataclass(frozen=True)
class TableQuery:
    """One `import` or `mirrors` entry of a mapping, with its paths resolved."""

    file: Path
    location: Location
    # The table's variable or function, optionally qualified.
    name: str
    # Selects one of several tables that `name` matches.
    index: int | None = None
    # For C and C++ cells that only the compiler can evaluate.
    include_dirs: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    target: str | None = None
    language: str | None = None
    # False leaves every cell as the scan has it.
    uses_compiler: bool = True

    @property
    def dotted_name(self) -> str:
        return self.name.replace("::", ".").lstrip(".")
