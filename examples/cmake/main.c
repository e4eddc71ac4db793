#include <stdio.h>

#include "op_names.h"

int main(void) {
  for (int id = 0; vendor_op_valid(id); ++id) {
    puts(vendor_op_name((VendorOp)id));
  }
  return 0;
}
