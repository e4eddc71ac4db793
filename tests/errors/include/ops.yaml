version: 1
out: out
include: [ops.yaml, absent.yaml]
