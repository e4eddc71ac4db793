# Functions as methods, and an enum without ids, whose members are passed as strings.
version: 1
out: expected

enums:
  Kernel:
    members: [Nop, Add_f]

mappings:
  kernel:
    from: string
    to: Kernel
    pairs: {NoOp: Nop, Identity: Nop, Add: Add_f}
  input_count:
    from: Kernel
    to: int
    pairs: {Add_f: 2}
    unsupported: [Nop]

outputs:
  backend.hpp:
    source: backend.cc
    includes: [base.h]
    class: {name: Dsp, base: Backend, instance: Get}
    functions:
      Supports: {contains: kernel, params: {op: const std::string&}, doc: Whether it has a kernel.}
      Size: {count: Kernel, type: int}
  kernels.hpp:
    class: Kernels
    mappings: [kernel, input_count]
    functions:
      add: {register: kernel}
  kernels.py:
    class: {name: Kernels, instance: get, table: ops}
    mappings: [kernel, input_count]
    functions:
      has: {contains: kernel, doc: Whether it has a kernel.}
