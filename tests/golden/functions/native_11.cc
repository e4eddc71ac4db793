int last_missed_key;

static void run_native_checks() { static_assert(op_count() == 4, "count is constexpr in C++11"); }
