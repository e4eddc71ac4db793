version: 1
out: out
enums:
  Op:
    type: int16
    members:
      ADD: 0
      TIMES: 1
      SUB: 5
      NEW: 4
