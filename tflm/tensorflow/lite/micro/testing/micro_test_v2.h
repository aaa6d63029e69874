#include <windrow/tflm/test_suite.hpp>
