/// \file
/// An application that brings its own port, and tests itself with the examples' macros. One of its
/// tests must fail.
#include <cstdio>

#include "tensorflow/lite/micro/debug_log.h"
#include "tensorflow/lite/micro/micro_time.h"
#include "tensorflow/lite/micro/system_setup.h"
#include "tensorflow/lite/micro/testing/micro_test.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" void DebugLog(const char* format, va_list arguments) {
  std::printf("<");
  std::vprintf(format, arguments);
}

namespace tflite {
void InitializeTarget() { MicroPrintf("%d%% %s", 100, "%s"); }
uint32_t ticks_per_second() { return 500; }
}  // namespace tflite
// NOLINTEND(readability-identifier-naming)

TF_LITE_MICRO_TESTS_BEGIN

TF_LITE_MICRO_TEST(Clock) {
  TF_LITE_MICRO_EXPECT_EQ(tflite::TicksToMs(1500), 3000U);
  TF_LITE_MICRO_EXPECT_NEAR(1.0F, 1.04F, 0.05F);
  TF_LITE_MICRO_EXPECT_STRING_EQ("yes", "yes");
}

TF_LITE_MICRO_TEST(Wrong) { TF_LITE_MICRO_EXPECT_GT(1, 2); }

TF_LITE_MICRO_TESTS_END
