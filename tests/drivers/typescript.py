"""The TypeScript driver. Node.js runs the sources after tsc has checked them for ES2020."""

from pathlib import PurePath

from tests.drivers.batch import BatchDriver, to_camel_case
from tests.languages.toolchains import run_typescript
from tests.support import write_file

_FLAGS = """--target es2020 --noUncheckedIndexedAccess --noUnusedParameters --noImplicitReturns
--noFallthroughCasesInSwitch --verbatimModuleSyntax --allowUnreachableCode false"""
_PRELUDE = """
export const fill = (format: string, parts: string[]) =>
  `{${parts.map((part, index) => format.split("@")[index] + part).join("")}}`;
"""


class TypeScriptDriver(BatchDriver):
    @staticmethod
    def run_main(drivers, directory):
        imports = (f'import "./{driver.package}/calls.ts";\n' for driver in drivers)
        write_file(directory / "main.ts", "".join(imports))
        return run_typescript(directory, *_FLAGS.split())

    def write_calls(self, directory, batches):
        paths = map(PurePath, self.program.files)
        lines = [*(f'import * as {path.stem} from "./{path.name}";' for path in paths), _PRELUDE]
        lines += (f"(() => {{\n{'\n'.join(batch)}\n}})();" for batch in batches)
        write_file(directory / "calls.ts", "\n".join(lines))

    def qualify(self, name):
        return f"{self.stem}.{name}"

    def format_member(self, enum, member):
        return member

    def format_field(self, name):
        return to_camel_case(name)

    def format_list(self, element_type, items):
        return f"[{', '.join(items)}]"

    def format_id(self, enum, number):
        literal = (
            f"{number}n as bigint" if "64" in self.get_id_type(enum) else f"{number} as number"
        )
        return f"{literal} as {self.qualify(enum)}"

    def render_subscript(self, table, key):
        return f"{table}.get({key})!"

    def render_direct(self, expression, result):
        return f"{{ const value = {expression}; console.log({result}); }}"

    def render_optional(self, function, arguments, result):
        call = f"{function}({', '.join(arguments)})"
        return self.render_direct(call, f'value === undefined ? "null" : {result}')

    def render_scalar_json(self, type_name, value):
        formats = {"string": "JSON.stringify({} satisfies string)", "float": "{}.toExponential()"}
        return formats.get(type_name, "String({})").format(value)

    def render_id_json(self, enum, value):
        return f"String({value} satisfies {self.qualify(enum)})"

    def render_list_json(self, value, item):
        return f'"[" + {value}.map((item) => {item}).join() + "]"'

    def render_record_json(self, format_text, parts):
        return f"fill({format_text}, [{', '.join(parts)}])"
