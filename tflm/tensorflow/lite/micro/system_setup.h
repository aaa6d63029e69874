#include <windrow/tflm/port.hpp>
