programs:
  c: {language: c, files: [flags.h], native: native.c}
  cpp17: {language: cpp, standard: 17, files: [flags.hpp], namespace: flags, native: native.cc}
  python: {language: python, files: [flags.py], native: native.py}
  rust: {language: rust, files: [flags.rs]}
  typescript: {language: typescript, files: [flags.ts]}
  java: {language: java, files: [Flags.java]}
  csharp: {language: csharp, files: [Flags.cs]}
  go: {language: go, files: [flags.go]}

symbols:
  access_name: (Access) -> flags_name?
  access_parse: (string) -> Access?
  access_valid: (int) -> bool
  mode_name: (Mode) -> flags_name?
  mode_parse: (string) -> Mode?
  mode: (Access) -> Mode?
  exact_mode: (Access) -> Mode?
  has_mode: (Access) -> bool

calls:
  - call: access_valid
    results: {-2..-1: false, 0..7: true, 8..47: false, 48..55: true, 56..299: false}
  - call: access_name
    results:
      0: NONE
      1: READ
      2: WRITE
      3: READ_WRITE
      4: EXEC
      5: READ|EXEC
      6: WRITE|EXEC
      7: READ|WRITE|EXEC
      8..47: null
      0x30: VENDOR
      0x31: READ|VENDOR
      0x32: WRITE|VENDOR
      0x33: READ|WRITE|VENDOR
      0x34: EXEC|VENDOR
      0x35: READ|EXEC|VENDOR
      0x36: WRITE|EXEC|VENDOR
      0x37: READ|WRITE|EXEC|VENDOR
      56..255: null
  - call: access_parse
    results:
      NONE: 0
      READ: 1
      WRITE: 2
      READ_WRITE: 3
      EXEC: 4
      READ|EXEC: 5
      WRITE|EXEC: 6
      READ|WRITE|EXEC: 7
      EXEC|READ_WRITE: 7
      VENDOR: 0x30
      READ|VENDOR: 0x31
      WRITE|VENDOR: 0x32
      READ|WRITE|VENDOR: 0x33
      EXEC|VENDOR: 0x34
      READ|EXEC|VENDOR: 0x35
      WRITE|EXEC|VENDOR: 0x36
      READ|WRITE|EXEC|VENDOR: 0x37
      READ|: null
      EXEC|X: null
      "": null
  - {call: mode_name, args: [0], expect: "0"}
  - {call: mode_parse, args: ["0"], expect: 0}
  - call: mode
    results: {NONE: 0, READ_WRITE: 0x8000000000000001, EXEC: 0x8000000000000000, VENDOR: null}
  - {call: exact_mode, args: [EXEC], expect: null}
  - {call: has_mode, results: {EXEC: true, 0x31: false, 8: false}}
