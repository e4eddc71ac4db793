# ONNX to TFLite: element types, and operators by opset.
version: 1
out: generated

enums:
  OnnxType:
    import: {file: onnx.proto, name: TensorProto.DataType}
  TensorType:
    import: {file: schema.fbs, name: TensorType}
  BuiltinOperator:
    import: {file: schema.fbs, name: BuiltinOperator}

mappings:
  tensor_type:
    from: OnnxType
    to: TensorType
    match: name
    pairs: {FLOAT: FLOAT32, DOUBLE: FLOAT64}
    unsupported:
      [UNDEFINED, FLOAT8E4M3FNUZ, FLOAT8E5M2FNUZ, FLOAT4E2M1, FLOAT8E8M0, UINT2, FLOAT6E2M3, FLOAT6E3M2]
  onnx_type:
    inverse: tensor_type
    unsupported: [RESOURCE, VARIANT]
  builtin_operator:
    from: string
    to: BuiltinOperator
    pairs:
      Abs: ABS
      Add: {since: 7, to: ADD}
      And: {since: 7, to: LOGICAL_AND}
      AveragePool: AVERAGE_POOL_2D
      Cast: CAST
      Ceil: CEIL
      Concat: CONCATENATION
      Conv: CONV_2D
      ConvTranspose: TRANSPOSE_CONV
      Div: {since: 7, to: DIV}
      Exp: EXP
      Floor: FLOOR
      Gather: GATHER
      Gelu: {since: 20, to: GELU}
      HardSwish: {since: 14, to: HARD_SWISH}
      LeakyRelu: LEAKY_RELU
      Log: LOG
      MatMul: BATCH_MATMUL
      MaxPool: MAX_POOL_2D
      Mul: {since: 7, to: MUL}
      Neg: NEG
      Pad:
        - {since: 2, to: PAD}
        - {since: 11, to: PADV2}  # The fill value became an input.
      ReduceMean: MEAN
      Relu: RELU
      Reshape: {since: 5, to: RESHAPE}
      Sigmoid: LOGISTIC
      Slice:
        - {since: 1, to: SLICE}
        - {since: 10, to: STRIDED_SLICE}  # Opset 10 added `steps`.
      Softmax: {since: 13, to: SOFTMAX}  # Earlier opsets flatten their input.
      Sqrt: SQRT
      Sub: {since: 7, to: SUB}
      Tanh: TANH
      Transpose: TRANSPOSE
      Where: {since: 9, to: SELECT_V2, why: TFLite's WHERE returns indices}

outputs:
  onnx_to_tflite.py:
    define: [OnnxType, TensorType, BuiltinOperator]
    mappings: [tensor_type, onnx_type]
    functions:
      builtin_operator: {lookup: builtin_operator, params: [op_type, opset]}
  onnx_to_tflite.hpp:
    namespace: convert
    define: [OnnxType, TensorType, BuiltinOperator]
    mappings: [tensor_type, onnx_type]
    functions:
      builtin_operator: {lookup: builtin_operator, params: [op_type, opset]}
  SUPPORT.md:
