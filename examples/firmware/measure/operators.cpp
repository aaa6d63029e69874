/// \file
/// Gives the loader the set that `OPERATORS` names. The others are never instantiated.
#include <windrow/ops/all.hpp>

#include "loaded_model.hpp"

namespace {

using namespace windrow;
using namespace windrow::ops;

template <typename T>
constexpr const OperatorSet& frame_mix = operators_for<types<T>, Add, StridedSlice, Reshape>;

template <typename T>
constexpr const OperatorSet& network =
    operators_for<types<T>, Conv2d, DepthwiseConv2d, FullyConnected, AveragePool2d, MaxPool2d,
                  Softmax, Add, Reshape>;

}  // namespace

const windrow::OperatorSet& subject::operators() { return OPERATORS; }
