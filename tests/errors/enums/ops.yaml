version: 1
out: out
enums:
  Op:
    type: int8
    members:
      ADD: 0
      SUM: 0
      BIG: 128
      POOL: {value: 7, aliases: [ADD]}
    retired: {OLD_POOL: 7}
  Half:
    members: {A: 1, B: }
  Empty:
    members: []
  Access:
    flags: true
    members: {READ: {value: 1, text: r|w}}
