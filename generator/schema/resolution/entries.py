"""Builds a table from its explicit keys, inherited entries, `match`, patterns and `default`."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from generator import rules
from generator.diagnostics import DiagnosticList, Location
from generator.ir import (
    BuildCondition,
    Column,
    Entry,
    Enum,
    Member,
    Row,
    Table,
    UnsupportedKey,
    Value,
    format_value,
)
from generator.naming import NamePattern
from generator.schema.document import YamlNode
from generator.schema.models import MappingSpec
from generator.schema.resolution.draft import TableDraft
from generator.schema.resolution.rows import RowResolver, find_matches
from generator.schema.resolution.selectors import (
    RowSequence,
    collect_member_conditions,
    covers_every_build,
)
from generator.schema.resolution.values import resolve_value


class TableBuilder:
    """Each source of entries defines only the keys that the earlier sources left undefined."""

    def __init__(
        self,
        name: str,
        spec: MappingSpec,
        node: YamlNode,
        draft: TableDraft,
        diagnostics: DiagnosticList,
    ) -> None:
        self._name = name
        self._spec = spec
        self._node = node
        self._draft = draft
        self._diagnostics = diagnostics
        self._rows = RowResolver(name, node, draft, diagnostics)
        self._entries: dict[str, Entry] = {}
        self._unsupported: dict[str, UnsupportedKey] = {}
        # The first definition of each key in `pairs` or `unsupported`, even if it is invalid.
        self._explicit_keys: dict[str, Location] = {}
        self._shadowed_keys: dict[str, list[Location]] = {}
        self._derived_keys: set[str] = set()
        self._invalid_keys: set[str] = set(draft.gaps)

    def build_table(self, has_invalid_base: bool) -> Table:
        """Build the table. Missing keys are not errors if `has_invalid_base` may explain them."""
        self._add_pairs()
        self._add_set_members()
        self._add_unsupported()
        self._inherit_entries()
        self._add_implicit_rows(find_matches, self._match_location)
        self._apply_patterns(has_invalid_base)
        self._add_implicit_rows(_has_implicit_cell, self._node.key_location)
        table = replace(self._build_snapshot(), entries=self._sort_entries())
        if has_invalid_base:
            unmapped = {member.name for member in rules.find_unmapped_members(table)}
            return replace(table, invalid_keys=self._invalid_keys | unmapped)
        self._report_gaps()
        if self._spec.match and not table.entries and len(rules.find_unmapped_members(table)) > 1:
            message = f"`{table.key_type}` and `{table.result_type}` have no name in common"
            hint = "strip a prefix with `member` in the import, or list the `pairs`"
            self._diagnostics.add_error(self._match_location, "unmapped", message, hint)
        return table

    @property
    def _match_location(self) -> Location:
        return (self._node / "match").key_location

    @cached_property
    def _declares_default(self) -> bool:
        """Whether it has a `default` of its own, which inherited rows do not yet include."""
        specs = (self._spec, *(self._spec.columns or {}).values())
        return any("default" in spec.model_fields_set for spec in specs)

    def _define_key(self, text: str, location: Location, *, allow_retired: bool) -> Value | None:
        """Resolve an explicit key. Return None if it is invalid or a duplicate."""
        key_type = self._draft.key_type
        key: Value | None = None
        if allow_retired and isinstance(key_type, Enum):
            key = key_type.find_key(text)
        if key is None:
            key = resolve_value(key_type, text, location, self._diagnostics)
        if key is None:
            return None
        name = format_value(key)
        first = self._explicit_keys.setdefault(name, location)
        if first is location:
            return key
        is_defined = name in self._entries or name in self._unsupported
        self._shadowed_keys.setdefault(name, [] if is_defined else [first]).append(location)
        return None

    def _add_entry(self, key: Value, rows: tuple[Row, ...] | None) -> None:
        if rows:
            self._entries[format_value(key)] = Entry(key, rows)
        else:
            self._invalid_keys.add(format_value(key))

    def _add_pairs(self) -> None:
        pairs_node = self._node / "pairs"
        for text, row_specs in self._spec.pairs.items():
            node = pairs_node / text
            key = self._define_key(text, node.key_location, allow_retired=True)
            rows = self._rows.resolve_rows(key, text, row_specs, node)
            if key is None:
                continue
            if rows and (self._declares_default or format_value(key) not in self._rows.merged_keys):
                rows = self._add_default_row(key, rows)
            self._add_entry(key, rows)

    def _add_default_row(self, key: Value, rows: tuple[Row, ...]) -> tuple[Row, ...] | None:
        """Give a member the defaults where `if` or `since` excludes all its `rows`."""
        columns = self._draft.columns
        if not (
            isinstance(key, Member)
            and not (key.is_retired or _covers_builds_and_versions(key, rows))
            and any(column.default is not None for column in columns)
            and all(_has_implicit_cell(key, column) for column in columns)
        ):
            return rows
        cells = self._rows.complete_cells(key, {}, rows[0].location)
        return (*rows, Row(cells, rows[0].location)) if cells else None

    def _add_set_members(self) -> None:
        for text, spec in (self._spec.members or {}).items():
            location = (self._node / "members" / text).key_location
            if (key := self._define_key(text, location, allow_retired=True)) is None:
                continue
            condition = BuildCondition.parse(spec.if_) if spec.if_ else None
            rows = [Row((), location, condition=condition)]
            # `members` only adds: a key remains in the builds in which the base has it.
            if inherited := self._draft.entries.get(format_value(key)):
                rows += inherited.rows
                self._rows.merged_keys.add(format_value(key))
            self._add_entry(key, tuple(RowSequence(rows).rows))

    def _is_pattern(self, text: str) -> bool:
        return isinstance(self._draft.key_type, Enum) and text.count("*") == 1

    def _add_unsupported(self) -> None:
        unsupported_node = self._node / "unsupported"
        for text, spec in self._spec.unsupported.items():
            if self._is_pattern(text):
                continue
            location = (unsupported_node / text).key_location
            if (key := self._define_key(text, location, allow_retired=False)) is not None:
                self._unsupported[format_value(key)] = UnsupportedKey(key, location, spec.why or "")

    def _inherit_entries(self) -> None:
        entries = self._omit_explicit_keys(self._draft.entries)
        unsupported = self._omit_explicit_keys(self._draft.unsupported)
        self._derived_keys = entries.keys() | unsupported.keys()
        explicit_entries = self._entries
        self._entries = {}
        for key, inherited_rows in entries.values():
            rows = self._add_new_columns(key, inherited_rows)
            if rows and self._declares_default:
                rows = self._add_default_row(key, rows)
            self._add_entry(key, rows)
        self._entries |= explicit_entries
        self._unsupported |= unsupported

    def _add_new_columns(self, key: Value, rows: tuple[Row, ...]) -> tuple[Row, ...] | None:
        """Complete inherited `rows` with the columns that this mapping adds to its base."""
        if len(rows[0].cells) == len(self._draft.columns):
            return rows
        completed = []
        for row in rows:
            inherited = dict(enumerate(row.cells))
            cells = self._rows.complete_cells(key, inherited, self._node.key_location)
            if cells is None:
                return None
            completed.append(row._replace(cells=cells))
        return tuple(completed)

    def _omit_explicit_keys[T](self, items: dict[str, T]) -> dict[str, T]:
        return {name: item for name, item in items.items() if name not in self._explicit_keys}

    def _find_unmapped_members(self) -> list[Member]:
        return rules.find_unmapped_members(self._build_snapshot())

    def _add_implicit_rows(
        self, has_cell: Callable[[Member, Column], object], location: Location
    ) -> None:
        """Add a row for each unmapped member for which every column satisfies `has_cell`."""
        columns = self._draft.columns
        if not columns:
            return
        for key in self._find_unmapped_members():
            if all(has_cell(key, column) for column in columns):
                cells = self._rows.complete_cells(key, {}, location)
                self._add_entry(key, (Row(cells, location),) if cells else None)

    def _apply_patterns(self, has_invalid_base: bool) -> None:
        """Mark the members that have no row and match a pattern. A set implies the pattern `*`."""
        enum = self._draft.key_type
        if not isinstance(enum, Enum):
            return
        patterns = {
            text: spec.why or ""
            for text, spec in self._spec.unsupported.items()
            if self._is_pattern(text)
        }
        if not self._draft.columns:
            patterns.setdefault("*", "")
        gaps = self._omit_explicit_keys(self._draft.gaps)
        candidates = self._find_unmapped_members() + [
            member
            for name, gap in gaps.items()
            if gap.rule == "gap" and not gap.is_partial and (member := enum.find_key(name))
        ]
        for text, why in patterns.items():
            pattern = NamePattern.parse(text)
            location = (self._node / "unsupported" / text).key_location
            members = [member for member in candidates if pattern.matches_name(member.name)]
            for member in members:
                unsupported = UnsupportedKey(member, location, why, is_implicit=True)
                self._unsupported.setdefault(member.name, unsupported)
            if not (members or text == "*" or has_invalid_base):
                self._report_unused_pattern(enum, pattern, location)

    def _report_unused_pattern(self, enum: Enum, pattern: NamePattern, location: Location) -> None:
        text = pattern.format_name("*")
        if any(pattern.matches_name(member.name) for member in enum.members):
            message = f"every member that matches `{text}` has a row or is listed as unsupported"
            self._diagnostics.add_error(location, "stale", message, "remove the pattern")
        else:
            message = f"no member of enum `{enum}` matches `{text}`"
            self._diagnostics.add_error(location, "unknown-name", message, "correct or remove it")

    def _report_gaps(self) -> None:
        for name, gap in self._omit_explicit_keys(self._draft.gaps).items():
            if name in self._unsupported:
                continue
            message = f"mapping `{self._name}` cannot derive an entry for `{name}`: {gap.reason}"
            hint = gap.hint if self._draft.columns else "add it to `members` or to `unsupported`"
            self._diagnostics.add_error(self._node.key_location, gap.rule, message, hint)

    def _sort_entries(self) -> dict[str, Entry]:
        """Return the entries in member order, or in definition order for scalar keys."""
        key_type = self._draft.key_type
        entries = self._entries
        if not isinstance(key_type, Enum):
            return entries
        keys = (*key_type.members, *key_type.retired)
        return {key.name: entries[key.name] for key in keys if key.name in entries}

    def _build_snapshot(self) -> Table:
        draft = self._draft
        # Replacing an entry is the purpose of `extends`, so it needs no `why`.
        derived = {} if draft.derivation == "extends" else draft.entries
        return Table(
            name=self._name,
            location=self._node.key_location,
            key_type=draft.key_type,
            columns=draft.columns,
            entries=self._entries,
            unsupported=self._unsupported,
            overload_on=draft.overload_on,
            doc=self._spec.doc,
            shadowed_keys=self._shadowed_keys,
            derivation=draft.derivation,
            derived_keys=self._derived_keys,
            merged_keys=self._rows.merged_keys,
            overridden={name: derived[name] for name in self._explicit_keys if name in derived},
            invalid_keys=self._invalid_keys,
        )


def _covers_builds_and_versions(key: Member, rows: tuple[Row, ...]) -> bool:
    unversioned_rows = (row for row in rows if row.since is None)
    return covers_every_build(unversioned_rows, collect_member_conditions([key]))


def _has_implicit_cell(key: Member, column: Column) -> bool:
    return column.default is not None or bool(find_matches(key, column))
