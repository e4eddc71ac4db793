"""The C# driver. It compiles as C# 10. The programs of a batch need distinct namespaces."""

from tests.drivers.batch import BatchDriver, to_pascal_case
from tests.languages.toolchains import run_csharp
from tests.support import write_file

_HELPERS = r"""
static void Print(string text) => System.Console.WriteLine(text);
static string Quote(string text) =>
    $"\"{string.Concat(text.Select(unit => $"\\u{(int)unit:x4}"))}\"";
static string Fill(string format, params string[] parts) =>
    "{" + string.Concat(format.Split('@').Zip(parts, string.Concat)) + "}";
"""


class CSharpDriver(BatchDriver):
    @staticmethod
    def run_main(drivers, directory):
        write_file(directory / "Main.cs", "".join(f"{d.namespace}.Calls.Run();" for d in drivers))
        return run_csharp(directory, "-langversion:10", "-checked", "-doc:main.xml")

    def write_calls(self, directory, batches):
        lines = ["#pragma warning disable CS0612, CS0618", "using System.Linq;"]
        lines += [f"namespace {self.namespace};", "static class Calls {", _HELPERS]
        for index, batch in enumerate(batches):
            lines += [f"static void Run{index}() {{", *batch, "}"]
        calls = "".join(f"Run{index}();" for index in range(len(batches)))
        write_file(
            directory / "Calls.cs",
            "\n".join([*lines, f"public static void Run() {{ {calls} }} }}"]),
        )

    def qualify_function(self, name):
        return f"{self.stem}{'Functions' * (self.stem in self.enums)}.{name}"

    def format_conventional_name(self, stem, kind):
        return to_pascal_case(f"{stem}_{kind}")

    def format_list(self, element_type, items):
        return f"new {element_type}[] {{ {', '.join(items)} }}"

    def format_id(self, enum, number):
        return f"({enum})({number})"

    def render_direct(self, expression, result):
        return f"{{ var value = {expression}; Print({result}); }}"

    def render_optional(self, function, arguments, result):
        return (
            f'{{ Print({function}({", ".join(arguments)}, out var value) ? {result} : "null"); }}'
        )

    def render_scalar_json(self, type_name, value):
        formats = {"string": "Quote({})", "float": '{}.ToString("E16")'}
        return formats.get(type_name, "{}.ToString().ToLower()").format(value)

    def render_id_json(self, enum, value):
        return f'{value}.ToString("D")'

    def render_list_json(self, value, item):
        return f'"[" + string.Join(",", {value}.Select(item => {item})) + "]"'

    def render_record_json(self, format_text, parts):
        return f"Fill({format_text}, {', '.join(parts)})"
