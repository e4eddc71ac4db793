// The bitwise operators.
static void run_native_checks() {
  CHECK(access_name(Access::WRITE | Access::EXEC) == "WRITE|EXEC");
  CHECK(mode(Access::READ_WRITE) == (Mode::Read | Mode::Write));
  Access access = Access::READ;
  access |= Access::EXEC;
  access &= ~Access::READ;
  CHECK(access == Access::EXEC);
}
