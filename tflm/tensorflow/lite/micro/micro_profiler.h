#include <windrow/tflm/profiler.hpp>
