version: 1
out: out
enums:
  Op:
    c: {member: *_OP}
