"""The C++ driver. C++11 and 14 have the signatures of C; C++17 has views and optionals."""

from tests.drivers.c import CDriver, format_string
from tests.support import CXX


class CppDriver(CDriver):
    suffix = ".cc"
    member_separator = "::"
    default_compiler = CXX

    @property
    def standard(self):
        return f"c++{self.program.standard}"

    def render_preamble(self):
        namespace = self.program.namespace
        return [*super().render_preamble(), f"using namespace {namespace};" if namespace else ""]

    def render_function_call(self, function, arguments, signature):
        call, type_name = f"{function}({', '.join(arguments)})", signature.result_type
        if type_name == "success":
            return f"{call}; PRINT_BOOL(true);"
        if self.program.standard < 17 or type_name in self.program.records:
            return super().render_function_call(function, arguments, signature)
        if not signature.is_optional:
            return self.render_print(type_name, call)
        print_result = self.render_optional("result.has_value()", type_name, "*result")
        return f"const auto result = {call}; {print_result}"

    def format_argument(self, type_name, value, declarations):
        if type_name == "string" and self.program.standard >= 17:
            return [f"std::string_view({format_string(value)}, {len(value.encode())})"]
        return super().format_argument(type_name, value, declarations)
