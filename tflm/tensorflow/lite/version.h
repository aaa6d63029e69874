#include <windrow/tflm/model.hpp>
