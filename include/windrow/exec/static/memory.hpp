/// \file
/// What a `StaticModel` runs on: memory within the object, or three objects of the user's.
#pragma once

#include <windrow/exec/static/constants.hpp>

namespace windrow {

/// Room for the intermediate tensors of a `StaticModel` that is `placed`. It needs no initialising.
template <std::size_t bytes>
struct Arena {
  /// \cond
  alignas(detail::tensor_alignment) Byte storage[bytes > 0 ? bytes : 1];
  /// \endcond
};

namespace detail {

consteval std::size_t largest_of(std::initializer_list<std::size_t> sizes) noexcept {
  std::size_t largest = 0;
  for (const std::size_t size : sizes) largest = max_of(largest, size);
  return largest;
}

template <Index bytes, bool has_state>
struct OwnMemory {
  alignas(tensor_alignment) Byte storage[static_cast<std::size_t>(bytes)];

  Byte* data() noexcept { return storage; }
};

template <>
struct OwnMemory<0, false> {
  static Byte* data() noexcept { return nullptr; }
};

/// All zeros at first, so that a static object needs neither flash nor a constructor.
template <Index bytes>
struct OwnMemory<bytes, true> {
  alignas(tensor_alignment) Byte storage[static_cast<std::size_t>(bytes)]{};
  bool started = false;

  Byte* data() noexcept { return storage; }
};

template <typename Input>
struct OwnPlaces {
  static constexpr Index state_bytes = compiled_plan<Input>.plan.state_bytes;

  Byte* memory;

  [[nodiscard]] WINDROW_INLINE Byte* state() const noexcept { return memory; }
  [[nodiscard]] WINDROW_INLINE Byte* arena() const noexcept { return memory + state_bytes; }
  template <std::int32_t buffer>
  WINDROW_INLINE static const void* constant() noexcept {
    return &static_constant<Input, buffer>;
  }
};

/// The constants that the steps and the state of a plan read.
template <typename Input>
struct ConstantsInUse {
  static constexpr const Plan& plan = compiled_plan<Input>.plan;

  struct List {
    std::int32_t buffers[static_cast<std::size_t>(plan.buffers.size) + 1]{};
    std::size_t count = 0;
  };

  static constexpr List list = [] {
    List found;
    bool is_listed[static_cast<std::size_t>(plan.buffers.size) + 1]{};
    for_each_constant_read(plan, [&](std::int32_t buffer) {
      if (!std::exchange(is_listed[buffer], true)) found.buffers[found.count++] = buffer;
    });
    return found;
  }();
};

template <typename Input, std::int32_t buffer>
struct ConstantCopy {
  alignas(tensor_alignment) decltype(static_constant<Input, buffer>) bytes =
      static_constant<Input, buffer>;
};

template <typename Input,
          typename Indices = std::make_index_sequence<ConstantsInUse<Input>::list.count>>
struct ConstantCopies;

template <typename Input, std::size_t... index>
struct ConstantCopies<Input, std::index_sequence<index...>>
    : private ConstantCopy<Input, ConstantsInUse<Input>::list.buffers[index]>... {
  template <std::int32_t buffer>
  [[nodiscard]] WINDROW_INLINE const void* find() const noexcept {
    return &static_cast<const ConstantCopy<Input, buffer>&>(*this).bytes;
  }
};

/// All of a model's constants, as one object. GCC 12 drops a `section` on a template's variable, so
/// only an object that the user defines can have one.
template <typename Input>
struct StaticWeights {
  ConstantCopies<Input> copies{};
};

template <typename Input>
struct StaticState {
  Arena<static_cast<std::size_t>(compiled_plan<Input>.plan.state_bytes)> room;
};

template <typename Input>
struct UserPlaces {
  const StaticWeights<Input>* weights;
  Byte* arena_bytes;
  Byte* state_bytes;
  bool started = false;

  [[nodiscard]] WINDROW_INLINE Byte* state() const noexcept { return state_bytes; }
  [[nodiscard]] WINDROW_INLINE Byte* arena() const noexcept { return arena_bytes; }
  template <std::int32_t buffer>
  [[nodiscard]] WINDROW_INLINE const void* constant() const noexcept {
    return weights->copies.template find<buffer>();
  }
};

template <typename Input>
using PlacesOf = std::conditional_t<Input::is_placed, UserPlaces<Input>, OwnPlaces<Input>>;

}  // namespace detail

/// An arena that these models can take turns in. A run of one destroys what another left there.
template <typename... Models>
using SharedArena = Arena<detail::largest_of({Models::arena_bytes...})>;

}  // namespace windrow
