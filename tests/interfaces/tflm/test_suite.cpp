/// \file
/// Each check of `micro_test_v2.h`, once where it holds and once where it does not.
#include "tensorflow/lite/micro/c/common.h"
#include "tensorflow/lite/micro/testing/micro_test_v2.h"

// NOLINTBEGIN(readability-identifier-naming)
namespace {

const char yes[] = "yes";
const char* const nothing = nullptr;

struct Counted : testing::Test {
  void SetUp() override { count = 1; }
  void TearDown() override { MicroPrintf("counted to %d", count); }

  int count = 0;
};

}  // namespace

#define CHECKS_THAT_HOLD(KIND) \
  KIND##_TRUE(count++);        \
  KIND##_FALSE(nothing);       \
  KIND##_EQ(count++, 2);       \
  KIND##_NE(&count, nullptr);  \
  KIND##_LT(1, 2);             \
  KIND##_LE(2, 2);             \
  KIND##_GT(2, 1);             \
  KIND##_GE(2, 2);             \
  KIND##_STREQ(yes, "yes");    \
  KIND##_STRNE(yes, nothing);  \
  KIND##_NEAR(count++, 4, 1);  \
  KIND##_FLOAT_EQ(1.0F, 1.0000001F)

TEST_F(Counted, Expected) { CHECKS_THAT_HOLD(EXPECT); }

TEST_F(Counted, Stopped) {
  ASSERT_EQ(kTfLiteError, kTfLiteOk);
  ++count;
}

TEST(Checks, Wrong) {
  EXPECT_TRUE(nothing);
  EXPECT_FALSE(1);
  EXPECT_EQ(INT8_MIN, 3);
  EXPECT_NE(4U, 4U);
  EXPECT_LT(5, 5);
  EXPECT_LE(7, 6);
  EXPECT_GT(8, 8);
  EXPECT_GE(8, 9);
  EXPECT_STREQ(yes, "ye");
  EXPECT_STRNE(nothing, nothing);
  EXPECT_NEAR(1.0F, 1.5F, 0.25F);
  EXPECT_FLOAT_EQ(0.0F, 0x1p-20F);
  ADD_FAILURE("added");
  FAIL("last");
  ADD_FAILURE("not reached");
}

TEST_F(Counted, Asserted) { CHECKS_THAT_HOLD(ASSERT); }
// NOLINTEND(readability-identifier-naming)

TF_LITE_MICRO_TESTS_MAIN
