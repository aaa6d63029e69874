/// \file
/// What `-finstrument-functions` calls. Like any profiler, it changes every register that it may.

extern "C" [[gnu::used, gnu::no_instrument_function]] void __cyg_profile_func_enter(  // NOLINT
    void* /*function*/, void* /*caller*/) {
  asm volatile(
      ".syntax unified\n movs r0, #1\n movs r1, #1\n movs r2, #1\n movs r3, #1\n mov r12, r0"
      :
      :
      : "r0", "r1", "r2", "r3", "r12", "cc");
}

extern "C" [[gnu::used, gnu::no_instrument_function]] void __cyg_profile_func_exit(  // NOLINT
    void* function, void* caller) {
  __cyg_profile_func_enter(function, caller);
}
