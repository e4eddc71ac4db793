"""The identifiers that flatc generates for an enum in C++ and Python."""

from collections.abc import Sequence
from functools import reduce
from keyword import iskeyword
from operator import or_

from generator.frontends.keywords import CPP_KEYWORDS
from generator.ir import DeclaredMember, EnumBinding

_CPP_RESERVED_NAMES = (CPP_KEYWORDS - {"char8_t", "consteval", "constinit"}) | {
    "atomic_cancel",
    "atomic_commit",
    "atomic_noexcept",
    "import",
    "module",
    "synchronized",
}


def build_bindings(
    qualified_name: str, members: Sequence[DeclaredMember], is_flags: bool, file_stem: str
) -> dict[str, tuple[EnumBinding, ...]]:
    *namespace, enum_name = qualified_name.split(".")
    names = [member.declared_name for member in members]
    sentinel_names = _get_flag_sentinels(members) if is_flags else []
    cpp_type = "::".join([*namespace, _escape_cpp(enum_name)])
    python_type = _escape_python(enum_name)

    def build_cpp_binding(style: str, prefix: str) -> EnumBinding:
        expressions = {name: prefix + _escape_cpp(name) for name in names}
        sentinels = tuple(prefix + name for name in sentinel_names)
        return EnumBinding(style, cpp_type, expressions, f"{file_stem}_generated.h", sentinels)

    python_expressions = {name: f"{python_type}.{_escape_python(name)}" for name in names}
    return {
        "c": (
            build_cpp_binding("plain", f"{cpp_type}_"),
            build_cpp_binding("scoped", f"{cpp_type}::"),
        ),
        "python": (EnumBinding("class", python_type, python_expressions, qualified_name),),
    }


def _get_flag_sentinels(members: Sequence[DeclaredMember]) -> list[str]:
    values = {member.value or 0 for member in members}
    sentinels = {"NONE": 0, "ANY": reduce(or_, values, 0)}
    return [name for name, value in sentinels.items() if value not in values]


def _escape_cpp(name: str) -> str:
    return f"{name}_" if name in _CPP_RESERVED_NAMES else name


def _escape_python(name: str) -> str:
    return f"{name}_" if iskeyword(name) else name
