# Rows selected by dtype list, by version, and by both.
version: 1
out: expected

enums:
  DataType:
    members: {FLOAT: 1, INT32: 3, UINT8: 4}
  NnOp:
    members:
      NOP: 2
      ADD_F: 71
      MUL_F: 72
      SUB_F: 80
      TRANSPOSE_INT32: 84
      TRANSPOSE_F: 85
      SUB_INT32: 89
      ADD_INT32: 90
      MUL_INT32: 97

mappings:
  nn_op:
    from: string
    to: NnOp
    overload_on: DataType
    pairs:
      NoOp: NOP
      Add:
        - {when: [FLOAT, FLOAT], to: ADD_F}
        - {when: [INT32, INT32], to: ADD_INT32}
      Sub:
        - {when: [FLOAT, FLOAT], to: SUB_F}
        - {when: [INT32, INT32], to: SUB_INT32}
      Mul:
        - {when: [FLOAT, FLOAT], to: MUL_F}
        - {when: [INT32, INT32], to: MUL_INT32}
      Transpose:
        - {when: [FLOAT, INT32], to: TRANSPOSE_F}
        - {when: [INT32, INT32], to: TRANSPOSE_INT32}
  input_count:
    from: string
    to: int
    pairs:
      Relu: 1
      ReduceMean:
        - {since: 13, to: 1}
        - {since: 18, to: 2, lossy: the axes become an input}
  newest_add:
    from: string
    to: NnOp
    overload_on: DataType
    pairs:
      Add:
        - {since: 1, to: ADD_F}
        - {since: 7, when: [INT32, INT32], to: ADD_INT32}

outputs:
  rows.h:
    language: c
    define: [DataType, NnOp]
    functions: &functions
      nn_op: {lookup: nn_op}
      has_nn_op: {contains: nn_op}
      input_count: {lookup: input_count, miss: {return: -1}}
      exact_input_count: {lookup: input_count, exact: true, miss: {return: -1}}
      newest_add: {lookup: newest_add}
  rows.hpp:
    standard: 11
    namespace: rows
    define: [DataType, NnOp]
    functions:
      <<: *functions
      op_id:
        lookup: nn_op
        params: {op: const std::string&, dtypes: const std::vector<DataType>&}
        returns: value
        miss: {return: -1}
  rows.py: &content
    define: [DataType, NnOp]
    functions: *functions
  rows.rs: *content
  rows.ts: *content
  Rows.java: {<<: *content, namespace: golden.overloads}
  Rows.cs: {<<: *content, namespace: Golden.OverloadsCase}
  rows.go: {<<: *content, namespace: overloads}
