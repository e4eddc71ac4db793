# yaml-language-server: $schema=opmap.schema.json
# Names, ids and texts from OAID/Tengine and OAID/Tengine-Convert-Tools, merged: only the converter
# has NMS, and only the runtime has GELU and LAYERNORM.

outputs:
  tengine/tm2_ops.h:
    language: c
    define: [Tm2Op]
    functions: {}
  tengine/tm2_op_names.h:
    language: c
    functions:
      tm2_op_name: {name: Tm2Op}
      tm2_op_parse: &parse {parse: Tm2Op, pairs: {Resize: RESIZE}}
      tm2_op_valid: {valid: Tm2Op}
  tengine/tm2_op_str.h:
    language: cpp
    standard: 11
    source: tengine/tm2_op_str.cpp
    namespace: TEngine::TMSerializer2
    functions:
      GetOpStr:
        doc: The op's name, or "" if it has none.
        name: Tm2Op
        params: {op_type: uint32_t}
        type: std::string
        miss: {return: ""}
        layout: switch
      AddOpStr:
        doc: Names an op. This wins over a built-in name and over earlier calls.
        register: GetOpStr
        params: {op_type: uint32_t, name: const std::string&}
  tengine/tm2_op_save_func.h:
    doc: Include this file once, after the savers in tm2_op_save.cpp.
    language: cpp
    standard: 11
    includes: [operator/op.h, tm2_op_save.hpp]
    functions:
      SaveTmOpFunc:
        doc: The function that saves the op, or nullptr if it has none.
        lookup: op_save.saver
        params: {op_type: uint32_t}
        type: op_save_t
        miss: {return: {constant: nullptr}}
        linkage: extern
        layout: switch
  tengine/tm2_op_map.h:
    language: c
    includes: [operator/op.h]
    functions:
      tm2_op_map:
        doc: The op that an id loads as, or OP_BUILTIN_LAST. A loader's op_map.
        lookup: op_load
        params: {op: int}
        type: int
        miss: {return: {constant: OP_BUILTIN_LAST}}
        layout: switch
  python/tm2_ops.py:
    doc: The operator types of Tengine's TM2 model format.
    define: [Tm2Op]
    functions:
      op_name: {name: Tm2Op}
      op_parse: *parse
      op_valid: {valid: Tm2Op}

enums:
  Tm2Op:
    doc: An operator type, as stored in a TM2 model file.
    type: uint32
    c: {style: macros, member: TM2_OPTYPE_*, text: TM2_OPSTR_*, end: TM2_OPTYPE_NUM}
    members:
      ACCURACY: {value: 0, text: Accuracy}
      BATCHNORMALIZATION: {value: 1, text: BatchNormalization}
      BILINEARRESIZE: {value: 2, text: Resize}
      CONCAT: {value: 3, text: Concat}
      CONST: {value: 4, text: Const}
      CONVOLUTION: {value: 5, text: Convolution}
      DECONVOLUTION: {value: 6, text: Deconvolution}
      DETECTIONOUTPUT: {value: 7, text: DetectionOutput}
      DROPOUT: {value: 8, text: Dropout}
      ELTWISE: {value: 9, text: Eltwise}
      FLATTEN: {value: 10, text: Flatten}
      FULLYCONNECTED: {value: 11, text: FullyConnected}
      INPUTOP: {value: 12, text: InputOp}
      LRN: {value: 13, text: LRN}
      NORMALIZE: {value: 14, text: Normalize}
      PERMUTE: {value: 15, text: Permute}
      POOLING: {value: 16, text: Pooling}
      PRELU: {value: 17, text: PReLU}
      PRIORBOX: {value: 18, text: PriorBox}
      REGION: {value: 19, text: Region}
      RELU: {value: 20, text: ReLu}
      RELU6: {value: 21, text: ReLu6}
      REORG: {value: 22, text: Reorg}
      RESHAPE: {value: 23, text: Reshape}
      ROIPOOLING: {value: 24, text: ROIPooling}
      RPN: {value: 25, text: RPN}
      SCALE: {value: 26, text: Scale}
      SLICE: {value: 27, text: Slice}
      SOFTMAX: {value: 28, text: Softmax}
      SPLIT: {value: 29, text: Split}
      DETECTIONPOSTPROCESS: {value: 30, text: DetectionPostProcess}
      GEMM: {value: 31, text: Gemm}
      GENERIC: {value: 32, text: Generic}
      LOGISTIC: {value: 33, text: Logistic}
      LSTM: {value: 34, text: LSTM}
      RNN: {value: 35, text: RNN}
      TANH: {value: 36, text: Tanh}
      SIGMOID: {value: 37, text: Sigmoid}
      SQUEEZE: {value: 38, text: Squeeze}
      FUSEDBNSCALERELU: {value: 39, text: Fused.BNScaleReLu}
      PAD: {value: 40, text: Pad}
      STRIDEDSLICE: {value: 41, text: StridedSlice}
      ARGMAX: {value: 42, text: ArgMax}
      ARGMIN: {value: 43, text: ArgMin}
      TOPKV2: {value: 44, text: TopKV2}
      REDUCTION: {value: 45, text: Reduction}
      MAX: {value: 46, text: Maximum}
      MIN: {value: 47, text: Minimum}
      GRU: {value: 48, text: GRU}
      ADDN: {value: 49, text: Addn}
      SWAPAXIS: {value: 50, text: SwapAxis}
      UPSAMPLE: {value: 51, text: Upsample}
      SPACETOBATCHND: {value: 52, text: SpaceToBatchND}
      BATCHTOSPACEND: {value: 53, text: BatchToSpaceND}
      RESIZE: {value: 54, text: Resize}
      SHUFFLECHANNEL: {value: 55, text: ShuffleChannel}
      CROP: {value: 56, text: Crop}
      ROIALIGN: {value: 57, text: Roialign}
      PSROIPOOLING: {value: 58, text: Psroipooling}
      UNARY: {value: 59, text: Unary}
      EXPANDDIMS: {value: 60, text: Expanddims}
      BIAS: {value: 61, text: Bias}
      NOOP: {value: 62, text: Noop}
      THRESHOLD: {value: 63, text: Threshold}
      HARDSIGMOID: {value: 64, text: Hardsigmoid}
      EMBED: {value: 65, text: Embedding}
      INSTANCENORM: {value: 66, text: InstanceNorm}
      MVN: {value: 67, text: MVN}
      ABSVAL: {value: 68, text: Absval}
      CAST: {value: 69, text: Cast}
      HARDSWISH: {value: 70, text: HardSwish}
      INTERP: {value: 71, text: Interp}
      SELU: {value: 72, text: Selu}
      ELU: {value: 73, text: Elu}
      BROADMUL: {value: 74, text: BroadMul}
      LOGICAL: {value: 75, text: Logical}
      GATHER: {value: 76, text: Gather}
      TRANSPOSE: {value: 77, text: Transpose}
      COMPARISON: {value: 78, text: Comparison}
      SPACETODEPTH: {value: 79, text: SpaceToDepth}
      DEPTHTOSPACE: {value: 80, text: DepthToSpace}
      REVERSE: {value: 81, text: Reverse}
      SPARSETODENSE: {value: 82, text: SparseToDense}
      CEIL: {value: 83, text: Ceil}
      SQUAREDDIFFERENCE: {value: 84, text: SquaredDifference}
      ROUND: {value: 85, text: Round}
      ZEROSLIKE: {value: 86, text: ZerosLike}
      CLIP: {value: 87, text: Clip}
      UNSQUEEZE: {value: 88, text: Unsqueeze}
      REDUCEL2: {value: 89, text: ReduceL2}
      MEAN: {value: 90, text: Mean}
      MATMUL: {value: 91, text: MatMul}
      EXPAND: {value: 92, text: Expand}
      SCATTER: {value: 93, text: Scatter}
      SHAPE: {value: 94, text: Shape}
      WHERE: {value: 95, text: Where}
      TILE: {value: 96, text: Tile}
      MISH: {value: 97, text: Mish}
      L2POOL: {value: 98, text: L2Pool}
      LOGSOFTMAX: {value: 99, text: LogSoftmax}
      RELU1: {value: 100, text: ReLU1}
      L2NORMALIZATION: {value: 101, text: L2Normalization}
      SOFTPLUS: {value: 102, text: Softplus}
      RECIPROCAL: {value: 103, text: Reciprocal}
      NMS: {value: 104, text: NMS}
      SPATIALTRANSFORMER: {value: 105, text: SpatialTransformer}
      GELU: {value: 106, text: Gelu}
      LAYERNORM: {value: 107, text: LayerNorm}

  TengineOp:
    doc: An operator type of the runtime. Its ids are not stored in files, and come from op.h.
    c: {style: macros, member: OP_*}
    members:
      - GENERIC
      - ABSVAL
      - ADD_N
      - ARGMAX
      - ARGMIN
      - BATCHNORM
      - BATCHTOSPACEND
      - BIAS
      - BROADMUL
      - CAST
      - CEIL
      - CLIP
      - COMPARISON
      - CONCAT
      - CONST
      - CONV
      - CROP
      - DECONV
      - DEPTHTOSPACE
      - DETECTION_OUTPUT
      - DETECTION_POSTPROCESS
      - DROPOUT
      - ELTWISE
      - ELU
      - EMBEDDING
      - EXPANDDIMS
      - FC
      - FLATTEN
      - GATHER
      - GEMM
      - GRU
      - HARDSIGMOID
      - HARDSWISH
      - INPUT
      - INSTANCENORM
      - INTERP
      - LOGICAL
      - LOGISTIC
      - LRN
      - LSTM
      - MATMUL
      - MAXIMUM
      - MEAN
      - MINIMUM
      - MVN
      - NOOP
      - NORMALIZE
      - PAD
      - PERMUTE
      - POOL
      - PRELU
      - PRIORBOX
      - PSROIPOOLING
      - REDUCEL2
      - REDUCTION
      - REGION
      - RELU
      - RELU6
      - REORG
      - RESHAPE
      - RESIZE
      - REVERSE
      - RNN
      - ROIALIGN
      - ROIPOOLING
      - ROUND
      - RPN
      - SCALE
      - SELU
      - SHUFFLECHANNEL
      - SIGMOID
      - SLICE
      - SOFTMAX
      - SPACETOBATCHND
      - SPACETODEPTH
      - SPARSETODENSE
      - SPLIT
      - SQUAREDDIFFERENCE
      - SQUEEZE
      - STRIDED_SLICE
      - SWAP_AXIS
      - TANH
      - THRESHOLD
      - TOPKV2
      - TRANSPOSE
      - UNARY
      - UNSQUEEZE
      - UPSAMPLE
      - ZEROSLIKE
      - MISH
      - LOGSOFTMAX
      - RELU1
      - L2NORMALIZATION
      - L2POOL
      - TILE
      - SHAPE
      - SCATTER
      - WHERE
      - SOFTPLUS
      - RECIPROCAL
      - SPATIALTRANSFORMER
      - EXPAND
      - GELU
      - LAYERNORM

mappings:
  op_save:
    doc: The function that saves each op, and the TM2 id that it writes.
    from: TengineOp
    columns:
      saver: symbol
      tm2_op: {type: Tm2Op, match: name}
    pairs:
      ARGMAX: {saver: SaveTmArgMaxOp}
      ARGMIN: {saver: SaveTmArgMinOp}
      BATCHNORM: {saver: SaveTmBatchNormOp, tm2_op: BATCHNORMALIZATION}
      BATCHTOSPACEND: {saver: SaveTmBatchToSpaceNDOp}
      BROADMUL: {saver: SaveTmBroadMulOp}
      CAST: {saver: SaveTmCastOp}
      CEIL: {saver: SaveTmCeilOp}
      CLIP: {saver: SaveTmClipOp}
      COMPARISON: {saver: SaveTmComparisonOp}
      CONCAT: {saver: SaveTmConcatOp}
      CONST: {saver: SaveTmConstOp}
      CONV: {saver: SaveTmConvOp, tm2_op: CONVOLUTION}
      CROP: {saver: SaveTmCropOp}
      DECONV: {saver: SaveTmDeconvOp, tm2_op: DECONVOLUTION}
      DEPTHTOSPACE: {saver: SaveTmDepthToSpaceOp}
      DETECTION_OUTPUT: {saver: SaveTmDetectionOutputOp}
      DETECTION_POSTPROCESS: {saver: SaveTmDetectionPostProcessOp}
      DROPOUT: {saver: SaveTmDropoutOp}
      ELTWISE: {saver: SaveTmEltwiseOp}
      ELU: {saver: SaveTmEluOp}
      EMBEDDING: {saver: SaveTmEmbedOp, tm2_op: EMBED}
      EXPANDDIMS: {saver: SaveTmExpanddimsOp}
      FC: {saver: SaveTmFCOp, tm2_op: FULLYCONNECTED}
      FLATTEN: {saver: SaveTmFlattenOp}
      GATHER: {saver: SaveTmGatherOp}
      GEMM: {saver: SaveTmGemmOp}
      GRU: {saver: SaveTmGruOp}
      HARDSIGMOID: {saver: SaveTmHardsigmoidOp}
      HARDSWISH: {saver: SaveTmHardSwishOp}
      INPUT: {saver: SaveTmInputOp, tm2_op: INPUTOP}
      INSTANCENORM: {saver: SaveTmInstanceNormOp}
      INTERP: {saver: SaveTmInterpOp}
      LOGICAL: {saver: SaveTmLogicalOp}
      LOGISTIC: {saver: SaveTmLogisticOp}
      LRN: {saver: SaveTmLRNOp}
      LSTM: {saver: SaveTmLstmOp}
      MATMUL: {saver: SaveTmMatMulOp}
      MAXIMUM: {saver: SaveTmMaximumOp, tm2_op: MAX}
      MEAN: {saver: SaveTmMeanOp}
      MINIMUM: {saver: SaveTmMinimumOp, tm2_op: MIN}
      MVN: {saver: SaveTmMVNOp}
      NOOP: {saver: SaveTmNoopOp}
      NORMALIZE: {saver: SaveTmNormalizeOp}
      PAD: {saver: SaveTmPadOp}
      PERMUTE: {saver: SaveTmPermuteOp}
      POOL: {saver: SaveTmPoolingOp, tm2_op: POOLING}
      PRELU: {saver: SaveTmPreluOp}
      PRIORBOX: {saver: SaveTmPriorBoxOp}
      PSROIPOOLING: {saver: SaveTmPsroipoolingOp}
      REDUCEL2: {saver: SaveTmReduceL2Op}
      REDUCTION: {saver: SaveTmReductionOp}
      REGION: {saver: SaveTmRegionOp}
      RELU: {saver: SaveTmReLuOp}
      RELU6: {saver: SaveTmRelu6Op}
      REORG: {saver: SaveTmReorgOp}
      RESHAPE: {saver: SaveTmReshapeOp}
      RESIZE: {saver: SaveTmResizeOp}
      REVERSE: {saver: SaveTmReverseOp}
      RNN: {saver: SaveTmRnnOp}
      ROIALIGN: {saver: SaveTmRoialignOp}
      ROIPOOLING: {saver: SaveTmROIPoolingOp}
      ROUND: {saver: SaveTmRoundOp}
      RPN: {saver: SaveTmRPNOp}
      SCALE: {saver: SaveTmScaleOp}
      SELU: {saver: SaveTmSeluOp}
      SHUFFLECHANNEL: {saver: SaveTmShuffleChannelOp}
      SIGMOID: {saver: SaveTmSigmoidOp}
      SLICE: {saver: SaveTmSliceOp}
      SOFTMAX: {saver: SaveTmSoftmaxOp}
      SPACETOBATCHND: {saver: SaveTmSpaceToBatchNDOp}
      SPACETODEPTH: {saver: SaveTmSpaceToDepthOp}
      SPARSETODENSE: {saver: SaveTmSparseToDenseOp}
      SPLIT: {saver: SaveTmSplitOp}
      SQUAREDDIFFERENCE: {saver: SaveTmSquaredDifferenceOp}
      SQUEEZE: {saver: SaveTmSqueezeOp}
      STRIDED_SLICE: {saver: SaveTmStridedSliceOp}
      SWAP_AXIS: {saver: SaveTmSwapAxisOp}
      TANH: {saver: SaveTmTanhOp}
      THRESHOLD: {saver: SaveTmThresholdOp}
      TOPKV2: {saver: SaveTmTopKV2Op}
      TRANSPOSE: {saver: SaveTmTransposeOp}
      UNARY: {saver: SaveTmUnaryOp}
      UNSQUEEZE: {saver: SaveTmUnsqueezeOp}
      UPSAMPLE: {saver: SaveTmUpsampleOp}
      ZEROSLIKE: {saver: SaveTmZerosLikeOp}
      MISH: {saver: SaveTmMishOp}
      SOFTPLUS: {saver: SaveTmSoftplusOp}
      RECIPROCAL: {saver: SaveTmReciprocalOp}
      SPATIALTRANSFORMER: {saver: SaveTmSpatialTransformerOp}
      EXPAND: {saver: SaveTmExpandOp}
      GELU: {saver: SaveTmGeluOp}
      LAYERNORM: {saver: SaveTmLayerNormOp}
    unsupported:
      GENERIC: &no_saver {why: Tengine has no saver}
      ABSVAL: *no_saver
      ADD_N: *no_saver
      BIAS: *no_saver
      LOGSOFTMAX: *no_saver
      RELU1: *no_saver
      L2NORMALIZATION: *no_saver
      L2POOL: *no_saver
      TILE: *no_saver
      SHAPE: *no_saver
      SCATTER: *no_saver
      WHERE: *no_saver
  op_load:
    doc: The op that each TM2 id loads as. Every saved op loads as the same op.
    inverse: op_save.tm2_op
    # Ops that have a loader but no saver.
    match: name
    pairs:
      WHERE: {to: WHERE, why: "corrected: Tengine's loader returns OP_RELU1"}
      MIN: {to: MINIMUM, why: "corrected: Tengine saves this id but registers no loader for it"}
    unsupported:
      ACCURACY:
      BILINEARRESIZE:
      FUSEDBNSCALERELU:
      ABSVAL: {why: Tengine has no loader}
      NMS:
