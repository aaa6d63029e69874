/// \file
/// Seeded random graphs, and the definition of each of their terms, one element at a time. That
/// shares nothing with the library.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/ops/activation/prelu.hpp>
#include <windrow/ops/activation/softmax.hpp>
#include <windrow/ops/arithmetic/extremes.hpp>
#include <windrow/ops/arithmetic/mul.hpp>
#include <windrow/ops/arithmetic/sub.hpp>
#include <windrow/ops/filter/all.hpp>
#include <windrow/ops/gather/gather.hpp>
#include <windrow/ops/logic/all.hpp>
#include <windrow/ops/pool/all.hpp>
#include <windrow/ops/reduce/reduce.hpp>
#include <windrow/ops/shape/concatenation.hpp>
#include <windrow/ops/shape/mirror_pad.hpp>
#include <windrow/ops/shape/pad.hpp>
#include <windrow/ops/shape/tile.hpp>
#include <windrow/ops/shape/transpose.hpp>
#include <windrow/tensor/tensor.hpp>

namespace windrow::test {

/// Every term has rank 3, which is enough for all that passes can get wrong. A window takes it for
/// one image.
using Triple = std::array<int, 3>;

struct Term {
  enum Kind {
    Input,
    Constant,
    Add,
    Sub,
    Mul,
    Prelu,
    Lesser,  ///< By a comparison and a selection.
    Maximum,
    Slice,
    Reshape,
    Transpose,
    Concat,
    Tile,
    Gather,
    Mirror,
    Pad,
    Peak,  ///< The maximum along an axis.
    Softmax,
    Conv,
    Depthwise,
    MaxPool,
    AveragePool
  };

  Kind kind = Input;
  Triple shape{};
  int a = 0;
  int b = 0;
  Triple first{};   ///< A slice's begin, a transposition's order, a padding's amount before.
  Triple second{};  ///< A slice's step. Where there is an axis, [0] is that.
  int taps = 1;     ///< A window's, each way. Its padding is SAME.
  int stride = 1;
  bool is_output = false;

  [[nodiscard]] constexpr int size() const { return shape[0] * shape[1] * shape[2]; }
};

class RandomGraph {
 public:
  static constexpr int count = 20;
  static constexpr int constant_size = 6;
  using Builder = GraphBuilder<4 * count, 16384>;
  std::array<Term, count> terms{};

  /// `scale` multiplies the inputs' outer extent, to reach several tiles and threads.
  constexpr explicit RandomGraph(std::uint32_t seed, int scale = 1) : state_{seed * 2654435761U} {
    const Triple shape{(1 + below(4)) * scale, 1 + below(6), below(2) == 0 ? 6 : 1 + below(20)};
    terms[0] = terms[1] = {Term::Input, shape};
    terms[2] = {Term::Constant, {1, 1, constant_size}};
    for (int made = 3; made < count;)
      if (const Term term = propose(made);
          term.size() > 0 && term.size() <= 4 * terms[0].size() + 64)
        terms[index(made++)] = term;
    for (Term& term : terms) term.is_output = below(7) == 0;
    terms.back().is_output = true;
  }

  template <typename T>
  static constexpr T constant_at(int position) {
    return static_cast<T>(position * 3 - 7);
  }

  /// int8 tensors are quantised, and some of their operators have a fused activation. With
  /// `shows_all`, every term is an output.
  template <typename T>
  [[nodiscard]] constexpr Builder build(bool shows_all = false) const {
    Builder graph;
    std::array<LayerId, count> layers{};
    for (std::size_t at = 0; at < count; ++at) {
      const Term& term = terms[at];
      layers[at] = add_layer<T>(graph, term, static_cast<int>(at), layers[index(term.a)],
                                layers[index(term.b)]);
      if (term.is_output || shows_all) graph.output(layers[at]);
    }
    return graph;
  }

  /// An element of a term, and how far rounding may move it.
  struct Expected {
    float value;
    float error = 0;
  };

  /// From the values of the terms before it.
  [[nodiscard]] Expected element(const Term& term, const std::vector<std::vector<float>>& tensors,
                                 int position) const {
    const Triple at{position / term.shape[2] / term.shape[1],
                    position / term.shape[2] % term.shape[1], position % term.shape[2]};
    // An axis of extent 1 broadcasts.
    const auto read = [&](int source, const Triple& place) {
      const Triple& shape = terms[index(source)].shape;
      return tensors[index(source)][index(
          (place[0] % shape[0] * shape[1] + place[1] % shape[1]) * shape[2] + place[2] % shape[2])];
    };
    if (term.kind == Term::Constant) return {constant_at<float>(position)};
    if (term.kind == Term::Reshape) return {tensors[index(term.a)][index(position)]};
    if (term.kind == Term::Softmax) return normalised(term, at, read);
    return term.kind > Term::Softmax ? filtered(term, at, read) : Expected{exact(term, at, read)};
  }

 private:
  static constexpr std::size_t index(int at) { return static_cast<std::size_t>(at); }

  constexpr int below(int limit) {
    state_ = state_ * 1664525 + 1013904223;
    return static_cast<int>((state_ >> 12) % static_cast<std::uint32_t>(limit));
  }

  /// A term over the first `made`, often the latest ones; of size 0 if its operands do not suit.
  constexpr Term propose(int made) {
    const auto operand = [&] { return below(3) == 0 ? below(made) : made - 1 - below(2); };
    Term term{static_cast<Term::Kind>(Term::Add + below(Term::AveragePool - Term::Add + 1)),
              {},
              operand(),
              operand()};
    if (below(3) == 0) term.kind = Term::Add;
    const Triple a = terms[index(term.a)].shape;
    const Triple b = terms[index(term.b)].shape;
    const std::size_t axis = index(below(3));
    term.second[0] = static_cast<int>(axis);
    if (term.kind >= Term::Softmax) return with_window(term, a);
    for (std::size_t i = 0; i < 3; ++i) {
      int& extent = term.shape[i];
      if (term.kind <= Term::Maximum) {
        extent = a[i] == b[i] || a[i] == 1 || b[i] == 1 ? std::max(a[i], b[i]) : 0;
      } else if (term.kind == Term::Slice) {
        const int step = term.second[i] = std::array{1, 1, 1, -1, -1, 2, -3}[index(below(7))];
        const int skipped = below(3) == 0 ? below(a[i]) : 0;
        term.first[i] = step > 0 ? skipped : a[i] - 1 - skipped;
        extent = (a[i] - skipped - 1) / (step > 0 ? step : -step) + 1;
      } else if (term.kind == Term::Reshape) {
        extent = a[(i + axis) % 3];
      } else if (term.kind == Term::Transpose) {
        term.first[i] = static_cast<int>((axis + 3 - i) % 3);
        extent = a[index(term.first[i])];
      } else if (term.kind == Term::Peak) {
        extent = i == axis ? 1 : a[i];
      } else if (term.kind == Term::Concat) {
        extent = i == axis ? a[i] + b[i] : a[i] == b[i] ? a[i] : 0;
      } else if (term.kind == Term::Tile || term.kind == Term::Gather) {
        extent = i != axis ? a[i] : term.kind == Term::Tile ? 2 * a[i] : 1 + below(most_picks);
      } else {
        const int amounts = term.kind == Term::Mirror ? std::min(a[i], 3) : 2;
        term.first[i] = below(amounts);
        extent = term.first[i] + a[i] + below(amounts);
      }
    }
    return term;
  }

  constexpr Term with_window(Term term, const Triple& from) {
    term.shape = from;
    if (term.kind == Term::Softmax) return term;
    term.taps = 1 + below(3);
    term.stride = below(4) == 0 ? 2 : 1;
    for (const std::size_t i : {0U, 1U}) term.shape[i] = (from[i] - 1) / term.stride + 1;
    if (term.kind == Term::Conv) term.shape[2] = below(2) == 0 ? constant_size : 1 + below(8);
    if (term.kind <= Term::Depthwise && (weights_ += weight_count(term)) > most_weights) return {};
    return term;
  }

  [[nodiscard]] constexpr int weight_count(const Term& term) const {
    const int filters = term.kind == Term::Conv ? term.shape[2] : 1;
    return filters * term.taps * term.taps * terms[index(term.a)].shape[2];
  }

  static constexpr int pick_at(int position, int extent) {
    return (position * position + 1) % extent;
  }

  static constexpr int weight_at(int position) { return position * 5 % 7 - 3; }

  template <typename T>
  constexpr LayerId add_window(Builder& graph, const Term& term, LayerId input) const {
    const Triple& from = terms[index(term.a)].shape;
    const LayerId image = graph.reshape(input, {{1, from[0], from[1], from[2]}});
    const Size2d stride{term.stride, term.stride};
    const Pool2dDescriptor pool{{term.taps, term.taps}, Padding::same(), stride};
    if (term.kind == Term::MaxPool) return graph.layer<ops::MaxPool2d>({image}, pool);
    if (term.kind == Term::AveragePool) return graph.layer<ops::AveragePool2d>({image}, pool);

    T values[most_weights]{};
    for (int i = 0; i < weight_count(term); ++i) values[i] = static_cast<T>(weight_at(i));
    const Shape shape{term.kind == Term::Conv ? term.shape[2] : 1, term.taps, term.taps, from[2]};
    const LayerId weights = graph.constant(TensorAccessor{&values[0], BoundedLayout{shape}},
                                           {sizeof(T) == 1 ? 0.125F : 0});
    const Conv2dDescriptor window{Padding::same(), stride};
    return term.kind == Term::Conv ? graph.layer<ops::Conv2d>({image, weights}, window)
                                   : graph.layer<ops::DepthwiseConv2d>({image, weights}, window);
  }

  template <typename T>
  constexpr LayerId add_layer(Builder& graph, const Term& term, int at, LayerId a,
                              LayerId b) const {
    constexpr bool quantized = sizeof(T) == 1;
    const Quantization usual = quantized ? Quantization{0.25F, 3} : Quantization{};
    const Triple& from = terms[index(term.a)].shape;
    const auto list = [](const Triple& values) {
      return IndexList{values[0], values[1], values[2]};
    };
    const Activation activation = quantized && at % 3 == 0 ? Activation::Relu : Activation::None;
    switch (term.kind) {
      case Term::Input:
        return graph.input({data_type_of<T>, {term.shape[0], term.shape[1], term.shape[2]}, usual});
      case Term::Constant: {
        Tensor<T, 1, 1, constant_size> values{};
        for (int i = 0; i < constant_size; ++i) values.at(0, 0, i) = constant_at<T>(i);
        return graph.constant(values, usual);
      }
      case Term::Add: return graph.add(a, b, {activation});
      case Term::Sub: return graph.layer<ops::Sub>({a, b});
      case Term::Mul: return graph.layer<ops::Mul>({a, b}, {activation});
      case Term::Prelu: return graph.layer<ops::Prelu>({a, b});
      case Term::Lesser:
        return graph.layer<ops::SelectV2>(
            {graph.layer<ops::Less>({a, b}, {.type = DataType::Bool}), a, b},
            {.type = data_type_of<T>, .quantization = usual});
      case Term::Peak:
        return graph.layer<ops::ReduceMax>({a}, {{term.second[0]}, ReduceDescriptor::Axes::Kept});
      case Term::Maximum: return graph.layer<ops::Maximum>({a, b});
      case Term::Slice:
        return graph.strided_slice(a, {.begin = list(term.first),
                                       .end = {0, 0, 0},
                                       .stride = list(term.second),
                                       .end_mask = 7});
      case Term::Reshape: return graph.reshape(a, {list(term.shape)});
      case Term::Transpose: return graph.layer<ops::Transpose>({a}, {list(term.first)});
      case Term::Concat: return graph.layer<ops::Concatenation>({a, b}, {term.second[0]});
      case Term::Softmax: {
        // A sum brings int8 back to the usual scale.
        const LayerId shares =
            graph.layer<ops::Softmax>({a}, {.axis = term.second[0]},
                                      {.quantization = quantized ? softmax_quantization : usual});
        return quantized ? graph.add(shares, a, {}, {.quantization = usual}) : shares;
      }
      case Term::Tile:
        return graph.layer<ops::Tile>(
            {a}, {{term.shape[0] / from[0], term.shape[1] / from[1], term.shape[2] / from[2]}});
      case Term::Gather: {
        const std::size_t axis = index(term.second[0]);
        std::int32_t picks[most_picks]{};
        for (int i = 0; i < most_picks; ++i) picks[i] = pick_at(i, from[axis]);
        const LayerId indices = graph.constant(TensorAccessor{&picks[0], Shape{term.shape[axis]}});
        return graph.layer<ops::Gather>({a, indices}, {term.second[0]});
      }
      case Term::Mirror:
      case Term::Pad: break;
      default: return graph.reshape(add_window<T>(graph, term, a), {list(term.shape)});
    }
    PadDescriptor pad;
    for (std::size_t i = 0; i < 3; ++i) {
      pad.amounts.push_back(term.first[i]);
      pad.amounts.push_back(term.shape[i] - from[i] - term.first[i]);
    }
    if (term.kind == Term::Mirror) return graph.layer<ops::MirrorPad>({a}, {pad.amounts});
    return graph.layer<ops::Pad>({a}, pad);
  }

  [[nodiscard]] Expected normalised(const Term& term, const Triple& at, const auto& read) const {
    const std::size_t axis = index(term.second[0]);
    double total = 0;
    Triple other = at;
    for (other[axis] = 0; other[axis] < term.shape[axis]; ++other[axis])
      total += std::exp(double{read(term.a, other)} - double{read(term.a, at)});
    return {static_cast<float>(1 / total), 1e-4F};
  }

  [[nodiscard]] Expected filtered(const Term& term, const Triple& at, const auto& read) const {
    const Triple& from = terms[index(term.a)].shape;
    const auto start = [&](std::size_t i) {
      return at[i] * term.stride -
             std::max((term.shape[i] - 1) * term.stride + term.taps - from[i], 0) / 2;
    };
    const bool mixes = term.kind == Term::Conv;
    double sum = 0, size = 0, peak = -HUGE_VAL, inside = 0;
    for (int tap = 0; tap < term.taps * term.taps; ++tap) {
      const int y = start(0) + tap / term.taps;
      const int x = start(1) + tap % term.taps;
      if (y < 0 || y >= from[0] || x < 0 || x >= from[1]) continue;
      ++inside;
      for (int c = mixes ? 0 : at[2]; c < (mixes ? from[2] : at[2] + 1); ++c) {
        const double value = read(term.a, {y, x, c});
        const int filter = mixes ? at[2] : 0;
        sum += value * (term.kind > Term::Depthwise
                            ? 1
                            : weight_at((filter * term.taps * term.taps + tap) * from[2] + c));
        size += std::abs(value);
        peak = std::max(peak, value);
      }
    }
    if (term.kind == Term::MaxPool) return {static_cast<float>(peak)};
    return {static_cast<float>(term.kind == Term::AveragePool ? sum / inside : sum),
            static_cast<float>(size * 1e-5)};
  }

  [[nodiscard]] float exact(const Term& term, Triple at, const auto& read) const {
    const Triple& from = terms[index(term.a)].shape;
    Triple source = at;
    switch (term.kind) {
      case Term::Add: return read(term.a, at) + read(term.b, at);
      case Term::Sub: return read(term.a, at) - read(term.b, at);
      case Term::Mul: return read(term.a, at) * read(term.b, at);
      case Term::Prelu: return read(term.a, at) * (read(term.a, at) < 0 ? read(term.b, at) : 1);
      case Term::Lesser: return std::min(read(term.a, at), read(term.b, at));
      case Term::Peak: {
        float peak = read(term.a, at);
        for (const std::size_t axis = index(term.second[0]); ++at[axis] < from[axis];)
          peak = std::max(peak, read(term.a, at));
        return peak;
      }
      case Term::Maximum: return std::max(read(term.a, at), read(term.b, at));
      case Term::Slice:
        for (std::size_t i = 0; i < 3; ++i) source[i] = term.first[i] + at[i] * term.second[i];
        break;
      case Term::Transpose:
        for (std::size_t i = 0; i < 3; ++i) source[index(term.first[i])] = at[i];
        break;
      case Term::Concat:
        if (const std::size_t axis = index(term.second[0]); (at[axis] -= from[axis]) >= 0)
          return read(term.b, at);
        break;
      case Term::Gather:
        source[index(term.second[0])] =
            pick_at(at[index(term.second[0])], from[index(term.second[0])]);
        break;
      case Term::Mirror:
        for (std::size_t i = 0; i < 3; ++i)
          source[i] = from[i] - 1 - std::abs(from[i] - 1 - std::abs(at[i] - term.first[i]));
        break;
      case Term::Pad:
        for (std::size_t i = 0; i < 3; ++i)
          if (source[i] -= term.first[i]; source[i] < 0 || source[i] >= from[i]) return 0;
        break;
      default: break;
    }
    return read(term.a, source);
  }

  static constexpr int most_weights = 1500;
  static constexpr int most_picks = 24;

  std::uint32_t state_;
  int weights_ = 0;
};

}  // namespace windrow::test
