programs:
  c: {language: c, files: [rows.h], exclude: [op_id]}
  cpp11: {language: cpp, standard: 11, files: [rows.hpp], namespace: rows}
  python: {language: python, files: [rows.py], exclude: [op_id], native: native.py}
  rust: {language: rust, files: [rows.rs], exclude: [op_id]}
  typescript: {language: typescript, files: [rows.ts], exclude: [op_id]}
  java: {language: java, files: [Rows.java], exclude: [op_id]}
  csharp: {language: csharp, files: [Rows.cs], exclude: [op_id]}
  go: {language: go, files: [rows.go], exclude: [op_id]}

symbols:
  nn_op: (string, list[DataType]) -> NnOp?
  has_nn_op: (string, list[DataType]) -> bool
  input_count: (string, int) -> int
  exact_input_count: (string, int) -> int
  newest_add: (string, list[DataType], int) -> NnOp?
  op_id: (cstring, vector[DataType]) -> int

calls:
  # Selection by dtype list.
  - {call: nn_op, args: [Add, [FLOAT, FLOAT]], expect: 71}
  - {call: nn_op, args: [Add, [INT32, INT32]], expect: 90}
  - {call: nn_op, args: [Add, []], expect: 71}
  - {call: nn_op, args: [Add, [INT32]], expect: null}
  - {call: nn_op, args: [Transpose, [FLOAT, INT32]], expect: 85}
  - {call: nn_op, args: [Transpose, [INT32, INT32]], expect: 84}
  - {call: nn_op, args: [NoOp, [INT32]], expect: 2}
  - {call: nn_op, args: [NoOp, [FLOAT]], expect: 2}
  - {call: has_nn_op, args: [Add, []], expect: true}
  - {call: has_nn_op, args: [Add, [FLOAT]], expect: false}
  - {call: has_nn_op, args: [Transpose, [FLOAT, FLOAT]], expect: false}
  - {call: has_nn_op, args: [Div, []], expect: false}

  # Selection by version.
  - {call: input_count, args: [ReduceMean, 9], expect: -1}
  - {call: input_count, args: [ReduceMean, 17], expect: 1}
  - {call: input_count, args: [ReduceMean, 18], expect: 2}
  - {call: input_count, args: [Relu, -5], expect: 1}
  - {call: exact_input_count, args: [ReduceMean, 9], expect: -1}
  - {call: exact_input_count, args: [ReduceMean, 17], expect: 1}
  - {call: exact_input_count, args: [ReduceMean, 18], expect: -1}

  # Selection by both.
  - {call: newest_add, args: [Add, [INT32, INT32], 6], expect: 71}
  - {call: newest_add, args: [Add, [INT32, INT32], 7], expect: 90}
  - {call: newest_add, args: [Add, [FLOAT, FLOAT], 7], expect: 71}
  - {call: newest_add, args: [Add, [FLOAT, FLOAT], 0], expect: null}

  # A container parameter.
  - {call: op_id, args: [Add, [FLOAT, FLOAT]], expect: 71}
  - {call: op_id, args: [Add, [INT32, INT32]], expect: 90}
  - {call: op_id, args: [Sub, [FLOAT, FLOAT]], expect: 80}
  - {call: op_id, args: [Sub, [INT32, INT32]], expect: 89}
  - {call: op_id, args: [Mul, [FLOAT, FLOAT]], expect: 72}
  - {call: op_id, args: [Mul, [INT32, INT32]], expect: 97}
  - {call: op_id, args: [Transpose, [FLOAT, INT32]], expect: 85}
  - {call: op_id, args: [Transpose, [INT32, INT32]], expect: 84}
  - {call: op_id, args: [Mul, []], expect: 72}
  - {call: op_id, args: [NoOp, [FLOAT, INT32, FLOAT]], expect: 2}
  - {call: op_id, args: [Add, [FLOAT, INT32]], expect: -1}
  - {call: op_id, args: [Add, [FLOAT]], expect: -1}
  - {call: op_id, args: [Add, [FLOAT, FLOAT, FLOAT]], expect: -1}
  - {call: op_id, args: [add, []], expect: -1}
  - {call: op_id, args: ["", []], expect: -1}
