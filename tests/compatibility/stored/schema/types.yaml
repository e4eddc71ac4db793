version: 1
out: ../generated
enums:
  Type: {members: {F32: 0, I8: {value: 9, text: int8}}}
  Unit: {members: [mm, cm]}
mappings:
  bits: {from: Type, to: int, pairs: {F32: 32, I8: 8}}
outputs:
  dtypes.py: {define: [Type], mappings: [bits]}
