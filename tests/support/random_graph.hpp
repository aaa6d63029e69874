/// \file
/// Seeded random graphs, and an interpreter for them that shares nothing with the library: it
/// makes every tensor whole, one element at a time.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/ops/arithmetic/extremes.hpp>
#include <windrow/ops/arithmetic/mul.hpp>
#include <windrow/ops/arithmetic/sub.hpp>
#include <windrow/ops/shape/concatenation.hpp>
#include <windrow/ops/shape/pad.hpp>
#include <windrow/ops/shape/transpose.hpp>
#include <windrow/tensor/tensor.hpp>

namespace windrow::test {

/// Every tensor has rank 3, which is enough for all that passes can get wrong.
using Triple = std::array<int, 3>;

struct Term {
  enum Kind { Input, Constant, Add, Sub, Mul, Maximum, Slice, Reshape, Transpose, Concat, Pad };

  Kind kind = Input;
  Triple shape{};
  int a = 0;
  int b = 0;
  Triple first{};   ///< A slice's begin, a transposition's order, a padding's amount before.
  Triple second{};  ///< A slice's step. For a concatenation, [0] is the axis.
  bool is_output = false;

  [[nodiscard]] constexpr int size() const { return shape[0] * shape[1] * shape[2]; }
};

class RandomGraph {
 public:
  static constexpr int count = 20;
  static constexpr int constant_size = 6;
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

  /// int8 tensors are quantised, and some of their operators have a fused activation.
  template <typename T>
  [[nodiscard]] constexpr GraphBuilder<count> build() const {
    GraphBuilder<count> graph;
    for (int at = 0; at < count; ++at) {
      const LayerId layer = add_layer<T>(graph, terms[index(at)], at);
      if (terms[index(at)].is_output) graph.output(layer);
    }
    return graph;
  }

  /// Gives the outputs, for a plain type `T`.
  template <typename T>
  [[nodiscard]] std::vector<std::vector<T>> evaluate(std::vector<std::vector<T>> tensors) const {
    std::vector<std::vector<T>> outputs;
    for (std::size_t at = 0; at < count; ++at) {
      const Term& term = terms[at];
      if (term.kind != Term::Input) {
        std::vector<T> values;
        for (int i = 0; i < term.size(); ++i) values.push_back(element(term, tensors, i));
        tensors.push_back(values);
      }
      if (term.is_output) outputs.push_back(tensors[at]);
    }
    return outputs;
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
    Term term{static_cast<Term::Kind>(Term::Add + below(9)), {}, operand(), operand()};
    if (below(3) == 0) term.kind = Term::Add;
    const Triple a = terms[index(term.a)].shape;
    const Triple b = terms[index(term.b)].shape;
    const std::size_t axis = index(below(3));
    term.second[0] = static_cast<int>(axis);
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
      } else if (term.kind == Term::Concat) {
        extent = i == axis ? a[i] + b[i] : a[i] == b[i] ? a[i] : 0;
      } else {
        term.first[i] = below(2);
        extent = term.first[i] + a[i] + below(2);
      }
    }
    return term;
  }

  template <typename T>
  constexpr LayerId add_layer(GraphBuilder<count>& graph, const Term& term, int at) const {
    constexpr bool quantized = sizeof(T) == 1;
    const Quantization usual = quantized ? Quantization{0.25F, 3} : Quantization{};
    const LayerId a{term.a};
    const LayerId b{term.b};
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
      case Term::Maximum: return graph.layer<ops::Maximum>({a, b});
      case Term::Slice:
        return graph.strided_slice(a, {.begin = list(term.first),
                                       .end = {0, 0, 0},
                                       .stride = list(term.second),
                                       .end_mask = 7});
      case Term::Reshape: return graph.reshape(a, {list(term.shape)});
      case Term::Transpose: return graph.layer<ops::Transpose>({a}, {list(term.first)});
      case Term::Concat: return graph.layer<ops::Concatenation>({a, b}, {term.second[0]});
      case Term::Pad: break;
    }
    PadDescriptor pad;
    for (std::size_t i = 0; i < 3; ++i) {
      pad.amounts.push_back(term.first[i]);
      pad.amounts.push_back(term.shape[i] - from[i] - term.first[i]);
    }
    return graph.layer<ops::Pad>({a}, pad);
  }

  template <typename T>
  [[nodiscard]] T element(const Term& term, const std::vector<std::vector<T>>& tensors,
                          int position) const {
    Triple at{position / term.shape[2] / term.shape[1], position / term.shape[2] % term.shape[1],
              position % term.shape[2]};
    // An axis of extent 1 broadcasts.
    const auto read = [&](int source, const Triple& place) {
      const Triple& shape = terms[index(source)].shape;
      return tensors[index(source)][index(
          (place[0] % shape[0] * shape[1] + place[1] % shape[1]) * shape[2] + place[2] % shape[2])];
    };
    const Triple& from = terms[index(term.a)].shape;
    Triple source = at;
    switch (term.kind) {
      case Term::Input:
      case Term::Constant: return constant_at<T>(position);
      case Term::Add: return read(term.a, at) + read(term.b, at);
      case Term::Sub: return read(term.a, at) - read(term.b, at);
      case Term::Mul: return read(term.a, at) * read(term.b, at);
      case Term::Maximum: return std::max(read(term.a, at), read(term.b, at));
      case Term::Reshape: return tensors[index(term.a)][index(position)];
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
      case Term::Pad:
        for (std::size_t i = 0; i < 3; ++i)
          if (source[i] -= term.first[i]; source[i] < 0 || source[i] >= from[i]) return 0;
        break;
    }
    return read(term.a, source);
  }

  std::uint32_t state_;
};

}  // namespace windrow::test
