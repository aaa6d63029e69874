/// \file
/// The one matrix product of training. Weights change at every step, so nothing is packed: both
/// factors are read where they lie, at strides that can also walk the patches of an image.
#pragma once

#include <windrow/simd/target.hpp>
#include <windrow/train/kernels/vectors.hpp>

namespace windrow::detail::train {

/// An index that a product sums over, and how far each factor moves with it.
struct SumAxis {
  Index count = 1;
  Index a = 0;
  Index b = 0;
};

/// `c[row, column] += a[row, i, j] * b[i, j, column]`, summed over `i` and `j`. Columns are
/// neighbours in `b` and in `c`. The rows of `c` may overlap.
struct Product {
  Index rows;
  Index columns;
  Index a_pitch;
  Index c_pitch;
  SumAxis inner;
  SumAxis outer{};
};

inline namespace WINDROW_ISA {

class ProductTiles {
 public:
  WINDROW_NOINLINE static void add(const Product& product, const float* a, const float* b,
                                   float* c) noexcept {
    if (product.inner.count == 0 || product.outer.count == 0) return;
    if (product.inner.count == 1 && product.outer.count == 1)
      return add_multiples(product, a, b, c);
    Index column = 0;
    for (Index left = product.columns / width; left > 0;) {
      // Four vectors go in twos, since one alone takes a load for each product.
      const Index vectors = left == most_vectors + 1 ? left / 2 : min_of(left, most_vectors);
      add_panel(vectors, product, a, b + column, c + column);
      column += vectors * width;
      left -= vectors;
    }
    if constexpr (width > 1)
      if (column < product.columns)
        add_rows<most_rows, 1, true>(product, product.rows, a, b + column, c + column);
  }

 private:
  static constexpr Index width = lanes<float>;
  static constexpr Index most_rows = vector_registers >= 32 ? 8 : is_application_core ? 4 : 1;
  static constexpr Index most_vectors = is_application_core ? 3 : 4;

  /// A sum of one term, as a dense layer's gradient for one sample is. After a ReLU, half of the
  /// rows have nothing to add.
  WINDROW_NOINLINE static void add_multiples(const Product& product, const float* a, const float* b,
                                             float* c) noexcept {
    const auto [rows, columns, a_pitch, c_pitch, inner, outer] = product;
    for (Index row = 0; row < rows; ++row) {
      if (a[row * a_pitch] == 0) continue;
      const Floats factor = splat(a[row * a_pitch]);
      float* const to = c + row * c_pitch;
      for_each_vector(columns, [=](auto place) {
        place.store(to, multiply_add(factor, place.load(b), place.load(to)));
      });
    }
  }

  template <Index vectors = most_vectors>
  WINDROW_INLINE static void add_panel(Index wanted, const Product& product, const float* a,
                                       const float* b, float* c) noexcept {
    if constexpr (vectors > 1)
      if (wanted < vectors) return add_panel<vectors - 1>(wanted, product, a, b, c);
    add_rows<most_rows, vectors, false>(product, product.rows, a, b, c);
  }

  /// Takes tiles of `rows`, and then smaller ones. A ragged panel is the last, short vector.
  template <Index rows, Index vectors, bool is_ragged>
  WINDROW_INLINE static void add_rows(const Product& product, Index count, const float* a,
                                      const float* b, float* c) noexcept {
    Index row = 0;
    for (; count - row >= rows; row += rows)
      add_tile<rows, vectors, is_ragged>(product, a + row * product.a_pitch, b,
                                         c + row * product.c_pitch);
    if constexpr (rows > 1)
      if (row < count)
        add_rows<(rows > 4 ? 4 : 1), vectors, is_ragged>(
            product, count - row, a + row * product.a_pitch, b, c + row * product.c_pitch);
  }

  template <Index rows, Index vectors, bool is_ragged>
  WINDROW_NOINLINE static void add_tile(const Product& product, const float* a, const float* b,
                                        float* c) noexcept {
    const auto [all_rows, columns, a_pitch, c_pitch, inner, outer] = product;
    const PartOfVector part{0, columns % width};
    // Without masks a short load is slow, so it reads on into `b` wherever that stays within it.
    const Index last_whole =
        (outer.count - 1) * outer.b + (inner.count - 1) * inner.b + part.count - width;

    Floats sums[std::size_t{rows * vectors}];
    WINDROW_UNROLLED
    for (Floats& sum : sums) sum = splat(0.0F);
    for (Index i = 0; i < outer.count; ++i) {
      Index in_a = i * outer.a;
      Index in_b = i * outer.b;
      for (Index left = inner.count; left > 0; --left, in_a += inner.a, in_b += inner.b) {
        const bool is_whole = !is_ragged || (!has_masked_moves && in_b <= last_whole);
        Floats factors[std::size_t{vectors}];
        WINDROW_UNROLLED
        for (Index v = 0; v < vectors; ++v)
          factors[v] = is_whole ? load_vector(b + in_b + v * width) : part.load(b + in_b);
        WINDROW_UNROLLED
        for (Index row = 0; row < rows; ++row) {
          const Floats factor = splat((a + row * a_pitch)[in_a]);
          WINDROW_UNROLLED
          for (Index v = 0; v < vectors; ++v)
            sums[row * vectors + v] = multiply_add(factor, factors[v], sums[row * vectors + v]);
        }
      }
    }

    WINDROW_UNROLLED
    for (Index i = 0; i < rows * vectors; ++i) {
      float* const to = c + i / vectors * c_pitch + i % vectors * width;
      if constexpr (is_ragged)
        part.store(to, part.load(to) + sums[i]);
      else
        store_vector(to, load_vector(to) + sums[i]);
    }
  }
};

/// Adds the `rows` dense rows at `from` to the one at `to`.
inline void add_up_rows(const float* from, Index rows, Index columns, float* to) noexcept {
  constexpr float one = 1;
  ProductTiles::add({1, columns, 0, 0, {rows, 0, columns}}, &one, from, to);
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail::train
