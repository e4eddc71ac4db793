"""Outputs and regions that refer to hand-written enums, symbols, exceptions and other outputs."""

import pytest

from generator import check, generate, verify
from tests.languages.formatters import FORMATTERS, format_tree
from tests.languages.toolchains import RUNNERS
from tests.support import write_file

# `Color` is imported, `Shape` is only named, and `Size` and `Access` are defined by another output.
SCHEMA = """
version: 1
out: .
enums:
  Color: {import: {file: %(color_file)s, name: Color%(import_keys)s}}
  Shape: {members: {ROUND: 1, FLAT_TOP: 2}, %(language)s: {name: "%(shape)s"}}
  Size: {members: {SMALL: 4, LARGE: {value: 8, deprecated: true}}}
  Access: {flags: true, members: {READ: 1, WRITE: 2}}
mappings:
  size: {from: Color, to: Size, pairs: {%(red)s: LARGE}, unsupported: [%(green)s]}
  corners: {from: Shape, to: int, pairs: {ROUND: 0, FLAT_TOP: 2}}
  handler: {from: Size, to: symbol, pairs: {SMALL: null, LARGE: "%(symbol)s"}}
  traits: {from: Size, columns: {width: int}, pairs: {SMALL: {width: 3}, LARGE: {width: 5}}}
outputs:
  %(types_file)s: {define: [Size, Access], functions: {}%(types_keys)s}
  %(convert_file)s:
    imports: [%(imports)s]
    mappings: [size, corners]
    functions:
      get_handler: {lookup: handler, type: "%(symbol_type)s", miss: abort}
      require_size: {lookup: size, miss: %(miss)s}
  %(main_file)s:
    regions:
      first:
        functions: {get_row: {lookup: traits, miss: abort}, color_text: {name: Color, miss: abort}}
      second:
        functions: {get_row_again: {lookup: traits}, access_text: {name: Access, miss: abort}}
"""
EXPECTED = "8 miss 2 7 null custom 5 %(green)s READ|WRITE"
RUST = {
    "colors.rs": "#[derive(Clone, Copy, Debug)]\npub enum Color { Red = 1, Green = 5 }\n",
    "user.rs": """
        #[derive(Clone, Copy)]
        pub enum Shape { Round, FlatTop }
        pub type Handler = fn() -> i32;
        pub fn get_seven() -> i32 { 7 }
        pub fn report(_: crate::colors::Color) -> crate::types::Size {
            print!("custom ");
            crate::types::Size::Small
        }
    """,
    "main.rs": """
        #![allow(dead_code, deprecated)]
        mod colors;
        mod convert;
        mod types;
        mod user;
        use {colors::Color, convert::*, types::*};
        // opmap:begin first
        // opmap:end first
        fn get_text<'a>() -> &'a str { r#"
        // opmap:begin first
        "# }
        // opmap:begin second
        // opmap:end second
        fn main() {
            print!("{} ", size(Color::Red).unwrap() as i32);
            print!("{} ", size(Color::Green).map_or("miss", |_| "hit"));
            print!("{} ", corners(user::Shape::FlatTop).unwrap());
            print!("{} ", get_handler(Size::Large).unwrap()());
            print!("{} ", get_handler(Size::Small).map_or("null", |_| "set"));
            require_size(Color::Green);
            print!("{} {} ", get_row(Size::Large).width, color_text(Color::Green));
            print!("{}", access_text(Access::READ | Access::WRITE));
        }
    """,
}
TYPESCRIPT = {
    "lib/colors.ts": """
        export const Color = { Red: 1, Green: 5 } as const;
        export type Color = (typeof Color)[keyof typeof Color];
    """,
    "user.ts": """
        export const Shape = { ROUND: 1, FLAT_TOP: 2 } as const;
        export type Shape = 1 | 2;
        export const getSeven = () => 7;
        export const handlers = { getSeven };
        export class CustomError extends Error {}
    """,
    "main.ts": """
        import { Color } from "./lib/colors.ts";
        import { Access, Size } from "./lib/types.ts";
        import { corners, get_handler, require_size, size } from "./out/convert.ts";
        import { CustomError } from "./user.ts";
        // opmap:begin first
        // opmap:end first
        export const text = `
        // opmap:begin first
        `;
        // opmap:begin second
        // opmap:end second
        let message = "";
        try { require_size(Color.Green); }
        catch (error) { if (error instanceof CustomError) message = error.message; }
        console.log(size(Color.Red), size(Color.Green) ?? "miss", corners(2), get_handler(8)!(),
          get_handler(4), message, get_row(8).width, color_text(5), access_text(3));
    """,
}
JAVA = {
    "lib/Color.java": """
        package lib;
        public enum Color {
            RED(1), GREEN(5);
            public final int value;
            Color(int value) { this.value = value; }
        }
    """,
    "lib/Shape.java": "package lib;\npublic enum Shape { ROUND, FLAT_TOP }\n",
    "User.java": "class User { static int getSeven() { return 7; } }\n",
    "Main.java": '''
        import lib.*;

        @SuppressWarnings("deprecation")
        class Main {
            // opmap:begin first
            // opmap:end first
            static final String TEXT = """
            // opmap:begin first
            """;
            // opmap:begin second
            // opmap:end second
            static void print(Object value) { System.out.print(value + " "); }
            public static void main(String[] arguments) {
                print(Convert.size(Color.RED).get().id());
                print(Convert.size(Color.GREEN).isEmpty() ? "miss" : "hit");
                print(Convert.corners(Shape.FLAT_TOP).get());
                print(Convert.get_handler(Size.LARGE).getAsInt());
                print(Convert.get_handler(Size.SMALL));
                try { Convert.require_size(Color.GREEN); }
                catch (IllegalStateException error) { print(error.getMessage()); }
                print(get_row(Size.LARGE).width() + " " + color_text(Color.GREEN));
                print(access_text(Size.Access.READ | Size.Access.WRITE));
            }
        }
    ''',
}
CSHARP = {
    "Colors.cs": """
        namespace Lib.Paint
        {
            public static class Colors { public enum Color { Red = 1, Green = 5 } }
        }
    """,
    "User.cs": """
        namespace Lib;
        public enum Shape { Round, FlatTop }
        public static class User { public static int GetSeven() => 7; }
    """,
    "Main.cs": """
        #pragma warning disable CS0612
        using static Lib.Paint.Colors;
        namespace App
        {
            static class Program
            {
                // opmap:begin first
                // opmap:end first
                public const string Text = @"
                // opmap:begin first
                ";
                // opmap:begin second
                // opmap:end second
                static void Print(object? value) => System.Console.Write($"{value ?? "null"} ");
                static void Main()
                {
                    Print(Convert.size(Color.Red, out var size) ? (int)size : -1);
                    Print(Convert.size(Color.Green, out _) ? "hit" : "miss");
                    Print(Convert.corners(Lib.Shape.FlatTop, out int count) ? count : -1);
                    Print(Convert.get_handler(size)!());
                    Print(Convert.get_handler(Lib.Size.Small));
                    try { Convert.require_size(Color.Green); }
                    catch (System.FormatException error) { Print(error.Message); }
                    Print($"{get_row(size).Width} {color_text(Color.Green)}");
                    Print(access_text((Lib.Access)3));
                }
            }
        }
    """,
}
GO = {
    "paint/colors.go": """
        package paint
        type Color int
        const (
            ColorRed Color = 1
            ColorGreen Color = 5
        )
    """,
    "user.go": """
        package main
        import ("example/paint"; "example/types")
        type Shape int
        const (ShapeRound Shape = 1; ShapeFlatTop Shape = 2)
        type Handler func() int
        func getSeven() int { return 7 }
        var message string
        func report(paint.Color) types.Size { message = "custom"; return 0 }
    """,
    "main.go": """
        package main
        import ("example/paint"; "example/types"; "fmt"; "strings")
        // opmap:begin first
        // opmap:end first
        const text = `
        // opmap:begin first
        `
        // opmap:begin second
        // opmap:end second
        func main() {
            large, _ := size(paint.ColorRed)
            _, ok := size(paint.ColorGreen)
            count, _ := corners(ShapeFlatTop)
            require_size(paint.ColorGreen)
            fmt.Println(large, map[bool]string{false: "miss"}[ok], count, get_handler(large)(),
                map[bool]string{true: "null"}[get_handler(4) == nil], message, get_row(large).Width,
                color_text(5), access_text(types.AccessRead|types.AccessWrite))
        }
    """,
}
DEFAULTS = {
    "red": "Red",
    "green": "Green",
    "shape": "Shape",
    "import_keys": "",
    "types_keys": "",
    "imports": "",
}
PROJECTS = {
    "rust": (
        RUST,
        {
            "color_file": "colors.rs",
            "types_file": "types.rs",
            "convert_file": "convert.rs",
            "main_file": "main.rs",
            "imports": "crate::user::Shape",
            "symbol": "crate::user::get_seven",
            "symbol_type": "crate::user::Handler",
            "miss": "{call: crate::user::report}",
        },
    ),
    "typescript": (
        TYPESCRIPT,
        {
            "color_file": "lib/colors.ts",
            "types_file": "lib/types.ts",
            "convert_file": "out/convert.ts",
            "main_file": "main.ts",
            "imports": "../user.ts#Shape, ../user.ts#handlers, ../user.ts#CustomError",
            "symbol": "handlers.getSeven",
            "symbol_type": "Function",
            "miss": "{throw: CustomError, message: custom}",
        },
    ),
    "java": (
        JAVA,
        {
            "color_file": "lib/Color.java",
            "types_file": "lib/Size.java",
            "convert_file": "Convert.java",
            "main_file": "Main.java",
            "red": "RED",
            "green": "GREEN",
            "shape": "lib.Shape",
            "types_keys": ", namespace: lib",
            "imports": "java.util.function.IntSupplier",
            "symbol": "User::getSeven",
            "symbol_type": "IntSupplier",
            "miss": "{throw: IllegalStateException, message: custom}",
        },
    ),
    "csharp": (
        CSHARP,
        {
            "color_file": "Colors.cs",
            "types_file": "Size.cs",
            "convert_file": "Convert.g.cs",
            "main_file": "Main.cs",
            "types_keys": ", namespace: Lib",
            "imports": "Lib",
            "symbol": "User.GetSeven",
            "symbol_type": "System.Func<int>",
            "miss": "{throw: System.FormatException, message: custom}",
        },
    ),
    "go": (
        GO,
        {
            "color_file": "paint/colors.go",
            "types_file": "types/types.go",
            "convert_file": "convert.go",
            "main_file": "main.go",
            "import_keys": ", member: Color*",
            "imports": "example/paint, example/types",
            "symbol": "getSeven",
            "symbol_type": "Handler",
            "miss": "{call: report}",
        },
    ),
}


def generate_project(language, directory):
    files, options = PROJECTS[language]
    options = DEFAULTS | options | {"language": language}
    for path, text in files.items():
        write_file(directory / path, text.rstrip(" "))
    schema = write_file(directory / "ops.yaml", SCHEMA % options)
    generate(schema)
    return schema, EXPECTED % options


@pytest.mark.parametrize("language", PROJECTS)
def test_outputs_and_regions_use_hand_written_code(language, tmp_path):
    schema, expected = generate_project(language, tmp_path)
    if language in FORMATTERS:
        format_tree(language, tmp_path)
    check(schema)
    verify(tmp_path)
    assert RUNNERS[language](tmp_path).strip() == expected


def test_rust_match_fails_to_compile_if_a_hand_written_enum_grows(tmp_path):
    generate_project("rust", tmp_path)
    path = tmp_path / "user.rs"
    path.write_text(path.read_text().replace("FlatTop", "FlatTop, Star"))
    with pytest.raises(AssertionError, match="Shape::Star` not covered"):
        RUNNERS["rust"](tmp_path)


def test_java_constant_that_repeats_an_id_has_the_row_of_its_member(tmp_path):
    source = "enum Op { OP_ADD(1), OP_SUM(1); final int id; Op(int id) { this.id = id; } }\n"
    write_file(tmp_path / "Op.java", source)
    main = "System.out.print(Names.opName(Op.OP_SUM).get());"
    write_file(tmp_path / "Main.java", f"class Main {{ static void main() {{ {main} }} }}")
    schema = """
        version: 1
        out: .
        enums:
          Op: {import: {file: Op.java, name: Op, member: OP_*}, members: {ADD: {aliases: [SUM]}}}
        outputs: {Names.java: {enums: [Op]}}
    """
    generate(write_file(tmp_path / "ops.yaml", schema))
    assert RUNNERS["java"](tmp_path) == "ADD"
