#include <windrow/tflm/checks.hpp>
