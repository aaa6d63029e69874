/// \file
/// The macros in which TensorFlow Lite Micro's older examples write their tests.
#pragma once

#include <windrow/tflm/error_reporter.hpp>

/// Defined by `TF_LITE_MICRO_TESTS_BEGIN`, or by an application that only borrows the checks.
namespace micro_test {

extern int tests_passed;
extern int tests_failed;
extern bool did_test_fail;

}  // namespace micro_test

namespace tflite {

inline void InitializeTest() { InitializeTarget(); }

}  // namespace tflite

namespace windrow::detail::tflm {

inline bool begin_test(const char* name) noexcept {
  MicroPrintf("Testing %s", name);
  micro_test::did_test_fail = false;
  return true;
}

inline bool end_test() noexcept {
  ++(micro_test::did_test_fail ? micro_test::tests_failed : micro_test::tests_passed);
  return false;
}

/// Scripts look for the last line.
inline TfLiteStatus end_tests(int passed, int failed) noexcept {
  MicroPrintf("%d/%d tests passed", passed, passed + failed);
  MicroPrintf("~~~%s~~~\n", failed == 0 ? "ALL TESTS PASSED" : "SOME TESTS FAILED");
  return failed == 0 ? kTfLiteOk : kTfLiteError;
}

inline void expect(bool holds, const char* claim, const char* file, int line) noexcept {
  if (holds) return;
  MicroPrintf("%s failed at %s:%d", claim, file, line);
  micro_test::did_test_fail = true;
}

/// Equal infinities are near, and a NaN is near nothing.
constexpr bool is_near(auto a, auto b, auto tolerance) noexcept {
  return a == b || (a > b ? a - b : b - a) <= tolerance;
}

}  // namespace windrow::detail::tflm

#define TF_LITE_MICRO_TESTS_BEGIN                                     \
  int micro_test::tests_passed = 0;                                   \
  int micro_test::tests_failed = 0;                                   \
  bool micro_test::did_test_fail = false;                             \
  int main([[maybe_unused]] int argc, [[maybe_unused]] char** argv) { \
    ::tflite::InitializeTarget();
#define TF_LITE_MICRO_TESTS_END                                                                  \
  return ::windrow::detail::tflm::end_tests(micro_test::tests_passed, micro_test::tests_failed); \
  }

/// Runs the block that follows, once.
#define TF_LITE_MICRO_TEST(name)                                                         \
  for (bool windrow_is_due = ::windrow::detail::tflm::begin_test(#name); windrow_is_due; \
       windrow_is_due = ::windrow::detail::tflm::end_test())

#define TF_LITE_MICRO_EXPECT(claim) \
  ::windrow::detail::tflm::expect(static_cast<bool>(claim), #claim, __FILE__, __LINE__)
#define TF_LITE_MICRO_EXPECT_TRUE(claim) TF_LITE_MICRO_EXPECT(claim)
#define TF_LITE_MICRO_EXPECT_FALSE(claim) TF_LITE_MICRO_EXPECT(!(claim))
#define TF_LITE_MICRO_EXPECT_EQ(a, b) TF_LITE_MICRO_EXPECT((a) == (b))
#define TF_LITE_MICRO_EXPECT_NE(a, b) TF_LITE_MICRO_EXPECT((a) != (b))
#define TF_LITE_MICRO_EXPECT_LT(a, b) TF_LITE_MICRO_EXPECT((a) < (b))
#define TF_LITE_MICRO_EXPECT_LE(a, b) TF_LITE_MICRO_EXPECT((a) <= (b))
#define TF_LITE_MICRO_EXPECT_GT(a, b) TF_LITE_MICRO_EXPECT((a) > (b))
#define TF_LITE_MICRO_EXPECT_GE(a, b) TF_LITE_MICRO_EXPECT((a) >= (b))
#define TF_LITE_MICRO_EXPECT_NEAR(a, b, tolerance) \
  TF_LITE_MICRO_EXPECT(::windrow::detail::tflm::is_near(a, b, tolerance))
#define TF_LITE_MICRO_EXPECT_STRING_EQ(a, b) TF_LITE_MICRO_EXPECT(::std::string_view{a} == (b))
#define TF_LITE_MICRO_FAIL(message) \
  ::windrow::detail::tflm::expect(false, message, __FILE__, __LINE__)
#define TF_LITE_MICRO_CHECK_FAIL()   \
  do {                               \
    if (micro_test::did_test_fail) { \
      return kTfLiteError;           \
    }                                \
  } while (false)
