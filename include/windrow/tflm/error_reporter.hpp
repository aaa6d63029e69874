/// \file
/// How applications from before `MicroPrintf` print.
#pragma once

#include <windrow/tflm/checks.hpp>

namespace tflite {

class ErrorReporter {
 public:
  virtual ~ErrorReporter() = default;
  virtual int Report(const char* format, std::va_list arguments) = 0;

  int Report(const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const int code = Report(format, arguments);
    va_end(arguments);
    return code;
  }
};

class MicroErrorReporter : public ErrorReporter {
 public:
  using ErrorReporter::Report;

  int Report(const char* format, std::va_list arguments) override {
    VMicroPrintf(format, arguments);
    return 0;
  }

  TF_LITE_REMOVE_VIRTUAL_DELETE
};

inline ErrorReporter* GetMicroErrorReporter() {
  static constinit MicroErrorReporter reporter;
  return &reporter;
}

}  // namespace tflite

#ifdef TF_LITE_STRIP_ERROR_STRINGS
#define TF_LITE_REPORT_ERROR(reporter, ...) MicroPrintf(reporter, __VA_ARGS__)
#else
#define TF_LITE_REPORT_ERROR(reporter, ...) \
  ((void)static_cast<::tflite::ErrorReporter*>(reporter)->Report(__VA_ARGS__))
#endif
