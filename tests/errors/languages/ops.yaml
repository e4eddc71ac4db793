version: 1
out: out
enums:
  Word:
    members:
      class: 0
      class_: 1
  Op:
    c: {style: macros, member: OP_*, end: OP_NUM}
    members: {ADD: 0, NUM: 1}
  External: {members: {A: 0}}
outputs:
  words.hpp: {define: [Word]}
  words.py:
    define: [Word]
    functions:
      name: {name: External}
  ops.h:
    language: c
    define: [Op]
    functions:
      valid: {valid: Op, params: [id, extra]}
      other: {name: External}
      cost: {lookup: cost, type: int8_t}
      wraps: {lookup: cost, type: uint8_t, miss: {return: 383}}
      maximum: {lookup: cost, type: uint8_t, miss: {return: -1}}
mappings:
  cost: {from: Op, to: int, pairs: {ADD: 127, NUM: 128}}
