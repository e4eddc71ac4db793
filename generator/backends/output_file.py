"""The result of a back end, and the input of the renderer."""

from collections.abc import Callable, Collection
from typing import NamedTuple


class OutputFile(NamedTuple):
    path: str
    template: str
    # The template variable `file`.
    view: object
    # Converts a text to comment lines of the file's language, wrapped at a width.
    format_comment: Callable[[str, int], list[str]]
    # The other outputs that the file includes or imports.
    dependencies: Collection[str] = ()
    # Formatters for the built-in template's text and for a user template's text. The second
    # raises ValueError for invalid syntax.
    format_builtin: Callable[[str], str] = str
    format_custom: Callable[[str], str] = str
    # The names that a region declares, which the helpers of the file's other regions must avoid.
    declared_names: Collection[str] = ()
