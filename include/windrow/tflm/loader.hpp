/// \file
/// Loads a model into an application's arena, which was sized for running and not for planning.
#pragma once

#include <windrow/core/message.hpp>
#include <windrow/exec/compact_model.hpp>
#include <windrow/tflm/allocator.hpp>
#include <windrow/tflm/tensors.hpp>

/// Planning a small model takes more room than running it. If the arena lacks that room,
/// `AllocateTensors` borrows stack, a quarter of this at a time. With 0 the arena must grow.
#ifndef WINDROW_TFLM_WORKSPACE_BYTES
#define WINDROW_TFLM_WORKSPACE_BYTES (sizeof(void*) >= 8 ? 128 * 1024 : 4 * 1024)
#endif

namespace windrow::detail::tflm {

WINDROW_COLD inline void print_refusal([[maybe_unused]] const Status& status) noexcept {
#ifndef TF_LITE_STRIP_ERROR_STRINGS
  char cause[256];
  format_message(status, cause);
  const bool lacks_operators = status.error == Error::UnsupportedOperator;
  MicroPrintf("%s%s", cause, lacks_operators ? "; add each to the resolver" : "");
#endif
}

/// Each way of loading fills `model`, and gives the records of its inputs and then its outputs.
/// Otherwise it gives null, and has taken nothing from the allocator.
class ArenaLoader {
 public:
  ArenaLoader(std::span<const Byte> file, const OperatorSet& operators,
              ::tflite::MicroAllocator& allocator, CompactModel& model) noexcept
      : file_{file}, operators_{operators}, allocator_{allocator}, model_{model} {}

  /// With a host's quickest kernels, which take more room than arenas are sized for.
  TfLiteTensor* load_for_speed() noexcept {
    return plan({.io_in_arena = true}, {}) && demand().is_met() ? settle() : nullptr;
  }

  /// In the least room. It prints the cause of a failure.
  TfLiteTensor* load() noexcept {
    if (plan(frugally, {}) || borrow<1>() || borrow<2>() || borrow<3>() || borrow<4>())
      return demand().expect_met() ? settle() : nullptr;
    if (is_short_of(Subject::Storage))
      allocator_.report_lack(max_of(least_workspace(), workspace_bytes + 1) - workspace_bytes);
    else if (is_short_of(Subject::Memory))
      allocator_.report_lack(missing_bytes());
    else
      print_refusal(status_);
    return nullptr;
  }

 private:
  static constexpr std::size_t workspace_bytes = WINDROW_TFLM_WORKSPACE_BYTES;
  static constexpr PlanOptions frugally{.io_in_arena = true, .frugal = true};

  /// Of a planned model, in bytes.
  struct Parts {
    std::size_t program = 0;
    std::size_t tensors = 0;
    std::size_t records = 0;
    bool is_shared = false;  ///< State lies beside the tensors, so a model with any shares neither.

    [[nodiscard]] std::size_t kept() const noexcept {
      const std::size_t padding = -tensors & (alignof(TfLiteTensor) - 1);
      return program + (is_shared ? 0 : tensors + padding) + records;
    }
  };

  WINDROW_NOINLINE bool plan(PlanOptions options, Memory workspace) noexcept {
    auto loaded = CompactModel::load_with(options, FileIn<Format::Tflite>{file_},
                                          allocator_.loading_room(), operators_, workspace);
    if (loaded) model_ = std::move(*loaded);
    status_ = loaded.status();
    lent_ = workspace.size();
    return status_.ok();
  }

  /// Touches no stack unless that much may be enough.
  template <std::size_t quarters>
  WINDROW_INLINE bool borrow() noexcept {
    constexpr std::size_t bytes = workspace_bytes * quarters / 4;
    return is_short_of(Subject::Storage) && least_workspace() <= bytes && plan_on_stack<bytes>();
  }

  template <std::size_t bytes>
  WINDROW_NOINLINE bool plan_on_stack() noexcept {
    Byte workspace[bytes + 1];
    return plan(frugally, {workspace, bytes});
  }

  [[nodiscard]] bool is_short_of(Subject subject) const noexcept {
    return status_.error == Error::TooSmall && status_.subject == subject;
  }

  [[nodiscard]] std::size_t missing_bytes() const noexcept {
    return static_cast<std::size_t>(status_.expected) - allocator_.loading_room().size();
  }

  [[nodiscard]] std::size_t least_workspace() const noexcept { return lent_ + missing_bytes(); }

  [[nodiscard]] std::span<const CompactPort> ports() const noexcept {
    return {model_.head().first_port(),
            static_cast<std::size_t>(model_.input_count() + model_.output_count())};
  }

  [[nodiscard]] WINDROW_NOINLINE Parts parts() const noexcept {
    Parts parts{.program = static_cast<std::size_t>(model_.memory() - model_.program()),
                .is_shared = model_.head().states == 0};
    parts.tensors = model_.bytes() - parts.program - (tensor_alignment - 1);
    for (const CompactPort& port : ports())
      parts.records +=
          sizeof(TfLiteTensor) + static_cast<std::size_t>(bytes_behind_tensor(port.info));
    return parts;
  }

  [[nodiscard]] Demand demand() const noexcept {
    constexpr std::size_t slack = tensor_alignment - 1;
    const Parts sizes = parts();
    return allocator_.demand(sizes.kept() + slack, sizes.is_shared ? sizes.tensors + slack : 0);
  }

  /// Moves the parts to their places. Their demand must be met.
  WINDROW_NOINLINE TfLiteTensor* settle() noexcept {
    const Parts sizes = parts();
    if (model_.loading_bytes() > workspace_bytes) allocator_.note_loading(model_.loading_bytes());
    Byte* const start = allocator_.keep(sizes.kept(), tensor_alignment);
    __builtin_memmove(start, model_.program(), sizes.program);
    model_.use(start, sizes.is_shared ? allocator_.share(sizes.tensors, tensor_alignment)
                                      : start + sizes.program);

    auto* const records = reinterpret_cast<TfLiteTensor*>(start + sizes.kept() - sizes.records);
    auto* behind = reinterpret_cast<Byte*>(records + ports().size());
    for (TfLiteTensor* record = records; const auto& [info, where, name] : ports()) {
      new (record++) TfLiteTensor{make_tensor(info, model_.memory() + where, c_name(name), behind)};
      behind += bytes_behind_tensor(info);
    }
    return records;
  }

  /// FlatBuffers ends each string with a zero, unless the file is damaged.
  [[nodiscard]] const char* c_name(Name name) const noexcept {
    const bool is_ended =
        !name.empty() &&
        static_cast<std::size_t>(name.data - file_.data()) + name.size < file_.size() &&
        name[name.size] == 0;
    return is_ended ? name.view().data() : "";
  }

  std::span<const Byte> file_;
  const OperatorSet& operators_;
  ::tflite::MicroAllocator& allocator_;
  CompactModel& model_;
  Status status_;         // Of the last plan.
  std::size_t lent_ = 0;  // Its workspace.
};

}  // namespace windrow::detail::tflm
