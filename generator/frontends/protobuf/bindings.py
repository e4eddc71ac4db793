"""The identifiers that protoc generates for an enum in C++ and Python.

`path` is the names of the enclosing messages, followed by the name of the enum.
"""

from collections.abc import Sequence
from keyword import iskeyword

from google.protobuf.message import Message

from generator.frontends.keywords import CPP_KEYWORDS
from generator.ir import DeclaredMember, EnumBinding, IntType

_CPP_RESERVED_NAMES = CPP_KEYWORDS | {"NULL", "assert"}
# protoc also escapes a top-level type that has the name of a method of its C++ classes.
_CPP_METHOD_NAMES = frozenset(
    {
        "Clear",
        "CopyFrom",
        "GetDescriptor",
        "GetMetadata",
        "GetReflection",
        "IsInitialized",
        "MergeFrom",
        "New",
        "Swap",
        "UnsafeArenaSwap",
        "default_instance",
    }
)
# These hide an enum value or a nested type of the same name in Python.
_PYTHON_MESSAGE_ATTRIBUTES = frozenset(
    {
        *dir(Message),
        "Extensions",
        "FindInitializationErrors",
        "RegisterExtension",
        "_ListFieldsItemKey",
        "_CheckCalledFromGeneratedFile",
    }
)


def build_cpp_binding(
    file_name: str,
    package: str,
    path: Sequence[str],
    members: Sequence[DeclaredMember],
    is_open: bool,
) -> EnumBinding:
    namespace = "".join(f"{_escape_cpp(part)}::" for part in package.split(".") if part)
    type_name = ""
    for part in path:
        type_name = _escape_cpp(f"{type_name}_{part}" if type_name else part)
        type_name += "_" * (type_name in _CPP_METHOD_NAMES)
    prefix = f"{type_name}_" if len(path) > 1 else ""
    values = {member.value for member in members}
    limits = {"MIN": IntType().min_value, "MAX": IntType().max_value} if is_open else {}
    sentinels = tuple(
        f"{namespace}{type_name}_{prefix}INT_{limit}_SENTINEL_DO_NOT_USE_"
        for limit, value in limits.items()
        if value not in values
    )
    expressions = {
        member.declared_name: namespace + prefix + _escape_cpp(member.declared_name)
        for member in members
    }
    header = file_name.removesuffix(".proto") + ".pb.h"
    return EnumBinding("plain", namespace + type_name, expressions, header, sentinels)


def build_python_binding(
    file_name: str, path: Sequence[str], members: Sequence[DeclaredMember]
) -> EnumBinding:
    expressions = {
        member.declared_name: _format_python_member(path, member.declared_name)
        for member in members
    }
    type_name = ".".join(path) if _is_python_attribute_path(path) else ""
    module = file_name.removesuffix(".proto").replace("-", "_").replace("/", ".") + "_pb2"
    return EnumBinding("constants", type_name, expressions, module)


def _format_python_member(path: Sequence[str], name: str) -> str:
    *messages, enum_name = path
    # As in C++, the members are attributes of the enclosing module or message.
    if _is_python_attribute_path([*messages, name]):
        return ".".join([*messages, name])
    if _is_python_attribute_path(path):
        return f'{".".join(path)}.Value("{name}")'
    scope = "".join(
        f'.{"nested" if index else "message"}_types_by_name["{message}"]'
        for index, message in enumerate(messages)
    )
    return f'DESCRIPTOR{scope}.enum_types_by_name["{enum_name}"].values_by_name["{name}"].number'


def _is_python_attribute_path(path: Sequence[str]) -> bool:
    """Whether the dotted `path` is valid syntax, and refers to the declaration of that name."""
    return not any(map(iskeyword, path)) and _PYTHON_MESSAGE_ATTRIBUTES.isdisjoint(path[1:])


def _escape_cpp(name: str) -> str:
    return f"{name}_" if name in _CPP_RESERVED_NAMES else name
