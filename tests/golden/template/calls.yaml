programs:
  c: {language: c, files: [ops.h], exclude: [TEXTS]}
  python: {language: python, files: [texts.py], exclude: [OP_COUNT, Op.*], native: native.py}

symbols:
  OP_COUNT: int
  TEXTS: list[string]

calls:
  - {read: OP_COUNT, expect: 2}
  - {read: Op.MUL, expect: 1}
  - {read: TEXTS, expect: [ADD, 'Mul "x"']}
