programs:
  c:
    language: c
    files: [names.h]
    names: {assert: assert_}
    native: native.c
  cpp17:
    language: cpp
    standard: 17
    files: [names.hpp]
    namespace: union_::linux_
    names: {assert: assert_, Word.class: Word::class_, Word.NULL: Word::NULL_, Word.3D: Word::_3D}
  python:
    language: python
    files: [names.py]
    names:
      assert: assert_
      import: import_
      Word.None: Word.None_
      Word.class: Word.class_
      Word.mro: Word.mro_
      Word.3D: Word._3D
    native: native.py
  rust: {language: rust, files: [names.rs], names: {Word.class: class, Word.3D: _3D}}
  typescript: {language: typescript, files: [names.ts], names: {import: import_, Word.3D: _3D}, bigint: [unsigned_valid]}
  java: {language: java, files: [Names.java], names: {assert: assert_, import: import_, Word.class: class_, Word.3D: _3D}}
  csharp: {language: csharp, files: [Names.cs], names: {Word.class: class_, Word.3D: _3D}}
  go: {language: go, files: [names.go], names: {import: import_}}

symbols:
  word_name: (Word) -> name?
  word_parse: (string) -> Word?
  word_count: () -> int
  assert: (Tiny) -> name?
  import: (string) -> Tiny?
  tiny_name: (Tiny) -> name?
  tiny_valid: (int) -> bool
  signed_name: (Signed) -> name?
  signed_parse: (string) -> Signed?
  unsigned_name: (Unsigned) -> name?
  unsigned_valid: (int) -> bool
  gappy_valid: (int) -> bool

calls:
  - {read: Word.None, expect: 0}
  - {read: Word.class, expect: 2}
  - {read: Word.mro, expect: 3}
  - {read: Word.On, expect: 4}
  - {read: Word.NULL, expect: 6}
  - {read: Word.min, expect: 10}
  - {read: Word.3D, expect: 13}
  - {read: Word.EMPTY, expect: 21}
  - {call: word_count, expect: 22}
  - call: word_name
    results:
      0: "None"
      1: "True"
      2: "class"
      3: "mro"
      4: "On"
      5: "NO"
      6: "NULL"
      7: "ERROR"
      8: "DELETE"
      9: "OPTIONAL"
      10: "min"
      11: "EOF"
      12: "linux"
      13: "3D"
      14: "MIN"
      15: "MAX"
      16: "COUNT"
      17: "name"
      18: "_order_"
      19: "__LINE__"
      20: "say \"*/\"\n{{ x }} \\ ??/ é中"
      21: ""
  - call: word_parse
    results:
      "None": 0
      "True": 1
      "class": 2
      "mro": 3
      "On": 4
      "NO": 5
      "NULL": 6
      "ERROR": 7
      "DELETE": 8
      "OPTIONAL": 9
      "min": 10
      "EOF": 11
      "linux": 12
      "3D": 13
      "MIN": 14
      "MAX": 15
      "COUNT": 16
      "name": 17
      "_order_": 18
      "__LINE__": 19
      "say \"*/\"\n{{ x }} \\ ??/ é中": 20
      "": 21

  # The limits of each integer type.
  - {call: assert, args: [-128], expect: LOW}
  - {call: import, args: [LOW], expect: -128}
  - {call: tiny_name, args: [0], expect: null}
  - {call: tiny_valid, args: [128], expect: false}
  - {read: Signed.LOWEST, expect: -9223372036854775808}
  - {call: signed_name, results: {9223372036854775807: HIGHEST, 0: null}}
  - {call: signed_parse, args: [LOWEST], expect: -9223372036854775808}
  - {read: Unsigned.TOP, expect: 18446744073709551615}
  - {call: unsigned_name, args: [18446744073709551615], expect: TOP}
  - {call: unsigned_valid, results: {18446744073709551615: true, 4294967295: false}}
  - {call: gappy_valid, results: {1000000000: true, -2147483648: true, 2: false, 4294967296: false}}
