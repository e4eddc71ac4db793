"""The Go driver. It compiles as Go 1.21, with the calls in the package of the output."""

from tests.drivers.batch import BatchDriver, to_pascal_case
from tests.languages.toolchains import run_go
from tests.support import write_file

_CONVENTIONAL_NAMES = {"name": "NameOf", "parse": "Parse", "valid": "IsValid", "count": "CountOf"}
_HELPERS = """
import ("encoding/json"; "fmt"; "strings")
func printJSON(text string) { fmt.Println(text) }
func quoteJSON(text string) string { data, _ := json.Marshal(text); return string(data) }
func fillJSON(format string, parts ...string) (text string) {
    for index, part := range parts { text += strings.Split(format, "@")[index] + part }
    return "{" + text + "}"
}
"""


class GoDriver(BatchDriver):
    separator = ""

    @staticmethod
    def run_main(drivers, directory):
        imports = "".join(f'import {d.package} "example/{d.package}"\n' for d in drivers)
        calls = "".join(f"{driver.package}.RunCalls()\n" for driver in drivers)
        write_file(directory / "main.go", f"package main\n{imports}func main() {{\n{calls}}}\n")
        return run_go(directory, "-gcflags=-lang=go1.21")

    def write_calls(self, directory, batches):
        lines = [f"package {self.namespace}", _HELPERS]
        for index, batch in enumerate(batches):
            lines += [f"func runCalls{index}() {{", *batch, "}"]
        calls = "".join(f"runCalls{index}();" for index in range(len(batches)))
        write_file(directory / "calls.go", "\n".join([*lines, f"func RunCalls() {{ {calls} }}"]))

    def format_conventional_name(self, stem, kind):
        return _CONVENTIONAL_NAMES[kind] + to_pascal_case(stem)

    def format_string(self, text):
        return '"' + "".join(c if c.isalnum() else f"\\U{ord(c):08x}" for c in text) + '"'

    def format_list(self, element_type, items):
        return f"[]{element_type}{{{', '.join(items)}}}"

    def format_id(self, enum, number):
        return f"{enum}({number})"

    def render_direct(self, expression, result):
        return f"{{ value := {expression}; printJSON({result}) }}"

    def render_optional(self, function, arguments, result):
        call = f"{function}({', '.join(arguments)})"
        return f'if value, ok := {call}; ok {{ printJSON({result}) }} else {{ printJSON("null") }}'

    def render_scalar_json(self, type_name, value):
        formats = {"string": "quoteJSON({})", "float": 'fmt.Sprintf("%.16e", {})'}
        return formats.get(type_name, "fmt.Sprint({})").format(value)

    def render_id_json(self, enum, value):
        return f"fmt.Sprint({value})"

    def render_list_json(self, value, item):
        loop = f"for _, item := range {value} {{ items = append(items, {item}) }}"
        text = '"[" + strings.Join(items, ",") + "]"'
        return f"func() string {{ var items []string; {loop}; return {text} }}()"

    def render_record_json(self, format_text, parts):
        return f"fillJSON({format_text}, {', '.join(parts)})"
