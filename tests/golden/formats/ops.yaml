# Output formats without functions.
version: 1
out: expected
banner: "SPDX-License-Identifier: Apache-2.0"

enums:
  Op:
    type: int16
    doc: An operator.
    members:
      MUL: {value: 2, text: 'Mul "x"', doc: Multiplies., aliases: [TIMES]}
      ADD: -1
      2D_POOL: {value: 7, deprecated: true}
      table: 8
    retired: {SUB: 1}
  Access:
    flags: true
    members: {NONE: 0, READ: 1, EXEC: 8}
  Handler:
    members: [X, Y]

mappings:
  handler:
    doc: Who runs *what*.
    from: Op
    to: Handler
    pairs:
      MUL: X
      ADD: [{since: 1, to: Y}, {since: 4, to: X, lossy: "a | b, <i>approximately</i>"}]
    unsupported: {2D_POOL: {why: no handler yet}, table: }

outputs:
  ops.fbs: {namespace: demo.ops, define: [Op, Access]}
  ops.def: {define: [Op, Handler]}
  SUPPORT.md: {doc: What runs where., banner: ""}
