"""Enums whose values exercise each language's integer arithmetic.

tests/languages compares the scanned values with the compiler's. Members named `Unknown...` are
the only ones that the scanner may leave without a value.
"""

JAVA = r"""
package demo.ids;

public class Ids {
    public static final int BASE = 0x10, OCTAL = 017, BINARY = 0b1_01;
    public static final int WRAPPED = Integer.MAX_VALUE + 1, HEX = 0xFFFFFFFF, MIN = -2147483648;
    public static final int MASKED_SHIFT = 1 << 33, LOGICAL = -1 >>> 28, ARITHMETIC = -16 >> 2;
    public static final int QUOTIENT = -7 / 2, REMAINDER = -7 % 2, FORWARD = Ids.LAST + 1;
    public static final long WIDE = 1L << 40, NARROW_FIRST = 1 << 31, PRODUCT = 65536 * 65536;
    public static final long WIDE_LOGICAL = -1L >>> 1, MIXED = 0xFFFFFFFF & 0xFFFFFFFFL;
    public static final byte BYTE = (byte) 200;
    public static final short SHORT = (short) 0x18000;
    public static final char LETTER = 'a', ESCAPED = '\n', UNICODE = '\u00e9', NON_ASCII = 'é';
    public static final int PROMOTED = BYTE >>> 28, SUM = LETTER + '\101', CHAR_CAST = (char) -1;
    public static final int CHOSEN = BASE > 3 ? ~BASE : 0, LAST = 9;
    public static final int UnknownFloat = (int) (7 / 2.0 * 2), UnknownCall = Math.abs(-1);

    public interface Inner { int BASE = 2, SHADOWED = BASE + Ids.BASE; }

    public enum Ordinal { A, B { }, C; public int id() { return ordinal(); } }

    public enum Code {
        A("a", 4, -1), B("b", 4, BASE + 1), C("c", 8, 'c'), UnknownOverload("d");
        private int code;
        Code(String text, int size, int code) { this.code = code; }
        Code(String text) { this(text, 0, 99); }
        public int id() { return code; }
    }

    public enum Mask {
        A(0), B(5), C(63);
        private final long mask;
        Mask(int bit) { mask = 1L << bit; }
        public long id() { return mask; }
    }
}
"""

CSHARP = r"""
namespace Demo.Ids;

public enum Small : byte { A, B = 200, C, D = A | B, E = (byte)'a', F = byte.MaxValue }
public enum Signed : sbyte { A = -128, B, C = unchecked((sbyte)200) }
[System.Flags] public enum Wide : ulong { A = 1UL << 63, B = ~0UL, C = ~0U, D = 1 << 33, E }
public enum Long : long { A = 1 << 31, B = 0xFFFFFFFF, C = -0x80000000, D = 1U - 0 + -2, E = 3L }
public enum Plain {
    A = unchecked((int)0xFFFFFFFF), B = -7 / 2, C = -7 % 2, D = -1 >>> 28, E = Later, Later = 0b1_1,
    F = Constants.Base + 1, G = (int)Small.C, H = '\u00e9', @default, I = 010, J = 2 > 1 ? 5 : 6,
    K = unchecked(int.MaxValue + 1), L = (int)~Small.B, M = -2147483648 >>> 1,
    UnknownSize = sizeof(long), UnknownSuccessor,
}
public enum Conditional {
    A,
#if MISSING
    UnknownRemoved,
#endif
    UnknownShifted, B = 7, C,
}
public static class Constants {
    public const int Base = 0x10, Derived = Base << 1;
    public const uint Unsigned = unchecked(0U - 1);
    public const int Complement = (int)~(Small.B | Small.A);
    public const long Widened = int.MaxValue + 1L;
}
"""

TYPESCRIPT = r"""
const BASE = 0x10;
const WIDTH: number = 33;
export enum Plain {
  A, B = 1 << 31, C = 1 << WIDTH, D = -1 >>> 0, E = ~5, F = 2 ** 40, G, H = 6 / 3, I = -7 % 2,
  J = BASE + 1, K = Plain.J | A, 'a-b' = 0o17, L = 0xFFFFFFFF | 0, M = 1e3, N = 1_000,
  O = (2 ** 40) >> 1, UnknownFraction = 7 / 2, UnknownInexact = 2 ** 52 * 4 + 1 - 2 ** 52 * 4,
  UnknownOr = WIDTH || 3, UnknownCall = 'abc'.length,
}
export namespace Outer { export enum Nested { A = BASE, B } }
const A = 7;
export const Frozen = { A: 1, B: A + 1, C: -BASE, D: Plain.G } as const;
export const Big = { A: 1n << 40n, B: 9007199254740993n, C: -7n / 2n } as const;
"""

RUST = r"""
pub const BASE: u8 = 0x10;
#[repr(u8)]
pub enum Small { A, B = !0, C = BASE + 1, D, E = b'a', F = 1 << 7, G = 300u32 as u8, H = !0 >> 1 }
#[repr(i32)]
pub enum Signed { A = 1 << 31, B = -7 / 2, C = -7 % 2, D = 'é' as i32, E = i32::MAX, F = -16 >> 2 }
#[repr(u64)]
pub enum Wide {
    A = (1 << 31) as u64, B = 1 << 31, C = 4294967296 as u64, D = !0 as u64, E = -2i8 as u64,
    F = (!0 >> 4 | BASE) as u64, G = Small::D as u64, H = 0o17, I = 0b1_1u8 as u64, J = 010,
    UnknownCall = size_of::<u128>() as u64,
}
pub enum Plain { A = -1, B, C = 1 << 40, r#type }
pub enum Conditional { A, #[cfg(all())] Optional, UnknownShifted, B = 7, C }
pub type Kind = u16;
pub const KIND_A: Kind = !1;
pub const KIND_B: Kind = KIND_A >> 8;
pub mod codes { pub const A: i8 = 1 << 7; pub const B: i64 = A as i64 * 2; }
const A: u32 = 7;
pub struct Newtype(pub u32);
impl Newtype {
    pub const A: Self = Self(!0);
    pub const B: Newtype = Newtype(A + 1);
    pub const C: Self = Self(Self::A.0 >> 4);
}
"""

GO = r"""
package main

import "math"

type Kind uint8
type Mask uint32

const (
	KindA Kind = iota + 1
	KindB
	_
	KindC
	KindD = ^Kind(0)
	KindE = KindC
	KindF Kind = 'a'
	KindG Kind = 1 << 100 >> 98
	KindH Kind = ^KindA
)

const (
	MaskA Mask = 1 << iota
	MaskB
	MaskC
	MaskAll = MaskA | MaskB | MaskC
	MaskSome = MaskAll &^ MaskB
)

const (
	PairA, PairB = iota, iota * 10
	PairC, PairD
	Quotient = -7 / 2
	Remainder = -7 % 2
	Complement = ^5
	Precedence = 1 + 2<<3 | 1
	Octal = 017 + 0o17 + 0b1_1
	Rune = '\u00e9' + '\x80' + '\101'
	Limit = math.MaxInt32 + 1
	Forward = Later * 2
	UnknownLength = len("abc")
	UnknownFloat = int(float64(7) / 2 * 2)
)

const Later = 21

const (
	ForeignA Foreign = iota - 1
	ForeignB
	UnknownComplement = ^ForeignB
)
"""
