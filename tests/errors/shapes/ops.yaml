version: 1
out: out
enums:
  Typo:
    memebrs: [A]
  Values:
    type: u8
    members:
      OCTAL: 010
      WORD: seven
      COMMA: {value: 1, doc: one, two}
      with space: 2
  Duplicate:
    members: [A, B, A]
  Pattern:
    c: {member: kNoStar}
    members: {A: 1, A: 2}
mappings:
  incomplete: {from: Valid, to: int}
  rows: {from: string, to: int, pairs: {A: {lossy: no target}}}
  from_invalid_enum: {from: Typo, to: int}
outputs:
  a.h:
    includes: one.h
    functions:
      f: {name: Valid, miss: abrot}
      g: {name: Valid, type: "int; system()"}
include: [more.yaml]
