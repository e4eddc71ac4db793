static void run_native_checks(void) { CHECK(sizeof(Tiny) == 1); }
