version: 1
out: out
enums:
  Unknown:
    import: {file: types.fbs, name: Paddng}
  Absent:
    import: {file: absent.fbs, name: Padding}
  Padding:
    import: {file: types.fbs, name: Padding, exclude: [VALD]}
    members:
      SAME: 4
  Op:
    import: {file: ops.h, macros: OP_*, text: OPSTR_*}
