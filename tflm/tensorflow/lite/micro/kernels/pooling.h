#include <windrow/tflm/operators.hpp>
