programs:
  c:
    language: c
    files: [ops.h, split/ops.h]
    exclude: [kernel_or_none]
    native: native.c
  cpp11:
    language: cpp
    standard: 11
    files: [ops11.hpp]
    namespace: v11
    exclude: [op_of, in_place, legacy, kernel_or_none, split_*]
    native: native_11.cc
  cpp17:
    language: cpp
    standard: 17
    files: [ops17.hpp, throwing.hpp]
    namespace: v17::ops
    exclude: [kernel_or_none, split_*]
    native: native_17.cc
  python:
    language: python
    files: [ops.py, user.py]
    names: {last_missed_key: "missed_keys[-1]"}
    exclude: [split_*]
    native: native.py
  rust:
    language: rust
    files: [ops.rs, user.rs]
    names: {last_missed_key: "super::user::get_last_missed_key()"}
    exclude: &unsupported [kernel_or_none, add_*, split_*]
  typescript:
    language: typescript
    files: [ops.ts, user.ts]
    names: {last_missed_key: user.lastMissedKey}
    exclude: *unsupported
  java:
    language: java
    files: [Ops.java, User.java]
    names: {last_missed_key: User.lastMissedKey}
    exclude: *unsupported
  csharp:
    language: csharp
    files: [Ops.cs, User.cs]
    names: {last_missed_key: User.LastMissedKey}
    exclude: *unsupported
  go: {language: go, files: [ops.go, user.go], exclude: *unsupported}

symbols:
  op_name: (Op) -> name?
  op_parse: (string) -> Op?
  op_valid: (int) -> bool
  op_count: () -> int
  kernel: (Op) -> Kernel?
  exact_kernel: (Op) -> Kernel?
  op_of: (Kernel) -> Op?
  in_place: (Op) -> bool?
  legacy: (int) -> Op?
  has_kernel: (Op) -> bool
  kernel_id: (Op) -> int
  kernel_text: (Op) -> string
  kernel_or_add: (Op) -> Kernel
  kernel_or_abort: (Op) -> Kernel
  kernel_or_none: (Op) -> Kernel
  kernel_or_callback: (Op) -> int
  logged_kernel: (Op) -> Kernel
  last_missed_key: int
  add_kernel: (Op, Kernel) -> success
  parse_or_gelu: (string) -> Op
  add_text: (string, Op) -> success
  split_name: (int) -> name?
  split_add_name: (int, cstring) -> success
  split_parse: (cstring) -> Op?

calls:
  - {read: Op.RECTIFY, expect: 1}
  - {call: op_count, expect: 4}
  - {call: op_name, results: {RELU: ReLu, RECTIFY: ReLu, 3: null}}
  - {call: op_parse, results: {Add: 0, RECTIFY: 1, GELU: 9, gelu: null, "": null}}
  - {call: op_valid, results: {9: true, 3: false, 256: false, 9999: false, -1: false}}
  # RELU6 is deprecated, so it is passed by its id, 2.
  - {call: kernel, results: {RELU: 10, 2: 10, GELU: null}}
  - {call: exact_kernel, results: {RELU: 10, 2: null}}
  - {call: op_of, results: {Relu: 1, 9999: null}}
  - {call: in_place, results: {GELU: true, ADD: false}}
  - {call: legacy, results: {-1: 0, 700: 1, 0: null}}

  # Miss policies.
  - {call: kernel_id, results: {ADD: 20, GELU: -1}}
  - {call: kernel_text, results: {ADD: Add, RELU: Relu, GELU: none, 77: none}}
  - {call: kernel_or_abort, args: [ADD], expect: 20}
  - {call: kernel_or_none, args: [GELU], expect: null}
  - {call: kernel_or_callback, results: {77: 177, GELU: 109}}
  - {read: last_missed_key, expect: 9}
  - {call: logged_kernel, results: {GELU: 10, 78: 10}}
  - {read: last_missed_key, expect: 78, only: [c, cpp11, cpp17, python, typescript, csharp, go]}

  # The last registration overrides earlier ones and built-in entries.
  - {call: has_kernel, args: [GELU], expect: false}
  - {call: kernel_or_add, args: [GELU], expect: 20}
  - {call: add_kernel, args: [GELU, Add], expect: true}
  - {call: add_kernel, args: [GELU, Relu], expect: true}
  - {call: add_kernel, args: [ADD, Relu], expect: true}
  - {call: has_kernel, args: [GELU], expect: true, only: &registering [c, cpp11, cpp17, python]}
  - {call: kernel_or_add, results: {GELU: 10, ADD: 10}, only: *registering}
  # At `capacity`, C rejects a new key but still updates an existing one.
  - {call: add_kernel, args: [50, Relu], expect: false, only: [c]}
  - {call: add_kernel, args: [ADD, Add], expect: true}
  - {call: parse_or_gelu, args: [Sum], expect: 9}
  - {call: add_text, args: [Sum, ADD], expect: true}
  - {call: parse_or_gelu, results: {Sum: 0, "": 9}, only: *registering}

  # Functions that are defined in a source file.
  - {call: split_name, args: [256], expect: null}
  - {call: split_add_name, args: [256, Custom], expect: true}
  - {call: split_name, args: [256], expect: Custom}
  - {call: split_parse, results: {ReLu6: 2, null: null}}
