#include <windrow/tflm/log.hpp>
