programs:
  c:
    language: c
    files: [vendor_names.h]
    names: {VendorType.*: kVendor*, VendorOp: int32_t, VendorAccess: enum VendorAccess}
    exclude: ["*_wire"]
  cpp14:
    language: cpp
    standard: 14
    files: [convert.hpp]
    names: {VendorType.*: kVendor*, WireType: wire::Type, WireType.*: wire::Type_*}
    exclude: [vendor_*]
  python:
    language: python
    files: [vendor.py]
    exclude: [vendor_access_*, from_wire]
    native: native.py
  rust: {language: rust, files: [vendor.rs], exclude: [vendor_access_*, from_wire]}
  typescript: {language: typescript, files: [vendor.ts], exclude: [vendor_access_*, from_wire]}
  java: {language: java, files: [Vendor.java], exclude: [vendor_access_*, from_wire]}
  csharp: {language: csharp, files: [Vendor.cs], exclude: [vendor_access_*, from_wire]}
  go: {language: go, files: [vendor.go], exclude: [vendor_access_*, from_wire]}

enums:
  VendorType: {members: {Half: 1, Float: 2, Bool: 16}}
  VendorOp: {members: {ADD: 7, MUL: 8}}
  WireType: {type: int8}

symbols:
  vendor_type_name: (VendorType) -> name?
  vendor_type_parse: (string) -> VendorType?
  vendor_op_name: (VendorOp) -> name?
  vendor_op_valid: (int) -> bool
  vendor_access_name: (VendorAccess) -> flags_name?
  to_wire: (VendorType) -> WireType?
  from_wire: (WireType) -> VendorType?

calls:
  - {read: VendorType.Half, expect: 1}
  - {read: VendorType.Float, expect: 2}
  - {read: VendorType.Single, expect: 2}
  - {read: VendorType.Bool, expect: 16}
  - {read: VendorOp.MUL, expect: 8, only: [python]}
  # 17 is the excluded enumerator kVendorCount.
  - {call: vendor_type_name, results: {Single: Float, 17: null}}
  - {call: vendor_type_parse, args: [Single], expect: 2}
  - {call: vendor_op_name, results: {7: Add, 8: Mul}}
  - {call: vendor_op_valid, args: [9], expect: false}
  - {call: vendor_access_name, args: [3], expect: READ|WRITE}
  # Members of the same name have different ids in the two enums.
  - {call: to_wire, results: {Half: 2, 17: null}}
  - {call: from_wire, args: [BOOL], expect: 16}
