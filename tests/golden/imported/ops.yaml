# Imported enums: referenced in their source language, and defined in another.
version: 1
out: expected

enums:
  VendorType:
    import: {file: vendor.h, name: VendorType, member: kVendor*, exclude: [Count]}
  VendorAccess:
    flags: true
    import: {file: vendor.h, name: VendorAccess, member: VENDOR_*}
  VendorOp:
    import: {file: vendor.h, macros: VENDOR_OP_*, text: VENDOR_OPSTR_*, exclude: [NUM]}
    members:
      MUL: {text: Mul}
  WireType:
    import: {file: wire.fbs, name: wire.Type}

mappings:
  to_wire: {from: VendorType, to: WireType, match: name}
  from_wire: {inverse: to_wire}

outputs:
  vendor_names.h:
    language: c
    enums: [VendorType, VendorOp, VendorAccess]
  convert.hpp:
    standard: 14
    mappings: [to_wire, from_wire]
  vendor.py: &copy
    define: [VendorType, VendorOp, WireType]
    mappings: [to_wire]
  vendor.rs: *copy
  vendor.ts: *copy
  Vendor.java: {<<: *copy, namespace: golden.imported}
  Vendor.cs: {<<: *copy, namespace: Golden.ImportedCase}
  vendor.go: {<<: *copy, namespace: imported}
