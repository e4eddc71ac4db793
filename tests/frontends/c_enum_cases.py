"""Enum definitions whose values the scanner must know, and a program that prints those values."""

from generator.frontends import scan_source
from tests.support import run_command

C_SOURCE = r"""
#include <stdint.h>
#define BASE 0x10
#define UNPARENTHESIZED 1 + 2
#define BIT(n) (1u << (n))
#define OPS(X) X(ADD, 4) /* a, b */ \
  X(SUB, ADD_OP + 3) X(MUL, 9)
enum Flags { A = 1 << 0, B = 1 << 1, C, D = A | B };
typedef enum {
  OCTAL = 017, CHARACTER = 'a', NEWLINE = '\n', NEGATIVE = -7 / 2, REMAINDER = -7 % 2,
  TEXTUAL = UNPARENTHESIZED * 3, MACRO = BASE + BIT(3), NEXT, OTHER_ENUM = D * 2,
  NARROWED = (uint8_t)300, SIGNED_CAST = (signed char)200, MIXED = -1 < 1u,
  CHOICE = A ? 5 : 6, PRECEDENCE = 1 + 2 * 3 << 1 | 1, LOGIC = !A || (B && 0), INVERTED = ~4,
  SIZE = sizeof(uint16_t), SHIFTED = -16 >> 2,
#if 0
  DEAD, don't
#else
  LIVE,
#endif
  LAST
} Mixed;
#define DEFINE_OP(name, id) name##_OP = id,
enum Op { OPS(DEFINE_OP) COUNT_OP };
#undef DEFINE_OP
#define DEFINE_OP(name, id) name##_INDEX,
enum OpIndex { OPS(DEFINE_OP) };
#define ERR_NONE 0
#define ERR_IO (ERR_BASE + 1)
#define ERR_MASK (~0u)
#define ERR_WIDE (1ULL << 40)
#define ERR_BASE 100
"""
CPP_SOURCE = r"""
#include <stdint.h>
#define API
using Byte = uint8_t;
namespace outer::inner {
constexpr int kBase = 1'000;
class API Tensor {
 public:
  enum class Dim : Byte { X = 254, Y };
  enum [[nodiscard]] Wide : uint64_t { TOP = 1ULL << 63, ALL = ~0ULL, OLD [[maybe_unused]] = 2 };
  static constexpr int kBase = 7, kNext = kBase + 1;
  static const uint8_t kWrapped = static_cast<uint8_t>(257);
  enum Scoped { NEAR = kBase, FAR = ::outer::inner::kBase, CAST = static_cast<int>(Dim::Y) + 1 };
};
enum Unsigned { ONE = 1u, INVERSE = ~ONE };
enum class Self : int16_t { P = -3, Q = int(Self::P) - 1, R };
}
"""


def compare_with_compiler(directory, file_name, source, *compiler):
    """Assert that every scanned member has the compiler's value; return the member count."""
    path = directory / file_name
    statements, expected_lines = [], []
    for enum in scan_source(path, source.encode(), is_exhaustive=True).enums:
        expressions = enum.declaration.bindings["c"][0].members
        for member in enum.declaration.members:
            expression = expressions[member.declared_name]
            statements.append(
                f'printf("{expression} %llu\\n", (unsigned long long)({expression}));'
            )
            expected_lines.append(f"{expression} {member.value % 2**64}")
    main = f"#include <stdio.h>\nint main(void) {{ {' '.join(statements)} }}\n"
    path.write_text(source + main)
    run_command(*compiler, "-w", path, "-o", directory / "program")
    assert run_command(directory / "program").stdout.splitlines() == expected_lines
    return len(expected_lines)
