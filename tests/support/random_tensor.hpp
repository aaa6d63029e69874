/// \file
/// A dense tensor of random values that touches a guard page, at one end or the other.
#pragma once

#include <windrow/tensor/accessor.hpp>

#include "guarded_buffer.hpp"
#include "random.hpp"

namespace windrow::test {

template <typename T>
struct RandomTensor {
  GuardedBuffer<T> values;
  TensorAccessor<T> tensor;

  RandomTensor(const Shape& shape, Random& random)
      : values{shape.size(), random.pick({Against::Start, Against::End})},
        tensor{values.data(), BoundedLayout{shape}} {
    random.fill(values);
  }
};

}  // namespace windrow::test
