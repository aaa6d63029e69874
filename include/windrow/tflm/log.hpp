/// \file
/// `MicroPrintf`. A line goes to the application's `DebugLog`, or else to the registered callback,
/// or else to standard error. With `TF_LITE_STRIP_ERROR_STRINGS`, no text is linked.
#pragma once

#include <utility>
#include <windrow/tflm/format.hpp>
#include <windrow/tflm/port.hpp>

using DebugLogCallback = void (*)(const char* text);

namespace windrow::detail::tflm {

inline DebugLogCallback log_callback = nullptr;

#ifdef WINDROW_TFLM_PLAIN_DEBUG_LOG
inline constexpr bool debug_log_takes_a_format = false;

inline void call_own_debug_log(const char* text) noexcept { own_debug_log(text); }
#else
inline constexpr bool debug_log_takes_a_format = true;

inline void call_own_debug_log(const char* format, ...) noexcept {
  std::va_list none;
  va_start(none, format);
  own_debug_log(format, none);
  va_end(none);
}
#endif

/// Gathers letters, and passes them on in as few pieces as it can.
class LogLine {
 public:
  static void put(void* context, char letter) noexcept {
    LogLine& line = *static_cast<LogLine*>(context);
    if (line.length_ + 2 >= sizeof line.text_) line.flush();
    if (letter == '%' && debug_log_takes_a_format && own_debug_log != nullptr)
      line.text_[line.length_++] = '%';
    line.text_[line.length_++] = letter;
  }

  void flush() noexcept {
    text_[std::exchange(length_, 0)] = '\0';
    if (own_debug_log != nullptr) return call_own_debug_log(text_);
    (log_callback != nullptr ? log_callback : write_to_standard_error)(text_);
  }

 private:
  char text_[256];
  std::size_t length_ = 0;
};

/// Even `DebugLog` gets finished text, since its older form has the same linker name and takes no
/// arguments to format.
inline void log(const char* format, std::va_list arguments) noexcept {
  LogLine line;
  Formatter{LogLine::put, &line, arguments}.print(format);
  line.flush();
}

inline void log_text(const char* format, ...) noexcept {
  std::va_list arguments;
  va_start(arguments, format);
  log(format, arguments);
  va_end(arguments);
}

constexpr int print_nothing(const auto&... /*arguments*/) noexcept { return 0; }

}  // namespace windrow::detail::tflm

inline void RegisterDebugLogCallback(DebugLogCallback callback) noexcept {
  windrow::detail::tflm::log_callback = callback;
}

#ifdef TF_LITE_STRIP_ERROR_STRINGS

#define MicroPrintf(...) ((void)::windrow::detail::tflm::print_nothing(__VA_ARGS__))
#define VMicroPrintf(...) MicroPrintf(__VA_ARGS__)
#define MicroSnprintf(...) ::windrow::detail::tflm::print_nothing(__VA_ARGS__)
#define MicroVsnprintf(...) MicroSnprintf(__VA_ARGS__)

#else

inline void VMicroPrintf(const char* format, std::va_list arguments) noexcept {
  windrow::detail::tflm::log(format, arguments);
  windrow::detail::tflm::log_text("\r\n");
}

/// Prints one line.
inline void MicroPrintf(const char* format, ...) noexcept {
  std::va_list arguments;
  va_start(arguments, format);
  VMicroPrintf(format, arguments);
  va_end(arguments);
}

inline int MicroVsnprintf(char* buffer, std::size_t size, const char* format,
                          std::va_list arguments) noexcept {
  struct Text {
    std::span<char> room;
    std::size_t length = 0;
  } text{{buffer, size}};
  const auto put = [](void* context, char letter) {
    auto& [room, length] = *static_cast<Text*>(context);
    if (length < room.size()) room[length] = letter;
    ++length;
  };
  windrow::detail::tflm::Formatter{put, &text, arguments}.print(format);
  if (size > 0) buffer[windrow::detail::min_of(text.length, size - 1)] = '\0';
  return static_cast<int>(text.length);
}

inline int MicroSnprintf(char* buffer, std::size_t size, const char* format, ...) noexcept {
  std::va_list arguments;
  va_start(arguments, format);
  const int length = MicroVsnprintf(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}

#endif
