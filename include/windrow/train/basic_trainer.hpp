/// \file
/// The calls that `Trainer` and `StaticTrainer` share.
#pragma once

#include <windrow/train/checkpoint.hpp>

namespace windrow {

namespace detail::train {

template <typename Range>
using ElementIn = std::remove_all_extents_t<typename decltype(
    std::span{std::declval<const Range&>()})::value_type>;

/// What a span can view, which a strided tensor is not.
template <typename Range>
concept DenseElements = Element<ElementIn<Range>>;

}  // namespace detail::train

/// Whole samples, one after another. It views an array, an array of arrays, a `Tensor`, a span or a
/// vector.
class Samples {
 public:
  constexpr Samples(DataType type, const void* data, std::size_t bytes) noexcept
      : type_{type}, data_{data}, bytes_{bytes} {}

  template <detail::train::DenseElements Range>
  constexpr Samples(const Range& range) noexcept  // NOLINT(*-explicit-*)
      : Samples{data_type_of<detail::train::ElementIn<Range>>, std::span{range}.data(),
                std::span{range}.size_bytes()} {}

  /// \cond
  [[nodiscard]] const Byte* data() const noexcept { return static_cast<const Byte*>(data_); }

  // How many there are, if each is like `one`.
  constexpr Result<Index> count(const TensorInfo& one, Subject subject) const noexcept {
    if (type_ != one.type) return Status{Error::TypeMismatch, subject}.expecting(one.type, type_);
    const auto element_bytes = static_cast<std::size_t>(size_of(type_));
    if (bytes_ % one.bytes() != 0)
      return Status{Error::NotDivisible, subject}.expecting(one.shape.size(),
                                                            bytes_ / element_bytes);
    if (bytes_ == 0) return Status{Error::Missing, subject};
    return static_cast<Index>(bytes_ / one.bytes());
  }
  /// \endcond

 private:
  DataType type_;
  const void* data_;
  std::size_t bytes_;
};

/// Trains a model, and runs it with the weights that it has so far. It never allocates. Use each
/// from one thread at a time. A refusal changes nothing.
template <typename Engine>
class BasicTrainer {
 public:
  /// \name One sample's type, shape and quantisation
  ///@{
  [[nodiscard]] const TensorInfo& input_info() const noexcept { return summary().input; }
  [[nodiscard]] const TensorInfo& output_info() const noexcept { return summary().output; }
  ///@}

  /// Learns from one batch, of up to `TrainingOptions::batch_size` samples. Gives its loss under
  /// the weights as they were. A loss that is not finite is refused.
  Result<float> step(Samples inputs, Samples expected) noexcept {
    const Result<Index> count = count_pairs(inputs, expected);
    WINDROW_TRY(count);
    const Setup& setup = summary().setup;
    if (*count > setup.batch_size)
      return Status{Error::TooLarge, Subject::BatchSize}.expecting(setup.batch_size, *count);
    start();
    const float share = share_of_each(*count);
    Request request{.learns = true,
                    .expected = floats(expected),
                    .weight = setup.is_direct != 0 ? -rate_ * share : share,
                    .rate = next_rate()};
    if (const Status status = run(inputs, *count, request); !status) {
      if (setup.is_direct == 0) clear(setup.first_gradient());
      return status;
    }
    ++steps_;
    return request.loss * share;
  }

  /// The loss of any number of samples, as one batch. It learns nothing.
  Result<float> validate(Samples inputs, Samples expected) noexcept {
    const Result<Index> count = count_pairs(inputs, expected);
    WINDROW_TRY(count);
    start();
    Request request{.expected = floats(expected)};
    WINDROW_TRY(run(inputs, *count, request));
    return request.loss * share_of_each(*count);
  }

  /// Runs the model on any number of samples.
  Status predict(Samples inputs, std::span<float> outputs) noexcept {
    const Result<Index> count = count_pairs(inputs, outputs, Subject::Output);
    WINDROW_TRY(count);
    start();
    Request request{.outputs = outputs.data()};
    return run(inputs, *count, request);
  }

  /// For the steps from now on, as a schedule needs. No checkpoint holds it.
  Status set_learning_rate(float rate) noexcept {
    if (!detail::is_between(rate, 0, detail::highest<float>))
      return Status{Error::OutOfRange, Subject::Optimizer};
    start();
    rate_ = rate;
    return {};
  }

  /// How many have been taken.
  [[nodiscard]] std::uint64_t steps() const noexcept { return steps_; }

  /// The trained layers' filters, in the order of the nodes, and then their biases.
  [[nodiscard]] std::span<float> parameters() noexcept {
    start();
    return {engine_.numbers(), static_cast<std::size_t>(summary().setup.parameters)};
  }

  /// Goes back to the model's own weights, and to the options' learning rate.
  void reset() noexcept {
    started_ = false;
    steps_ = 0;
  }

  /// \name Checkpoints
  /// One holds the parameters, the optimiser's state and the steps. Any trainer of the same model,
  /// layers and optimiser can carry on from it, on any target.
  ///@{
  [[nodiscard]] std::size_t checkpoint_bytes() const noexcept { return checkpoint().bytes(); }

  Status save_checkpoint(Memory saved) noexcept {
    start();
    return checkpoint().save(engine_.numbers(), steps_, saved);
  }

  /// Bytes beyond `checkpoint_bytes()` are ignored.
  Status restore_checkpoint(std::span<const Byte> saved) noexcept {
    const Result<std::uint64_t> steps = checkpoint().check(saved);
    WINDROW_TRY(steps);
    start();
    checkpoint().restore(saved, engine_.numbers());
    steps_ = *steps;
    return {};
  }
  ///@}

  /// \cond
 protected:
  [[nodiscard]] Engine& engine() noexcept { return engine_; }
  [[nodiscard]] const Engine& engine() const noexcept { return engine_; }
  /// \endcond

 private:
  using Setup = detail::train::Setup;
  using Request = detail::train::Request;

  [[nodiscard]] const detail::train::Summary& summary() const noexcept { return engine_.summary(); }
  [[nodiscard]] auto checkpoint() const noexcept { return detail::train::Checkpoint{summary()}; }

  static const float* floats(Samples samples) noexcept {
    return reinterpret_cast<const float*>(samples.data());
  }

  Result<Index> count_pairs(Samples inputs, Samples others,
                            Subject subject = Subject::Expected) const noexcept {
    const Result<Index> count = inputs.count(input_info(), Subject::Input);
    WINDROW_TRY(count);
    const Result<Index> matching = others.count(output_info(), subject);
    WINDROW_TRY(matching);
    if (*matching == *count) return count;
    return Status{Error::CountMismatch, subject}.expecting(*count, *matching);
  }

  [[nodiscard]] float share_of_each(Index samples) const noexcept {
    return summary().setup.sums_losses != 0 ? 1 : 1 / static_cast<float>(samples);
  }

  /// Zeroes the numbers from `first` on.
  void clear(Index first) noexcept {
    const auto count = static_cast<std::size_t>(summary().setup.numbers() - first);
    __builtin_memset(engine_.numbers() + first, 0, count * sizeof(float));
  }

  void start() noexcept {
    if (std::exchange(started_, true)) return;
    clear(0);
    engine_.load_parameters();
    rate_ = summary().setup.learning_rate;
  }

  /// `1 - decay^steps`. Squaring the complement loses no digits where the power is near 1.
  static float built_up(float decay, std::uint64_t steps) noexcept {
    float total = 0;
    for (float part = 1 - decay; steps != 0; steps >>= 1, part += part * (1 - part))
      if ((steps & 1) != 0) total += part * (1 - total);
    return total;
  }

  [[nodiscard]] float next_rate() const noexcept {
    const Setup& setup = summary().setup;
    if (setup.rule != detail::train::Rule::Adam) return rate_;
    return rate_ * __builtin_sqrtf(built_up(setup.decay[1], steps_ + 1)) /
           built_up(setup.decay[0], steps_ + 1);
  }

  Status run(Samples inputs, Index count, Request& request) noexcept {
    const auto sample_bytes = static_cast<Index>(input_info().bytes());
    for (Index done = 0; done < count; done += request.samples) {
      request.samples = detail::min_of<Index>(summary().setup.pass_size, count - done);
      request.updates = request.learns && done + request.samples == count;
      WINDROW_TRY(engine_.run(inputs.data() + done * sample_bytes, request));
      if (!detail::train::is_finite(request.loss)) return Status{Error::NotFinite, Subject::Loss};
      const Index floats = request.samples * output_info().shape.size();
      if (request.expected != nullptr) request.expected += floats;
      if (request.outputs != nullptr) request.outputs += floats;
    }
    return {};
  }

  Engine engine_{};
  std::uint64_t steps_ = 0;
  float rate_ = 0;
  bool started_ = false;
};

}  // namespace windrow
