static void run_native_checks() {
  const Backend& backend = Dsp::Get();
  CHECK(&backend == &Dsp::Get() && backend.Size() == 2 && backend.Supports("Identity"));
}
