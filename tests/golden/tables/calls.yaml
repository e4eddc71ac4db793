programs:
  c:
    language: c
    files: [tables.h]
    names: {TraitsRow: struct traits_row, LimitsRow: struct limits_row}
  cpp11: {language: cpp, standard: 11, files: [tables11.hpp], namespace: v11, names: &plain {Type.*: Type_*}}
  cpp17: {language: cpp, standard: 17, files: [tables17.hpp], namespace: v17, names: *plain}
  python: {language: python, files: [tables.py], names: {Type.CLIP: Type.MMPROJ}}
  rust: {language: rust, files: [tables.rs]}
  typescript: {language: typescript, files: [tables.ts]}
  java: {language: java, files: [Tables.java]}
  csharp: {language: csharp, files: [Tables.cs]}
  go: {language: go, files: [tables.go]}

records:
  TraitsRow: {type_name: string, block_size: int, type_size: int, is_quantized: bool}
  LimitsRow: {tolerance: float, types: "list[Type]"}

symbols:
  OP_NAMES: "[Op] -> string"
  TYPE_TRAITS: "[Type] -> TraitsRow"
  TYPE_SIZES: "[Type] -> int"
  OP_INPUTS: "[Op] -> list[string]"
  OP_TOTAL: int
  op_name: (Op) -> name?
  type_name: (int) -> name?
  traits_of: (Type) -> TraitsRow?
  block_size_of: (Type) -> int?
  limits_of: (Op) -> LimitsRow?
  tolerance_of: (Op) -> float
  cost_of: (Op) -> int?
  is_binary: (Op) -> bool
  inputs_of: (Op) -> list[string]

calls:
  - {read: Op.SELECT, expect: 9}
  - {read: Type.CLIP, expect: 3}
  - {read: OP_TOTAL, expect: 10}
  - {read: OP_NAMES, results: {NONE: NONE, SELECT: SELECT}}
  - {read: TYPE_SIZES, results: {F32: 4, Q8_0: 34}}
  - {read: OP_INPUTS, results: {NONE: [], SELECT: [mask, a, b]}}
  - read: TYPE_TRAITS
    results: &rows
      F32: {type_name: f32, block_size: 1, type_size: 4, is_quantized: false}
      Q8_0: {type_name: q8_0, block_size: 32, type_size: 34, is_quantized: true}
  - {call: traits_of, results: {<<: *rows, CLIP: null, 5: null}}
  - {call: block_size_of, results: {F16: 1, Q4_0: 32, CLIP: null}}
  - {call: op_name, results: {NONE: NONE, SELECT: SELECT, 10: null, -1: null}}
  - {call: type_name, results: {3: clip, 4: removed, 5: null}}
  - call: limits_of
    results:
      ADD: {tolerance: 0.0, types: [0]}
      EXP: {tolerance: 0.001, types: [0, 1]}
      10: null
  - {call: tolerance_of, results: {DIV: 0.5, LOG: 0.0, 10: -1.5}}
  - {call: cost_of, results: {NONE: 1, MUL: 3, DIV: 20, SELECT: 1, 10: null}}
  - {call: is_binary, results: {ADD: true, DIV: true, NEG: false, 10: false}}
  - {call: inputs_of, results: {NONE: [], ADD: [a, b], LOG: [unknown]}}

  # An array has zeros in its gaps, and keeps the row of a retired id.
  - {read: TYPE_SIZES, results: {CLIP: 0, 5: 0}, only: [c, cpp11, cpp17]}
  - {call: block_size_of, results: {4: 0}, only: [c, cpp11, cpp17]}
  - read: TYPE_TRAITS
    results: {4: {type_name: removed, block_size: 0, type_size: 0, is_quantized: false}}
    only: [c, cpp11, cpp17]
