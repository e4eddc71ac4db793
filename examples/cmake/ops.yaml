version: 1
out: generated

enums:
  VendorOp:
    import: {file: vendor.h, name: VendorOp, member: VENDOR_*}

outputs:
  op_names.h:
    language: c
    source: op_names.c
    enums: [VendorOp]
