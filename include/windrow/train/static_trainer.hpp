/// \file
/// A trainer that the C++ compiler plans, as it does a `StaticModel`.
#pragma once

#include <windrow/exec/static_model.hpp>
#include <windrow/train/basic_trainer.hpp>

namespace windrow {

namespace detail::train {
inline namespace WINDROW_ISA {

template <const auto& training, typename... Custom>
class CompiledEngine {
  using Network = StaticModel<training, StaticOptions{}, Custom...>;
  using Compiled = StaticInput<training, StaticOptions{}, Custom...>;
  static_assert(sizeof(Network) != 0);  // A refusal shows here first.
  static constexpr const Graph& graph = compiled_graph<Compiled>;

 public:
  static constexpr Summary known = summarize(graph, compiled_plan<Compiled>.plan);

  static const Summary& summary() noexcept { return known; }
  float* numbers() noexcept { return numbers_; }

  void load_parameters() noexcept { load(std::make_integer_sequence<Index, graph.nodes.size>{}); }

  Status run(const Byte* samples, Request& request) noexcept {
    using Sample = typename Network::template Input<sample_port>;
    const auto call = [&] {
      return network_(Sample{reinterpret_cast<const ElementOf<known.input.type>*>(samples)},
                      numbers_,
                      typename Network::template Input<request_port>{
                          reinterpret_cast<const std::uint8_t*>(&request)});
    };
    network_.reset();
    if constexpr (Network::can_fail)
      return call();
    else
      return call(), Status{};
  }

 private:
  template <Index... node>
  void load(std::integer_sequence<Index, node...> /*all*/) noexcept {
    [[maybe_unused]] const bool in_order[]{(load_one<node>(), true)...};
  }

  /// From a copy of just that constant, since a pointer into the file would link all of it.
  template <Index node>
  WINDROW_INLINE void load_one() noexcept {
    if constexpr (is_a(graph.nodes[node], parameter_signature)) {
      constexpr auto parameter = descriptor_of<Parameter>(graph, graph.nodes[node]);
      constexpr std::int32_t buffer =
          compiled_plan<Compiled>.plan.tensors[graph.inputs_of(graph.nodes[node])[1]].place.buffer;
      __builtin_memcpy(numbers_ + parameter.first, &static_constant<Compiled, buffer>,
                       std::size_t{parameter.size} * sizeof(float));
    }
  }

  Network network_;
  alignas(tensor_alignment) float numbers_[static_cast<std::size_t>(known.setup.numbers())];
};

}  // namespace WINDROW_ISA
}  // namespace detail::train

inline namespace WINDROW_ISA {

/// `training` is a `constexpr Training`, and `Custom` any operators of your own. One that
/// `load_model` would refuse does not compile. The object is all the memory that training takes,
/// and needs no initialising.
///
///     constexpr windrow::Training tuning{kws_tflite, windrow::all_gradients<>, {.last_layers =
///     1}}; windrow::StaticTrainer<tuning> trainer;
template <const auto& training, typename... Custom>
class StaticTrainer : public BasicTrainer<detail::train::CompiledEngine<training, Custom...>> {
 public:
  /// What `save_checkpoint` writes, as a constant.
  static constexpr std::size_t checkpoint_bytes() noexcept {
    return detail::train::Checkpoint{detail::train::CompiledEngine<training, Custom...>::known}
        .bytes();
  }
};

}  // namespace WINDROW_ISA
}  // namespace windrow
