/// \file
/// An application for TensorFlow Lite Micro, which names nothing of windrow's. It plays a square
/// wave to a model.
///
///     windrow embed waveforms_int8.tflite > waveforms_int8.hpp
///     c++ -std=c++20 -I windrow/tflm main.cpp
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/micro_log.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"
#include "tensorflow/lite/micro/system_setup.h"
#include "tensorflow/lite/schema/schema_generated.h"
#include "waveforms_int8.hpp"

int main() {
  tflite::InitializeTarget();
  const tflite::Model* model = tflite::GetModel(waveforms_int8_tflite);
  TFLITE_CHECK_EQ(model->version(), TFLITE_SCHEMA_VERSION);

  tflite::MicroMutableOpResolver<6> resolver;
  TF_LITE_ENSURE_STATUS(resolver.AddConv2D(tflite::Register_CONV_2D_INT8()));
  TF_LITE_ENSURE_STATUS(resolver.AddDepthwiseConv2D(tflite::Register_DEPTHWISE_CONV_2D_INT8()));
  TF_LITE_ENSURE_STATUS(resolver.AddMaxPool2D(tflite::Register_MAX_POOL_2D_INT8()));
  TF_LITE_ENSURE_STATUS(resolver.AddAveragePool2D(tflite::Register_AVERAGE_POOL_2D_INT8()));
  TF_LITE_ENSURE_STATUS(resolver.AddFullyConnected(tflite::Register_FULLY_CONNECTED_INT8()));
  TF_LITE_ENSURE_STATUS(resolver.AddSoftmax(tflite::Register_SOFTMAX_INT8()));

  static uint8_t arena[24 * 1024];
  tflite::MicroInterpreter interpreter(model, resolver, arena, sizeof arena);
  TF_LITE_ENSURE_STATUS(interpreter.AllocateTensors());
  for (int i = 0; i < 128; ++i) interpreter.input(0)->data.int8[i] = i % 32 < 16 ? 100 : -100;
  TF_LITE_ENSURE_STATUS(interpreter.Invoke());
  MicroPrintf("square: %d%%", (interpreter.output(0)->data.int8[1] + 128) * 100 / 256);
  return 0;
}
