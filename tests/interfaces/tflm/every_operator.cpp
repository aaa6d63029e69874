#include "every_operator.hpp"

#include "tensorflow/lite/micro/all_ops_resolver.h"

const tflite::MicroOpResolver& every_operator() {
  static const tflite::AllOpsResolver resolver;
  return resolver;
}
