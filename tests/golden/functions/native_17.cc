int last_missed_key;

template <class Function>
static std::string catch_out_of_range(Function function) {
  try {
    function();
  } catch (const std::out_of_range& error) {
    return error.what();
  }
  return "";
}

static void run_native_checks() {
  static_assert(kernel(Op::ADD) == Kernel::Add && !kernel(Op::GELU) && op_valid(Op::GELU));

  Kernel result = Kernel::Add;
  CHECK(fill_kernel(Op::RELU, result) && result == Kernel::Relu && !fill_kernel(Op::GELU, result));

  // A view of a registered string outlives both the argument and a later registration.
  add_name(Op::ADD, std::string("a name that exceeds the small string buffer"));
  const auto first_name = any_name(Op::ADD);
  add_name(Op::ADD, "Plus");
  CHECK(any_name(Op::ADD) == "Plus" && first_name->substr(0, 6) == "a name");

  CHECK(catch_out_of_range([] { kernel_or_throw(Op::GELU); }) == "kernel_or_throw: no entry for 9");
  CHECK(catch_out_of_range([] { parse_or_throw("Sub"); }) == "parse_or_throw: no entry for Sub");
}
