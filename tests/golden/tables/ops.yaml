# Columns, sets, defaults, lists and floats, as data and as functions.
version: 1
out: expected

enums:
  Type:
    c: {style: plain, end: Type_COUNT}
    members:
      F32: {value: 0, text: f32}
      F16: {value: 1, text: f16}
      Q4_0: {value: 2, text: q4_0}
      CLIP: {value: 3, text: clip, names: {python: MMPROJ}}
      Q8_0: {value: 6, text: q8_0}
    retired: {Q4_2: {value: 4, text: removed}}
  Op:
    ids: auto
    members: [NONE, ADD, SUB, MUL, DIV, NEG, ABS, EXP, LOG, SELECT]

mappings:
  traits:
    doc: The storage of each type.
    from: Type
    columns:
      type_name: {type: string, match: name}
      block_size: {type: int, default: 1}
      type_size: int
      is_quantized: {type: bool, default: false}
    pairs:
      F32: {type_size: {value: 4, sizeof: float}}
      F16: {type_size: 2}
      Q4_0: {block_size: 32, type_size: 18, is_quantized: true}
      Q8_0: {block_size: 32, type_size: 34, is_quantized: true}
      Q4_2: {type_name: removed, block_size: 0, type_size: 0}
    unsupported: [CLIP]
  cost: {from: Op, to: int, pairs: {MUL: 3, DIV: 20}, default: 1}
  is_binary: {from: Op, members: [ADD, SUB, MUL, DIV]}
  inputs:
    from: Op
    to: [string]
    pairs: {NONE: [], ADD: [a, b], NEG: [x], SELECT: [mask, a, b]}
    unsupported: ["*"]
  limits:
    from: Op
    columns:
      tolerance: {type: float, default: 0}
      types: {type: [Type], default: [F32]}
    pairs:
      DIV: {tolerance: 0.5}
      EXP: {tolerance: 1e-3, types: [F32, F16]}

outputs:
  tables.h:
    language: c
    <<: &content
      define: [Type, Op]
      tables:
        OP_NAMES: {name: Op}
        TYPE_TRAITS: {lookup: traits}
        TYPE_SIZES: {lookup: traits.type_size}
        OP_INPUTS: {lookup: inputs}
        OP_TOTAL: {count: Op}
      functions:
        op_name: {name: Op}
        type_name: {name: Type, params: {id: int}}
        traits_of: {lookup: traits}
        block_size_of: {lookup: traits.block_size}
        limits_of: {lookup: limits}
        tolerance_of: {lookup: limits.tolerance, miss: {return: -1.5}}
        cost_of: {lookup: cost}
        is_binary: {lookup: is_binary}
        inputs_of: {lookup: inputs, miss: {return: [unknown]}}
  tables11.hpp: {<<: *content, standard: 11, namespace: v11}
  tables17.hpp: {<<: *content, namespace: v17, guard: pragma}
  tables.py: *content
  tables.rs: *content
  tables.ts: *content
  Tables.java: {<<: *content, namespace: golden.tables}
  Tables.cs: {<<: *content, namespace: Golden.TablesCase}
  tables.go: {<<: *content, namespace: tables}
