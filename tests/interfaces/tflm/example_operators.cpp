/// \file
/// In place of every operator, those of micro_speech and person_detection.
#include "every_operator.hpp"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"

const tflite::MicroOpResolver& every_operator() {
  static tflite::MicroMutableOpResolver<6> resolver;
  [[maybe_unused]] static const TfLiteStatus added[]{
      resolver.AddConv2D(tflite::Register_CONV_2D_INT8()),
      resolver.AddDepthwiseConv2D(tflite::Register_DEPTHWISE_CONV_2D_INT8()),
      resolver.AddFullyConnected(tflite::Register_FULLY_CONNECTED_INT8()),
      resolver.AddAveragePool2D(tflite::Register_AVERAGE_POOL_2D_INT8()),
      resolver.AddSoftmax(tflite::Register_SOFTMAX_INT8()),
      resolver.AddReshape()};
  return resolver;
}
