# One table of tensor element types, with ONNX's ids, for a runtime and each of its bindings.
version: 1
out: generated

enums:
  ElementType:
    doc: The type of a tensor's elements.
    members:
      UNDEFINED: {value: 0, text: undefined}
      FLOAT: {value: 1, text: float32}
      UINT8: {value: 2, text: uint8}
      INT8: {value: 3, text: int8}
      UINT16: {value: 4, text: uint16}
      INT16: {value: 5, text: int16}
      INT32: {value: 6, text: int32}
      INT64: {value: 7, text: int64}
      STRING: {value: 8, text: string}
      BOOL: {value: 9, text: bool}
      FLOAT16: {value: 10, text: float16}
      DOUBLE: {value: 11, text: float64}
      UINT32: {value: 12, text: uint32}
      UINT64: {value: 13, text: uint64}
      BFLOAT16: {value: 16, text: bfloat16}

mappings:
  traits:
    doc: How an element is stored.
    from: ElementType
    columns:
      bits: int
      is_float: {type: bool, default: false}
    pairs:
      FLOAT: {bits: 32, is_float: true}
      UINT8: {bits: 8}
      INT8: {bits: 8}
      UINT16: {bits: 16}
      INT16: {bits: 16}
      INT32: {bits: 32}
      INT64: {bits: 64}
      BOOL: {bits: 8}
      FLOAT16: {bits: 16, is_float: true}
      DOUBLE: {bits: 64, is_float: true}
      UINT32: {bits: 32}
      UINT64: {bits: 64}
      BFLOAT16: {bits: 16, is_float: true}
    unsupported:
      UNDEFINED:
      STRING: {why: its size varies}

outputs:
  c/element_type.h:
    language: c
    <<: &snake_case
      define: [ElementType]
      enums: [ElementType]
      functions: {get_traits: {lookup: traits}}
  cpp/element_type.hpp: {<<: *snake_case, namespace: runtime}
  python/element_type.py: *snake_case
  rust/element_type.rs: *snake_case
  typescript/elementType.ts: &camel_case
    <<: *snake_case
    functions: {getTraits: {lookup: traits}}
  java/runtime/ElementType.java: {<<: *camel_case, namespace: runtime}
  csharp/ElementTypes.cs:
    <<: *snake_case
    namespace: Runtime
    functions: {TryGetTraits: {lookup: traits}}
  go/tensor/element_type.go:
    <<: *snake_case
    namespace: tensor
    functions: {TraitsOf: {lookup: traits}}
