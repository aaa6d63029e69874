/// \file
/// `TEST` and `EXPECT_EQ`, in which TensorFlow Lite Micro's examples write their tests. Each test
/// is listed by a static constructor.
#pragma once

#include <windrow/tflm/testing.hpp>

namespace testing {

/// The base of a fixture for `TEST_F`.
class Test {
 public:
  virtual ~Test() = default;
  virtual void SetUp() {}
  virtual void TearDown() {}

  TF_LITE_REMOVE_VIRTUAL_DELETE
};

}  // namespace testing

namespace windrow::detail::tflm {

/// Tests run in the order in which they were made.
class ListedTest {
 public:
  ListedTest(const char* name, void (*body)()) noexcept : name_{name}, body_{body} {
    *std::exchange(last_, &next_) = this;
  }

  static TfLiteStatus run_all() {
    int passed = 0, failed = 0;
    for (const ListedTest* test = first_; test != nullptr; test = test->next_) {
      MicroPrintf("[ RUN      ] %s", test->name_);
      has_failed_ = false;
      test->body_();
      MicroPrintf("[%s] %s", has_failed_ ? "  FAILED  " : "       OK ", test->name_);
      ++(has_failed_ ? failed : passed);
    }
    return end_tests(passed, failed);
  }

  static void fail(const char* claim, const char* file, int line) noexcept {
    MicroPrintf("%s failed at %s:%d", claim, file, line);
    has_failed_ = true;
  }

 private:
  static inline ListedTest* first_ = nullptr;
  static inline ListedTest** last_ = &first_;
  static inline bool has_failed_ = false;

  const char* name_;
  void (*body_)();
  ListedTest* next_ = nullptr;
};

/// Compares by content. Null equals only null.
struct CText {
  const char* text;

  bool operator==(CText other) const noexcept {
    if (text == nullptr || other.text == nullptr) return text == other.text;
    return std::string_view{text} == other.text;
  }
};

template <typename T>
void print_operand(T value) noexcept {
  if constexpr (std::is_same_v<T, CText>)
    MicroPrintf("  with %s", value.text != nullptr ? value.text : "null");
  else if constexpr (std::is_floating_point_v<T>)
    MicroPrintf("  with %.9g", static_cast<double>(value));
  else if constexpr (std::is_unsigned_v<T>)
    MicroPrintf("  with %llu", static_cast<unsigned long long>(value));
  else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
    MicroPrintf("  with %lld", static_cast<long long>(value));
  else if constexpr (std::is_convertible_v<T, const void*>)
    MicroPrintf("  with %p", static_cast<const void*>(value));
}

bool check_claim(const char* claim, const char* file, int line, auto holds, auto... operands) {
  if (holds(operands...)) return true;
  ListedTest::fail(claim, file, line);
  (print_operand(operands), ...);
  return false;
}

}  // namespace windrow::detail::tflm

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, operators and statements.

/// \cond
#define WINDROW_TEST(Class, label, Fixture)                                      \
  namespace {                                                                    \
  struct Class final : Fixture {                                                 \
    void TestBody();                                                             \
    static void windrow_run() {                                                  \
      Class test;                                                                \
      test.SetUp();                                                              \
      test.TestBody();                                                           \
      test.TearDown();                                                           \
    }                                                                            \
  };                                                                             \
  ::windrow::detail::tflm::ListedTest Class##_listed{label, Class::windrow_run}; \
  }                                                                              \
  void Class::TestBody()

#define WINDROW_CLAIM(otherwise, claim, ...)                                             \
  do {                                                                                   \
    if (!::windrow::detail::tflm::check_claim(claim, __FILE__, __LINE__, __VA_ARGS__)) { \
      otherwise;                                                                         \
    }                                                                                    \
  } while (false)
#define WINDROW_COMPARE(otherwise, claim, a, relation, b) \
  WINDROW_CLAIM(                                          \
      otherwise, claim,                                   \
      [](auto windrow_a, auto windrow_b) { return windrow_a relation windrow_b; }, a, b)
#define WINDROW_COMPARE_TEXT(otherwise, claim, a, relation, b)                   \
  WINDROW_COMPARE(otherwise, claim, ::windrow::detail::tflm::CText{a}, relation, \
                  ::windrow::detail::tflm::CText{b})
#define WINDROW_NEAR(otherwise, claim, a, b, tolerance)                                           \
  WINDROW_CLAIM(                                                                                  \
      otherwise, claim,                                                                           \
      [](auto... windrow_all) { return ::windrow::detail::tflm::is_near(windrow_all...); }, a, b, \
      tolerance)
#define WINDROW_HOLDS(otherwise, claim, truth) \
  WINDROW_CLAIM(otherwise, claim,              \
                [windrow_holds = static_cast<bool>(truth)] { return windrow_holds; })
/// \endcond

// NOLINTEND(bugprone-macro-parentheses)

#define TEST(suite, name) WINDROW_TEST(suite##_##name##_Test, #suite "." #name, ::testing::Test)
#define TEST_F(Fixture, name) WINDROW_TEST(Fixture##_##name##_Test, #Fixture "." #name, Fixture)

#define RUN_ALL_TESTS() ::windrow::detail::tflm::ListedTest::run_all()
#define TF_LITE_MICRO_TESTS_MAIN                                      \
  int main([[maybe_unused]] int argc, [[maybe_unused]] char** argv) { \
    ::tflite::InitializeTest();                                       \
    return RUN_ALL_TESTS();                                           \
  }

/// \name Failing the test, and going on
///@{
#define ADD_FAILURE(message) WINDROW_HOLDS((void)0, message, false)
#define EXPECT_TRUE(claim) WINDROW_HOLDS((void)0, #claim, claim)
#define EXPECT_FALSE(claim) WINDROW_HOLDS((void)0, "!(" #claim ")", !(claim))
#define EXPECT_EQ(a, b) WINDROW_COMPARE((void)0, #a " == " #b, a, ==, b)
#define EXPECT_NE(a, b) WINDROW_COMPARE((void)0, #a " != " #b, a, !=, b)
#define EXPECT_LT(a, b) WINDROW_COMPARE((void)0, #a " < " #b, a, <, b)
#define EXPECT_LE(a, b) WINDROW_COMPARE((void)0, #a " <= " #b, a, <=, b)
#define EXPECT_GT(a, b) WINDROW_COMPARE((void)0, #a " > " #b, a, >, b)
#define EXPECT_GE(a, b) WINDROW_COMPARE((void)0, #a " >= " #b, a, >=, b)
#define EXPECT_STREQ(a, b) WINDROW_COMPARE_TEXT((void)0, #a " == " #b, a, ==, b)
#define EXPECT_STRNE(a, b) WINDROW_COMPARE_TEXT((void)0, #a " != " #b, a, !=, b)
#define EXPECT_NEAR(a, b, tolerance) WINDROW_NEAR((void)0, #a " near " #b, a, b, tolerance)
#define EXPECT_FLOAT_EQ(a, b) EXPECT_NEAR(a, b, 4 * __FLT_EPSILON__)
///@}

/// \name Failing the test, and returning
///@{
#define FAIL(message) WINDROW_HOLDS(return, message, false)
#define ASSERT_TRUE(claim) WINDROW_HOLDS(return, #claim, claim)
#define ASSERT_FALSE(claim) WINDROW_HOLDS(return, "!(" #claim ")", !(claim))
#define ASSERT_EQ(a, b) WINDROW_COMPARE(return, #a " == " #b, a, ==, b)
#define ASSERT_NE(a, b) WINDROW_COMPARE(return, #a " != " #b, a, !=, b)
#define ASSERT_LT(a, b) WINDROW_COMPARE(return, #a " < " #b, a, <, b)
#define ASSERT_LE(a, b) WINDROW_COMPARE(return, #a " <= " #b, a, <=, b)
#define ASSERT_GT(a, b) WINDROW_COMPARE(return, #a " > " #b, a, >, b)
#define ASSERT_GE(a, b) WINDROW_COMPARE(return, #a " >= " #b, a, >=, b)
#define ASSERT_STREQ(a, b) WINDROW_COMPARE_TEXT(return, #a " == " #b, a, ==, b)
#define ASSERT_STRNE(a, b) WINDROW_COMPARE_TEXT(return, #a " != " #b, a, !=, b)
#define ASSERT_NEAR(a, b, tolerance) WINDROW_NEAR(return, #a " near " #b, a, b, tolerance)
#define ASSERT_FLOAT_EQ(a, b) ASSERT_NEAR(a, b, 4 * __FLT_EPSILON__)
///@}
