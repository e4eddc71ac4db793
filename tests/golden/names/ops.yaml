# Names, values and texts that have broken other generators.
version: 1
out: expected
banner: |
  Copyright the authors. */ --> {{ x }}
  A line that ends in a backslash \

enums:
  Word:
    doc: 'Contains */, """, {{ x }} and ??/'
    # In any other case, `min` and `MIN` clash.
    rust: &keep {case: keep}
    java: *keep
    csharp: *keep
    go: *keep
    members:
      None: 0
      True: 1
      class: 2
      mro: 3
      On: 4
      NO: 5
      NULL: 6
      ERROR: 7
      DELETE: 8
      OPTIONAL: 9
      min: 10
      EOF: 11
      linux: 12
      3D: 13
      MIN: 14
      MAX: 15
      COUNT: 16
      name: 17
      _order_: 18
      __LINE__: 19
      QUOTED: {value: 20, text: "say \"*/\"\n{{ x }} \\ ??/ é中", doc: "one \\\ntwo é */ \u202e"}
      EMPTY: {value: 21, text: ""}
  Tiny:
    type: int8
    members: {LOW: -128, MINUS_ONE: -1, HIGH: 127}
  Signed:
    type: int64
    members: {LOWEST: -9223372036854775808, HIGHEST: 9223372036854775807}
  Unsigned:
    type: uint64
    members: {ZERO: 0, TOP: 18446744073709551615}
  Gappy:
    members: {ZERO: 0, ONE: 1, BILLION: 1000000000, LOWEST: -2147483648}

outputs:
  names.h:
    language: c
    <<: &everything
      define: [Word, Tiny, Signed, Unsigned, Gappy]
      enums: [Word, Tiny, Signed, Unsigned, Gappy]
      functions:
        assert: {name: Tiny, params: [int]}
        import: {parse: Tiny, params: [near]}
  names.hpp: {<<: *everything, namespace: union::linux}
  names.py: *everything
  names.rs: *everything
  names.ts: *everything
  Names.java: {<<: *everything, namespace: golden.names}
  Names.cs: {<<: *everything, namespace: Golden.NamesCase}
  names.go: {<<: *everything, namespace: names}
