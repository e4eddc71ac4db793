# yaml-language-server: $schema=opmap.schema.json
# Names and ids from tensorflow/tflite-micro.

enums:
  # Runtime enums, with the identifiers of builtin_op_data.h.
  TfLiteFusedActivation:
    c: {style: plain, member: kTfLiteAct*}
    members: {None: 0, Relu: 1, ReluN1To1: 2, Relu6: 3, Tanh: 4, SignBit: 5, Sigmoid: 6}
  TfLitePadding:
    c: {style: plain, member: kTfLitePadding*}
    members: {Unknown: 0, Same: 1, Valid: 2}
  TfLiteType:
    c: {style: plain, member: kTfLite*}
    members:
      NoType: 0
      Float32: 1
      Int32: 2
      UInt8: 3
      Int64: 4
      String: 5
      Bool: 6
      Int16: 7
      Complex64: 8
      Int8: 9
      Float16: 10
      Float64: 11
      Complex128: 12
      UInt64: 13
      Resource: 14
      Variant: 15
      UInt32: 16
      UInt16: 17
      Int4: 18
      BFloat16: 19
      Int2: 20
      UInt4: 21
      Float8E4M3FN: 22
      Float8E5M2: 23
  TfLiteFullyConnectedWeightsFormat:
    c: {style: plain, member: kTfLiteFullyConnectedWeightsFormat*}
    members: {Default: 0, Shuffled4x16Int8: 1}
  TfLiteLSTMKernelType:
    c: {style: plain, member: kTfLiteLSTM*Kernel}
    members: {Full: 0, Basic: 1}
  TfLiteLSHProjectionType:
    c: {style: plain, member: kTfLiteLshProjection*}
    members: {Unknown: 0, Sparse: 1, Dense: 2}
  TfLiteMirrorPaddingMode:
    c: {style: plain, member: kTfLiteMirrorPadding*}
    members: {Unknown: 0, Reflect: 1, Symmetric: 2}
  TfLiteCombinerType:
    c: {style: plain, member: kTfLiteCombinerType*}
    members: {Sum: 0, Mean: 1, Sqrtn: 2}

  # File format enums.
  ActivationFunctionType:
    import: {file: schema.fbs, name: tflite.ActivationFunctionType}
  Padding:
    import: {file: schema.fbs, name: tflite.Padding}
  TensorType:
    import: {file: schema.fbs, name: tflite.TensorType}
  FullyConnectedOptionsWeightsFormat:
    import: {file: schema.fbs, name: tflite.FullyConnectedOptionsWeightsFormat}
  LSTMKernelType:
    import: {file: schema.fbs, name: tflite.LSTMKernelType}
  LSHProjectionType:
    import: {file: schema.fbs, name: tflite.LSHProjectionType}
  MirrorPadMode:
    import: {file: schema.fbs, name: tflite.MirrorPadMode}
  CombinerType:
    import: {file: schema.fbs, name: tflite.CombinerType}

mappings:
  activation:
    from: TfLiteFusedActivation
    to: ActivationFunctionType
    match: name
    pairs:
      Sigmoid: {to: NONE, lossy: the file format has no fused sigmoid}
  padding:
    from: TfLitePadding
    to: Padding
    match: name
    pairs:
      Unknown: {to: SAME, lossy: the file format has no unknown padding}
  tensor_type:
    from: TfLiteType
    to: TensorType
    match: name
    pairs:
      NoType: {to: FLOAT32, lossy: the file format has no untyped tensors}
  weights_format:
    from: TfLiteFullyConnectedWeightsFormat
    to: FullyConnectedOptionsWeightsFormat
    match: name
  lstm_kernel:
    from: TfLiteLSTMKernelType
    to: LSTMKernelType
    match: name
  lsh_projection:
    from: TfLiteLSHProjectionType
    to: LSHProjectionType
    match: name
  mirror_pad_mode:
    from: TfLiteMirrorPaddingMode
    to: MirrorPadMode
    match: name
    pairs:
      Unknown: {to: REFLECT, lossy: the file format has no unknown mode}
  combiner:
    from: TfLiteCombinerType
    to: CombinerType
    match: name
  runtime_type: {inverse: tensor_type}
  type_bits:
    doc: The size of one element, in bits.
    from: TfLiteType
    to: int
    pairs:
      Bool: 8
      Int2: 2
      Int4: 4
      UInt4: 4
      Int8: 8
      UInt8: 8
      Float8E4M3FN: 8
      Float8E5M2: 8
      Int16: 16
      UInt16: 16
      Float16: 16
      BFloat16: 16
      Int32: 32
      UInt32: 32
      Float32: 32
      Int64: 64
      UInt64: 64
      Float64: 64
      Complex64: 64
      Complex128: 128
    unsupported:
      NoType: {why: it has no elements}
      String: {why: its elements vary in size}
      Resource: {why: it is a handle}
      Variant: {why: its elements vary in size}

outputs:
  tflite/enum_mapping.h:
    doc: Converts between the runtime's enums and the file format's.
    language: cpp
    standard: 11
    namespace: tflite
    includes: [tensorflow/lite/builtin_op_data.h, tensorflow/lite/schema/schema_generated.h]
    functions:
      TfLiteActivationToSchemaActivation: {lookup: activation, params: [act], miss: {return: NONE}}
      TryTfLiteActivationToSchemaActivation: {lookup: activation, params: [act], exact: true}
      TfLitePaddingToSchemaPadding: {lookup: padding, params: [padding], miss: {return: SAME}}
      TryTfLitePaddingToSchemaPadding: {lookup: padding, params: [padding], exact: true}
      TfLiteTypeToSchemaType: {lookup: tensor_type, params: [type], miss: abort}
      TryTfLiteTypeToSchemaType: {lookup: tensor_type, params: [type], exact: true}
      FullyConnectedOptionsWeightsFormatToSchema:
        {lookup: weights_format, params: [format], miss: abort}
      TryFullyConnectedOptionsWeightsFormatToSchema:
        {lookup: weights_format, params: [format], exact: true}
      LSTMKernelTypeToSchema: {lookup: lstm_kernel, params: [type], miss: abort}
      TryLSTMKernelTypeToSchema: {lookup: lstm_kernel, params: [type], exact: true}
      LSHProjectionTypeToSchema: {lookup: lsh_projection, params: [type], miss: abort}
      TryLSHProjectionTypeToSchema: {lookup: lsh_projection, params: [type], exact: true}
      MirrorPaddingModeToSchema: {lookup: mirror_pad_mode, params: [mode], miss: abort}
      TryMirrorPaddingModeToSchema: {lookup: mirror_pad_mode, params: [mode], exact: true}
      CombinerTypeToSchema: {lookup: combiner, params: [type], miss: abort}
      TryCombinerTypeToSchema: {lookup: combiner, params: [type], exact: true}
      TrySchemaTypeToTfLiteType: {lookup: runtime_type, params: [type]}
      TryTfLiteTypeToBits: {lookup: type_bits, params: [type]}
  python/tflite_enums.py:
    doc: TFLite's runtime and file format enums, and the conversions between them.
    define:
      - TfLiteFusedActivation
      - ActivationFunctionType
      - TfLitePadding
      - Padding
      - TfLiteType
      - TensorType
      - TfLiteFullyConnectedWeightsFormat
      - FullyConnectedOptionsWeightsFormat
      - TfLiteLSTMKernelType
      - LSTMKernelType
      - TfLiteLSHProjectionType
      - LSHProjectionType
      - TfLiteMirrorPaddingMode
      - MirrorPadMode
      - TfLiteCombinerType
      - CombinerType
    functions:
      activation_to_schema: {lookup: activation}
      activation_to_schema_exact: {lookup: activation, exact: true}
      padding_to_schema: {lookup: padding}
      padding_to_schema_exact: {lookup: padding, exact: true}
      tensor_type_to_schema: {lookup: tensor_type}
      tensor_type_to_schema_exact: {lookup: tensor_type, exact: true}
      weights_format_to_schema: {lookup: weights_format}
      lstm_kernel_to_schema: {lookup: lstm_kernel}
      lsh_projection_to_schema: {lookup: lsh_projection}
      mirror_pad_mode_to_schema: {lookup: mirror_pad_mode}
      mirror_pad_mode_to_schema_exact: {lookup: mirror_pad_mode, exact: true}
      combiner_to_schema: {lookup: combiner}
      tensor_type_from_schema: {lookup: runtime_type}
      type_bits: {lookup: type_bits}
