"""The Python driver. The program that it renders runs on Python 3.9."""

import os
import sys

from tests.drivers.calls import STRING_TYPES, get_element_type
from tests.support import run_command

_PYTHON_TYPES = dict.fromkeys(STRING_TYPES, "str")
_PRELUDE = """
import json as _json, runpy as _runpy

def _to_member(enum_type, value):
    try:
        return enum_type(value)
    except ValueError:
        return value

def _check_type(value, expected_type):
    assert type(value) is expected_type, f"{value!r} is not of type {expected_type}"
    return value

def _print_result(evaluate, convert, is_optional):
    try:
        result = evaluate()
    except KeyError if is_optional else ():
        print("null")
    else:
        print(_json.dumps(None if result is None and not is_optional else convert(result)))
"""


class PythonDriver:
    def __init__(self, program):
        self.program = program

    def run_program(self, directory, interpreter=sys.executable):
        script = directory / "calls.py"
        script.write_text(self.render_program())
        search_path = (self.program.output_directory, self.program.case_directory)
        env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, search_path))}
        return run_command(interpreter, "-B", "-W", "error", script, env=env).stdout

    def render_program(self):
        program = self.program
        lines = [_PRELUDE, *(f"from {file.removesuffix('.py')} import *" for file in program.files)]
        lines += map(self.render_call, program.calls)
        if program.native:
            lines.append(f"_runpy.run_path({str(program.case_directory / program.native)!a})")
        return "\n".join(lines) + "\n"

    def render_call(self, call):
        signature = call.signature
        arguments = ", ".join(self.format_value(*argument) for argument in call.typed_args)
        suffix = {"function": f"({arguments})", "table": f"[{arguments}]", "variable": ""}
        expression = self.resolve_name(call.symbol) + suffix[signature.kind]
        if signature.result_type == "success":
            return f"{expression}; print('true')"
        converter = f"lambda value: {self.render_conversion(signature.result_type, 'value')}"
        return f"_print_result(lambda: {expression}, {converter}, {signature.is_optional})"

    def render_conversion(self, type_name, value):
        """Render an expression that checks the type of `value` and makes it JSON-serializable."""
        if element_type := get_element_type(type_name):
            return f"[{self.render_conversion(element_type, 'item')} for item in {value}]"
        if type_name in self.program.records:
            fields = (
                f"{name!r}: {self.render_conversion(field_type, f'{value}.{name}')}"
                for name, field_type in self.program.records[type_name].items()
            )
            return "{" + ", ".join(fields) + "}"
        return (
            f"_check_type({value}, {_PYTHON_TYPES.get(type_name) or self.resolve_name(type_name)})"
        )

    def format_value(self, type_name, value):
        if element_type := get_element_type(type_name):
            return "[" + ", ".join(self.format_value(element_type, item) for item in value) + "]"
        if type_name in ("int", "float", "bool", *STRING_TYPES):
            return ascii(value)
        if isinstance(value, str):
            return self.resolve_name(f"{type_name}.{value}")
        return f"_to_member({self.resolve_name(type_name)}, {value})"

    def resolve_name(self, name):
        return self.program.resolve_name(name, ".")
