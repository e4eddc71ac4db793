"""The Rust driver. It also builds the outputs as a `no_std` library without unsafe code."""

from pathlib import PurePath

from tests.drivers.batch import BatchDriver, to_pascal_case
from tests.languages.toolchains import run_rust, run_tool
from tests.support import write_file

_MAIN = r"""
#[allow(dead_code)]
fn quote(text: impl std::fmt::Display) -> String {
    let escape = |c: char| match c {
        ..' ' | '"' | '\\' => format!("\\u{:04x}", c as u32),
        _ => c.into(),
    };
    format!("\"{}\"", text.to_string().chars().map(escape).collect::<String>())
}
#[allow(dead_code)]
fn fill(format: &str, parts: &[String]) -> String {
    let pairs = format.split('@').zip(parts);
    format!("{{{}}}", pairs.map(|(name, part)| name.to_owned() + part).collect::<String>())
}
fn print(text: String) { println!("{text}") }
"""


class RustDriver(BatchDriver):
    has_closed_enums = True
    separator = "::"

    @staticmethod
    def run_main(drivers, directory):
        def render_modules(*extra_names):
            for driver in drivers:
                names = (*(PurePath(file).stem for file in driver.program.files), *extra_names)
                yield f"pub mod {driver.package} {{ {' '.join(f'pub mod {n};' for n in names)} }}\n"

        write_file(
            directory / "lib.rs",
            "#![no_std]\n#![forbid(unsafe_code)]\n" + "".join(render_modules()),
        )
        flags = ("--edition=2021", "--crate-type=lib", "--emit=metadata", "-Dwarnings")
        run_tool(directory, "clippy-driver", *flags, "lib.rs")
        calls = "".join(f"{driver.package}::calls::run();" for driver in drivers)
        source = f"{''.join(render_modules('calls'))}{_MAIN}fn main() {{ {calls} }}\n"
        write_file(directory / "main.rs", source)
        return run_rust(directory)

    def write_calls(self, directory, batches):
        lines = ["#![allow(clippy::all, deprecated, unused)]", "use crate::{fill, print, quote};"]
        lines += (
            f"fn run{index}() {{\n{'\n'.join(batch)}\n}}" for index, batch in enumerate(batches)
        )
        lines.append(
            f"pub fn run() {{ {''.join(f'run{index}();' for index in range(len(batches)))} }}"
        )
        write_file(directory / "calls.rs", "\n".join(lines))

    def qualify(self, name):
        return f"super::{self.stem}::{name}"

    def format_member(self, enum, member):
        return member.upper() if self.is_flags(enum) else to_pascal_case(member)

    def format_field(self, name):
        return name

    def format_conventional_name(self, stem, kind):
        return f"{stem}_{kind}"

    def format_string(self, text):
        return '"' + "".join(c if c.isalnum() else f"\\u{{{ord(c):x}}}" for c in text) + '"'

    def format_list(self, element_type, items):
        return f"&[{', '.join(items)}]"

    def format_id(self, enum, number):
        if self.is_flags(enum):
            return f"{self.qualify(enum)}::from_bits_retain({number})"
        return f"{self._render_conversion(enum, number)}.unwrap()"

    def _get_integer_type(self, enum):
        return self.get_id_type(enum).replace("uint", "u").replace("int", "i")

    def _render_conversion(self, enum, number):
        id_type = self._get_integer_type(enum)
        return f"<{self.qualify(enum)} as TryFrom<{id_type}>>::try_from({number})"

    def render_rejection(self, enum, number, text):
        conversion = self._render_conversion(enum, number)
        return f"assert_eq!({conversion}, Err({number})); print({text}.into());"

    def render_subscript(self, table, key):
        return f"{table}.iter().find(|row| row.0 == {key}).unwrap().1"

    def render_direct(self, expression, result):
        return f"{{ let value = {expression}; print({result}); }}"

    def render_optional(self, function, arguments, result):
        call = f"{function}({', '.join(arguments)})"
        return f'print(match {call} {{ Some(value) => {result}, None => "null".into() }});'

    def render_scalar_json(self, type_name, value):
        if type_name == "string":
            return f"quote({value})"
        return f'format!("{{:?}}", {value})'

    def render_id_json(self, enum, value):
        if self.is_flags(enum):
            return f"{value}.bits().to_string()"
        return f"{self._get_integer_type(enum)}::from({value}).to_string()"

    def render_list_json(self, value, item):
        return (
            f'format!("[{{}}]", {value}.iter().map(|&item| {item}).collect::<Vec<_>>().join(","))'
        )

    def render_record_json(self, format_text, parts):
        return f"fill({format_text}, &[{', '.join(parts)}])"
