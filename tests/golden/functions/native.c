int last_missed_key;

static void run_native_checks(void) {
  Kernel result = 0;
  CHECK(sizeof(Op) == 1);
  CHECK(split_kernel(Op_RELU, &result) == kOk && result == 10);
  CHECK(split_kernel(Op_GELU, &result) == kError && result == 20);
}
