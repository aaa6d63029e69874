#include <windrow/tflm/error_reporter.hpp>
