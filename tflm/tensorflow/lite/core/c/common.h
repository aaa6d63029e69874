#include <windrow/tflm/types.h>

#ifdef __cplusplus
extern "C++" {
#include <windrow/tflm/checks.hpp>
}
#endif
