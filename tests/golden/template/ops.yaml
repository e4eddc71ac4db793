# Custom templates: one extends a built-in template, and two replace it.
version: 1
out: expected

enums:
  Op:
    members: {ADD: 0, MUL: {value: 1, text: 'Mul "x"'}}

outputs:
  ops.h: {language: c, define: [Op], functions: {}, template: counted.j2}
  texts.py: {template: texts.j2}
  ops.json: {template: json.j2}
