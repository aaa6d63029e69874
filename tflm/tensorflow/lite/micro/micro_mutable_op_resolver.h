#include <windrow/tflm/mutable_op_resolver.hpp>
