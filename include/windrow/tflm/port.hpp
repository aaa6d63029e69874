/// \file
/// The functions that a port of TensorFlow Lite Micro defines. An application that has its own
/// keeps them, and one that has none needs no further file.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <windrow/core/config.hpp>

#ifdef TF_LITE_USE_CTIME
#include <ctime>
#endif

namespace windrow::detail::tflm {

// Each is the application's function of that linker name, or null. A default under the name itself
// would clash with a definition in a file that includes this one.
#ifdef WINDROW_TFLM_PLAIN_DEBUG_LOG
[[gnu::weakref("DebugLog"), maybe_unused]] static void own_debug_log(const char*);
#else
[[gnu::weakref("DebugLog"), maybe_unused]] static void own_debug_log(const char*, std::va_list);
#endif
[[gnu::weakref("_ZN6tflite16InitializeTargetEv"), maybe_unused]] static void
own_initialize_target();
[[gnu::weakref("_ZN6tflite16ticks_per_secondEv"), maybe_unused]] static std::uint32_t
own_ticks_per_second();
[[gnu::weakref("_ZN6tflite19GetCurrentTimeTicksEv"), maybe_unused]] static std::uint32_t
own_current_ticks();

#if defined(__NEWLIB__) && !defined(ESP_PLATFORM) && !defined(__ZEPHYR__)
[[gnu::weakref("_write"), maybe_unused]] static int own_write(int, const char*, std::size_t);

/// `stderr` would need a heap, and system calls that a bare board may lack.
inline void write_to_standard_error(const char* text) noexcept {
  if (own_write != nullptr) own_write(2, text, __builtin_strlen(text));
}
#else
inline void write_to_standard_error(const char* text) noexcept { std::fputs(text, stderr); }
#endif

}  // namespace windrow::detail::tflm

/// These are templates so that a port's plain function of the same name is no redefinition.
namespace tflite {

template <typename = void>
void InitializeTarget() {
  using windrow::detail::tflm::own_initialize_target;
  if (own_initialize_target != nullptr) own_initialize_target();
}

template <typename = void>
std::uint32_t ticks_per_second() {
  using windrow::detail::tflm::own_ticks_per_second;
  if (own_ticks_per_second != nullptr) return own_ticks_per_second();
#ifdef TF_LITE_USE_CTIME
  return CLOCKS_PER_SEC;
#else
  return 0;
#endif
}

template <typename = void>
std::uint32_t GetCurrentTimeTicks() {
  using windrow::detail::tflm::own_current_ticks;
  if (own_current_ticks != nullptr) return own_current_ticks();
#ifdef TF_LITE_USE_CTIME
  return static_cast<std::uint32_t>(std::clock());
#else
  return 0;
#endif
}

/// 0 without a clock.
inline std::uint32_t TicksToMs(std::int32_t ticks) {
  const std::uint32_t rate = ticks_per_second();
  return rate == 0 ? 0 : static_cast<std::uint32_t>(std::int64_t{ticks} * 1000 / rate);
}

}  // namespace tflite
