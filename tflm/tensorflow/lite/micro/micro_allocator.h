#include <windrow/tflm/allocator.hpp>
