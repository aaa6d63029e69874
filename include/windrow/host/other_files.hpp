/// \file
/// Names the models of other frameworks, and gives the way from each to a .tflite file.
#pragma once

#include <filesystem>
#include <windrow/host/failure.hpp>
#include <windrow/host/text.hpp>

namespace windrow::detail {

inline Failure other_kind(const char* what, const std::string& way) {
  return {Error::UnknownFormat, std::string{"this is "} + what + ", not a .tflite model; " + way};
}

inline std::string by_converter(const char* call) {
  return std::string{"in TensorFlow, tf.lite.TFLiteConverter."} + call + ".convert() gives one";
}

/// Text that has an initialised array of bytes, or declares one.
inline bool is_c_source(std::string_view file) {
  const auto has = [&](const char* part) { return file.find(part) != std::string_view::npos; };
  return file.find('\0') == std::string_view::npos &&
         (has("char") || has("int8_t") || has("byte")) && has("[") && (has("=") || has("extern"));
}

/// A protocol buffer that opens with ONNX's version, and goes on with another of its fields.
inline bool is_onnx(std::string_view file) {
  return file.size() > 3 && file[0] == 0x08 && file[1] >= 3 && file[1] < 32 &&
         std::string_view{"\x12\x1A\x22\x28\x32\x3A\x42"}.find(file[2]) != std::string_view::npos;
}

/// What a file that did not load is instead, or else `otherwise`.
inline Failure explain_file(std::span<const Byte> bytes, Failure otherwise) {
  const std::string_view file = as_text(bytes);
  const auto has = [&](const char* part) { return file.find(part) != std::string_view::npos; };
  const std::string from_keras = by_converter("from_keras_model(keras.saving.load_model(PATH))");
  const char* const from_torch = "export one from the PyTorch module with ai-edge-torch";
  const bool is_unknown = otherwise.error() == Error::UnknownFormat;
  const bool is_zip = otherwise.error() == Error::Zip;
  if (!is_unknown && !is_zip) return otherwise;

  if (file.starts_with("\x89HDF\r\n")) return other_kind("a Keras HDF5 (.h5) file", from_keras);
  if (is_zip && has("model.weights.h5")) return other_kind("a Keras (.keras) file", from_keras);
  if (is_zip && has("/data.pkl")) return other_kind("a PyTorch checkpoint", from_torch);
  if (file.size() > 8 && file.substr(4, 2) == "ET")
    return other_kind("an ExecuTorch (.pte) program", from_torch);
  if (file.starts_with("\x08\x01\x12"))
    return other_kind("the .pb file of a TensorFlow SavedModel",
                      by_converter("from_saved_model(FOLDER)"));
  if (is_onnx(file)) return other_kind("an ONNX model", "the onnx2tf program converts it");
  if (is_unknown && is_c_source(file))
    return other_kind("C source",
                      "`windrow convert FILE model.tflite` recovers one from its array");
  return otherwise;
}

/// Refuses a folder that is no nnpackage, but something that people take for a model.
inline Failure explain_folder(const std::filesystem::path& folder) {
  std::error_code ignored;
  if (!exists(folder / "saved_model.pb", ignored) && !exists(folder / "saved_model.pbtxt", ignored))
    return {};
  return other_kind("a TensorFlow SavedModel folder", by_converter("from_saved_model(FOLDER)"));
}

}  // namespace windrow::detail
