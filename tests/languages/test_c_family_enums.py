"""The values that the C-family scanner gives equal those of gcc and clang."""

import random

import pytest

from tests.frontends.c_enum_cases import C_SOURCE, CPP_SOURCE, compare_with_compiler

OBJECTIVE_C_SOURCE = """
typedef long NSInteger;
typedef unsigned long NSUInteger;
#define NS_ENUM(type, name) enum name : type name; enum name : type
#define NS_OPTIONS(type, name) NS_ENUM(type, name)
#define NS_SWIFT_NAME(name)
typedef NS_ENUM(NSInteger, Level) { LevelLow = -1, LevelMid NS_SWIFT_NAME(mid), LevelHigh };
__attribute__((objc_root_class))
@interface Session
- (Level)levelFor:(int)index;
@end
typedef NS_OPTIONS(NSUInteger, Mask) { MaskA = 1UL << 40, MaskB = 1 << 1, MaskAll = ~MaskB };
"""


@pytest.mark.parametrize(
    ("file_name", "source", "compiler", "member_count"),
    [
        ("a.c", C_SOURCE, ["gcc"], 38),
        ("a.c", C_SOURCE, ["clang"], 38),
        ("a.cc", C_SOURCE, ["g++"], 38),
        ("a.cc", CPP_SOURCE, ["g++", "-std=c++20"], 17),
        ("a.cc", CPP_SOURCE, ["clang++", "-std=c++20"], 17),
        ("a.m", OBJECTIVE_C_SOURCE, ["clang"], 6),
    ],
    ids=["gcc", "clang", "g++ with C syntax", "g++", "clang++", "objective-c"],
)
def test_values_equal_compiler_values(tmp_path, file_name, source, compiler, member_count):
    assert compare_with_compiler(tmp_path, file_name, source, *compiler) == member_count


def generate_expression(generator, depth):
    """Generate an expression that has no undefined behavior."""
    if depth == 0:
        literal = generator.choice(["0", "1", "7", "010", "0xff", "100"])
        return literal + generator.choice(["", "", "u", "L", "ULL"])
    left, right = (generate_expression(generator, depth - 1) for _ in range(2))
    operator = generator.choice(["+", "-", "&", "|", "^", "<", ">=", "==", "&&", "||"])
    return generator.choice(
        [
            f"({left} {operator} {right})",
            f"({left} {generator.choice('/%')} {generator.choice(['3', '-3', '3u'])})",
            f"({left} >> 2)",
            f"({generator.choice('-~!')}{left})",
            f"(({generator.choice(['uint8_t', 'short', 'unsigned', 'int64_t'])}){left})",
            f"({left} ? {right} : -1)",
        ]
    )


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_random_macro_values_equal_compiler_values(tmp_path, compiler):
    generator = random.Random(1)
    lines = (f"#define V_{index} {generate_expression(generator, 3)}\n" for index in range(500))
    source = "#include <stdint.h>\n" + "".join(lines)
    assert compare_with_compiler(tmp_path, "a.c", source, compiler) == 500
