/// \file
/// A model together with how to train it, as a source like any other.
#pragma once

#include <windrow/exec/source.hpp>
#include <windrow/train/graph/writer.hpp>

namespace windrow {

/// Load it for a `Trainer`, or compile it into a `StaticTrainer`. The model is a .tflite or .circle
/// file, or a `GraphBuilder`. It has one input and one float32 output, each with a leading extent
/// of 1. What is loaded views the model and the gradients, but not this object.
///
///     load_model(Training{bytes, all_gradients<>, {.last_layers = 1}}, storage);
template <ModelSource Source>
class Training {
 public:
  constexpr Training(const Source& model, const GradientSet& gradients,
                     const TrainingOptions& options = {}) noexcept
      : model_{model}, gradients_{gradients}, options_{options} {}

  /// The model may not be a temporary.
  Training(const Source&&, const GradientSet&, const TrainingOptions& = {}) = delete;

  /// \cond
  constexpr void write_to(detail::GraphWriter& writer) const noexcept {
    detail::write_source(writer, model_);
    detail::train::TrainingWriter{writer, gradients_, options_}.write();
  }
  /// \endcond

 private:
  const Source& model_;
  const GradientSet& gradients_;
  TrainingOptions options_;
};

}  // namespace windrow
