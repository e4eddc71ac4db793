# Flags with a zero member, a composite member, and a multi-bit member with unnamed bits.
version: 1
out: expected

enums:
  Access:
    type: uint8
    flags: true
    members: {NONE: 0, READ: 1, WRITE: 2, READ_WRITE: 3, EXEC: 4, VENDOR: 0x30}
  Mode:
    type: uint64
    flags: true
    members: {Write: 1, Read: 0x8000000000000000}

mappings:
  mode:
    from: Access
    to: Mode
    match: name
    pairs:
      EXEC: {to: Read, lossy: code is only read}
    unsupported: [VENDOR]

outputs:
  flags.h:
    language: c
    <<: &flags
      define: [Access, Mode]
      enums: [Access, Mode]
      mappings: [mode]
      functions:
        exact_mode: {lookup: mode, exact: true}
        has_mode: {contains: mode}
  flags.hpp: {<<: *flags, namespace: flags}
  flags.py: *flags
  flags.rs: *flags
  flags.ts: *flags
  Flags.java: {<<: *flags, namespace: golden.flags}
  Flags.cs: {<<: *flags, namespace: Golden.FlagsCase}
  flags.go: {<<: *flags, namespace: flags}
