/// \file
/// `MicroInterpreter`: a `Model` and its `Execution`, in one arena with the inputs and outputs.
#pragma once

#include <array>
#include <windrow/core/message.hpp>
#include <windrow/exec/execution.hpp>
#include <windrow/exec/loader.hpp>
#include <windrow/tflm/allocator.hpp>
#include <windrow/tflm/error_reporter.hpp>
#include <windrow/tflm/model.hpp>
#include <windrow/tflm/op_resolver.hpp>
#include <windrow/tflm/profiler.hpp>
#include <windrow/tflm/tensors.hpp>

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
    windrow::Model model;
    const bool is_in_reserve =
        !reserve_.empty() && load(model, {reserve_.data(), reserve_.size()}, false) == kTfLiteOk;
    if (!is_in_reserve) TF_LITE_ENSURE_STATUS(load(model, allocator_->unused(), true));
    return start(model, is_in_reserve ? 0 : model.storage_bytes());
  }

  /// Destroys the inputs, so write all of them before each run.
  TfLiteStatus Invoke() noexcept {
    if (tensors_ == nullptr) TF_LITE_ENSURE_STATUS(AllocateTensors());
    if (variables_ != nullptr && std::exchange(resets_, variables_->resets_) != variables_->resets_)
      execution_.reset();
    // Another model may have written over the execution's records.
    if (shares_memory_ && allocator_->sharers_ > 1)
      TF_LITE_ENSURE_STATUS(create_execution(execution_.model()));
    return run_(*this);
  }

  /// Has the next run begin from the starting state.
  TfLiteStatus Reset() noexcept {
    execution_.reset();
    return kTfLiteOk;
  }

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

  // Loading and starting are out of line, so that their results are never on the stack together.

  WINDROW_NOINLINE TfLiteStatus load(windrow::Model& model, windrow::Memory storage,
                                     bool says_why) noexcept {
    const windrow::FileIn<windrow::Format::Tflite> source{file()};
    const auto loaded = load_model(source, storage, resolver_.operators(), {.io_in_arena = true});
    if (!loaded) return says_why ? refuse(loaded.status()) : kTfLiteError;
    model = *loaded;
    return kTfLiteOk;
  }

  /// Takes nothing from the allocator unless everything fits.
  WINDROW_NOINLINE TfLiteStatus start(windrow::Model model, std::size_t storage_bytes) noexcept {
    using namespace windrow::detail::tflm;
    inputs_ = static_cast<std::size_t>(model.input_count());
    outputs_ = static_cast<std::size_t>(model.output_count());
    const std::size_t ports = inputs_ + outputs_;
    std::size_t records = ports * sizeof(TfLiteTensor);
    for (std::size_t index = 0; index < ports; ++index)
      records += static_cast<std::size_t>(bytes_behind_tensor(describe(model, index).info));

    // State lies beside the tensors, so a model that has any shares neither.
    shares_memory_ = model.state_bytes() == 0;
    const std::size_t memory = model.execution_bytes();
    const std::size_t kept = storage_bytes + records + alignof(TfLiteTensor) - 1;
    if (!(shares_memory_ ? allocator_->has_room(kept, memory)
                         : allocator_->has_room(kept + memory)))
      return kTfLiteError;
    allocator_->keep(storage_bytes);
    windrow::Byte* const room = allocator_->keep(records, alignof(TfLiteTensor));
    memory_ = shares_memory_ ? allocator_->share(memory)
                             : windrow::Memory{allocator_->keep(memory), memory};
    TF_LITE_ENSURE_STATUS(create_execution(model));

    tensors_ = reinterpret_cast<TfLiteTensor*>(room);
    windrow::Byte* behind = room + ports * sizeof(TfLiteTensor);
    const windrow::IoDescription& io = execution_.context().desc;
    for (std::size_t index = 0; index < ports; ++index) {
      const auto& held = index < inputs_ ? io.inputs[index] : io.outputs[index - inputs_];
      new (tensors_ + index)
          TfLiteTensor{make_tensor(held, c_name(describe(model, index).name), behind)};
      behind += bytes_behind_tensor(held.info);
    }
    return kTfLiteOk;
  }

  WINDROW_NOINLINE TfLiteStatus create_execution(windrow::Model model) noexcept {
    auto created = windrow::Execution::create(model, memory_);
    if (!created) return refuse(created.status());
    execution_ = std::move(*created);
    return kTfLiteOk;
  }

  /// Counts the inputs and then the outputs.
  [[nodiscard]] WINDROW_NOINLINE windrow::PortInfo describe(windrow::Model model,
                                                            std::size_t index) const noexcept {
    return *(index < inputs_ ? model.input(index) : model.output(index - inputs_));
  }

  /// FlatBuffers ends each string with a zero, unless the file is damaged.
  [[nodiscard]] const char* c_name(windrow::Name name) const noexcept {
    const bool is_ended =
        !name.empty() &&
        static_cast<std::size_t>(name.data - file().data()) + name.size < file().size() &&
        name[name.size] == 0;
    return is_ended ? name.view().data() : "";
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

  static TfLiteStatus run(MicroInterpreter& self) noexcept {
    const windrow::Status status = self.execution_.execute();
    return status.ok() ? kTfLiteOk : self.refuse(status);
  }

  static TfLiteStatus run_profiled(MicroInterpreter& self) noexcept {
    using Kind = windrow::Event::Kind;
    std::uint32_t handle = 0;
    const auto observer = [&](const windrow::Event& event) {
      // An operator's name is a string literal, so it is ended by a zero.
      if (event.kind == Kind::StepBegin)
        handle = self.profiler_->BeginEvent(event.operator_name.data());
      if (event.kind == Kind::StepEnd) self.profiler_->EndEvent(handle);
    };
    self.execution_.options() = {.profile = true, .observer = observer};
    return run(self);
  }

  WINDROW_COLD TfLiteStatus refuse([[maybe_unused]] const windrow::Status& status) const noexcept {
#ifndef TF_LITE_STRIP_ERROR_STRINGS
    using windrow::Error;
    if (status.subject == windrow::Subject::Storage &&
        !allocator_->has_room(static_cast<std::size_t>(status.expected)))
      return kTfLiteError;
    char cause[256];
    windrow::format_message(status, cause);
    const char* advice = "";
    if (status.error == Error::UnsupportedOperator) advice = "; add each to the resolver";
    if (status.error == Error::Misaligned) advice = "; declare the model's array alignas(16)";
    MicroPrintf("%s%s", cause, advice);
#endif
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
  windrow::Execution execution_;
  windrow::Memory memory_;
  TfLiteTensor* tensors_ = nullptr;  // The inputs and then the outputs. Null until allocated.
  std::size_t inputs_ = 0;
  std::size_t outputs_ = 0;
  unsigned resets_ = 0;
  bool shares_memory_ = false;
  /// A plan is larger where pointers are, and tests on such a host use the arena of the chip. So a
  /// plan that fits here takes none of the arena.
  std::array<windrow::Byte, sizeof(void*) >= 8 ? 32 * 1024 : 0> reserve_;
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
