#include <windrow/tflm/op_resolver.hpp>
