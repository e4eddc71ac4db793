// A third-party header.
#ifndef VENDOR_H_
#define VENDOR_H_

/// The type of a tensor.
typedef enum {
  kVendorHalf = 1,  ///< IEEE binary16.
  kVendorFloat,
  kVendorSingle = kVendorFloat,
  kVendorBool = 1 << 4,
  kVendorCount,
} VendorType;

enum VendorAccess { VENDOR_READ = 1, VENDOR_WRITE = 2 };

#define VENDOR_OP_ADD 7
#define VENDOR_OP_MUL (VENDOR_OP_ADD + 1)
#define VENDOR_OP_NUM 9
#define VENDOR_OPSTR_ADD "Add"

#endif
