version: 1
out: out
enums:
  Op:
    members: [ADD, MUL
  Other: {}
