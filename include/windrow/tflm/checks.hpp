/// \file
/// The macros that return an error or stop the program. Each prints what failed.
#pragma once

#include <windrow/tflm/types.h>

#include <windrow/tflm/log.hpp>

/// Later releases of that project have their names in here too.
namespace tflite::micro {
using namespace ::tflite;
}  // namespace tflite::micro

/// Keeps a class with a virtual destructor from linking the heap. It is then never `new`ed.
#ifdef TF_LITE_STATIC_MEMORY
#define TF_LITE_REMOVE_VIRTUAL_DELETE \
  void operator delete(void* /*object*/) {}
#else
#define TF_LITE_REMOVE_VIRTUAL_DELETE
#endif

/// \name Returning an error
/// There are no kernel contexts here, so `context` is not looked at.
///@{
#define TF_LITE_KERNEL_LOG(context, ...) MicroPrintf(__VA_ARGS__)
#define TF_LITE_ENSURE_MSG(context, condition, ...) \
  do {                                              \
    if (!(condition)) {                             \
      MicroPrintf(__VA_ARGS__);                     \
      return kTfLiteError;                          \
    }                                               \
  } while (false)
#define TF_LITE_ENSURE(context, condition) \
  TF_LITE_ENSURE_MSG(context, condition, "%s:%d %s was not true.", __FILE__, __LINE__, #condition)
#define TF_LITE_ENSURE_EQ(context, a, b) TF_LITE_ENSURE(context, (a) == (b))
#define TF_LITE_ENSURE_TYPES_EQ(context, a, b) TF_LITE_ENSURE(context, (a) == (b))
#define TF_LITE_ENSURE_OK(context, status) TF_LITE_ENSURE_STATUS(status)
///@}

/// \name Stopping
/// `NDEBUG` turns off the `DCHECK`s.
///@{
#define TFLITE_ABORT __builtin_trap()
#define TFLITE_CHECK(condition) \
  ((condition)                  \
       ? (void)0                \
       : (MicroPrintf("%s:%d %s was not true.", __FILE__, __LINE__, #condition), TFLITE_ABORT))
#ifdef NDEBUG
#define TFLITE_DCHECK(condition) ((void)(condition))
#else
#define TFLITE_DCHECK(condition) TFLITE_CHECK(condition)
#endif
#define TFLITE_ASSERT_FALSE TFLITE_DCHECK(false)

#define TFLITE_CHECK_EQ(a, b) TFLITE_CHECK((a) == (b))
#define TFLITE_CHECK_NE(a, b) TFLITE_CHECK((a) != (b))
#define TFLITE_CHECK_LT(a, b) TFLITE_CHECK((a) < (b))
#define TFLITE_CHECK_LE(a, b) TFLITE_CHECK((a) <= (b))
#define TFLITE_CHECK_GT(a, b) TFLITE_CHECK((a) > (b))
#define TFLITE_CHECK_GE(a, b) TFLITE_CHECK((a) >= (b))
#define TFLITE_DCHECK_EQ(a, b) TFLITE_DCHECK((a) == (b))
#define TFLITE_DCHECK_NE(a, b) TFLITE_DCHECK((a) != (b))
#define TFLITE_DCHECK_LT(a, b) TFLITE_DCHECK((a) < (b))
#define TFLITE_DCHECK_LE(a, b) TFLITE_DCHECK((a) <= (b))
#define TFLITE_DCHECK_GT(a, b) TFLITE_DCHECK((a) > (b))
#define TFLITE_DCHECK_GE(a, b) TFLITE_DCHECK((a) >= (b))
///@}
