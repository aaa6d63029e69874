/// \file
/// Cuts up an arena. What lasts is taken from its start; the tensors lie at its end, where the
/// models of one allocator share them.
#pragma once

#include <new>
#include <windrow/exec/memory.hpp>
#include <windrow/tflm/checks.hpp>

namespace windrow::detail::tflm {

class ArenaLoader;

/// What is asked of an arena, and its size.
struct Demand {
  std::size_t needed;
  std::size_t given;

  [[nodiscard]] bool is_met() const noexcept { return needed <= given; }

  void print() const noexcept {
    MicroPrintf("the arena is too small: needs at least %zu bytes, got %zu", needed, given);
  }

  [[nodiscard]] bool expect_met() const noexcept {
    if (!is_met()) print();
    return is_met();
  }
};

}  // namespace windrow::detail::tflm

namespace tflite {

class MicroInterpreter;

class MicroAllocator {
 public:
  /// The allocator lives in the arena. Null, with a message, if not even that fits.
  static MicroAllocator* Create(std::uint8_t* arena, std::size_t size) noexcept {
    return create<MicroAllocator>({arena, size});
  }

  /// With the tensors in an arena of their own, in which models are also loaded.
  static MicroAllocator* Create(std::uint8_t* persistent_arena, std::size_t persistent_size,
                                std::uint8_t* tensor_arena, std::size_t tensor_size) noexcept {
    MicroAllocator* const allocator = Create(persistent_arena, persistent_size);
    if (allocator != nullptr) allocator->apart_ = {tensor_arena, tensor_size};
    return allocator;
  }

  /// Aligned to 16 bytes. Null, with a message, if it does not fit.
  void* AllocatePersistentBuffer(std::size_t bytes) noexcept { return allocate(bytes, 16); }

  /// An arena of this size will do, at any alignment.
  [[nodiscard]] std::size_t used_bytes() const noexcept {
    return has_two_arenas() ? kept_ + windrow::detail::max_of(shared_, loading_peak_)
                            : windrow::detail::max_of(kept_ + shared_, loading_peak_);
  }

  /// \cond
  explicit MicroAllocator(windrow::Memory arena) noexcept
      : arena_{arena.data() != nullptr ? arena : windrow::Memory{}} {}

 protected:
  template <typename Allocator>
  static Allocator* create(windrow::Memory arena) noexcept {
    Allocator allocator{arena};
    void* const room = allocator.allocate(sizeof(Allocator), alignof(Allocator));
    return room != nullptr ? new (room) Allocator{allocator} : nullptr;
  }

  [[nodiscard]] std::size_t shared_bytes() const noexcept { return shared_; }
  /// \endcond

 private:
  using Demand = windrow::detail::tflm::Demand;
  friend class windrow::detail::tflm::ArenaLoader;
  friend class MicroResourceVariables;

  [[nodiscard]] bool has_two_arenas() const noexcept { return apart_.data() != nullptr; }

  [[nodiscard]] windrow::Memory tensor_arena() const noexcept {
    return has_two_arenas() ? apart_ : arena_;
  }

  /// What is kept in the tensors' arena, and so is not for a model to load in.
  [[nodiscard]] std::size_t loading_start() const noexcept { return has_two_arenas() ? 0 : kept_; }

  /// It includes the tensors of other models.
  [[nodiscard]] windrow::Memory loading_room() const noexcept {
    return {tensor_arena().data() + loading_start(), tensor_arena().size() - loading_start()};
  }

  /// If it was more than the room, then the room did, with some stack.
  void note_loading(std::size_t bytes) noexcept {
    bytes = windrow::detail::min_of(bytes, loading_room().size());
    loading_peak_ = windrow::detail::max_of(loading_peak_, loading_start() + bytes);
  }

  void report_lack(std::size_t bytes) const noexcept {
    Demand{tensor_arena().size() + bytes, tensor_arena().size()}.print();
  }

  /// To keep so much more, and to share so much in all. Of two arenas, the first that falls short.
  [[nodiscard]] Demand demand(std::size_t kept, std::size_t shared) const noexcept {
    shared = windrow::detail::max_of(shared, shared_);
    if (!has_two_arenas()) return {kept_ + kept + shared, arena_.size()};
    const Demand lasting{kept_ + kept, arena_.size()};
    return lasting.is_met() ? Demand{shared, apart_.size()} : lasting;
  }

  /// There must be room for `bytes + alignment - 1`, and that much is counted.
  windrow::Byte* keep(std::size_t bytes, std::size_t alignment) noexcept {
    windrow::Byte* const next = arena_.data() + std::exchange(kept_, kept_ + bytes + alignment - 1);
    return next + (-reinterpret_cast<std::uintptr_t>(next) & (alignment - 1));
  }

  /// The same at the arena's end.
  windrow::Byte* share(std::size_t bytes, std::size_t alignment) noexcept {
    shared_ = windrow::detail::max_of(shared_, bytes + alignment - 1);
    windrow::Byte* const latest = tensor_arena().data() + tensor_arena().size() - bytes;
    return latest - (reinterpret_cast<std::uintptr_t>(latest) & (alignment - 1));
  }

  void* allocate(std::size_t bytes, std::size_t alignment) noexcept {
    bytes = windrow::detail::min_of(bytes, windrow::detail::highest<std::size_t> / 2);
    return demand(bytes + alignment - 1, 0).expect_met() ? keep(bytes, alignment) : nullptr;
  }

  windrow::Memory arena_;
  windrow::Memory apart_;
  std::size_t kept_ = 0;
  std::size_t shared_ = 0;
  std::size_t loading_peak_ = 0;
};

class RecordingMicroAllocator : public MicroAllocator {
 public:
  static RecordingMicroAllocator* Create(std::uint8_t* arena, std::size_t size) noexcept {
    return create<RecordingMicroAllocator>({arena, size});
  }

  /// The head is the tensors, and the tail all that lasts.
  void PrintAllocations() const noexcept {
    constexpr const char* line = "[RecordingMicroAllocator] Arena allocation %s %zu bytes";
    MicroPrintf(line, "total", used_bytes());
    MicroPrintf(line, "head", shared_bytes());
    MicroPrintf(line, "tail", used_bytes() - shared_bytes());
  }

  /// \cond
  using MicroAllocator::MicroAllocator;
  /// \endcond
};

/// A handle to reset variables by. They lie in their interpreter's arena, however many they are.
class MicroResourceVariables {
 public:
  static MicroResourceVariables* Create(MicroAllocator* allocator, int /*count*/) noexcept {
    if (allocator == nullptr) return nullptr;
    void* const room = allocator->allocate(sizeof(MicroResourceVariables), alignof(unsigned));
    return room != nullptr ? new (room) MicroResourceVariables : nullptr;
  }

  /// As `MicroInterpreter::Reset`, for each interpreter that was given this.
  TfLiteStatus ResetAll() noexcept {
    ++resets_;
    return kTfLiteOk;
  }

 private:
  friend class MicroInterpreter;

  unsigned resets_ = 0;
};

}  // namespace tflite
