version: 1
out: out

enums:
  Op: {members: {ADD: 0, MUL: 1}}
  Vendor: {import: {file: vendor.py, macros: OP_*, text: TEXT_*}}
  Prefixed: {members: {OP_ADD: 0, OP_MUL: 1}}
  Many: {members: [A, B, C, D, E, F]}
  NoSpace: {members: {A:0}}

mappings:
  cost: {from: Op, to: int, pairs: {ADD: 1, MUL: 2}}
  prefixed: {from: Op, to: Prefixed, match: name}
  many: {from: Many, to: int}

outputs:
  ops.hpp:
    functions:
      untyped: {lookup: cost, status: {ok: kOk, miss: kFailed}}
      numbers: {lookup: cost, status: {ok: 0, miss: -1}, type: int}
      pointer: {name: Op, miss: {return: NULL}}
      text: {name: Op, miss: {return: "NULL"}}
      add: {register: cost}
