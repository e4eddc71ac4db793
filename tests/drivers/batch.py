"""What the Rust, TypeScript, Java, C# and Go drivers share.

Their compilers are slow, so many programs are built as one: each in the directory `p<index>`.
"""

import json
import re
import shutil
from dataclasses import replace
from itertools import batched
from pathlib import PurePath

from tests.drivers.calls import STRING_TYPES, get_element_type, load_schema

# The result of a call with an id that the enum's checked conversion rejects.
REJECTED = "rejected id"
_CALLS_PER_FUNCTION = 100


def run_batch(drivers, directory):
    """Build and run the programs of `drivers`, and return their concatenated output."""
    for driver in drivers:
        program, package_directory = driver.program, directory / driver.package
        package_directory.mkdir()
        for file in program.files:
            candidates = (program.output_directory / file, program.case_directory / file)
            shutil.copy(next(path for path in candidates if path.exists()), package_directory)
        statements = map(driver.render_call, program.calls)
        driver.write_calls(
            package_directory, list(batched(statements, _CALLS_PER_FUNCTION, strict=False))
        )
    return type(drivers[0]).run_main(drivers, directory)


def to_pascal_case(name):
    return "".join(
        word[:1].upper() + (word[1:].lower() if word.isupper() else word[1:])
        for word in re.split(r"(?<!\d)_|_(?!\d)", name)
    )


def to_camel_case(name):
    return name[0] + to_pascal_case(name)[1:]


def _list_ids(enum):
    members = enum.get("members", {})
    if isinstance(members, list):
        return range(len(members))
    return {item.get("value") if isinstance(item, dict) else item for item in members.values()}


class BatchDriver:
    # Whether an enum that is not flags has a value only for its members' ids.
    has_closed_enums = False
    separator = "."

    def __init__(self, program, index):
        self.package = f"p{index}"
        schema = program.schema or load_schema(program.case_directory)
        self.enums = schema.get("enums", {}) | program.enums
        self._ids = {name: _list_ids(enum) for name, enum in self.enums.items()}
        self.stem = PurePath(program.files[0]).stem
        self.output = schema["outputs"][program.files[0]]
        self.namespace = self.output.get("namespace", "")
        calls = (
            replace(call, expected=REJECTED) if self._find_invalid_id(call) else call
            for call in program.calls
        )
        self.program = replace(program, calls=tuple(calls))

    def is_flags(self, enum):
        return self.enums[enum].get("flags", False)

    def get_id_type(self, enum):
        return self.enums[enum].get("type", "int32")

    def _find_invalid_id(self, call):
        for type_name, value in call.typed_args if self.has_closed_enums else ():
            is_id = type_name in self.enums and isinstance(value, int)
            if is_id and not self.is_flags(type_name) and value not in self._ids[type_name]:
                return type_name, value
        return None

    def render_call(self, call):
        """Return a statement that prints the result of `call` as JSON."""
        if invalid_id := self._find_invalid_id(call):
            return self.render_rejection(*invalid_id, json.dumps(json.dumps(REJECTED)))
        signature = call.signature
        is_bigint = call.symbol in self.program.bigint
        arguments = [
            f"{value}n" if is_bigint and type_name == "int" else self.format_value(type_name, value)
            for type_name, value in call.typed_args
        ]
        enum, _, member = call.symbol.partition(".")
        name = self.resolve_member(enum, member) if member else self._resolve_symbol(call.symbol)
        result = self.render_json(signature.result_type, "value")
        if signature.is_optional:
            return self.render_optional(name, arguments, result)
        if signature.kind == "table":
            return self.render_direct(self.render_subscript(name, *arguments), result)
        call_suffix = f"({', '.join(arguments)})" if signature.kind == "function" else ""
        return self.render_direct(name + call_suffix, result)

    def render_json(self, type_name, value):
        """Return a string expression with the JSON form of `value`."""
        if element_type := get_element_type(type_name):
            return self.render_list_json(value, self.render_json(element_type, "item"))
        if fields := self.program.records.get(type_name):
            parts = [
                self.render_json(field_type, f"{value}.{self.format_field(name)}")
                for name, field_type in fields.items()
            ]
            return self.render_record_json(
                json.dumps(",".join(f'"{name}":@' for name in fields)), parts
            )
        if type_name in self.enums:
            return self.render_id_json(type_name, value)
        return self.render_scalar_json("string" if type_name in STRING_TYPES else type_name, value)

    def format_value(self, type_name, value):
        if element_type := get_element_type(type_name):
            return self.format_list(
                element_type, [self.format_value(element_type, item) for item in value]
            )
        if type_name in STRING_TYPES:
            return self.format_string(value)
        if type_name == "int":
            return self.format_integer(value)
        if isinstance(value, str):
            return self.resolve_member(type_name, value)
        return self.format_id(type_name, value)

    def format_string(self, text):
        return json.dumps(text)

    def format_integer(self, number):
        return str(number)

    def resolve_member(self, enum, member):
        keeps_case = self.enums[enum].get(self.program.language, {}).get("case") == "keep"
        default = member if keeps_case else self.format_member(enum, member)
        return (
            self.qualify(enum)
            + self.separator
            + self.program.names.get(f"{enum}.{member}", default)
        )

    def _resolve_symbol(self, symbol):
        name = self.program.names.get(symbol, symbol)
        stem, _, kind = symbol.rpartition("_")
        is_explicit = symbol in self.output.get("functions", {})
        if (
            kind in ("name", "parse", "valid", "count")
            and not is_explicit
            and to_pascal_case(stem) in self.enums
        ):
            name = self.format_conventional_name(stem, kind)
        return name if re.search(r"[.:]", name) else self.qualify_function(name)

    def qualify(self, name):
        return name

    def qualify_function(self, name):
        return self.qualify(name)

    def format_member(self, enum, member):
        return to_pascal_case(member)

    def format_field(self, name):
        return to_pascal_case(name)

    def format_conventional_name(self, stem, kind):
        return to_camel_case(f"{stem}_{kind}")

    def render_subscript(self, table, key):
        return f"{table}[{key}]"
