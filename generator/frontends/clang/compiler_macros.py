"""The macros whose values depend on the compiler, its version or the language standard.

Clang's own values say nothing about the user's compiler. An enum is therefore also read with
other values, and `defines` can set them. System headers need clang's values, so an override
renames the macro in the user's files and defines the new name.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from generator.frontends.query import EnumQuery

# Maps a macro name to its replacement text, or to None if the macro is undefined.
type MacroOverrides = frozendict[str, str | None]

_VENDOR_MACROS = frozendict(
    gcc=("__GNUC__", "__GNUG__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__", "__GNUC_PREREQ"),
    clang=("__clang__", "__llvm__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__"),
    msvc=("_MSC_VER", "_MSC_FULL_VER", "_MSC_BUILD", "_MSVC_LANG"),
)
_VENDORS_BY_MACRO = frozendict(
    {name: vendor for vendor, names in _VENDOR_MACROS.items() for name in names}
)
_CPP_ONLY_MACRO = re.compile(r"__cplusplus|__GNUG__|_MSVC_LANG|__cpp_\w+|__GXX_\w+")
_FEATURE_MACRO = re.compile(r"__cpp_\w+|__GXX_\w+|__B?FLT(?:16|128)_\w+")
_FEATURE_TEST = re.compile(r"__has_(?:feature|extension|builtin|(?:c_|cpp_|declspec_)?attribute)")
_COMPILER_MACRO = re.compile(
    rf"\b(?:{'|'.join(_VENDORS_BY_MACRO)}|__cplusplus|__STDC_VERSION__"
    rf"|{_FEATURE_MACRO.pattern}|{_FEATURE_TEST.pattern})\b"
)
_COMPARISON = re.compile(
    rf"({_COMPILER_MACRO.pattern})[\s)]*+([=!<>]=|[<>])[\s(]*+([1-9]\d{{0,17}}|0)(?!\d)"
)
# This tests the language, not the version of its standard.
_CPLUSPLUS_TEST = re.compile(r"\b(?:ifn?def|defined)[\s(]++__cplusplus\b")
_OLDEST_VALUES = frozendict(__cplusplus="201103L", __STDC_VERSION__=None)
_NEWEST_VALUE = "999999999"


def is_compiler_macro(definition: str) -> bool:
    return bool(_COMPILER_MACRO.fullmatch(definition.partition("=")[0]))


def is_msvc_target(query: EnumQuery) -> bool:
    return bool(re.search(r"-msvc|-(windows|win32)$", query.target or ""))


def get_stated_overrides(query: EnumQuery) -> MacroOverrides:
    """Return the compiler macros that `query.defines` sets, and those that it implies are unset."""
    overrides: dict[str, str | None] = {}
    for definition in filter(is_compiler_macro, query.defines):
        name, _, value = definition.partition("=")
        overrides[name] = None if value == "0" and _FEATURE_MACRO.fullmatch(name) else value or "1"
    vendors = set().union(*_get_vendor_sets(query))
    if overrides.keys() & _VENDORS_BY_MACRO.keys():
        overrides |= {name: None for name, key in _VENDORS_BY_MACRO.items() if key not in vendors}
    return _redefine_gnuc_prereq(frozendict(overrides))


def _redefine_gnuc_prereq(overrides: MacroOverrides) -> MacroOverrides:
    """glibc's `__GNUC_PREREQ` would expand to clang's values instead of the overrides."""
    if not overrides.get("__GNUC__"):
        return overrides
    major, minor = overrides["__GNUC__"], overrides.get("__GNUC_MINOR__") or "0"
    condition = f"({major} > (x) || ({major} == (x) && {minor} >= (y)))"
    return overrides | frozendict(__GNUC_PREREQ=condition)


def _get_vendor_sets(query: EnumQuery) -> list[set[str]]:
    """Return, for each compiler that `query` allows, the vendors whose macros it defines."""
    native = "msvc" if is_msvc_target(query) else "gcc"
    names = (definition.partition("=")[0] for definition in query.defines)
    stated = {_VENDORS_BY_MACRO[name] for name in names if name in _VENDORS_BY_MACRO}
    if not stated:
        return [{native}, {native, "clang"}]
    return [stated | {native} if stated == {"clang"} else stated]


def list_override_variants(code: str, query: EnumQuery, language: str) -> list[MacroOverrides]:
    """Return overrides for the oldest and newest compilers, and each version that `code` tests."""
    stated = get_stated_overrides(query)
    names = set(_COMPILER_MACRO.findall(_CPLUSPLUS_TEST.sub("", code)))
    if "__GNUC_PREREQ" in names:
        names = names - {"__GNUC_PREREQ"} | {"__GNUC__", "__GNUC_MINOR__"}
    names = {name for name in names - stated.keys() if _exists_in_language(name, language)}
    if not names:
        return []
    extremes = [
        {name: _get_extreme_value(name, vendors, is_newest) for name in sorted(names)}
        for is_newest in (True, False)
        for vendors in _get_vendor_sets(query)
    ]
    variants = [*extremes, *_iter_compared_versions(code, extremes)]
    return list(
        dict.fromkeys(_redefine_gnuc_prereq(frozendict(variant) | stated) for variant in variants)
    )


def _exists_in_language(name: str, language: str) -> bool:
    return name != "__STDC_VERSION__" if language == "cpp" else not _CPP_ONLY_MACRO.fullmatch(name)


def _get_extreme_value(name: str, vendors: set[str], is_newest: bool) -> str | None:
    if name in _VENDORS_BY_MACRO and _VENDORS_BY_MACRO[name] not in vendors:
        return None
    if _FEATURE_TEST.fullmatch(name):
        return str(int(is_newest))
    if is_newest:
        return _NEWEST_VALUE
    return None if _FEATURE_MACRO.fullmatch(name) else _OLDEST_VALUES.get(name, "1")


def _iter_compared_versions(
    code: str, extremes: list[dict[str, str | None]]
) -> Iterator[dict[str, str | None]]:
    for name, operator, literal in _COMPARISON.findall(code):
        if base := next((variant for variant in extremes if variant.get(name)), None):
            yield base | {name: str(int(literal) + (operator in (">", "<=")))}


def format_example_definition(names: Sequence[str], query: EnumQuery) -> str:
    """Return an entry of `defines` that sets one of the compiler macros `names`."""
    is_vendor_stated = not _VENDORS_BY_MACRO.keys().isdisjoint(get_stated_overrides(query))
    if not is_vendor_stated and not _VENDORS_BY_MACRO.keys().isdisjoint(names):
        return "_MSC_VER: 1940" if is_msvc_target(query) else "__GNUC__: 12"
    value = {"__cplusplus": "201703L", "__STDC_VERSION__": "201710L"}.get(names[0], "1")
    return f"{names[0]}: {value}"


def apply_overrides(source: bytes, overrides: Mapping[str, str | None]) -> bytes:
    """Rename the overridden macros in `source`. The length, and so every location, is unchanged."""
    if not overrides:
        return source
    pattern = rf"\b(?:{'|'.join(overrides)})\b".encode()
    return re.sub(pattern, lambda match: _rename_macro(match[0].decode()).encode(), source)


def format_override_flags(overrides: Mapping[str, str | None], language: str) -> Iterator[str]:
    for name, value in overrides.items():
        parameters = "(...)" if _FEATURE_TEST.fullmatch(name) else ""
        parameters = "(x,y)" if name == "__GNUC_PREREQ" else parameters
        if value is not None and _exists_in_language(name, language):
            yield f"-D{_rename_macro(name)}{parameters}={value}"


def _rename_macro(name: str) -> str:
    return f"o{name[1:]}"
