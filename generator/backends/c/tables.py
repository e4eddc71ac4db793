"""Public tables: arrays indexed by their key, arrays of rows, maps and sets."""

from collections.abc import Iterator
from typing import NamedTuple

from generator.backends.c.references import EnumReference, get_end_value
from generator.backends.c.signature import Signature
from generator.backends.c.syntax import (
    format_comment,
    format_declaration,
    format_guard,
    format_trailing_comment,
    get_conditions,
)
from generator.backends.c.table_types import TableType, parse_table_type
from generator.backends.c.target import CTarget
from generator.backends.c.types import CType
from generator.backends.comments import describe_row
from generator.backends.lowering.miss import reject_table_miss
from generator.backends.lowering.query import to_integer
from generator.diagnostics import make_error
from generator.ir import KEY_COLUMN, Entry, Enum, Member, Value, format_value

# An array may always have this many elements, and otherwise this many per key.
_MIN_SIZE_LIMIT, _MAX_ELEMENTS_PER_KEY = 256, 8


class Element(NamedTuple):
    """One line of an initializer list, or a preprocessor directive."""

    value: str = ""
    # The array index in C, or the key in a map.
    key: str = ""
    comment: str = ""
    directive: str = ""


class TableView(NamedTuple):
    signature: Signature
    template: str
    doc: list[str]
    # The declarator in the header, if the definition is in a source file.
    declaration: str
    definition: str
    elements: list[Element]
    headers: tuple[str, ...] = ()
    asserted_enums: tuple[EnumReference, ...] = ()

    @property
    def is_macro(self) -> bool:
        return not self.definition


def plan_table(target: CTarget, signature: Signature) -> TableView:
    lowered, declared = signature.lowered, parse_table_type(signature.lowered.function.type)
    if lowered.function.kind == "count":
        value = str(len(lowered.query.entries))
        if not target.dialect.is_cpp and lowered.function.linkage != "extern":
            # Only a macro is a constant expression of any type in C.
            return TableView(
                signature, "c/tables/macro.j2", _get_doc(signature), "", "", [Element(value)]
            )
        return _make_view(target, signature, "constant", lowered.result_type, "", [Element(value)])
    if declared.container:
        return _plan_container(target, signature, declared)
    if KEY_COLUMN in lowered.result_type.fields:
        elements = [*_plan_rows(signature, entry, "") for entry in lowered.query.entries]
        return _make_view(target, signature, "array", lowered.result_type, "[]", elements)
    return _plan_array(target, signature)


def _plan_container(target: CTarget, signature: Signature, declared: TableType) -> TableView:
    lowered, name = signature.lowered, declared.container
    is_set = declared.is_set
    reject_table_miss(lowered.function)
    if not target.dialect.is_cpp:
        raise signature.make_error(f"type `{name}` requires C++", "remove `type` to get an array")
    if is_set and not lowered.function.is_predicate:
        raise signature.make_error(f"type `{name}` has no results", "use a map, or `contains`")
    if not declared.is_exact:
        types = [signature.key_type, lowered.result_type][: 1 if is_set else 2]
        # A map would compare pointers by address.
        names = ("std::string" if type_.name == "const char*" else type_.name for type_ in types)
        name = f"{name}<{', '.join(names)}>"
    elif signature.key_type.is_pointer and not declared.has_comparator:
        raise signature.make_error(
            f"type `{name}` compares keys by address", "use `std::string` keys"
        )
    elements: list[Element] = []
    for entry in lowered.query.entries:
        key = signature.key_type.format_literal(entry.key)
        elements += (
            _plan_rows(signature, entry, "", key) if is_set else _plan_rows(signature, entry, key)
        )
    container = target.parse_type(name)
    view = _make_view(target, signature, "array" if is_set else "map", container, "", elements)
    return view._replace(headers=container.headers)


def _plan_array(target: CTarget, signature: Signature) -> TableView:
    lowered, reference = signature.lowered, signature.key_type.enum
    query, enum, result_type = lowered.query, lowered.query.key_type, lowered.result_type
    size = _get_array_size(signature)
    miss_value = query.default_value if query.miss_value is None else query.miss_value
    fill = None if miss_value is None else result_type.format_initializer(miss_value)
    by_index = {to_integer(entry.key): entry for entry in query.entries}
    elements: list[Element] = []
    is_positional = target.dialect.is_cpp or fill is not None
    if not is_positional:
        for entry in query.entries:
            elements += _plan_rows(signature, entry, _format_index(signature, entry.key))
    elif size is None:
        message = f"table `{lowered.name}` needs the ids of `{enum}` to order its elements"
        raise make_error(
            lowered.function.location, "no-id", message, "give its members ids, or import it"
        )
    else:
        members = (
            {to_integer(member): member.name for member in enum.members}
            if isinstance(enum, Enum)
            else {}
        )
        for index in range(size):
            item = by_index.get(index)
            label = format_value(item.key) if item else members.get(index, str(index))
            gap = Element(fill or "{}", comment=format_trailing_comment(label))
            elements += _plan_rows(signature, item, "", gap=gap, label=label) if item else [gap]

    if reference and reference.end:
        needs_cast = reference.style == "scoped" and reference.is_external
        bound = target.dialect.format_cast("size_t", reference.end) if needs_cast else reference.end
    else:
        # An implicit bound needs no change when a member is appended.
        last = by_index.get((size or 0) - 1)
        is_implicit = is_positional or (
            last and not (get_conditions(last.key) or last.rows[-1].conditions)
        )
        bound = "" if is_implicit and not target.output.source else str(size)
    view = _make_view(target, signature, "array", result_type, f"[{bound}]", elements)
    is_asserted = is_positional and reference is not None and reference.is_external
    return view._replace(asserted_enums=(reference,) if reference and is_asserted else ())


def _get_array_size(signature: Signature) -> int | None:
    """Return a size that every member indexes within, or None if only the compiler knows it."""
    lowered, reference = signature.lowered, signature.key_type.enum
    enum, location = lowered.query.key_type, lowered.function.location
    hint = "use `type: std::map` in C++, add `key` to `columns`, or move it to `functions`"
    if enum == "string":
        raise make_error(
            location,
            "signature",
            f"table `{lowered.name}` has string keys, which cannot index an array",
            hint,
        )
    keys: list[Value] = (
        [*enum.members] if isinstance(enum, Enum) else [key for key, _ in lowered.query.entries]
    )
    if isinstance(enum, Enum) and (enum.partial or not enum.has_ids):
        if not (reference and reference.end):
            message = f"table `{lowered.name}` needs the size of `{enum}`"
            raise make_error(
                location, "no-id", message, "name the constant that counts it in `c: {end: ...}`"
            )
        if not enum.has_ids:
            return None
    indexes = [*map(to_integer, keys)] or [0]
    size = get_end_value(enum) if isinstance(enum, Enum) else max(indexes) + 1
    if min(indexes) < 0 or size > max(_MIN_SIZE_LIMIT, _MAX_ELEMENTS_PER_KEY * len(indexes)):
        message = (
            f"table `{lowered.name}`: {len(indexes)} keys from {min(indexes)} to {size - 1} "
            f"are {'negative' if min(indexes) < 0 else 'too sparse'} as array indexes"
        )
        raise make_error(location, "range", message, hint)
    return size


def _format_index(signature: Signature, key: Value) -> str:
    is_named = isinstance(key, Member) and not key.is_retired
    return signature.key_type.format_literal(key) if is_named else str(to_integer(key))


def _plan_rows(
    signature: Signature,
    entry: Entry,
    key: str,
    value: str = "",
    gap: Element | None = None,
    label: str = "",
) -> Iterator[Element]:
    """Yield an entry's alternatives with their directives. `gap` is used if none is active."""
    lowered, is_open = signature.lowered, False
    is_true = lowered.function.is_predicate and not lowered.result_type.fields
    if isinstance(entry.key, Member) and entry.key.is_retired:
        label = f"{entry.key.name}, retired"
    for row in entry.rows:
        conditions = (*get_conditions(entry.key), *row.conditions)
        if conditions or is_open:
            yield Element(
                directive=format_guard(conditions, "elif" if is_open else "if") or "#else"
            )
        comment = format_trailing_comment(": ".join(filter(None, (label, describe_row(row)))))
        result = value or lowered.result_type.format_initializer(True if is_true else row.result)
        if lowered.function.accepts_row(row):
            yield Element(result, key, comment)
        elif gap:
            yield gap
        is_open = is_open or bool(conditions)
        if not conditions:
            gap = None
            break
    if is_open:
        if gap:
            yield from (Element(directive="#else"), gap)
        yield Element(directive="#endif")


def _make_view(
    target: CTarget,
    signature: Signature,
    template: str,
    type_: CType,
    bounds: str,
    elements: list[Element],
) -> TableView:
    lowered, dialect = signature.lowered, target.dialect
    linkage, is_exact = lowered.function.linkage, parse_table_type(lowered.function.type).is_exact
    if not target.output.is_namespace_scope and (target.output.enclosing_classes or not linkage):
        linkage = "static"
    is_exported = linkage is None and target.output.source is not None
    is_constexpr = (
        dialect.is_cpp
        and type_.is_constant_data
        and not is_exact
        and not is_exported
        and linkage != "extern"
    )
    if is_exact or is_constexpr:
        type_name = type_.name
    else:
        type_name = (
            format_declaration(type_.value_name, "const")
            if type_.is_pointer
            else f"const {type_.value_name}"
        )
    declarator = format_declaration(type_name, lowered.name) + bounds
    if is_exported or linkage == "extern":
        # Without `extern`, a C++ constant has internal linkage. GCC warns of it on a variable.
        specifiers = "extern " if dialect.is_cpp and not (is_exact or is_exported) else ""
    else:
        specifiers = "inline " if dialect.has_cpp(17) and linkage != "static" else "static "
    if target.output.enclosing_classes and not dialect.has_cpp(17):
        message = "a table in a class requires C++17, which has inline variables"
        raise signature.make_error(
            message, "move it to `functions`, or the region out of the class"
        )
    if is_constexpr:
        specifiers += "constexpr "
    elif target.output.enclosing_classes:
        specifiers += "inline "
    if not elements and template == "array" and bounds:
        if bounds == "[]":
            raise signature.make_error("an array cannot be empty", "remove the table")
        elements = [] if dialect.is_cpp else [Element("{0}" if type_.parts else "0")]
    return TableView(
        signature=signature,
        template=f"c/tables/{template}.j2",
        doc=_get_doc(signature),
        declaration=f"extern {declarator}" if is_exported else "",
        definition=specifiers + declarator,
        elements=elements,
    )


def _get_doc(signature: Signature) -> list[str]:
    return format_comment(signature.lowered.function.description)
