/// \file
/// CAST between floats, bools and plain integers. It ignores quantisation. Most pairs of types meet
/// by way of int32 or int64, in fused steps, so that few loops serve them all.
#pragma once

#include <windrow/kernels/dequantize.hpp>
#include <windrow/kernels/elementwise/cast.hpp>
#include <windrow/ops/support/elementwise.hpp>

namespace windrow::detail {

constexpr bool is_integer_type(DataType type) noexcept {
  using enum DataType;
  return type == Int8 || type == UInt8 || type == Int16 || type == Int32 || type == Int64 ||
         type == UInt32 || type == UInt64;
}

/// Whether a cast changes no bits.
constexpr bool is_renaming(DataType from, DataType to) noexcept {
  return is_integer_type(from) && is_integer_type(to) && size_of(from) == size_of(to);
}

/// The next type on the way from one to another.
constexpr DataType next_cast(DataType from, DataType to) noexcept {
  using enum DataType;
  if (is_renaming(from, to)) return to;
  switch (from) {
    case Float16: return Float32;
    case Float32: return to == UInt32 ? Int64 : size_of(to) == 8 || to == Bool ? to : Int32;
    case Int32: return to == UInt8 ? Int8 : to == UInt64 ? Int64 : to;
    case Int64: return is_integer_type(to) ? Int32 : to;
    case UInt32:
    case UInt64: return from == UInt64 && to == Float32 ? to : Int64;
    default: return Int32;
  }
}

/// Gives a kernel of no operands if it has none between these types.
using CastFinder = PointwiseKernel (*)(DataType from, DataType to);

WINDROW_RARE constexpr Status plan_cast(Planner& planner, CastFinder find) noexcept {
  const DataType to = planner.declared_output().type;
  Value value = planner.input(0);
  while (value.type != to) {
    const DataType next = next_cast(value.type, to);
    if (is_renaming(value.type, next)) {
      value.type = next;
    } else if (const PointwiseKernel kernel = find(value.type, next); kernel.arity > 0) {
      value = planner.map(Mapping<NoDescriptor>{kernel, {}}, value);
    } else {
      const bool is_first = value.type == planner.input(0).type && next != to;
      return Status{Error::UnsupportedType}.given(is_first ? value.type : to);
    }
  }
  return planner.set_output(value);
}

}  // namespace windrow::detail

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// The types that others pass through need not be in the set.
constexpr bool casts_through(TypeSet set, DataType type) noexcept {
  return set.has(type) || type == DataType::Int32 ||
         (type == DataType::Int8 && set.has(DataType::UInt8));
}

template <TypeSet set, DataType a, DataType b, typename Op = Casting<ElementOf<a>, ElementOf<b>>>
constexpr void offer_cast(DataType from, DataType to, PointwiseKernel& found) noexcept {
  if constexpr (casts_through(set, a) && casts_through(set, b))
    if (from == a && to == b) found = retyped(kernel_of<Op, Engine::Lean>(), b, a);
}

template <TypeSet set>
constexpr PointwiseKernel find_cast(DataType from, DataType to) noexcept {
  using enum DataType;
  PointwiseKernel found{};
  offer_cast<set, Bool, Int32>(from, to, found);
  offer_cast<set, Int8, Int32>(from, to, found);
  offer_cast<set, UInt8, Int32>(from, to, found);
  offer_cast<set, Int16, Int32>(from, to, found);
  offer_cast<set, Int32, Bool>(from, to, found);
  offer_cast<set, Int32, Int8>(from, to, found);
  offer_cast<set, Int32, Int16>(from, to, found);
  offer_cast<set, Int32, Int64>(from, to, found);
  offer_cast<set, Int32, Float32>(from, to, found);
  offer_cast<set, Int64, Bool>(from, to, found);
  offer_cast<set, Int64, Int32>(from, to, found);
  offer_cast<set, Int64, Float32>(from, to, found);
  offer_cast<set, Float32, Bool>(from, to, found);
  offer_cast<set, Float32, Int32>(from, to, found);
  offer_cast<set, Float32, Int64>(from, to, found);
  offer_cast<set, Float32, UInt64, Casting<float, std::uint64_t>>(from, to, found);
  offer_cast<set, UInt32, Int64, Casting<std::uint32_t, std::int64_t>>(from, to, found);
  offer_cast<set, UInt64, Float32, Casting<std::uint64_t, float>>(from, to, found);
  offer_cast<set, Float16, Float32, Widener>(from, to, found);
  return found;
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow::ops {
inline namespace WINDROW_ISA {

/// CAST, and Arm NN's Cast. The result's declared type is the one to cast to.
struct Cast {
  static constexpr Signature signature{
      .name = "CAST", .builtin = Builtin::Cast, .layers = {ArmnnLayer::Cast}};

  template <TypeSet set>
  static constexpr Status prepare(Planner& planner) noexcept {
    return detail::plan_cast(planner, detail::find_cast<set>);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::ops
