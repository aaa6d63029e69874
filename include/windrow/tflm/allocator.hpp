/// \file
/// Cuts up an arena. What lasts is taken from its start; the tensors lie at its end, where the
/// models of one allocator share them.
#pragma once

#include <new>
#include <windrow/exec/memory.hpp>
#include <windrow/tflm/checks.hpp>

namespace tflite {

class MicroInterpreter;

class MicroAllocator {
 public:
  /// The allocator lives in the arena. Null, with a message, if not even that fits.
  static MicroAllocator* Create(std::uint8_t* arena, std::size_t size) noexcept {
    return create<MicroAllocator>({arena, size});
  }

  /// With the tensors in an arena of their own.
  static MicroAllocator* Create(std::uint8_t* persistent_arena, std::size_t persistent_size,
                                std::uint8_t* tensor_arena, std::size_t tensor_size) noexcept {
    MicroAllocator* const allocator = Create(persistent_arena, persistent_size);
    if (allocator != nullptr) allocator->apart_ = {tensor_arena, tensor_size};
    return allocator;
  }

  /// Aligned to 16 bytes. Null, with a message, if it does not fit.
  void* AllocatePersistentBuffer(std::size_t bytes) noexcept { return allocate(bytes, 16); }

  /// An arena of this size will do, at any alignment.
  [[nodiscard]] std::size_t used_bytes() const noexcept { return kept_ + shared_; }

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
  friend class MicroInterpreter;
  friend class MicroResourceVariables;

  [[nodiscard]] bool has_two_arenas() const noexcept { return apart_.data() != nullptr; }

  [[nodiscard]] windrow::Memory unused() const noexcept {
    return {arena_.data() + kept_, arena_.size() - kept_ - (has_two_arenas() ? 0 : shared_)};
  }

  /// Whether there is room to keep so much more, and to share so much in all. Says why not.
  [[nodiscard]] bool has_room(std::size_t kept, std::size_t shared = 0) const noexcept {
    shared = windrow::detail::max_of(shared, shared_);
    if (!has_two_arenas()) return holds(arena_, kept_ + kept + shared);
    return holds(arena_, kept_ + kept) && holds(apart_, shared);
  }

  static bool holds(windrow::Memory arena, std::size_t bytes) noexcept {
    if (bytes > arena.size())
      MicroPrintf("the arena is too small: needs at least %zu bytes, got %zu", bytes, arena.size());
    return bytes <= arena.size();
  }

  /// There must be room for `bytes + alignment - 1`, and that much is counted.
  windrow::Byte* keep(std::size_t bytes, std::size_t alignment = 1) noexcept {
    windrow::Byte* const next = arena_.data() + std::exchange(kept_, kept_ + bytes + alignment - 1);
    return next + (-reinterpret_cast<std::uintptr_t>(next) & (alignment - 1));
  }

  windrow::Memory share(std::size_t bytes) noexcept {
    shared_ = windrow::detail::max_of(shared_, bytes);
    ++sharers_;
    const windrow::Memory arena = has_two_arenas() ? apart_ : arena_;
    return {arena.data() + arena.size() - bytes, bytes};
  }

  void* allocate(std::size_t bytes, std::size_t alignment) noexcept {
    bytes = windrow::detail::min_of(bytes, windrow::detail::highest<std::size_t> / 2);
    return has_room(bytes + alignment - 1) ? keep(bytes, alignment) : nullptr;
  }

  windrow::Memory arena_;
  windrow::Memory apart_;
  std::size_t kept_ = 0;
  std::size_t shared_ = 0;
  int sharers_ = 0;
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
