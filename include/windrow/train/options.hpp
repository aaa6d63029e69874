/// \file
/// What to train, and by which rules.
#pragma once

#include <windrow/core/config.hpp>
#include <windrow/core/standard.hpp>

namespace windrow {

/// How far a sample's output is from its expected values.
enum class Loss : std::int32_t {
  MeanSquaredError,
  /// `-sum(expected * log(softmax(z)))` along the last axis, averaged over the rows. `z` is what
  /// enters the model's last SOFTMAX, or else the output.
  CrossEntropy,
};

/// How gradients change the weights. Both rules are Keras's.
enum class Optimizer : std::int32_t { Sgd, Adam };

/// The most layers that can be trained at once.
inline constexpr Index max_trained_layers = 10'000;

/// A layer is a CONV_2D, DEPTHWISE_CONV_2D or FULLY_CONNECTED node. By default all are trained.
struct TrainingOptions {
  Loss loss = Loss::MeanSquaredError;
  Optimizer optimizer = Optimizer::Sgd;
  float learning_rate = 0.001F;
  float momentum = 0;     ///< For SGD.
  float beta_1 = 0.9F;    ///< For Adam.
  float beta_2 = 0.999F;  ///< For Adam.
  float epsilon = 1e-7F;  ///< For Adam.
  Index batch_size = 1;   ///< The most samples in one step.
  /// A batch's loss is the sum over its samples, and not their mean.
  bool sums_losses = false;
  /// If not empty, only layers with these positions among the model's nodes are trained.
  std::span<const std::int32_t> nodes{};
  /// If not 0, only the last so many of the layers are trained.
  Index last_layers = 0;
};

}  // namespace windrow
