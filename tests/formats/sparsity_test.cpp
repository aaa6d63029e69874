/// \file
/// Sparse constants, against an encoder that walks the dense tensor.
#include <doctest/doctest.h>

#include <functional>
#include <windrow/flatbuffers/builder.hpp>

#include "support/model_runs.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using fb::Field;
using Integers = std::vector<std::int32_t>;
using References = std::vector<fb::Reference>;

constexpr int rows = 4;
constexpr int columns = 6;

struct Level {
  int size;
  int step;  ///< In the dense matrix.
  bool is_compressed;
  Integers segments{0};
  Integers indices{};
};

struct SparseMatrix {
  Integers order;
  Integers blocks;
  std::vector<Level> levels;
  std::vector<float> values{};

  /// Adds the children of one node.
  void encode(const std::vector<float>& dense, std::size_t depth = 0, int first = 0) {
    if (depth == levels.size()) return values.push_back(dense[static_cast<std::size_t>(first)]);
    Level& level = levels[depth];
    for (int i = 0; i < level.size; ++i) {
      if (level.is_compressed && is_empty(dense, depth + 1, first + i * level.step)) continue;
      level.indices.push_back(i);
      encode(dense, depth + 1, first + i * level.step);
    }
    level.segments.push_back(static_cast<int>(level.indices.size()));
  }

  [[nodiscard]] bool is_empty(const std::vector<float>& dense, std::size_t depth, int first) const {
    if (depth == levels.size()) return dense[static_cast<std::size_t>(first)] == 0;
    for (int i = 0; i < levels[depth].size; ++i)
      if (!is_empty(dense, depth + 1, first + i * levels[depth].step)) return false;
    return true;
  }

  /// A file whose one node is a DENSIFY of the matrix, or a FULLY_CONNECTED with it as weights.
  [[nodiscard]] test::Blob file(Builtin code) const {
    test::Blob memory(4096);
    fb::Builder builder{memory};
    References tables;
    for (const Level& level : levels) {
      const std::vector<std::uint16_t> segments(level.segments.begin(), level.segments.end());
      tables.push_back(builder.table(
          Field{0, level.is_compressed}, Field{1, level.size}, Field{2, Byte{2}},
          Field{3, builder.table(Field{0, builder.vector(segments)})}, Field{4, Byte{1}},
          Field{5, builder.table(Field{0, builder.vector(level.indices)})}));
    }
    const auto sparsity =
        builder.table(Field{0, builder.vector(order)}, Field{1, builder.vector(blocks)},
                      Field{2, builder.vector(tables)});
    const References tensors{builder.table(Field{0, builder.vector(Integers{columns, columns})}),
                             builder.table(Field{0, builder.vector(Integers{rows, columns})},
                                           Field{2, 1}, Field{6, sparsity}),
                             builder.table()};
    const auto result = builder.vector(Integers{2});
    const auto node = builder.table(
        Field{1, builder.vector(code == Builtin::Densify ? Integers{1} : Integers{0, 1})},
        Field{2, result});
    const auto graph =
        builder.table(Field{0, builder.vector(tensors)}, Field{1, builder.vector(Integers{0})},
                      Field{2, result}, Field{3, builder.vector(References{node})});
    const References buffers{builder.table(),
                             builder.table(Field{0, builder.vector(test::blob_of(values))})};
    const References codes{builder.table(Field{0, static_cast<std::int8_t>(code)})};
    const auto bytes = builder.finish(builder.table(Field{0, 3}, Field{1, builder.vector(codes)},
                                                    Field{2, builder.vector(References{graph})},
                                                    Field{4, builder.vector(buffers)}),
                                      "TFL3");
    REQUIRE_OK(bytes);
    return {bytes->begin(), bytes->end()};
  }

  /// With the identity matrix as the input.
  [[nodiscard]] std::vector<float> run(Builtin code) const {
    std::vector<float> identity(columns * columns);
    for (std::size_t i = 0; i < identity.size(); i += columns + 1) identity[i] = 1;
    const test::Blob bytes = file(code);
    const test::Loaded model{bytes};
    return test::values_in<float>(test::Running{model}({test::blob_of(identity)})[0]);
  }
};

TEST_CASE("sparse matrices in any order, with blocks and with any levels compressed") {
  test::Random random{1};
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    SparseMatrix matrix{{0, 1}, {}, {{rows, columns, false}, {columns, 1, false}}};
    for (const std::size_t axis : {0U, 1U}) {
      if (random.one_in(2)) continue;
      const Level outer = matrix.levels[axis];
      const int block = 2 + static_cast<int>(axis);
      matrix.order.push_back(static_cast<int>(matrix.order.size()));
      matrix.blocks.push_back(static_cast<int>(axis));
      matrix.levels[axis] = {outer.size / block, outer.step * block, false};
      matrix.levels.push_back({block, outer.step, false});
    }
    if (random.one_in(3))
      std::swap(matrix.order[0], matrix.order[1]), std::swap(matrix.levels[0], matrix.levels[1]);
    for (Level& level : matrix.levels) level.is_compressed = random.one_in(2);
    std::vector<float> dense(rows * columns);
    for (float& value : dense) value = random.one_in(1 + round % 7) ? random.value<float>() : 0;
    matrix.encode(dense);

    CHECK(matrix.run(Builtin::Densify) == dense);
    const std::vector<float> transposed = matrix.run(Builtin::FullyConnected);
    for (std::size_t i = 0; i < dense.size(); ++i)
      REQUIRE(transposed[i % columns * rows + i / columns] == dense[i]);
  }
}

TEST_CASE("a sparse matrix that does not add up is refused") {
  const auto subject_after = [](const std::function<void(SparseMatrix&)>& damage) {
    SparseMatrix matrix{{0, 1}, {}, {{rows, columns, false}, {columns, 1, true}}};
    matrix.encode(std::vector<float>(rows * columns, 1));
    damage(matrix);
    const test::Blob bytes = matrix.file(Builtin::Densify);
    return test::Loaded{bytes}.status().subject;
  };
  CHECK(subject_after([](auto& /*matrix*/) {}) == Subject::None);
  CHECK(subject_after([](auto& matrix) { matrix.values.pop_back(); }) == Subject::Constant);
  const std::function<void(SparseMatrix&)> damages[]{
      [](auto& matrix) {
        matrix.order = {1, 1};
      },
      [](auto& matrix) { matrix.blocks = {0}; },
      [](auto& matrix) { matrix.levels[0].size = rows + 1; },
      [](auto& matrix) { matrix.levels[1].segments.pop_back(); },
      [](auto& matrix) { matrix.levels[1].segments[2] = 1; },
      [](auto& matrix) { matrix.levels[1].segments[rows] = 999; },
      [](auto& matrix) { matrix.levels[1].indices.pop_back(); },
      [](auto& matrix) { matrix.levels[1].indices[5] = columns; },
      [](auto& matrix) { matrix.levels[1].indices[0] = -1; },
      [](auto& matrix) { matrix.levels[1].indices[1] = 0; }};
  for (const auto& damage : damages) CHECK(subject_after(damage) == Subject::Sparsity);
}

}  // namespace
