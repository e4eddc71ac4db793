"""Plans the files of the Rust, TypeScript, Java, C# and Go back ends.

Each of them subclasses `FileTarget` with its syntax, and has templates for the views made here.
"""

from generator.backends.planner.enums import EnumView
from generator.backends.planner.files import FileTarget, FileView, plan_file
from generator.backends.planner.functions import FunctionView
from generator.backends.planner.tables import TableView
from generator.backends.planner.target import CodeFunction, Details, EnumOrigin, Search
from generator.backends.planner.types import CodeType

__all__ = [
    "CodeFunction",
    "CodeType",
    "Details",
    "EnumOrigin",
    "EnumView",
    "FileTarget",
    "FileView",
    "FunctionView",
    "Search",
    "TableView",
    "plan_file",
]
