version: 1
out: out
enums:
  Op: {members: {ADD: 0}}
  Names: {members: [A]}
outputs:
  ops.h: {define: [Op]}
  ../ops.py: {define: [Op], namespace: a}
  ops.hpp:
    standard: 98
    define: [Names]
    functions:
      two: {name: Op, parse: Op}
      none: {miss: abort}
      size: {count: Op, miss: abort}
      parse: {parse: Op, miss: {return: SUB}}
      add: {register: size}
  OPS.hpp: {}
  throws.h: {language: c, define: [Op], functions: {name: {name: Op, miss: throw}}}
  table.hpp: {define: [Op], class: {name: Ops, table: ops}}
  status.py: {define: [Op], functions: {parse: {parse: Op, status: {ok: true, miss: false}}}}
