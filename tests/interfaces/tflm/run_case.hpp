/// \file
/// Runs the model and the inputs that `tflm_cases.py` has packed, and prints the outputs.
#pragma once

#include "every_operator.hpp"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/micro_log.h"

struct Request {
  std::uint32_t file_bytes;
  std::uint32_t runs;
  std::uint32_t arena_bytes;  ///< 0 for what the model asks for.
  alignas(16) std::uint8_t file_and_inputs[6 << 20];
  std::uint8_t arena[6 << 20];
};

inline void print_output(const TfLiteTensor& tensor) {
  MicroPrintf("output %s", TfLiteTypeGetName(tensor.type));
  for (int axis = 0; axis < tensor.dims->size; ++axis)
    MicroPrintf("extent %d", tensor.dims->data[axis]);
  for (std::size_t at = 0; at < tensor.bytes;) {
    char line[129]{};
    for (char* next = line; next != line + 128 && at < tensor.bytes; ++at) {
      *next++ = "0123456789abcdef"[tensor.data.uint8[at] >> 4];
      *next++ = "0123456789abcdef"[tensor.data.uint8[at] & 15];
    }
    MicroPrintf("bytes %s", line);
  }
}

inline TfLiteStatus run_in(Request& request, std::span<std::uint8_t> arena) {
  tflite::MicroInterpreter interpreter(tflite::GetModel(request.file_and_inputs), every_operator(),
                                       arena.data(), arena.size());
  TF_LITE_ENSURE_STATUS(interpreter.AllocateTensors());
  MicroPrintf("arena %zu", interpreter.arena_used_bytes());
  const std::uint8_t* next = request.file_and_inputs + request.file_bytes;
  for (std::uint32_t run = 0; run < request.runs; ++run) {
    for (std::size_t i = 0; i < interpreter.inputs_size(); next += interpreter.input(i++)->bytes)
      std::copy_n(next, interpreter.input(i)->bytes, interpreter.input(i)->data.uint8);
    TF_LITE_ENSURE_STATUS(interpreter.Invoke());
    MicroPrintf("run");
    for (std::size_t i = 0; i < interpreter.outputs_size(); ++i)
      print_output(*interpreter.output(i));
  }
  return kTfLiteOk;
}

/// The arena is at an odd address.
inline TfLiteStatus run_case(Request& request) {
  if (request.arena_bytes != 0) return run_in(request, {request.arena + 1, request.arena_bytes});
  tflite::MicroInterpreter probe(tflite::GetModel(request.file_and_inputs), every_operator(),
                                 request.arena, sizeof request.arena - 1);
  TF_LITE_ENSURE_STATUS(probe.AllocateTensors(request.file_bytes));
  return run_in(request, {request.arena + 1, probe.arena_used_bytes()});
}
