# Every kind of function and every miss policy, in each language.
version: 1
out: expected

enums:
  Op:
    type: uint8
    doc: An operator.
    members:
      ADD: {value: 0, text: Add, doc: Sums its inputs.}
      RELU: {value: 1, text: ReLu, aliases: [RECTIFY]}
      RELU6: {value: 2, text: ReLu6, deprecated: use RELU with a bound}
      GELU: 9
    retired: {OLD_POOL: 3}
  Kernel:
    members: {Relu: 10, Add: 20}

mappings:
  kernel:
    doc: The kernel that runs an op.
    from: Op
    to: Kernel
    match: name
    pairs:
      RELU6: {to: Relu, lossy: the bound is dropped}
    unsupported: {GELU: {why: no kernel yet}}
  op_of: {inverse: kernel}
  in_place:
    from: Op
    to: bool
    pairs: {ADD: false, RELU: true, RELU6: true, GELU: true}
  legacy:
    from: int
    to: Op
    pairs: {-1: ADD, 700: RELU}

outputs:
  ops.h:
    language: c
    includes: [user.h]
    define: [Op, Kernel]
    enums: [Op]
    mappings: [kernel, op_of, in_place, legacy]
    functions:
      <<: &functions
        <<: &queries
          exact_kernel: {lookup: kernel, exact: true}
          has_kernel: {contains: kernel}
          kernel_or_add: {lookup: kernel, miss: {return: Add}}
          kernel_id: {lookup: kernel, returns: value, miss: {return: -1}}
          kernel_text: {lookup: kernel, returns: text, miss: {return: none}}
          kernel_or_abort: {lookup: kernel, miss: abort}
          kernel_or_callback: {lookup: kernel, returns: value, miss: {call: on_miss}}
          logged_kernel: {lookup: kernel, miss: {call: on_miss, return: Relu}}
          parse_or_gelu: {parse: Op, miss: {return: GELU}}
        add_kernel: {register: kernel_or_add}
        add_text: {register: parse_or_gelu}
      add_kernel: {register: kernel_or_add, capacity: 2}
  split/ops.h:
    language: c
    source: split/src/ops.c
    includes: [user.h]
    functions:
      split_name: {name: Op, params: {op: int}}
      split_add_name: {register: split_name}
      split_parse: {parse: Op, params: {text: const char *}}
      split_kernel:
        lookup: kernel
        type: Status
        status: {ok: kOk, miss: kError}
        miss: {return: Add}
  ops11.hpp:
    standard: 11
    namespace: v11
    includes: [user.h]
    define: [Op, Kernel]
    enums: [Op]
    mappings: [kernel]
    functions: *functions
  ops17.hpp:
    namespace: v17::ops
    includes: [user.h]
    define: [Op, Kernel]
    enums: [Op]
    mappings: [kernel, op_of, in_place, legacy]
    functions:
      <<: *functions
      any_name: {name: Op}
      add_name: {register: any_name}
      fill_kernel:
        lookup: kernel
        params: {op: const Op&, result: Kernel&}
        status: {ok: true, miss: false}
  throwing.hpp:
    includes: [ops17.hpp]
    functions:
      kernel_or_throw: {lookup: kernel, miss: throw}
      parse_or_throw: {parse: Op, miss: throw}
  ops.py:
    imports: [user.on_miss]
    define: [Op, Kernel]
    enums: [Op]
    mappings: [kernel, op_of, in_place, legacy]
    functions:
      <<: *functions
      kernel_or_none: {lookup: kernel, miss: {return: {constant: None}}}
  ops.rs:
    imports: [super::user::on_miss]
    <<: &content
      define: [Op, Kernel]
      enums: [Op]
      mappings: [kernel, op_of, in_place, legacy]
      functions: *queries
  ops.ts: {<<: *content, imports: [./user.ts#on_miss]}
  Ops.java: {<<: *content, namespace: golden.functions, imports: [static golden.functions.User.on_miss]}
  Ops.cs: {<<: *content, namespace: Golden.Functions, imports: [static Golden.Functions.User]}
  ops.go: {<<: *content, namespace: functions}
