// The buffer has to fit the text and its terminator.
static void run_native_checks(void) {
  char buffer[64];
  CHECK(STRINGS_EQUAL(mode_name(0, buffer, 2), "0"));
  CHECK(STRINGS_EQUAL(access_name(0x35, buffer, 17), "READ|EXEC|VENDOR"));
  CHECK(!access_name(0x35, buffer, 16));
}
