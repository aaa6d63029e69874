#include <windrow/tflm/types.h>
