enums:
  Valid:
    members: [A]
  Duplicate:
    members: [C]
