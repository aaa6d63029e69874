#include <windrow/tflm/tensors.hpp>
