# ggml's tensor types and operators, defined once for C and Python. Names, ids and sizes are from
# ggml-org/llama.cpp. A new type is one member of `Type` and one row of `traits`.
version: 1
out: generated

enums:
  Type:
    c: {style: plain, name: enum ggml_type, member: GGML_TYPE_*, end: GGML_TYPE_COUNT}
    python: {name: GGMLQuantizationType}
    members:
      F32: {value: 0, text: f32}
      F16: {value: 1, text: f16}
      Q4_0: {value: 2, text: q4_0}
      Q4_1: {value: 3, text: q4_1}
      Q5_0: {value: 6, text: q5_0}
      Q5_1: {value: 7, text: q5_1}
      Q8_0: {value: 8, text: q8_0}
      Q8_1: {value: 9, text: q8_1}
      Q2_K: {value: 10, text: q2_K}
      Q3_K: {value: 11, text: q3_K}
      Q4_K: {value: 12, text: q4_K}
      Q5_K: {value: 13, text: q5_K}
      Q6_K: {value: 14, text: q6_K}
      Q8_K: {value: 15, text: q8_K}
      IQ2_XXS: {value: 16, text: iq2_xxs}
      IQ2_XS: {value: 17, text: iq2_xs}
      IQ3_XXS: {value: 18, text: iq3_xxs}
      IQ1_S: {value: 19, text: iq1_s}
      IQ4_NL: {value: 20, text: iq4_nl}
      IQ3_S: {value: 21, text: iq3_s}
      IQ2_S: {value: 22, text: iq2_s}
      IQ4_XS: {value: 23, text: iq4_xs}
      I8: {value: 24, text: i8}
      I16: {value: 25, text: i16}
      I32: {value: 26, text: i32}
      I64: {value: 27, text: i64}
      F64: {value: 28, text: f64}
      IQ1_M: {value: 29, text: iq1_m}
      BF16: {value: 30, text: bf16}
      TQ1_0: {value: 34, text: tq1_0}
      TQ2_0: {value: 35, text: tq2_0}
      MXFP4: {value: 39, text: mxfp4}
      NVFP4: {value: 40, text: nvfp4}
      Q1_0: {value: 41, text: q1_0}
      Q2_0: {value: 42, text: q2_0}
    retired:
      Q4_2: {value: 4, text: DEPRECATED}
      Q4_3: {value: 5, text: DEPRECATED}
      Q4_0_4_4: {value: 31, text: DEPRECATED}
      Q4_0_4_8: {value: 32, text: DEPRECATED}
      Q4_0_8_8: {value: 33, text: DEPRECATED}
      IQ4_NL_4_4: {value: 36, text: DEPRECATED}
      IQ4_NL_4_8: {value: 37, text: DEPRECATED}
      IQ4_NL_8_8: {value: 38, text: DEPRECATED}
  Op:
    c: {style: plain, name: enum ggml_op, member: GGML_OP_*, end: GGML_OP_COUNT}
    ids: auto
    stable: false  # Model files do not store operator ids.
    members:
      - NONE
      - DUP
      - ADD
      - ADD_ID
      - ADD1
      - ACC
      - SUB
      - MUL
      - DIV
      - SQR
      - SQRT
      - LOG
      - SIN
      - COS
      - SUM
      - SUM_ROWS
      - CUMSUM
      - MEAN
      - ARGMAX
      - COUNT_EQUAL
      - REPEAT
      - REPEAT_BACK
      - CONCAT
      - SILU_BACK
      - NORM
      - RMS_NORM
      - RMS_NORM_BACK
      - GROUP_NORM
      - L2_NORM
      - MUL_MAT
      - MUL_MAT_ID
      - OUT_PROD
      - SCALE
      - SET
      - CPY
      - CONT
      - RESHAPE
      - VIEW
      - PERMUTE
      - TRANSPOSE
      - GET_ROWS
      - GET_ROWS_BACK
      - SET_ROWS
      - DIAG
      - DIAG_MASK_INF
      - DIAG_MASK_ZERO
      - SOFT_MAX
      - SOFT_MAX_BACK
      - ROPE
      - ROPE_BACK
      - CLAMP
      - CONV_TRANSPOSE_1D
      - IM2COL
      - IM2COL_BACK
      - IM2COL_3D
      - COL2IM_1D
      - CONV_2D
      - CONV_3D
      - CONV_2D_DW
      - CONV_TRANSPOSE_2D
      - POOL_1D
      - POOL_2D
      - POOL_2D_BACK
      - UPSCALE
      - PAD
      - PAD_REFLECT_1D
      - ROLL
      - ARANGE
      - TIMESTEP_EMBEDDING
      - ARGSORT
      - TOP_K
      - LEAKY_RELU
      - TRI
      - FILL
      - FLASH_ATTN_EXT
      - FLASH_ATTN_BACK
      - SSM_CONV
      - SSM_SCAN
      - WIN_PART
      - WIN_UNPART
      - GET_REL_POS
      - ADD_REL_POS
      - RWKV_WKV6
      - GATED_LINEAR_ATTN
      - RWKV_WKV7
      - SOLVE_TRI
      - GATED_DELTA_NET
      - LIGHTNING_INDEXER
      - DSV4_HC_COMB
      - DSV4_HC_PRE
      - DSV4_HC_POST
      - UNARY
      - MAP_CUSTOM1
      - MAP_CUSTOM2
      - MAP_CUSTOM3
      - CUSTOM
      - CROSS_ENTROPY_LOSS
      - CROSS_ENTROPY_LOSS_BACK
      - OPT_STEP_ADAMW
      - OPT_STEP_SGD
      - GLU

mappings:
  traits:
    from: Type
    columns:
      type_name: {type: string, match: name}
      blck_size: {type: int, default: 1}
      type_size: int
      is_quantized: {type: bool, default: false}
      to_float: {type: symbol, default: null}
      from_float_ref: {type: symbol, default: null}
    pairs:
      F32: {type_size: {value: 4, sizeof: float}}
      F16:
        type_size: {value: 2, sizeof: ggml_fp16_t}
        to_float: ggml_fp16_to_fp32_row
        from_float_ref: ggml_fp32_to_fp16_row
      Q4_0:
        blck_size: {value: 32, constant: QK4_0}
        type_size: {value: 18, sizeof: block_q4_0}
        is_quantized: true
        to_float: dequantize_row_q4_0
        from_float_ref: quantize_row_q4_0_ref
      Q4_1:
        blck_size: {value: 32, constant: QK4_1}
        type_size: {value: 20, sizeof: block_q4_1}
        is_quantized: true
        to_float: dequantize_row_q4_1
        from_float_ref: quantize_row_q4_1_ref
      Q5_0:
        blck_size: {value: 32, constant: QK5_0}
        type_size: {value: 22, sizeof: block_q5_0}
        is_quantized: true
        to_float: dequantize_row_q5_0
        from_float_ref: quantize_row_q5_0_ref
      Q5_1:
        blck_size: {value: 32, constant: QK5_1}
        type_size: {value: 24, sizeof: block_q5_1}
        is_quantized: true
        to_float: dequantize_row_q5_1
        from_float_ref: quantize_row_q5_1_ref
      Q8_0:
        blck_size: {value: 32, constant: QK8_0}
        type_size: {value: 34, sizeof: block_q8_0}
        is_quantized: true
        to_float: dequantize_row_q8_0
        from_float_ref: quantize_row_q8_0_ref
      Q8_1:
        blck_size: {value: 32, constant: QK8_1}
        type_size: {value: 36, sizeof: block_q8_1}
        is_quantized: true
        from_float_ref: quantize_row_q8_1_ref
      Q2_K:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 84, sizeof: block_q2_K}
        is_quantized: true
        to_float: dequantize_row_q2_K
        from_float_ref: quantize_row_q2_K_ref
      Q3_K:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 110, sizeof: block_q3_K}
        is_quantized: true
        to_float: dequantize_row_q3_K
        from_float_ref: quantize_row_q3_K_ref
      Q4_K:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 144, sizeof: block_q4_K}
        is_quantized: true
        to_float: dequantize_row_q4_K
        from_float_ref: quantize_row_q4_K_ref
      Q5_K:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 176, sizeof: block_q5_K}
        is_quantized: true
        to_float: dequantize_row_q5_K
        from_float_ref: quantize_row_q5_K_ref
      Q6_K:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 210, sizeof: block_q6_K}
        is_quantized: true
        to_float: dequantize_row_q6_K
        from_float_ref: quantize_row_q6_K_ref
      Q8_K:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 292, sizeof: block_q8_K}
        is_quantized: true
      IQ2_XXS:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 66, sizeof: block_iq2_xxs}
        is_quantized: true
        to_float: dequantize_row_iq2_xxs
      IQ2_XS:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 74, sizeof: block_iq2_xs}
        is_quantized: true
        to_float: dequantize_row_iq2_xs
      IQ3_XXS:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 98, sizeof: block_iq3_xxs}
        is_quantized: true
        to_float: dequantize_row_iq3_xxs
        from_float_ref: quantize_row_iq3_xxs_ref
      IQ1_S:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 50, sizeof: block_iq1_s}
        is_quantized: true
        to_float: dequantize_row_iq1_s
      IQ4_NL:
        blck_size: {value: 32, constant: QK4_NL}
        type_size: {value: 18, sizeof: block_iq4_nl}
        is_quantized: true
        to_float: dequantize_row_iq4_nl
        from_float_ref: quantize_row_iq4_nl_ref
      IQ3_S:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 110, sizeof: block_iq3_s}
        is_quantized: true
        to_float: dequantize_row_iq3_s
        from_float_ref: quantize_row_iq3_s_ref
      IQ2_S:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 82, sizeof: block_iq2_s}
        is_quantized: true
        to_float: dequantize_row_iq2_s
        from_float_ref: quantize_row_iq2_s_ref
      IQ4_XS:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 136, sizeof: block_iq4_xs}
        is_quantized: true
        to_float: dequantize_row_iq4_xs
        from_float_ref: quantize_row_iq4_xs_ref
      I8: {type_size: {value: 1, sizeof: int8_t}}
      I16: {type_size: {value: 2, sizeof: int16_t}}
      I32: {type_size: {value: 4, sizeof: int32_t}}
      I64: {type_size: {value: 8, sizeof: int64_t}}
      F64: {type_size: {value: 8, sizeof: double}}
      IQ1_M:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 56, sizeof: block_iq1_m}
        is_quantized: true
        to_float: dequantize_row_iq1_m
      BF16:
        type_size: {value: 2, sizeof: ggml_bf16_t}
        to_float: ggml_bf16_to_fp32_row
        from_float_ref: ggml_fp32_to_bf16_row_ref
      TQ1_0:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 54, sizeof: block_tq1_0}
        is_quantized: true
        to_float: dequantize_row_tq1_0
        from_float_ref: quantize_row_tq1_0_ref
      TQ2_0:
        blck_size: {value: 256, constant: QK_K}
        type_size: {value: 66, sizeof: block_tq2_0}
        is_quantized: true
        to_float: dequantize_row_tq2_0
        from_float_ref: quantize_row_tq2_0_ref
      MXFP4:
        blck_size: {value: 32, constant: QK_MXFP4}
        type_size: {value: 17, sizeof: block_mxfp4}
        is_quantized: true
        to_float: dequantize_row_mxfp4
        from_float_ref: quantize_row_mxfp4_ref
      NVFP4:
        blck_size: {value: 64, constant: QK_NVFP4}
        type_size: {value: 36, sizeof: block_nvfp4}
        is_quantized: true
        to_float: dequantize_row_nvfp4
        from_float_ref: quantize_row_nvfp4_ref
      Q1_0:
        blck_size: {value: 128, constant: QK1_0}
        type_size: {value: 18, sizeof: block_q1_0}
        is_quantized: true
        to_float: dequantize_row_q1_0
        from_float_ref: quantize_row_q1_0_ref
      Q2_0:
        blck_size: {value: 64, constant: QK2_0}
        type_size: {value: 18, sizeof: block_q2_0}
        is_quantized: true
        to_float: dequantize_row_q2_0
        from_float_ref: quantize_row_q2_0_ref
      Q4_2: {blck_size: 0, type_size: 0}
      Q4_3: {blck_size: 0, type_size: 0}
      Q4_0_4_4: {blck_size: 0, type_size: 0}
      Q4_0_4_8: {blck_size: 0, type_size: 0}
      Q4_0_8_8: {blck_size: 0, type_size: 0}
      IQ4_NL_4_4: {blck_size: 0, type_size: 0}
      IQ4_NL_4_8: {blck_size: 0, type_size: 0}
      IQ4_NL_8_8: {blck_size: 0, type_size: 0}
  op_symbol:
    from: Op
    to: string
    pairs:
      NONE: none
      DUP: x
      ADD: x+y
      ADD_ID: "x[i]+y"
      ADD1: x+y
      ACC: "view(x,nb,offset)+=y->x"
      SUB: x-y
      MUL: x*y
      DIV: x/y
      SQR: x^2
      SQRT: "√x"
      LOG: log(x)
      SIN: sin(x)
      COS: cos(x)
      SUM: Σx
      SUM_ROWS: Σx_k
      CUMSUM: cumsum(x)
      MEAN: Σx/n
      ARGMAX: argmax(x)
      COUNT_EQUAL: count_equal(x)
      REPEAT: repeat(x)
      REPEAT_BACK: repeat_back(x)
      CONCAT: concat(x, y)
      SILU_BACK: silu_back(x)
      NORM: norm(x)
      RMS_NORM: rms_norm(x)
      RMS_NORM_BACK: rms_norm_back(x)
      GROUP_NORM: group_norm(x)
      L2_NORM: l2_norm(x)
      MUL_MAT: X*Y
      MUL_MAT_ID: "X[i]*Y"
      OUT_PROD: X*Y
      SCALE: x*v
      SET: "y-\\>view(x)"
      CPY: "x-\\>y"
      CONT: cont(x)
      RESHAPE: reshape(x)
      VIEW: view(x)
      PERMUTE: permute(x)
      TRANSPOSE: transpose(x)
      GET_ROWS: get_rows(x)
      GET_ROWS_BACK: get_rows_back(x)
      SET_ROWS: set_rows(x)
      DIAG: diag(x)
      DIAG_MASK_INF: diag_mask_inf(x)
      DIAG_MASK_ZERO: diag_mask_zero(x)
      SOFT_MAX: soft_max(x)
      SOFT_MAX_BACK: soft_max_back(x)
      ROPE: rope(x)
      ROPE_BACK: rope_back(x)
      CLAMP: clamp(x)
      CONV_TRANSPOSE_1D: conv_transpose_1d(x)
      IM2COL: im2col(x)
      IM2COL_BACK: im2col_back(x)
      IM2COL_3D: im2col_3d(x)
      COL2IM_1D: col2im_1d(x)
      CONV_2D: conv_2d(x)
      CONV_3D: conv_3d(x)
      CONV_2D_DW: conv_2d_dw(x)
      CONV_TRANSPOSE_2D: conv_transpose_2d(x)
      POOL_1D: pool_1d(x)
      POOL_2D: pool_2d(x)
      POOL_2D_BACK: pool_2d_back(x)
      UPSCALE: upscale(x)
      PAD: pad(x)
      PAD_REFLECT_1D: pad_reflect_1d(x)
      ROLL: roll(x)
      ARANGE: arange(start, stop, step)
      TIMESTEP_EMBEDDING: timestep_embedding(timesteps, dim, max_period)
      ARGSORT: argsort(x)
      TOP_K: top_k(x)
      LEAKY_RELU: leaky_relu(x)
      TRI: tri(x)
      FILL: fill(x, c)
      FLASH_ATTN_EXT: flash_attn_ext(x)
      FLASH_ATTN_BACK: flash_attn_back(x)
      SSM_CONV: ssm_conv(x)
      SSM_SCAN: ssm_scan(x)
      WIN_PART: win_part(x)
      WIN_UNPART: win_unpart(x)
      GET_REL_POS: get_rel_pos(x)
      ADD_REL_POS: add_rel_pos(x)
      RWKV_WKV6: rwkv_wkv6(k, v, r, tf, td, s)
      GATED_LINEAR_ATTN: gated_linear_attn(k, v, q, gate, s)
      RWKV_WKV7: rwkv_wkv7(r, w, k, v, a, b, s)
      SOLVE_TRI: "A X = B, A triangular, solve X"
      GATED_DELTA_NET: gated_delta_net(q, k, v, g, beta, s)
      LIGHTNING_INDEXER: lightning_indexer(q, k, weights, mask)
      DSV4_HC_COMB: dsv4_hc_comb(mixes, scale, base)
      DSV4_HC_PRE: dsv4_hc_pre(x, weights)
      DSV4_HC_POST: dsv4_hc_post(x, residual, post, comb)
      UNARY: unary(x)
      MAP_CUSTOM1: map_custom(x)
      MAP_CUSTOM2: map_custom(x,y)
      MAP_CUSTOM3: map_custom(x,y,z)
      CUSTOM: custom(x)
      CROSS_ENTROPY_LOSS: cross_entropy_loss(x,y)
      CROSS_ENTROPY_LOSS_BACK: cross_entropy_loss_back(x,y)
      OPT_STEP_ADAMW: adamw(x)
      OPT_STEP_SGD: sgd(x)
      GLU: glu(x)

outputs:
  ggml-enums.h:
    language: c
    define: [Type, Op]
    functions: {}
  ggml-tables.h:
    language: c
    includes: [ggml.h, ggml-quants.h]
    tables:
      type_traits:
        lookup: traits
        type: struct ggml_type_traits
        columns:
          type_name: const char *
          blck_size: int64_t
          type_size: size_t
          is_quantized: bool
          to_float: ggml_to_float_t
          from_float_ref: ggml_from_float_t
      GGML_OP_NAME: {name: Op}
      GGML_OP_SYMBOL: {lookup: op_symbol}
  ggml_types.py:
    define: [Type]
    functions: {}
    tables:
      GGML_QUANT_SIZES: {lookup: traits, columns: [blck_size, type_size], type: "tuple[int, int]"}
