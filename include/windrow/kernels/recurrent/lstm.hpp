/// \file
/// An LSTM over a sequence. Its arithmetic is a cell, which has:
///
/// | Name | Meaning |
/// |---|---|
/// | `Element`, `Weight`, `Sum`, `Carry` | The types of x and h, of W and R, of biases, and of c |
/// | `staging(units, depth)` | The bytes of scratch that `multiply` needs |
/// | `multiply(side, weights, row, staging, sums)` | The gates' sums for x (side 0) or h (side 1) |
/// | `update(units)` | Turns those sums into the next c and h. It may overwrite them. |
#pragma once

#include <windrow/kernels/recurrent/products.hpp>

namespace windrow::detail {

struct LstmShape {
  Index batch;
  Index time;
  Index depth;  ///< Of x.
  Index units;
  Index is_time_major;
  Index is_packed;
};

struct LstmOperands {
  const Byte* input;
  GateWeights weights[2];
  const Byte* bias[gate_count];
  const Byte* table;  ///< If the cell has one.
  Byte* output;
  Byte* hidden;
  Byte* carry;
};

/// One row of a batch, with its units padded to `width`.
template <typename Element, typename Sum, typename Carry>
struct LstmUnits {
  Index width;
  Sum* sums[2];  ///< For each side, `[gate_count, width]`. So is the bias.
  Sum* bias;
  Carry* carry;
  Element* hidden;
  const Byte* table;
};

inline namespace WINDROW_ISA {

/// A unit of work is one row of the batch.
template <typename Cell>
struct Lstm {
  using Element = typename Cell::Element;
  using Sum = typename Cell::Sum;
  using Carry = typename Cell::Carry;

  LstmShape shape;
  Cell cell;

  [[nodiscard]] constexpr Index scratch_bytes() const noexcept {
    return units_bytes() + Cell::staging(shape.units, max_of(shape.depth, shape.units));
  }

  void run(const LstmOperands& operands, Byte* scratch, Range rows) const noexcept {
    const Index count = shape.units;
    const Index width = padded_sums(count);
    Sum* const sums = reinterpret_cast<Sum*>(scratch);
    auto* const carry = reinterpret_cast<Carry*>(sums + 3 * gate_count * width);
    auto* const hidden = reinterpret_cast<Element*>(carry + width);
    const LstmUnits<Element, Sum, Carry> units{width,
                                               {sums, sums + gate_count * width},
                                               sums + 2 * gate_count * width,
                                               carry,
                                               hidden,
                                               operands.table};
    for (Index gate = 0; gate < gate_count; ++gate)
      pad(reinterpret_cast<const Sum*>(operands.bias[gate]), units.bias + gate * width);

    for (Index row = rows.begin; row < rows.end; ++row) {
      Carry* const kept_carry = reinterpret_cast<Carry*>(operands.carry) + row * count;
      Element* const kept_hidden = reinterpret_cast<Element*>(operands.hidden) + row * count;
      pad(kept_carry, carry);
      pad(kept_hidden, hidden);
      for (Index time = 0; time < shape.time; ++time) {
        const Index at =
            shape.is_time_major != 0 ? time * shape.batch + row : row * shape.time + time;
        const Element* const sides[]{
            reinterpret_cast<const Element*>(operands.input) + at * shape.depth, hidden};
        for (Index side = 0; side < 2; ++side)
          cell.multiply(side, operands.weights[side], sides[side], scratch + units_bytes(),
                        units.sums[side]);
        cell.update(units);
        copy_units(hidden, reinterpret_cast<Element*>(operands.output) + at * count);
      }
      copy_units(carry, kept_carry);
      copy_units(hidden, kept_hidden);
    }
  }

 private:
  [[nodiscard]] constexpr Index units_bytes() const noexcept {
    constexpr Index each = 3 * gate_count * sizeof(Sum) + sizeof(Carry) + sizeof(Element);
    return align_up(padded_sums(shape.units) * each, 16);
  }

  template <typename T>
  void copy_units(const T* from, T* to) const noexcept {
    __builtin_memcpy(to, from, static_cast<std::size_t>(shape.units) * sizeof(T));
  }

  template <typename T>
  void pad(const T* from, T* to) const noexcept {
    __builtin_memset(to + padded_sums(shape.units) - dot_columns, 0, dot_columns * sizeof(T));
    copy_units(from, to);
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow::detail
