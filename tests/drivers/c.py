"""The C driver. The C++ driver overrides what differs."""

from pathlib import Path

from tests.drivers.calls import STRING_TYPES, get_element_type
from tests.support import CC, WARNING_FLAGS, run_command

INCLUDE_DIRECTORY = Path(__file__).parent
_C_TYPES = {"float": "double", "string": "const char *"}
_PRINT_MACROS = {
    "bool": "PRINT_BOOL",
    "success": "PRINT_BOOL",
    "float": "PRINT_FLOAT",
} | dict.fromkeys(STRING_TYPES, "PRINT_STRING")


def format_string(text):
    return '"' + "".join(f"\\{byte:03o}" for byte in text.encode()) + '"'


def format_integer(value):
    # The literal for -2**63 overflows before it is negated.
    return f"({value + 1} - 1)" if value < 0 else f"{value}{'u' * (value >= 2**63)}"


class CDriver:
    suffix = ".c"
    member_separator = "_"
    default_compiler = CC

    def __init__(self, program):
        self.program = program

    @property
    def standard(self):
        return "c99"

    def run_program(self, directory, compiler=None, standard=None, flags=(), emulator=()):
        source, executable = directory / f"calls{self.suffix}", directory / "calls"
        source.write_text(self.render_program())
        includes = (INCLUDE_DIRECTORY, self.program.case_directory, self.program.output_directory)
        run_command(
            compiler or self.default_compiler,
            f"-std={standard or self.standard}",
            *WARNING_FLAGS,
            *flags,
            *(f"-I{path}" for path in includes),
            source,
            *sorted(self.program.output_directory.rglob(f"*{self.suffix}")),
            *("-o", executable),
        )
        return run_command(*emulator, executable).stdout

    def render_program(self):
        native = self.program.native
        lines = [
            *self.render_preamble(),
            f'#include "{native}"' if native else "",
            "int main(void) {",
            *(f'  {{ {self.render_call(call)} puts(""); }}' for call in self.program.calls),
            "  run_native_checks();" if native else "",
            "}\n",
        ]
        return "\n".join(lines)

    def render_preamble(self):
        return [f'#include "{file}"' for file in (*self.program.files, "check.h", "print_json.h")]

    def render_call(self, call):
        """Render statements that evaluate `call` and print its result."""
        signature, symbol = call.signature, self.resolve_name(call.symbol)
        declarations, arguments = [], []
        for type_name, value in call.typed_args:
            arguments += self.format_argument(type_name, value, declarations)
        if signature.kind == "function":
            statements = self.render_function_call(symbol, arguments, signature)
        else:
            subscript = "".join(f"[(size_t){argument}]" for argument in arguments)
            statements = self.render_print(signature.result_type, symbol + subscript)
        return " ".join((*declarations, statements))

    def render_function_call(self, function, arguments, signature):
        def format_call(*extra_arguments):
            return f"{function}({', '.join((*arguments, *extra_arguments))})"

        type_name = signature.result_type
        if type_name == "flags_name":
            call = format_call("buffer", "sizeof buffer")
            return f"char buffer[256]; PRINT_STRING({call});"
        c_type = _C_TYPES.get(type_name) or self.resolve_name(type_name)
        if type_name in self.program.records:
            declaration = f"const {c_type} *result = {format_call()};"
            return f"{declaration} {self.render_optional('result', type_name, '(*result)')}"
        if type_name == "name" or not signature.is_optional:
            return self.render_print(type_name, format_call())
        # `static` zero-initializes any type, in both C and C++.
        declaration = f"static {c_type} result;"
        return f"{declaration} {self.render_optional(format_call('&result'), type_name, 'result')}"

    def render_optional(self, condition, type_name, value):
        return f"if ({condition}) {{ {self.render_print(type_name, value)} }} else PRINT_NULL();"

    def render_print(self, type_name, value):
        if element_type := get_element_type(type_name):
            element = self.render_print(element_type, f"({value}).items[i]")
            loop = (
                f'for (size_t i = 0; i < ({value}).count; ++i) {{ if (i) printf(", "); {element} }}'
            )
            return f'printf("["); {loop} printf("]");'
        if type_name in self.program.records:
            fields = (
                f'printf("\\"{name}\\": "); {self.render_print(field_type, f"{value}.{name}")}'
                for name, field_type in self.program.records[type_name].items()
            )
            return 'printf("{"); ' + ' printf(", "); '.join(fields) + ' printf("}");'
        return f"{_PRINT_MACROS.get(type_name, 'PRINT_INTEGER')}({value});"

    def format_argument(self, type_name, value, declarations):
        """Return the C arguments for one value. Append the arrays they need to `declarations`."""
        if type_name != "string" and not type_name.startswith("list["):
            return [self.format_value(type_name, value)]
        if not value:
            return ["NULL", "0"]
        if type_name == "string":
            return [format_string(value), str(len(value.encode()))]
        element_type, array = get_element_type(type_name), f"array{len(declarations)}"
        initializer = self.format_value(type_name, value)
        declarations.append(f"const {self.resolve_name(element_type)} {array}[] = {initializer};")
        return [array, str(len(value))]

    def format_value(self, type_name, value):
        if element_type := get_element_type(type_name):
            return "{" + ", ".join(self.format_value(element_type, item) for item in value) + "}"
        if type_name in STRING_TYPES:
            return "NULL" if value is None else format_string(value)
        if type_name in ("bool", "float"):
            return str(value).lower()
        if type_name == "int":
            return format_integer(value)
        if isinstance(value, str):
            return self.resolve_name(f"{type_name}.{value}")
        return f"({self.resolve_name(type_name)}){format_integer(value)}"

    def resolve_name(self, name):
        return self.program.resolve_name(name, self.member_separator)
