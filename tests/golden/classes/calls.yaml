programs:
  cpp17:
    language: cpp
    standard: 17
    files: [backend.hpp, kernels.hpp]
    names:
      kernel: Kernels::kernel
      input_count: Kernels::input_count
      add: Kernels::add
      has: Dsp::Get().Supports
      size: Dsp::Get().Size
    native: native.cc
  python:
    language: python
    files: [kernels.py]
    names:
      kernel: Kernels.get().kernel
      input_count: Kernels.get().input_count
      has: Kernels.get().has
    exclude: [add, size]
    native: native.py

symbols:
  kernel: (string) -> string?
  input_count: (string) -> int?
  add: (string, string) -> success
  has: (cstring) -> bool
  size: () -> int

calls:
  - {call: size, expect: 2}
  - {call: has, results: {Identity: true, Nop: false}}
  - {call: kernel, results: {Add: Add_f, Sum: null}}
  - {call: input_count, results: {Add_f: 2, Nop: null}}
  - {call: add, args: [Sum, Add_f], expect: true}
  - {call: kernel, args: [Sum], expect: Add_f, only: [cpp17]}
