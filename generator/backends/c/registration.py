"""Entries that a program registers at run time, and the search that other functions start with."""

from typing import NamedTuple

from generator.backends.c.signature import Signature
from generator.backends.c.syntax import format_declaration
from generator.backends.c.target import CTarget

_BYTES_PER_TEXT = 64


class Field(NamedTuple):
    type: str
    name: str
    # The expression that the `register` function stores.
    value: str

    @property
    def declaration(self) -> str:
        return format_declaration(self.type, self.name)


class Registry(NamedTuple):
    """The storage of one `register` function: a linked list in C++, an array in C."""

    entry_type: str
    name: str
    capacity: int
    # In C: the bytes for copies of strings, and the widest type that is accessed atomically.
    text_capacity: int
    atomic_size: str
    fields: list[Field]
    has_text_results: bool
    headers: tuple[str, ...]


class RegistrySearch(NamedTuple):
    registry: Registry
    variable: str
    condition: str
    result: str


def plan_registry(target: CTarget, signature: Signature, overridden: Signature) -> Registry:
    lowered, is_cpp = signature.lowered, target.dialect.is_cpp
    if signature.text and is_cpp:
        fields = [Field("std::string", "key", "std::string({}, {})".format(*signature.text))]
    elif signature.text:
        fields = [Field("const char *", "key", ""), Field("size_t", "length", "")]
    else:
        key_type, key = overridden.key_type, signature.key
        needs_cast = signature.key_type.value_name != key_type.value_name
        fields = [
            Field(key_type.value_name, "key", key_type.format_cast(key) if needs_cast else key)
        ]
    value, result_type = lowered.parameters["value"].name, lowered.result_type
    has_text_results = overridden.lowered.query.result_type == "string"
    if has_text_results and is_cpp:
        fields.append(Field("std::string", "value", f"std::string({value})"))
    else:
        fields.append(Field(result_type.value_name, "value", value))

    text_count = bool(signature.text) + has_text_results
    headers = ["atomic"] if is_cpp else []
    if signature.text or (text_count and not is_cpp):
        headers.append("string.h")
    if any(field.type == "std::string" for field in fields):
        headers.append("string")
    function, scope = lowered.function, target.scope
    # The storage has external linkage, so the checksum separates equal names in two headers.
    entry_type, name = (
        scope.declare(
            scope.make_unique(
                f"{function.name.rstrip('_')}_{suffix}_{target.compute_checksum(function)}"
            ),
            f"the entries of `{function.name}`",
            function.location,
        )
        for suffix in ("entry", "entries")
    )
    enum_type = result_type.enum.enum.type if result_type.enum and result_type.is_enum else None
    int_type = result_type.int_type or enum_type
    fits_word = result_type.is_pointer or (int_type is not None and int_type.bits <= 32)
    return Registry(
        entry_type=entry_type,
        name=name,
        capacity=function.capacity,
        text_capacity=function.capacity * text_count * _BYTES_PER_TEXT,
        atomic_size="POINTER" if fits_word else "LLONG",
        fields=fields,
        has_text_results=has_text_results,
        headers=tuple(headers),
    )


def plan_registry_search(signature: Signature, registry: Registry) -> RegistrySearch:
    lowered, is_cpp = signature.lowered, signature.dialect.is_cpp
    variable = lowered.locals.entry if is_cpp else lowered.locals.i
    entry = f"{variable}->" if is_cpp else f"{registry.name}.rows[{variable}]."
    if signature.text:
        data, length = signature.text
        stored_data = f"{entry}key.data()" if is_cpp else f"{entry}key"
        stored_length = f"{entry}key.size()" if is_cpp else f"{entry}length"
        is_equal = f"({length} == 0 || memcmp({stored_data}, {data}, {length}) == 0)"
        condition = f"{stored_length} == {length} &&\n        {is_equal}"
    else:
        condition = f"{entry}key == {signature.key}"
    if not is_cpp:
        return RegistrySearch(registry, variable, condition, f"{registry.name}_value({variable})")
    needs_c_str = registry.has_text_results and lowered.result_type.is_pointer
    result = f"{entry}value.c_str()" if needs_c_str else f"{entry}value"
    return RegistrySearch(registry, variable, condition, result)
