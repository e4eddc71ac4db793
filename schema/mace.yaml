# yaml-language-server: $schema=opmap.schema.json
# Names and pairs from XiaoMi/mace.

enums:
  MaceNnOp:
    doc: The Hexagon NN ops that MACE's converter emits.
    members:
      - INPUT
      - OUTPUT
      - Nop
      - Flatten
      - Const
      - QuantizedConv2d_8x8to32
      - QuantizedMatMul_8x8to32
      - QuantizeDownAndShrinkRange_32to8
      - QuantizedRelu_8
      - QuantizedReluX_8
      - QuantizedMaxPool_8
      - QuantizedAvgPool_8
      - QuantizedConcat_8
      - QuantizedBiasAdd_8p8to32
      - QuantizedResizeBilinear_8
      - QuantizedSpaceToBatchND_8
      - QuantizedBatchToSpaceND_8
      - Min_f
      - Max_f
      - Quantize
      - Dequantize
      - Softmax_f
      - Reshape
      - QuantizedReshape
      - Sigmoid_f
      - Slice_f
      - Add_f
      - Mul_f
      - Requantize_32to8
      - RequantizationRange_32
      - Sub_f
      - Pack_int32
      - StridedSlice_f
      - ExpandDims_f
      - QuantizedMul_8x8to32
      - QuantizedAdd_8p8to32
      - Pad_f
      - SpaceToBatchND_f
      - BatchToSpaceND_f
      - ResizeBilinear_f
      - ConcatV2_f
      - Deconv_f
      - Tanh_f
      - Split_f
      - Transpose_f
      - Concat_f
      - AddN_f

mappings:
  mace_dsp_ops:
    from: string
    to: MaceNnOp
    pairs:
      INPUT: INPUT
      OUTPUT: OUTPUT
      NoOp: Nop
      FLATTEN: Flatten
      Identity: Nop
      Placeholder: INPUT
      Const: Const
      QuantizedConv2D: QuantizedConv2d_8x8to32
      QuantizedMatMul: QuantizedMatMul_8x8to32
      QuantizeDownAndShrinkRange: QuantizeDownAndShrinkRange_32to8
      QuantizedRelu: QuantizedRelu_8
      QuantizedReluX: QuantizedReluX_8
      QuantizedMaxPool: QuantizedMaxPool_8
      QuantizedAvgPool: QuantizedAvgPool_8
      QuantizedConcat: QuantizedConcat_8
      QuantizedBiasAdd: QuantizedBiasAdd_8p8to32
      QuantizedResizeBilinear: QuantizedResizeBilinear_8
      QuantizedSpaceToBatchND: QuantizedSpaceToBatchND_8
      QuantizedBatchToSpaceND: QuantizedBatchToSpaceND_8
      Min: Min_f
      Max: Max_f
      QuantizeV2: Quantize
      Dequantize: Dequantize
      Softmax: Softmax_f
      Reshape: Reshape
      QuantizedReshape: QuantizedReshape
      Sigmoid: Sigmoid_f
      Slice: Slice_f
      Add: Add_f
      Mul: Mul_f
      Requantize: Requantize_32to8
      RequantizationRange: RequantizationRange_32
      Sub: Sub_f
      Pack: Pack_int32
      StridedSlice: StridedSlice_f
      ExpandDims: ExpandDims_f
      QuantizedMul: QuantizedMul_8x8to32
      QuantizedAdd: QuantizedAdd_8p8to32
      Pad: Pad_f
      SpaceToBatchND: SpaceToBatchND_f
      BatchToSpaceND: BatchToSpaceND_f
      ResizeBilinear: ResizeBilinear_f
      ConcatV2: ConcatV2_f
      Conv2DBackpropInput: Deconv_f
      Tanh: Tanh_f
      Split: Split_f
      Transpose: Transpose_f
      Concat: Concat_f
      AddN: AddN_f

outputs:
  mace/dsp_ops.py:
    doc: The Hexagon NN op for each TensorFlow op.
    class: {name: DspOps, table: dsp_ops}
    functions:
      has_op: {contains: mace_dsp_ops, params: [tf_op]}
      map_nn_op: {lookup: mace_dsp_ops, params: [tf_op]}
