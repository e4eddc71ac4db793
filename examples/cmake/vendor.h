// An example of a third-party header.
#ifndef VENDOR_H_
#define VENDOR_H_

typedef enum { VENDOR_ADD, VENDOR_MUL, VENDOR_RELU } VendorOp;

#endif
