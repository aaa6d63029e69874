/// \file
/// State that several nodes share by name.
#pragma once

#include <windrow/graph/planner.hpp>

namespace windrow::detail {

/// A variable's name, as a 64-bit hash of its parts.
struct VariableKey {
  std::uint64_t bits = 0xCBF29CE484222325;

  [[nodiscard]] constexpr VariableKey with_number(std::uint64_t number) const noexcept {
    const std::uint64_t product = (bits ^ number) * 0x9E3779B97F4A7C15;
    return {product ^ product >> 32};
  }

  /// For a `Name` or a `std::string_view` of `size` letters.
  [[nodiscard]] constexpr VariableKey with_text(const auto& text, std::size_t size) const noexcept {
    VariableKey key = with_number(size);
    for (std::size_t i = 0; i < size; ++i) key = key.with_number(static_cast<Byte>(text[i]));
    return key;
  }
};

/// The run that counts can read back only `Plan::known`, so the variables are listed there: in a
/// tree whose branches are the bits of their keys. A variable's buffer has its row as `data`.
class Variables {
 public:
  constexpr explicit Variables(Planner& planner) noexcept
      : planner_{planner}, writer_{planner.writer()} {}

  /// The variable of this name. Its first use gives it a type and a shape, and it starts as zeros.
  [[gnu::cold]] constexpr Value find(VariableKey key, const TensorInfo& first_use) noexcept {
    std::int32_t parent = none;
    std::uint64_t way = key.bits;
    std::uint64_t side = 0;
    for (std::int32_t at = writer_.progress().variables; at != none; way >>= 1) {
      const Row row = load<Row>(known(at));
      if (row.key == key.bits) return recall(row, at);
      side = way & 1;
      parent = std::exchange(at, row.below[side]);
    }

    const Value state = planner_.state({first_use.type, first_use.shape});
    const std::int32_t at = add(key, state);
    if (parent == none) {
      writer_.progress().variables = at;
    } else {
      Row row = load<Row>(known(parent));
      row.below[side] = at;
      store(known(parent), row);
    }
    return state;
  }

 private:
  /// Its extents follow.
  struct Row {
    std::uint64_t key;
    std::int32_t below[2];
    std::int32_t buffer;
    std::uint16_t type;
    std::uint16_t rank;
  };

  static constexpr Index extent_at(Index axis) noexcept {
    return Index{sizeof(Row)} + axis * Index{sizeof(Index)};
  }

  [[nodiscard]] constexpr Byte* known(Index at) const noexcept {
    return writer_.plan().known.data + at;
  }

  [[nodiscard]] constexpr Value recall(const Row& row, Index at) const noexcept {
    Shape shape;
    for (Index axis = 0; axis < row.rank; ++axis)
      shape.push_back(load<Index>(known(at + extent_at(axis))));
    const auto type = static_cast<DataType>(row.type);
    return {type,
            {},
            BoundedLayout{shape},
            {.buffer = row.buffer, .state = true, .buffer_bytes = shape.size() * size_of(type)}};
  }

  /// Gives `none` after a refusal.
  constexpr std::int32_t add(VariableKey key, const Value& state) noexcept {
    const Value room = writer_.add_known({DataType::UInt8, {extent_at(state.rank())}});
    if (!writer_.status()) return none;
    const Index at = writer_.writable(room) - known(0);
    store(known(at), Row{key.bits,
                         {none, none},
                         state.place.buffer,
                         static_cast<std::uint16_t>(state.type),
                         static_cast<std::uint16_t>(state.rank())});
    for (Index axis = 0; axis < state.rank(); ++axis)
      store(known(at + extent_at(axis)), state.extent(axis));
    if (const Table<Buffer>& buffers = writer_.plan().buffers; buffers.complete())
      buffers[state.place.buffer].data = room.place.data;
    return static_cast<std::int32_t>(at);
  }

  Planner& planner_;
  PlanWriter& writer_;
};

/// For a node whose meaning depends on its place in the list. Wiring moves a node ahead only if an
/// earlier one needs its result.
constexpr Status expect_listed_place(const Planner& planner) noexcept {
  const std::int32_t node = planner.context().node;
  if (node == none || planner.writer().graph().nodes[node].consumer == none) return {};
  return Status{Error::OutOfOrder};
}

}  // namespace windrow::detail
