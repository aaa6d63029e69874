#include <windrow/tflm/testing.hpp>
