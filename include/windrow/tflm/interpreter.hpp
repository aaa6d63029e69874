/// \file
/// `MicroInterpreter`: a `CompactModel` in the application's arena.
#pragma once

#include <windrow/core/message.hpp>
#include <windrow/exec/compact_model.hpp>
#include <windrow/tflm/allocator.hpp>
#include <windrow/tflm/error_reporter.hpp>
#include <windrow/tflm/model.hpp>
#include <windrow/tflm/op_resolver.hpp>
#include <windrow/tflm/profiler.hpp>
#include <windrow/tflm/tensors.hpp>

/// Planning a small model takes more room than running it. If the arena lacks that room,
/// `AllocateTensors` borrows stack, a quarter of this at a time. With 0 the arena must grow.
#ifndef WINDROW_TFLM_WORKSPACE_BYTES
#define WINDROW_TFLM_WORKSPACE_BYTES (sizeof(void*) >= 8 ? 128 * 1024 : 4 * 1024)
#endif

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
    if (windrow::detail::is_application_core && load_for_speed()) return kTfLiteOk;
    std::size_t lacking = 0;
    if (load({}, lacking) || borrow<1>(lacking) || borrow<2>(lacking) || borrow<3>(lacking) ||
        borrow<4>(lacking))
      return settle(true) ? kTfLiteOk : kTfLiteError;
    if (lacking > 0)
      allocator_->report_lack(lacking > workspace_bytes ? lacking - workspace_bytes : 1);
    return kTfLiteError;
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
  using Source = windrow::FileIn<windrow::Format::Tflite>;

  static constexpr std::size_t workspace_bytes = WINDROW_TFLM_WORKSPACE_BYTES;

  [[nodiscard]] std::span<const windrow::Byte> file() const noexcept {
    return windrow::detail::tflm::file_at(model_, model_bytes_);
  }

  /// A host's quickest kernels take more room than arenas are sized for. So they are used only if
  /// they fit, in an arena that no other model will need.
  bool load_for_speed() noexcept {
    if (allocator_ != &own_allocator_) return false;
    auto loaded = windrow::CompactModel::load(Source{file()}, allocator_->loading_room(),
                                              resolver_.operators());
    if (loaded) loaded_ = std::move(*loaded);
    return loaded && settle(false);
  }

  /// Touches no stack unless that much may be enough.
  template <std::size_t quarters>
  WINDROW_INLINE bool borrow(std::size_t& lacking) noexcept {
    constexpr std::size_t bytes = workspace_bytes * quarters / 4;
    return lacking > 0 && lacking <= bytes && load_with_stack<bytes>(lacking);
  }

  template <std::size_t bytes>
  WINDROW_NOINLINE bool load_with_stack(std::size_t& lacking) noexcept {
    windrow::Byte workspace[bytes + 1];
    return load({workspace, bytes}, lacking);
  }

  /// Prints the cause of a failure, unless a larger workspace may cure it. Then it sets `lacking`
  /// to a size that the workspace must have at least.
  WINDROW_NOINLINE bool load(windrow::Memory workspace, std::size_t& lacking) noexcept {
    using windrow::Subject;
    const windrow::Memory room = allocator_->loading_room();
    auto loaded =
        windrow::CompactModel::load_with({.io_in_arena = true, .frugal = true}, Source{file()},
                                         room, resolver_.operators(), workspace);
    const windrow::Status& status = loaded.status();
    const bool is_small = status.error == windrow::Error::TooSmall;
    const std::size_t missing = static_cast<std::size_t>(status.expected) - room.size();
    lacking = 0;
    if (status.ok())
      loaded_ = std::move(*loaded);
    else if (is_small && status.subject == Subject::Storage)
      lacking = workspace.size() + missing;
    else if (is_small && status.subject == Subject::Memory)
      allocator_->report_lack(missing);
    else
      refuse(status);
    return status.ok();
  }

  /// Gives the loaded model's parts their places. It takes nothing unless everything fits.
  WINDROW_NOINLINE bool settle(bool explains) noexcept {
    using namespace windrow::detail::tflm;
    constexpr std::size_t alignment = windrow::detail::tensor_alignment;
    const auto program = static_cast<std::size_t>(loaded_.memory() - loaded_.program());
    const std::size_t memory = loaded_.bytes() - program - (alignment - 1);
    inputs_ = static_cast<std::size_t>(loaded_.input_count());
    outputs_ = static_cast<std::size_t>(loaded_.output_count());
    const std::size_t ports = inputs_ + outputs_;
    std::size_t records = ports * sizeof(TfLiteTensor);
    for (std::size_t index = 0; index < ports; ++index)
      records += static_cast<std::size_t>(bytes_behind_tensor(stored_port(index).info));

    // State lies beside the tensors, so a model that has any shares neither.
    const bool shares = loaded_.head().states == 0;
    const std::size_t kept = program + (shares ? 0 : aligned_up(memory)) + records;
    if (!allocator_->has_room(kept + alignment - 1, shares ? memory + alignment - 1 : 0, explains))
      return false;
    if (loaded_.loading_bytes() > workspace_bytes)
      allocator_->note_loading(loaded_.loading_bytes());
    windrow::Byte* const start = allocator_->keep(kept, alignment);
    __builtin_memmove(start, loaded_.program(), program);
    loaded_.use(start, shares ? allocator_->share(memory, alignment) : start + program);

    tensors_ = reinterpret_cast<TfLiteTensor*>(start + kept - records);
    auto* behind = reinterpret_cast<windrow::Byte*>(tensors_ + ports);
    for (std::size_t index = 0; index < ports; ++index) {
      const auto& [info, where, name] = stored_port(index);
      new (tensors_ + index)
          TfLiteTensor{make_tensor(info, loaded_.memory() + where, c_name(name), behind)};
      behind += bytes_behind_tensor(info);
    }
    return true;
  }

  /// Counts the inputs and then the outputs.
  [[nodiscard]] const windrow::detail::CompactPort& stored_port(std::size_t index) const noexcept {
    return loaded_.head().first_port()[index];
  }

  static std::size_t aligned_up(std::size_t bytes) noexcept {
    return bytes + (-bytes & (alignof(TfLiteTensor) - 1));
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
    const windrow::Status status = self.loaded_.run();
    return status.ok() ? kTfLiteOk : refuse(status);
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
    const windrow::Status status = self.loaded_.run_observed(observer);
    return status.ok() ? kTfLiteOk : refuse(status);
  }

  WINDROW_COLD static TfLiteStatus refuse([[maybe_unused]] const windrow::Status& status) noexcept {
#ifndef TF_LITE_STRIP_ERROR_STRINGS
    char cause[256];
    windrow::format_message(status, cause);
    const bool lacks_operators = status.error == windrow::Error::UnsupportedOperator;
    MicroPrintf("%s%s", cause, lacks_operators ? "; add each to the resolver" : "");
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
