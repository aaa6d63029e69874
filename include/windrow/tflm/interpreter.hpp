/// \file
/// `MicroInterpreter`: a `CompactModel` in the application's arena.
#pragma once

#include <windrow/tflm/error_reporter.hpp>
#include <windrow/tflm/loader.hpp>
#include <windrow/tflm/model.hpp>
#include <windrow/tflm/op_resolver.hpp>
#include <windrow/tflm/profiler.hpp>

namespace tflite {

/// All that it is given must outlive it. A call that fails prints the cause.
class MicroInterpreter {
 public:
  WINDROW_INLINE MicroInterpreter(const Model* model, const MicroOpResolver& resolver,
                                  std::uint8_t* arena, std::size_t arena_size,
                                  MicroResourceVariables* variables = nullptr,
                                  MicroProfilerInterface* profiler = nullptr,
                                  bool /*preserve_all_tensors*/ = false) noexcept
      : MicroInterpreter{model, resolver, &own_allocator_, variables, profiler} {
    own_allocator_ = MicroAllocator{windrow::Memory{arena, arena_size}};
  }

  /// Interpreters on one allocator share the room of their tensors. So read the outputs of one
  /// before writing the inputs of the next.
  WINDROW_INLINE MicroInterpreter(const Model* model, const MicroOpResolver& resolver,
                                  MicroAllocator* allocator,
                                  MicroResourceVariables* variables = nullptr,
                                  MicroProfilerInterface* profiler = nullptr) noexcept
      : model_{model},
        resolver_{resolver},
        allocator_{allocator != nullptr ? allocator : &own_allocator_},
        variables_{variables},
        profiler_{profiler} {
    // Inlined, this keeps the observer out of a program that has no profiler.
    if (profiler != nullptr) run_ = run_profiled;
  }

  /// \name The older forms
  /// Causes go to `MicroPrintf` all the same.
  ///@{
  WINDROW_INLINE MicroInterpreter(const Model* model, const MicroOpResolver& resolver,
                                  std::uint8_t* arena, std::size_t arena_size,
                                  std::convertible_to<ErrorReporter*> auto /*reporter*/,
                                  MicroResourceVariables* variables = nullptr,
                                  MicroProfilerInterface* profiler = nullptr) noexcept
      : MicroInterpreter{model, resolver, arena, arena_size, variables, profiler} {}

  WINDROW_INLINE MicroInterpreter(const Model* model, const MicroOpResolver& resolver,
                                  MicroAllocator* allocator,
                                  std::convertible_to<ErrorReporter*> auto /*reporter*/,
                                  MicroResourceVariables* variables = nullptr,
                                  MicroProfilerInterface* profiler = nullptr) noexcept
      : MicroInterpreter{model, resolver, allocator, variables, profiler} {}
  ///@}

  MicroInterpreter(const MicroInterpreter&) = delete;
  MicroInterpreter& operator=(const MicroInterpreter&) = delete;

  /// Verifies and plans the model. A second call only resets the state.
  ///
  /// The file's length is windrow's addition. With it nothing outside the file is read, whatever
  /// its content; without it, a file that is cut short or damaged may lead anywhere.
  [[gnu::cold]] TfLiteStatus AllocateTensors(
      std::size_t model_bytes = windrow::detail::tflm::any_length) noexcept {
    if (tensors_ != nullptr) return Reset();
    model_bytes_ = model_bytes;
    windrow::detail::tflm::ArenaLoader loader{file(), resolver_.operators(), *allocator_, loaded_};
    // Room to spare buys speed, unless another model may need it.
    if (windrow::detail::is_application_core && allocator_ == &own_allocator_)
      tensors_ = loader.load_for_speed();
    if (tensors_ == nullptr) tensors_ = loader.load();
    if (tensors_ == nullptr) return kTfLiteError;
    inputs_ = static_cast<std::size_t>(loaded_.input_count());
    outputs_ = static_cast<std::size_t>(loaded_.output_count());
    return kTfLiteOk;
  }

  /// Destroys the inputs, so write all of them before each run.
  TfLiteStatus Invoke() noexcept {
    if (tensors_ == nullptr) TF_LITE_ENSURE_STATUS(AllocateTensors());
    if (variables_ != nullptr && std::exchange(resets_, variables_->resets_) != variables_->resets_)
      loaded_.reset();
    return run_(*this);
  }

  /// Has the next run begin from the starting state.
  TfLiteStatus Reset() noexcept {
    loaded_.reset();
    return kTfLiteOk;
  }

  /// The older name.
  TfLiteStatus ResetVariableTensors() noexcept { return Reset(); }

  /// \name Inputs and outputs
  /// Null before `AllocateTensors`, past the last, or for another type.
  ///@{
  TfLiteTensor* input(std::size_t index) noexcept { return port("input", 0, inputs_, index); }
  TfLiteTensor* input_tensor(std::size_t index) noexcept { return input(index); }
  template <typename T>
  T* typed_input_tensor(int index) noexcept {
    return typed<T>(input(static_cast<std::size_t>(index)));
  }

  TfLiteTensor* output(std::size_t index) noexcept {
    return port("output", inputs_, outputs_, index);
  }
  TfLiteTensor* output_tensor(std::size_t index) noexcept { return output(index); }
  template <typename T>
  T* typed_output_tensor(int index) noexcept {
    return typed<T>(output(static_cast<std::size_t>(index)));
  }
  ///@}

  /// \name Their indices among the file's tensors
  ///@{
  [[nodiscard]] windrow::detail::tflm::TensorIndices inputs() const noexcept {
    return {file(), windrow::detail::tflite::subgraph::inputs};
  }
  [[nodiscard]] windrow::detail::tflm::TensorIndices outputs() const noexcept {
    return {file(), windrow::detail::tflite::subgraph::outputs};
  }
  [[nodiscard]] std::size_t inputs_size() const noexcept { return inputs().size(); }
  [[nodiscard]] std::size_t outputs_size() const noexcept { return outputs().size(); }
  ///@}

  /// After `AllocateTensors`: an arena of this size will do, at any alignment.
  [[nodiscard]] std::size_t arena_used_bytes() const noexcept { return allocator_->used_bytes(); }

  /// Constructing cannot fail.
  [[nodiscard]] TfLiteStatus initialization_status() const noexcept { return kTfLiteOk; }

 private:
  [[nodiscard]] std::span<const windrow::Byte> file() const noexcept {
    return windrow::detail::tflm::file_at(model_, model_bytes_);
  }

  TfLiteTensor* port(const char* side, std::size_t first, std::size_t count,
                     std::size_t index) noexcept {
    if (tensors_ == nullptr)
      MicroPrintf("there is no %s until AllocateTensors() has succeeded", side);
    else if (index >= count)
      MicroPrintf("there is no %s %zu: the model has %zu", side, index, count);
    else
      return tensors_ + first + index;
    return nullptr;
  }

  template <typename T>
  static T* typed(TfLiteTensor* tensor) noexcept {
    const bool matches = tensor != nullptr && tensor->type == typeToTfLiteType<T>();
    return matches ? GetTensorData<T>(tensor) : nullptr;
  }

  static TfLiteStatus run(MicroInterpreter& self) noexcept { return outcome(self.loaded_.run()); }

  static TfLiteStatus run_profiled(MicroInterpreter& self) noexcept {
    using Kind = windrow::Event::Kind;
    std::uint32_t handle = 0;
    const auto observer = [&](const windrow::Event& event) {
      // An operator's name is a string literal, so it is ended by a zero.
      if (event.kind == Kind::StepBegin)
        handle = self.profiler_->BeginEvent(event.operator_name.data());
      if (event.kind == Kind::StepEnd) self.profiler_->EndEvent(handle);
    };
    return outcome(self.loaded_.run_observed(observer));
  }

  static TfLiteStatus outcome(const windrow::Status& status) noexcept {
    if (status.ok()) return kTfLiteOk;
    windrow::detail::tflm::print_refusal(status);
    return kTfLiteError;
  }

  const Model* model_;
  std::size_t model_bytes_ = windrow::detail::tflm::any_length;
  const MicroOpResolver& resolver_;
  MicroAllocator own_allocator_{windrow::Memory{}};
  MicroAllocator* allocator_;
  MicroResourceVariables* variables_;
  MicroProfilerInterface* profiler_;
  TfLiteStatus (*run_)(MicroInterpreter&) noexcept = run;
  windrow::CompactModel loaded_;
  TfLiteTensor* tensors_ = nullptr;  // The inputs and then the outputs. Null until allocated.
  std::size_t inputs_ = 0;
  std::size_t outputs_ = 0;
  unsigned resets_ = 0;
};

/// An interpreter whose allocator can print what it holds.
class RecordingMicroInterpreter : public MicroInterpreter {
 public:
  RecordingMicroInterpreter(const Model* model, const MicroOpResolver& resolver,
                            std::uint8_t* arena, std::size_t arena_size,
                            MicroResourceVariables* variables = nullptr,
                            MicroProfilerInterface* profiler = nullptr) noexcept
      : RecordingMicroInterpreter{model, resolver,
                                  RecordingMicroAllocator::Create(arena, arena_size), variables,
                                  profiler} {}

  RecordingMicroInterpreter(const Model* model, const MicroOpResolver& resolver,
                            RecordingMicroAllocator* allocator,
                            MicroResourceVariables* variables = nullptr,
                            MicroProfilerInterface* profiler = nullptr) noexcept
      : MicroInterpreter{model, resolver, allocator, variables, profiler}, recording_{allocator} {}

  /// A copy, as it is now.
  [[nodiscard]] RecordingMicroAllocator GetMicroAllocator() const noexcept {
    return recording_ != nullptr ? *recording_ : RecordingMicroAllocator{windrow::Memory{}};
  }

 private:
  const RecordingMicroAllocator* recording_;
};

}  // namespace tflite
