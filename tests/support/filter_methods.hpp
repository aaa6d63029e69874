/// \file
/// Runs each method of a filter as a model would, but in random pieces, and between guard pages
/// with exactly the memory that it asks for.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>
#include <windrow/kernels/convolution/method.hpp>
#include <windrow/kernels/filter_quantization.hpp>

#include "guarded_buffer.hpp"
#include "random.hpp"

namespace windrow::test {

template <typename T>
detail::FilterLayer filter_layer(const detail::Convolution& problem, Activation activation,
                                 const FilterQuantization& quantization) {
  detail::FilterLayer layer{.problem = problem, .repacks = true};
  if constexpr (std::is_same_v<T, float>) {
    layer.numbers.floats = {detail::bounds_of<float>(activation)};
  } else {
    layer.numbers.scales = *detail::scales_of(quantization, problem.filters);
    REQUIRE(
        layer.numbers.quantize(quantization.input, quantization.output, problem.filters, activation)
            .ok());
  }
  return layer;
}

template <typename Method, typename T>
void run_in_pieces(const detail::FilterLayer& layer, detail::FilterOperands<T> operands,
                   Random& random) {
  const auto in_pieces = [&](Index count, const auto& run) {
    for (Index first = 0, next = 0; first < count; first = next)
      run(detail::Range{first, next = random.one_in(2) ? count : random.between(first + 1, count)});
  };
  const detail::FilterSources sources{reinterpret_cast<const Byte*>(operands.weights),
                                      reinterpret_cast<const Byte*>(operands.bias),
                                      layer.numbers.scales.per_channel};
  const auto with_result_of = [&](const auto& recipe, const auto& use) {
    const detail::RecipeSize size = recipe.size();
    const GuardedBuffer<Byte> result{size.units * size.unit_bytes};
    in_pieces(size.units, [&](detail::Range units) {
      recipe.fill(sources, result.data() + units.begin * size.unit_bytes, units);
    });
    use(result.data());
  };
  const auto run = [&] {
    const Method method{layer};
    const GuardedBuffer<Byte> scratch{detail::round_up<Index>(method.scratch_bytes(), 8),
                                      random.one_in(4) ? Against::Start : Against::End};
    in_pieces(method.units(), [&](detail::Range units) {
      std::fill(scratch.begin(), scratch.end(), Byte{0xFF});
      method.run(operands, scratch.data(), units);
    });
  };
  const auto pack_and_run = [&] {
    if constexpr (detail::PacksWeights<Method>)
      with_result_of(Method::packing(layer), [&](const Byte* packed) {
        operands.weights = reinterpret_cast<const T*>(packed);
        run();
      });
    else
      run();
  };
  if constexpr (detail::HasTable<Method>)
    with_result_of(Method::table(layer), [&](const Byte* table) {
      operands.table = table;
      pack_and_run();
    });
  else
    pack_and_run();
}

/// Tries layers on all the methods that suit them, and counts how many each one got.
template <typename... Method>
class MethodTrials {
 public:
  explicit MethodTrials(detail::Methods<Method...> /*all*/) {}

  /// `check()` follows each run, and must leave the output wrong.
  template <typename T>
  void run(const detail::FilterLayer& layer, const detail::FilterOperands<T>& operands,
           Random& random, const auto& check) {
    std::size_t row = 0;
    (run_one<Method>(row++, layer, operands, random, check), ...);
  }

  [[nodiscard]] int fewest_runs() const { return *std::min_element(runs_.begin(), runs_.end()); }

 private:
  template <typename One>
  void run_one(std::size_t row, const detail::FilterLayer& layer, const auto& operands,
               Random& random, const auto& check) {
    if (!One::suits(layer)) return;
    CAPTURE(row);
    run_in_pieces<One>(layer, operands, random);
    check();
    ++runs_[row];
  }

  std::vector<int> runs_ = std::vector<int>(sizeof...(Method));
};

}  // namespace windrow::test
