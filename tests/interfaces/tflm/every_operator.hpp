/// \file
/// An `AllOpsResolver`, compiled once.
#pragma once

#include "tensorflow/lite/micro/micro_op_resolver.h"

const tflite::MicroOpResolver& every_operator();
