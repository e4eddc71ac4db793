"""Selects an enum, a group of macros or an X-macro list from a C or C++ file."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from generator.diagnostics import Location, Note, OpmapError, format_list, make_error
from generator.frontends.clang.enums import EnumDeclaration, find_enum_declarations
from generator.frontends.clang.macros import (
    Probe,
    build_text_probes,
    evaluate_probes,
    find_macro_aliases,
    find_object_macros,
)
from generator.frontends.clang.parsing import ParseConfig, ParsedHeader, get_errors
from generator.frontends.clang.xmacros import read_xmacro_list
from generator.frontends.constants import (
    Constant,
    attach_texts,
    infer_int_type,
    make_no_match_error,
    select_members,
)
from generator.frontends.query import EnumQuery
from generator.frontends.reader import EnumReader, NamedEnum
from generator.ir import DeclaredEnum, EnumBinding
from generator.naming import NamePattern


class ConfiguredReader(EnumReader):
    """Reads a header with one ParseConfig. It parses once, and once more to evaluate macros."""

    selector_keys = "`name`, `macros`, `xmacro` or `member`"

    def __init__(self, queries: Sequence[EnumQuery], config: ParseConfig) -> None:
        super().__init__(queries)
        self._queries, self._config = queries, config

    def read_enum(self, query: EnumQuery) -> DeclaredEnum:
        if query.macros and (query.name or query.xmacro):
            message = "`macros` cannot be used with `name` or `xmacro` in a header"
            raise make_error(self.options.location, "import", message, "keep one of them")
        if query.xmacro:
            return read_xmacro_list(replace(query, location=self.options.location), self._config)
        if query.macros:
            enum = self._read_macro_group(query)
        elif query.member and not query.name:
            enum = self._find_anonymous_enum(query.member).build_enum()
        else:
            enum = super().read_enum(query)
        return attach_texts(enum, query, self._constants) if query.text else enum

    @cached_property
    def _parse_result(self) -> ParsedHeader | OpmapError:
        """Caches a failure too, so that the file is parsed once for all queries."""
        record_macros = any(query.macros or query.text for query in self._queries)
        try:
            return ParsedHeader(self.options, self._config._replace(record_macros=record_macros))
        except OpmapError as error:
            return error

    @property
    def _header(self) -> ParsedHeader:
        if isinstance(self._parse_result, OpmapError):
            raise self._parse_result
        return self._parse_result

    def has_error_in(self, enum: DeclaredEnum) -> bool:
        """Whether clang reported an error between the name of `enum` and its last member."""
        first, last = enum.location, enum.members[-1].location
        errors = (error.location for error in get_errors(self._header.unit) if error.location.file)
        locations = map(self._header.convert_location, errors)
        return any(first[:2] <= location[:2] <= last[:2] for location in locations)

    @cached_property
    def _declarations(self) -> list[EnumDeclaration]:
        return find_enum_declarations(self._header)

    @cached_property
    def named_enums(self) -> list[NamedEnum]:
        return [
            NamedEnum(enum.names, enum.location, enum.build_enum)
            for enum in self._declarations
            if enum.names
        ]

    def _find_anonymous_enum(self, pattern: NamePattern) -> EnumDeclaration:
        matches = [
            enum
            for enum in self._declarations
            if any(map(pattern.extract_name, enum.get_member_names()))
        ]
        anonymous = [enum for enum in matches if not enum.names]
        if len(anonymous) == 1:
            return anonymous[0]
        criterion = f"members that match `{pattern.format_name('*')}`"
        if anonymous:
            message = f"{len(anonymous)} anonymous enums have {criterion}"
            notes = (Note(enum.location, "this enum also matches") for enum in anonymous[1:8])
            raise make_error(anonymous[0].location, "import", message, "narrow the pattern", *notes)
        names = format_list(enum.names[0] for enum in matches)
        hint = f"set `name` to one of {names}" if names else "for #defines, use `macros`"
        message = f"no anonymous enum has {criterion}"
        raise make_error(Location(self.options.file), "import", message, hint)

    @cached_property
    def _macros(self) -> dict[str, Location]:
        return find_object_macros(self._header)

    @cached_property
    def _constants(self) -> dict[str, Constant]:
        """The values of the macros that any query selects, in source order."""
        member_probes: list[Probe] = []
        excluded_probes: list[Probe] = []
        macro_queries = [(query, query.macros) for query in self._queries if query.macros]
        for name, location in self._macros.items():
            if queries := [query for query, pattern in macro_queries if pattern.extract_name(name)]:
                is_excluded = all(query.is_excluded(name) for query in queries)
                probes = excluded_probes if is_excluded else member_probes
                probes.append(Probe(name, location, "integer_macro"))
        # An excluded macro may expand to a syntax error, which invalidates the probes after it.
        probes = [*member_probes, *build_text_probes(self._macros, self._queries), *excluded_probes]
        constants = evaluate_probes(self._header, probes)
        return {name: constants[name] for name in self._macros if name in constants}

    def _read_macro_group(self, query: EnumQuery) -> DeclaredEnum:
        members = self._header.attach_docs(select_members(query, self._constants))
        if not members:
            raise make_no_match_error(query, list(self._macros), "macro")
        aliases = find_macro_aliases(self._header, self._macros, members)
        members = tuple(
            member._replace(alias_of=aliases.get(member.declared_name, "")) for member in members
        )
        expressions = {member.declared_name: member.declared_name for member in members}
        return DeclaredEnum(
            members[0].location,
            infer_int_type(members, query),
            members,
            self._header.input_files,
            bindings={"c": (EnumBinding("macros", "", expressions, query.file.name),)},
        )
