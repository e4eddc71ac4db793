"""Builds the shortest `mappings` entry that has a table's rows, defects included."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from generator.commands.adopt.candidates import Candidate, Conversion, SchemaRow, TypedColumn
from generator.commands.adopt.schema_enums import ImportedEnum, SchemaEnum, UndeclaredEnum
from generator.commands.adopt.yaml_writer import BlockMapping, CommentedValue, drop_empty_values
from generator.ir import PRESERVED_REASON, Enum, ListValue, Member, Symbol, Value
from generator.naming import normalize_name
from generator.rules import find_members_by_name


def get_enum(column: TypedColumn) -> Enum | None:
    match column.type:
        case ImportedEnum() as imported:
            return imported.enum
        case UndeclaredEnum() as undeclared:
            return undeclared.enum
    return None


def format_cell(column: TypedColumn, value: Value) -> Any:
    """Return `value` as the schema writes it."""
    if isinstance(value, ListValue):
        return [format_cell(column, item) for item in value.items]
    if value in column.members:
        return column.find_member_name(value)
    return value.name if isinstance(value, Symbol) else value


def is_set(conversion: Conversion) -> bool:
    """Whether the mapping lists `members`, which cannot have comments or conditions."""
    layout, rows = conversion.layout, conversion.rows
    if any(row.why or row.condition for row in rows):
        return False
    returns_true = (
        layout is not None
        and layout.style.form in ("switch", "if-chain")
        and not (layout.style.targets or any(layout.patterns[-1]))
        and all(len(row.cells) == 1 and row.cells[0] is True for row in rows)
    )
    return returns_true or not conversion.columns


def select_unsupported(missing: list[str], present_count: int) -> list[str]:
    """A table that lacks most members is partial by design, and needs no row for a new one."""
    return ["*"] if len(missing) > max(present_count, 1) else missing


def build_import(
    candidate: Candidate, conversion: Conversion, selector: dict[str, Any]
) -> BlockMapping:
    entry = _build_types(conversion)
    source_names = [column.name for column in candidate.scanned.table.columns]
    is_renamed = any(
        normalize_name(name) != normalize_name(column.name)
        for name, column in zip(source_names, conversion.columns, strict=False)
    )
    if is_renamed and any(name.isidentifier() for name in source_names):
        selector = selector | {
            "columns": {item.name: index for index, item in enumerate(conversion.columns)}
        }
    entry["import"] = selector
    if conversion.default is not None:
        entry["default"] = conversion.default
    entry |= drop_empty_values({"pairs": BlockMapping(conversion.reasons)})
    return _add_unsupported(entry, conversion, conversion.unsupported)


def _format_type(column: TypedColumn) -> Any:
    name = column.type.name if isinstance(column.type, SchemaEnum) else column.type
    return [name] if column.is_list else name


def _build_types(conversion: Conversion) -> BlockMapping:
    entry, columns = BlockMapping({"from": _format_type(conversion.key)}), conversion.columns
    if columns and columns[0].name == "to":
        entry["to"] = _format_type(columns[0])
    elif columns:
        entry["columns"] = BlockMapping((column.name, _format_type(column)) for column in columns)
    return entry


def _add_unsupported(entry: BlockMapping, conversion: Conversion, names: list[str]) -> BlockMapping:
    if names and conversion.has_stale_members:
        entry["unsupported"] = {name: {"why": PRESERVED_REASON} for name in names}
    elif names:
        entry["unsupported"] = names
    return entry


class MappingBuilder:
    """Lists the rows of a table that is regenerated."""

    def __init__(self, conversion: Conversion, notes_by_line: Mapping[int, list[str]]) -> None:
        self._conversion, self._notes_by_line = conversion, notes_by_line
        self._enum = get_enum(conversion.key)
        self._rows = [
            (
                format_cell(conversion.key, row.key),
                [*map(format_cell, conversion.columns, row.cells, strict=True)],
                row,
            )
            for row in conversion.rows
        ]
        self._keys = dict.fromkeys(key for key, _, _ in self._rows)
        members = self._enum.members if self._enum else ()
        self._missing = [member.name for member in members if member.name not in self._keys]
        layout = conversion.layout
        member_order = [member.name for member in members if member.name in self._keys]
        # Implied rows are in member order.
        self._may_imply_rows = self._enum is not None and (
            not (layout and layout.is_ordered) or member_order == [key for key, _, _ in self._rows]
        )

    @property
    def invertible_pairs(self) -> dict[str, str]:
        """The rows, if they are a one-to-one mapping of members without any options."""
        conversion = self._conversion
        is_plain = not (
            conversion.reasons or any(row.why or row.condition for row in conversion.rows)
        )
        if not (is_plain and self._enum and len(conversion.columns) == 1):
            return {}
        if conversion.columns[0].is_list or not get_enum(conversion.columns[0]):
            return {}
        pairs = {key: cells[0] for key, cells, _ in self._rows}
        return pairs if len(set(pairs.values())) == len(pairs) else {}

    def build_inverse(self, name: str) -> BlockMapping | None:
        if not self._may_imply_rows or self._missing:
            return None
        return BlockMapping(inverse=name)

    def build_entry(self) -> BlockMapping:
        conversion = self._conversion
        entry = _build_types(conversion)
        if is_set(conversion):
            return BlockMapping({"from": entry["from"], "members": list(self._keys)})
        if not conversion.columns:
            entry["to"] = "bool"
        matched = self._select_matched_columns()
        defaults = self._select_defaults(matched)
        for index, column in enumerate(conversion.columns):
            options: dict[str, object] = {"match": "name"} if index in matched else {}
            options |= {"default": defaults[index]} if index in defaults else {}
            if "columns" not in entry:
                entry |= options
            elif options:
                entry["columns"][column.name] = {"type": _format_type(column), **options}
        entry |= drop_empty_values({"pairs": self._build_pairs(matched, defaults)})
        if conversion.default is not None:
            return BlockMapping(
                entry, default=format_cell(conversion.columns[0], conversion.default)
            )
        if not conversion.columns:
            return _add_unsupported(entry, conversion, ["*"] * bool(self._missing))
        names = self._missing if matched else select_unsupported(self._missing, len(self._keys))
        return _add_unsupported(entry, conversion, names)

    def _is_matched(self, key: str, column: TypedColumn, cell: object) -> bool:
        if self._enum is None or column.is_list:
            return False
        member: Member = self._enum.by_name[key]
        if enum := get_enum(column):
            return [item.name for item in find_members_by_name(member, enum)] == [cell]
        return column.type == "string" and cell == member.text

    def _select_matched_columns(self) -> set[int]:
        """Return the columns that `match: name` gives most cells of. A record keeps one other."""
        conversion, rows = self._conversion, self._rows
        if (
            not self._may_imply_rows
            or len(self._missing) > len(rows)
            or conversion.default is not None
        ):
            return set()
        indexes = [
            index
            for index, column in enumerate(conversion.columns)
            if 2
            * sum(
                self._is_matched(key, column, cells[index]) and not row.why
                for key, cells, row in rows
            )
            > max(len(rows), 2)
        ]
        return set(indexes[: max(1, len(conversion.columns) - 1)])

    def _select_defaults(self, matched: set[int]) -> dict[int, object]:
        """Return the cells that most rows of a record share. One column remains explicit."""
        columns, defaults = self._conversion.columns, dict[int, object]()
        for index, column in enumerate(columns):
            is_scalar = isinstance(column.type, str) and not column.is_list
            if (
                is_scalar
                and index not in matched
                and len(matched) + len(defaults) < len(columns) - 1
            ):
                ((_, count),) = counts = Counter(
                    repr(cells[index]) for _, cells, _ in self._rows
                ).most_common(1)
                if 2 * count > len(self._rows) + 2:
                    defaults[index] = next(
                        cells[index]
                        for _, cells, _ in self._rows
                        if repr(cells[index]) == counts[0][0]
                    )
        return defaults

    def _build_pairs(self, matched: set[int], defaults: Mapping[int, object]) -> BlockMapping:
        conversion, alternatives = self._conversion, dict[object, list[tuple[Any, SchemaRow]]]()
        for key, cells, row in self._rows:
            explicit = {
                column.name: cell
                for index, (column, cell) in enumerate(zip(conversion.columns, cells, strict=True))
                if not (index in matched and self._is_matched(key, column, cell))
                and not (index in defaults and repr(cell) == repr(defaults[index]))
            }
            options = conversion.reasons.get(str(key), {}) | drop_empty_values(
                {"why": row.why, "if": row.condition and str(row.condition)}
            )
            if len(cells) <= 1 and (
                options or explicit or not cells or row.line in self._notes_by_line
            ):
                explicit = {"to": cells[0] if cells else True}
            if explicit or options:
                value = (
                    explicit["to"]
                    if explicit.keys() == {"to"} and not options
                    else explicit | options
                )
                alternatives.setdefault(key, []).append((value, row))
        return BlockMapping(
            (
                key,
                CommentedValue(
                    items[0][0] if len(items) == 1 else [value for value, _ in items],
                    self._notes_by_line.get(items[0][1].line, ()),
                ),
            )
            for key, items in alternatives.items()
        )
