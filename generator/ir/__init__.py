"""The intermediate representation: frozen data, independent of YAML and of any output syntax."""

from generator.ir.enums import DeclaredEnum, DeclaredMember, Enum, EnumBinding, EnumStyle, Member
from generator.ir.functions import (
    KEY_COLUMN,
    Function,
    FunctionKind,
    Layout,
    Linkage,
    MissPolicy,
    Parameter,
    ResultForm,
    StatusCodes,
)
from generator.ir.integers import IntType, find_narrowest_type
from generator.ir.outputs import Model, Output, RegionSite, WrapperClass
from generator.ir.symbols import NULL_SYMBOL, BuildCondition, Symbol
from generator.ir.tables import (
    Column,
    Derivation,
    Entry,
    Row,
    Table,
    UnsupportedKey,
    get_default_cells,
)
from generator.ir.values import (
    CheckedConstant,
    ListType,
    ListValue,
    ScalarType,
    Type,
    Value,
    format_value,
)

__all__ = [
    "KEY_COLUMN",
    "NULL_SYMBOL",
    "BuildCondition",
    "CheckedConstant",
    "Column",
    "DeclaredEnum",
    "DeclaredMember",
    "Derivation",
    "Entry",
    "Enum",
    "EnumBinding",
    "EnumStyle",
    "Function",
    "FunctionKind",
    "IntType",
    "Layout",
    "Linkage",
    "ListType",
    "ListValue",
    "Member",
    "MissPolicy",
    "Model",
    "Output",
    "Parameter",
    "RegionSite",
    "ResultForm",
    "Row",
    "ScalarType",
    "StatusCodes",
    "Symbol",
    "Table",
    "Type",
    "UnsupportedKey",
    "Value",
    "WrapperClass",
    "find_narrowest_type",
    "format_value",
    "get_default_cells",
]
