"""Identifier scopes in generated code."""

from collections.abc import Collection, Iterator

from generator.diagnostics import DiagnosticList, Location, Note
from generator.ir import Member
from generator.naming import NamePattern


def to_ascii_identifier(name: str) -> str:
    """Restrict `name` to the characters that every language allows in an identifier."""
    if not name.isascii():
        name = "".join(char if char.isascii() else f"u{ord(char):04x}" for char in name)
    return "_" + name if name[0].isdigit() else name


def get_identifier(member: Member, name: str, language: str, pattern: NamePattern) -> str:
    """Return the unescaped identifier for `name`, which is the member's name or an alias."""
    override = member.names.get(language) if name == member.name else None
    return override or pattern.format_name(name)


class NameScope:
    """The identifiers of one scope. Declaring one twice is a `clash` error."""

    def __init__(
        self, path: str, diagnostics: DiagnosticList, reserved: Collection[str] = ()
    ) -> None:
        """`make_unique` also avoids `reserved`, the names that are declared around a region."""
        self._reserved = reserved
        self._path, self._diagnostics = path, diagnostics
        self._declarations: dict[str, tuple[str, Location]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._declarations)

    def __contains__(self, identifier: str) -> bool:
        return identifier in self._declarations

    def declare(self, identifier: str, description: str, location: Location) -> str:
        if previous := self._declarations.get(identifier):
            other, other_location = previous
            message = f"{description} and {other} both become `{identifier}` in {self._path}"
            note = Note(other_location, f"{other} is defined here")
            self._diagnostics.add_error(location, "clash", message, "rename one of them", note)
        self._declarations[identifier] = (description, location)
        return identifier

    def make_unique(self, name: str, reserved: Collection[str] = ()) -> str:
        """Return `name`, with a numeric suffix if it is declared or in `reserved`."""
        candidate, suffix = name, 1
        while (
            candidate in self._declarations or candidate in reserved or candidate in self._reserved
        ):
            suffix += 1
            candidate = f"{name}{suffix}"
        return candidate


class LocalNames:
    """Maps each attribute to a variable of that name that shadows no user-defined identifier."""

    def __init__(self, scope: NameScope, parameter_names: Collection[str] = ()) -> None:
        self._scope, self._parameter_names = scope, parameter_names

    def __getattr__(self, name: str) -> str:
        if name.startswith("_"):
            raise AttributeError(name)
        unique_name = self._scope.make_unique(name, self._parameter_names)
        setattr(self, name, unique_name)
        return unique_name
