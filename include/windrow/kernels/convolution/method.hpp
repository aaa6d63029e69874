/// \file
/// The terms in which convolutions, depthwise ones included, offer their methods. A model makes a
/// table row of each, and a direct call runs the first that suits. A method is a class with:
///
/// | Name | Meaning |
/// |---|---|
/// | `Element` | The type of its tensors |
/// | `suits(layer)` | Whether it can do a `FilterLayer`, and is likely the quickest of those left |
/// | `Method{layer}` | The step's parameters: no pointers, no padding |
/// | `units()`, `cost_per_unit()`, `scratch_bytes()` | Its work |
/// | `packing(layer)`, if it has one | The recipe of the weights that it reads |
/// | `table(layer)`, if it has one | The recipe of its constants for each channel |
/// | `run(operands, scratch, units)` | Does any share of the work |
/// | `works_in_order`, if it does | Its units are rows' worth, and it keeps the promise of a
/// `Reach` |
///
/// A recipe, too, is a step's parameters, and holds only what its result depends on. It has:
///
/// | Name | Meaning |
/// |---|---|
/// | `reads` | Which `FilterSources` it needs |
/// | `size()` | A `RecipeSize` |
/// | `fill(sources, out, units)` | Writes some units, the first at `out`. It is `constexpr`. |
#pragma once

#include <windrow/kernels/convolution/arithmetic.hpp>
#include <windrow/kernels/convolution/problem.hpp>
#include <windrow/simd/lane_group.hpp>

namespace windrow::detail {

/// Sizes of work, recipes and scratch depend on the `problem` alone.
struct FilterLayer {
  Convolution problem;
  FilterNumbers numbers{};
  bool repacks = false;  ///< Whether the weights may be copied into another order, and that pays.
  bool frugal = false;   ///< Whether a host must do with a microcontroller's scratch, at any cost.
};

/// As the file has them, at any alignment. The last two may be null.
struct FilterSources {
  const Byte* weights;
  const Byte* bias;
  const Byte* scales;  ///< For each channel.

  struct Use {
    bool weights = false;
    bool bias = false;
    bool scales = false;
  };
};

struct RecipeSize {
  Index units = 0;
  Index unit_bytes = 0;
  Index bytes_read = 0;  ///< For one unit, if that is far more than it writes.
};

template <typename T>
struct FilterOperands {
  const T* input;
  const T* weights;        ///< Packed, if the method has a `packing`.
  const SumLane<T>* bias;  ///< Null if there is none, or if the table holds it.
  const Byte* table;
  T* output;
};

template <typename Method>
concept PacksWeights = requires(const FilterLayer& layer) {
  Method::packing(layer);
};

template <typename Method>
concept HasTable = requires(const FilterLayer& layer) {
  Method::table(layer);
};

template <typename Method>
concept WorksInOrder = Method::works_in_order;

/// Methods, best first. The last one for each element type suits any layer.
template <typename... Method>
struct Methods {
  template <typename... More>
  constexpr Methods<Method..., More...> operator+(Methods<More...> /*others*/) const noexcept {
    return {};
  }
};

/// `Method` is not instantiated unless it is `wanted`.
template <bool wanted, typename... Method>
inline constexpr std::conditional_t<wanted, Methods<Method...>, Methods<>> methods_if{};

/// Returns `use(method)` for the first one that suits.
template <typename First, typename... Others>
constexpr auto with_method(Methods<First, Others...> /*all*/, const FilterLayer& layer,
                           const auto& use) {
  if constexpr (sizeof...(Others) > 0)
    if (!First::suits(layer)) return with_method(Methods<Others...>{}, layer, use);
  return use(First{layer});
}

}  // namespace windrow::detail
