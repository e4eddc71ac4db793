version: 1
out: out
enums:
  Runtime:
    members: [Float32, Int2, Int8, UInt8, Bool]
  File:
    members: [FLOAT32, INT4, INT8, BOOL, Bool]
mappings:
  tensor_type:
    from: Runtime
    to: File
    match: name
    pairs:
      UInt8: INT8
      Flaot16: FLOAT32
  bits:
    from: Runtim
    to: int
  signed:
    from: Runtime
    to: bool
    pairs: {Float32: yes, Int2: true, Int8: true}
    unsupported: [UInt8, Bool, Int8]
  a: {inverse: b}
  b: {inverse: a}
  chain: {through: [signed, tensor_type]}
  sides: {from: Runtime}
