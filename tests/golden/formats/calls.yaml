programs:
  c: {language: c, files: [ops.def], native: native.c}

symbols:
  kOpMUL: int
  kOpADD: int
  kOp2D_POOL: int
  kOpTexts: string
  kHandlerNames: string

calls:
  - {read: kOpMUL, expect: 2}
  - {read: kOpADD, expect: -1}
  - {read: kOp2D_POOL, expect: 7}
  - {read: kOpTexts, expect: 'Mul "x"ADD2D_POOLtable'}
  - {read: kHandlerNames, expect: XY}
