/// \file
/// Random tensors against guard pages, and the shapes that element-wise kernels are tried on.
#pragma once

#include <windrow/tensor/accessor.hpp>

#include "support/guarded_buffer.hpp"
#include "support/random_layout.hpp"

namespace windrow::test {

/// Random elements in a random layout, against a guard page.
template <typename T>
struct Operand {
  Placement placed;
  GuardedBuffer<T> memory;
  TensorAccessor<T> tensor{memory.data() + placed.origin, placed.layout};

  Operand(Random& random, const Shape& shape, bool dense)
      : placed{dense ? Placement{BoundedLayout{shape}, 0, shape.size()}
                     : random_placement(random, shape)},
        memory{placed.span, random.pick({Against::End, Against::Start})} {
    if constexpr (std::is_same_v<T, bool>)
      for (bool& element : memory) element = random.one_in(2);
    else
      random.fill(memory);
  }
};

/// Mostly small and of any rank; now and then long enough for several tiles.
inline Shape random_output_shape(Random& random) {
  if (!random.one_in(6)) return random_shape(random);
  const auto length = random.pick<Index>({2, 3, 7, 8, 16, 24, 33, 40, 100, 1030, 4100});
  return {random.between(1, 6000 / length + 1), length};
}

/// `shape` without some of its leading axes, and with others cut to 1.
inline Shape broadcastable_to(Random& random, const Shape& shape) {
  Shape smaller;
  for (Index axis = random.between(0, shape.rank() / 2); axis < shape.rank(); ++axis)
    smaller.push_back(random.one_in(3) ? 1 : shape[axis]);
  return smaller;
}

/// The offset of the element that NumPy reads for each position of `shape`.
inline std::vector<Index> broadcast_offsets(const BoundedLayout& layout, const Shape& shape) {
  BoundedLayout stretched;
  for (Index axis = 0, own = layout.rank() - shape.rank(); axis < shape.rank(); ++axis, ++own)
    stretched.push_back(shape[axis], own >= 0 && layout.extent(own) > 1 ? layout.stride(own) : 0);
  return offsets_of(stretched);
}

}  // namespace windrow::test
