version: 1
out: ../generated
enums:
  Op:
    members:
      ADD: {value: 0, text: Add}
      TIMES: {value: 1, aliases: [MUL]}
      SUB: 7
      RELU: {value: 5, text: Relu, aliases: [RECTIFY, POOL]}
    retired: {DIV: 3}
  Layout: {import: {file: layout.fbs, name: Layout}}
mappings:
  arity: {from: Op, to: int, pairs: {ADD: 2, TIMES: 2, SUB: 2, RELU: 1}}
outputs:
  ops.py: {define: [Op], mappings: [arity]}
  c/ops.h: {language: c, define: [Op], source: c/ops.c}
  cpp/ops.hpp: {namespace: ops, define: [Op]}
  ops.fbs: {define: [Op]}
  ops.def: {define: [Op]}
  ops.md: {mappings: [arity]}
  ids.txt: {template: ids.j2}
