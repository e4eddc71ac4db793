"""The Java driver. It compiles for Java 17. The programs of a batch need distinct packages."""

from tests.drivers.batch import BatchDriver, to_camel_case
from tests.languages.toolchains import run_java
from tests.support import write_file

_HELPERS = r"""
static void print(String text) { System.out.println(text); }
static String quote(String text) {
    StringBuilder json = new StringBuilder("\"");
    text.chars().forEach(unit -> json.append(String.format("\\u%04x", unit)));
    return json + "\"";
}
static String fill(String format, String... parts) {
    String json = "{";
    for (int index = 0; index < parts.length; index++)
        json += format.split("@")[index] + parts[index];
    return json + "}";
}
"""


class JavaDriver(BatchDriver):
    has_closed_enums = True

    @staticmethod
    def run_main(drivers, directory):
        calls = "".join(f"{driver.namespace}.Calls.run();" for driver in drivers)
        main = f"class Main {{ public static void main(String[] arguments) {{ {calls} }} }}"
        write_file(directory / "Main.java", main)
        return run_java(directory, "--release", "17", "-Xdoclint:all,-missing")

    def write_calls(self, directory, batches):
        lines = [f"package {self.namespace};", '@SuppressWarnings("deprecation")']
        lines += ["public final class Calls {", "private Calls() {}", _HELPERS]
        for index, batch in enumerate(batches):
            lines += [f"static void run{index}() {{", *batch, "}"]
        calls = "".join(f"run{index}();" for index in range(len(batches)))
        write_file(
            directory / "Calls.java",
            "\n".join([*lines, f"public static void run() {{ {calls} }} }}"]),
        )

    def qualify(self, name):
        return name if name == self.stem else f"{self.stem}.{name}"

    def format_member(self, enum, member):
        return member.upper()

    def format_field(self, name):
        return f"{to_camel_case(name)}()"

    def format_integer(self, number):
        number -= 2**64 * (number >= 2**63)
        return f"{number}" if -(2**31) <= number < 2**31 else f"{number}L"

    def format_list(self, element_type, items):
        return f"java.util.List.of({', '.join(items)})"

    def format_id(self, enum, number):
        literal = self.format_integer(number)
        return literal if self.is_flags(enum) else f"{self.qualify(enum)}.fromId({literal}).get()"

    def render_rejection(self, enum, number, text):
        member = f"{self.qualify(enum)}.fromId({self.format_integer(number)})"
        return f'print({member}.isEmpty() ? {text} : "0");'

    def render_subscript(self, table, key):
        return f"{table}.get({key})"

    def render_direct(self, expression, result):
        return f"{{ var value = {expression}; print({result}); }}"

    def render_optional(self, function, arguments, result):
        return f'print({function}({", ".join(arguments)}).map(value -> {result}).orElse("null"));'

    def render_scalar_json(self, type_name, value):
        return f"quote({value})" if type_name == "string" else f'"" + {value}'

    def render_id_json(self, enum, value):
        number = value if self.is_flags(enum) else f"{value}.id()"
        return f"Long.to{'Unsigned' * (self.get_id_type(enum) == 'uint64')}String({number})"

    def render_list_json(self, value, item):
        return f"{value}.stream().map(item -> {item}).toList().toString()"

    def render_record_json(self, format_text, parts):
        return f"fill({format_text}, {', '.join(parts)})"
