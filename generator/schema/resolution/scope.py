"""Symbol tables for the enums, mappings and functions of a schema."""

from collections.abc import Collection

from generator.diagnostics import DiagnosticList, Location, OpmapError, format_list
from generator.naming import NameSuggester


class Scope[T]:
    """The declared names of one kind, and the definitions that resolved without a fatal error."""

    def __init__(self, kind: str, declared: Collection[str], diagnostics: DiagnosticList) -> None:
        self.declared = declared
        self.resolved: dict[str, T] = {}
        self._kind = kind
        self._diagnostics = diagnostics
        self._suggester = NameSuggester(declared)

    def find(self, name: str, location: Location) -> T | None:
        """Report an undeclared `name`. An invalid definition returns None without a new error."""
        if name not in self.declared:
            default = "declare it first"
            if self.declared:
                default = f"the declared {self._kind}s are {format_list(self.declared)}"
            hint = self._suggester.format_hint(name, default)
            message = f"unknown {self._kind} `{name}`"
            self._diagnostics.add_error(location, "unknown-name", message, hint)
        return self.resolved.get(name)


def require_resolved[T](value: T | None) -> T:
    """Abort the current definition if a dependency, whose error is already reported, is None."""
    if value is None:
        raise OpmapError
    return value
