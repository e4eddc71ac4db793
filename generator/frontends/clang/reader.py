"""Reads an enum from a C or C++ file, and checks that its ids do not depend on assumptions.

The assumptions are the compiler, the language of a file such as .h, and the host's C library.
"""

import platform
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from generator.diagnostics import OpmapError, format_list, make_error
from generator.files import get_overlay, overlay_files
from generator.frontends.clang.compiler_macros import (
    format_example_definition,
    get_stated_overrides,
    list_override_variants,
)
from generator.frontends.clang.parsing import ParseConfig, get_stated_language
from generator.frontends.clang.selection import ConfiguredReader
from generator.frontends.comments import strip_c_comments
from generator.frontends.query import EnumQuery
from generator.frontends.reader import EnumReader, NamedEnum, read_source_text
from generator.ir import DeclaredEnum, DeclaredMember

# A fixed target keeps `#ifdef _WIN32` and the sign of char independent of the host.
DEFAULT_TARGET = "x86_64-unknown-linux-gnu"
HOST_IS_DEFAULT_TARGET = (sys.platform, platform.machine()) == ("linux", "x86_64")
_CONDITION = re.compile(r"^[ \t]*+#[ \t]*+(?:el)?if(?:n?def)?\b((?:\\\n|.)*)", re.MULTILINE)
_DEFINITION = re.compile(r"^[ \t]*+#[ \t]*+define[ \t]++(\w++)(.*)", re.MULTILINE)
_TESTED_MACRO = re.compile(r"\b(?!defined\b|__cplusplus\b|__has_)[A-Za-z_]\w*")


def build_target_config(options: EnumQuery) -> ParseConfig:
    target = options.target
    # In freestanding mode, clang's built-in headers such as <stdint.h> need no C library.
    is_hosted = target is None and HOST_IS_DEFAULT_TARGET
    return ParseConfig(
        language=get_stated_language(options) or "cpp",
        flags=(f"--target={target or DEFAULT_TARGET}", *["-ffreestanding"] * (not is_hosted)),
        overrides=get_stated_overrides(options),
    )


class HeaderReader(EnumReader):
    """Reads a header for the query's `target`, or else for DEFAULT_TARGET on any host."""

    def __init__(self, queries: Sequence[EnumQuery]) -> None:
        super().__init__(queries)
        target = self.options.target
        self._can_use_host_library = target is None and not HOST_IS_DEFAULT_TARGET
        self._target_config = build_target_config(self.options)
        self._host_config = self._target_config._replace(flags=())
        self._get_reader = cache(partial(ConfiguredReader, queries))
        self._read_code = cache(_read_code)
        self._list_variants = cache(list_override_variants)

    @property
    def named_enums(self) -> list[NamedEnum]:
        try:
            enums = self._get_reader(self._target_config).named_enums
        except OpmapError:
            if not self._can_use_host_library:
                raise
            enums = self._get_reader(self._host_config).named_enums
        queries = (replace(self.options, name=f".{enum.names[0]}") for enum in enums)
        return [
            enum._replace(build=partial(self.read_enum, query))
            for enum, query in zip(enums, queries, strict=True)
        ]

    def read_enum(self, query: EnumQuery) -> DeclaredEnum:
        config = self._target_config
        try:
            enum = self._get_reader(config).read_enum(query)
        except OpmapError:
            if not self._can_use_host_library:
                raise
            # The C library of DEFAULT_TARGET may be missing.
            config = self._host_config
            enum = self._get_reader(config).read_enum(query)
            self._check_library_independence(query, enum)
        self._check_compiler_independence(query, enum, config)
        self._check_region_independence(query, enum, config)
        return self._compare_languages(query, enum, config)

    def _read_variant(self, query: EnumQuery, config: ParseConfig) -> DeclaredEnum | None:
        """Return None if `config` gives no such enum, since its ids then cannot conflict."""
        try:
            return self._get_reader(config).read_enum(query)
        except OpmapError:
            return None

    def _check_library_independence(self, query: EnumQuery, enum: DeclaredEnum) -> None:
        """Require the same members without any C library, whichever macros one would define."""
        config = self._target_config._replace(ignore_errors=True)
        conditions = " ".join(_CONDITION.findall(self._read_code(enum.files)))
        defined = {definition.partition("=")[0] for definition in query.defines}
        variants = (
            self._read_variant(query, config._replace(flags=(*config.flags, f"-D{name}=0x7fff")))
            for name in sorted(set(_TESTED_MACRO.findall(conditions)) - defined)
        )
        baseline = self._read_variant(query, config)
        if (
            baseline is None
            or (baseline.type, baseline.members) != (enum.type, enum.members)
            or (not query.xmacro and self._get_reader(config).has_error_in(baseline))
            or any(variant and _find_difference(query, enum, variant) for variant in variants)
        ):
            message = f"the members may differ between the host and `{DEFAULT_TARGET}`"
            hint = "set `target`, or add the headers of that target's C library to `include_dirs`"
            raise make_error(enum.location, "import", message, hint)

    def _check_compiler_independence(
        self, query: EnumQuery, enum: DeclaredEnum, config: ParseConfig
    ) -> None:
        code = self._read_code(enum.files)
        variants = self._list_variants(code, self.options, config.language)
        if not variants:
            return
        config = config._replace(ignore_errors=True, expected_files=enum.files, omit_libcxx=True)
        # There can be dozens of variants, so libc++ is parsed only if the members need it.
        baseline = self._read_variant(query, config)
        if baseline is None or _find_difference(query, enum, baseline):
            config = config._replace(omit_libcxx=False)
        for overrides in variants:
            variant = self._read_variant(query, config._replace(overrides=overrides))
            if variant and (difference := _find_difference(query, enum, variant)):
                names = [name for name in overrides if name not in config.overrides]
                names = [name for name in names if name in code] or names
                message = (
                    f"member `{difference.declared_name}` depends on the compiler; "
                    f"the source uses {format_list(f'`{name}`' for name in names)}"
                )
                example = format_example_definition(names, query)
                hint = f"add your compiler's values to the import, as in `defines: {{{example}}}`"
                raise make_error(difference.location, "import", message, hint)

    def _check_region_independence(
        self, query: EnumQuery, enum: DeclaredEnum, config: ParseConfig
    ) -> None:
        """A condition on a macro of a masked region is false for clang, without an error."""
        hosts = [file for file in enum.files if file.resolve() in get_overlay()]
        if not hosts:
            return
        code = self._read_code(enum.files)
        with overlay_files({}):
            definitions = dict(_DEFINITION.findall(_read_code(tuple(hosts))))
        names = definitions.keys() - dict(_DEFINITION.findall(code)).keys()
        for name in sorted(names & {*_TESTED_MACRO.findall(" ".join(_CONDITION.findall(code)))}):
            flags = (*config.flags, f"-D{name}={definitions[name].strip()}")
            variant = self._read_variant(query, config._replace(flags=flags))
            if variant and (difference := _find_difference(query, enum, variant)):
                message = f"member `{difference.declared_name}` depends on the generated `{name}`"
                hint = "move the macro's region to another schema, or remove the condition"
                raise make_error(difference.location, "import", message, hint)

    def _compare_languages(
        self, query: EnumQuery, enum: DeclaredEnum, config: ParseConfig
    ) -> DeclaredEnum:
        """Return `enum` with a binding for each language in which it has these members."""
        other_config = config._replace(language="c" if config.language == "cpp" else "cpp")
        # C has no scopes.
        other_query = replace(query, name=query.name and re.split(r"\.|::", query.name)[-1])
        other = self._read_variant(other_query, other_config)
        names = [member.declared_name for member in enum.members]
        other_names = [member.declared_name for member in other.members] if other else []
        # An enum with the same unqualified name and no common member is unrelated.
        if other is None or set(names).isdisjoint(other_names):
            return _set_bindings(enum, {config.language: enum})
        difference = _find_difference(query, enum, other)
        if not get_stated_language(query):
            if difference:
                message = f"member `{difference.declared_name}` differs between C and C++"
                hint = "add `language: c` or `language: cpp` to the import"
                raise make_error(difference.location, "import", message, hint)
            self._check_compiler_independence(other_query, other, other_config)
        if difference or names != other_names:
            return _set_bindings(enum, {config.language: enum})
        if enum.bindings == other.bindings:
            return enum
        return _set_bindings(enum, {config.language: enum, other_config.language: other})


def _read_code(files: tuple[Path, ...]) -> str:
    return "\n".join(strip_c_comments(read_source_text(file)) for file in files)


def _find_difference(
    query: EnumQuery, enum: DeclaredEnum, other: DeclaredEnum
) -> DeclaredMember | None:
    """Return the first member, unless excluded, that the enums do not both have with one value."""
    for members, counterparts in ((enum.members, other.members), (other.members, enum.members)):
        values = {member.declared_name: (member.value, member.text) for member in counterparts}
        for member in members:
            name = member.declared_name
            if values.get(name) != (member.value, member.text) and not query.is_excluded(name):
                return member
    return None


def _set_bindings(enum: DeclaredEnum, enums_by_language: dict[str, DeclaredEnum]) -> DeclaredEnum:
    bindings = tuple(
        binding._replace(language=language)
        for language, source in enums_by_language.items()
        for binding in source.bindings.get("c", ())
    )
    return replace(enum, bindings={"c": bindings}) if bindings else enum
