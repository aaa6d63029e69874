/// \file
/// Seeded graphs of all that must be rewritten for Arm NN: every mask, unequal ranks, scalars,
/// fused activations, slices of rank 5 and quantised constants.
#pragma once

#include <vector>
#include <windrow/exec/graph_builder.hpp>

#include "support/model_runs.hpp"
#include "support/random.hpp"

namespace windrow::test {

/// `reshape(slice(x) + y)`, where `y` is a constant or an input.
class SavableGraph {
 public:
  GraphBuilder<8, 16384> graph;
  std::vector<Blob> inputs;

  explicit SavableGraph(std::uint64_t seed) : random_{seed} {
    switch (seed % 4) {
      case 0: build<float>({}); break;
      case 1: build<std::int8_t>({0.0625F, -5}); break;
      case 2: build<std::uint8_t>({0.05F, 120}); break;
      default: build<std::int16_t>({0.0003F, 0});
    }
  }

 private:
  std::int32_t between(Index low, Index high) {
    return static_cast<std::int32_t>(random_.between(low, high));
  }

  template <typename T>
  std::vector<T> values_for(const Shape& shape) {
    std::vector<T> values(static_cast<std::size_t>(shape.size()));
    random_.fill(values);
    return values;
  }

  template <typename T>
  LayerId input(const Shape& shape, Quantization quantization) {
    inputs.push_back(blob_of(values_for<T>(shape)));
    return graph.input({data_type_of<T>, shape, quantization});
  }

  /// Tries slices until one is valid, not empty and of rank 5 at most, and gives its shape.
  Shape pick_slice(const Shape& shape, StridedSliceDescriptor& slice) {
    for (;;) {
      const auto rare_bits = [&] { return between(0, 63) & between(0, 63); };
      slice = {.begin_mask = between(0, 63),
               .end_mask = between(0, 63),
               .ellipsis_mask = 1 << between(0, 8),
               .new_axis_mask = rare_bits(),
               .shrink_axis_mask = rare_bits()};
      for (Index terms = between(1, shape.rank() + 1); terms > 0; --terms) {
        slice.begin.push_back(between(-5, 5));
        slice.end.push_back(between(-6, 6));
        slice.stride.push_back(random_.pick({1, 1, 2, -1, -2}));
      }
      const auto view = detail::slice_layout(BoundedLayout{shape}, slice);
      if (view && view->layout.size() > 0 && view->layout.rank() <= 5) return view->layout.shape();
    }
  }

  template <typename T>
  void build(Quantization quantization) {
    Shape shape;
    for (Index rank = between(1, 5); rank > 0; --rank) shape.push_back(between(2, 4));
    StridedSliceDescriptor slice;
    const Shape sliced = pick_slice(shape, slice);
    const LayerId part = graph.strided_slice(input<T>(shape, quantization), slice);

    Shape other;
    for (Index axis = between(0, sliced.rank()); axis < sliced.rank(); ++axis)
      other.push_back(random_.one_in(3) ? 1 : sliced[axis]);
    const std::vector<T> values = values_for<T>(other);
    const LayerId addend =
        random_.one_in(2)
            ? input<T>(other, quantization)
            : graph.constant(
                  TensorAccessor<const T, BoundedLayout>{values.data(), BoundedLayout{other}},
                  quantization);

    quantization.scale *= 1.7F;
    const bool swapped = random_.one_in(2);
    const LayerId sum = graph.add(swapped ? addend : part, swapped ? part : addend,
                                  {Activation{between(0, 3)}}, {.quantization = quantization});
    graph.output(random_.one_in(2) ? sum : graph.reshape(sum, {{1, -1}}));
  }

  Random random_;
};

}  // namespace windrow::test
