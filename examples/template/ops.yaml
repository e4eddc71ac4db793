# JavaScript, which is not built in, from a custom template.
version: 1
out: generated

enums:
  Op:
    type: uint8
    members:
      Add: {value: 0, doc: Element-wise sum.}
      Relu: {value: 3, text: 'ReLU "leaky"'}

outputs:
  ops.mjs: {template: javascript.j2}
