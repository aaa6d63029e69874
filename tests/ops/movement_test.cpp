// Each operator that moves elements, against the formula for where an element comes from.
#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <windrow/exec/static_model.hpp>
#include <windrow/tensor/tensor.hpp>

#include "support/one_node.hpp"
#include "support/random.hpp"

namespace {

using namespace windrow;
using namespace windrow::test;
using namespace windrow::test::one_node;
using Numbers = std::vector<std::int32_t>;

/// Each element is 1 more than its position.
Data numbered(const Shape& shape) {
  Numbers values(static_cast<std::size_t>(shape.size()));
  std::iota(values.begin(), values.end(), 1);
  return {shape, values};
}

/// The element of `numbered(shape)` at these coordinates, or 0 outside it.
Index number_at(const Shape& shape, const Shape& at) {
  Index position = 0;
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    if (at[axis] < 0 || at[axis] >= shape[axis]) return 0;
    position = position * shape[axis] + at[axis];
  }
  return position + 1;
}

void check_elements(const Data& got, const Shape& shape,
                    const std::function<Index(Shape)>& element) {
  REQUIRE(got.info.shape == shape);
  Numbers expected;
  for (Index position = 0; position < shape.size(); ++position) {
    Shape at = shape;
    for (Index axis = shape.rank(), rest = position; axis-- > 0; rest /= shape[axis])
      at[axis] = rest % shape[axis];
    expected.push_back(static_cast<std::int32_t>(element(at)));
  }
  CHECK(got.as<std::int32_t>() == expected);
}

std::int32_t draw(Random& random, Index low, Index high) {
  return static_cast<std::int32_t>(random.between(low, high));
}

/// Now and then an axis is empty.
Shape any_shape(Random& random, Index rank) {
  Shape shape;
  while (shape.rank() < rank) shape.push_back(random.one_in(20) ? 0 : random.between(1, 4));
  return shape;
}

void for_each_seed(const std::function<void(Random&)>& check) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random{seed};
    check(random);
  }
}

TEST_CASE("SPLIT, SPLIT_V and UNPACK give every part") {
  for_each_seed([](Random& random) {
    Shape shape = any_shape(random, random.between(1, 4));
    const std::int32_t axis = draw(random, 0, shape.rank() - 1);
    const std::int32_t from_end = axis - static_cast<std::int32_t>(shape.rank());
    shape[axis] = 6;
    const auto check_parts = [&](const Results& got, const Numbers& sizes) {
      Index first = 0;
      for (std::size_t part = 0; part < sizes.size(); first += sizes[part++]) {
        Shape cut = shape;
        cut[axis] = sizes[part];
        check_elements(got[part], cut, [&](Shape at) {
          at[axis] += first;
          return number_at(shape, at);
        });
      }
    };
    const std::vector<std::optional<DataType>> three(3);
    check_parts(run_node_for<ops::Split>(three, {constant_of({from_end}), numbered(shape)}),
                {2, 2, 2});
    const std::int32_t size = draw(random, 0, 5);
    check_parts(run_node_for<ops::SplitV>(
                    three, {numbered(shape), constant_of({size, -1, 1}), constant_of({axis})}),
                {size, 5 - size, 1});
    Results rows = run_node_for<ops::Unpack>(std::vector<std::optional<DataType>>(6),
                                             {numbered(shape)}, UnpackDescriptor{from_end});
    for (Data& row : rows.results) {
      CHECK(row.info.shape.rank() == shape.rank() - 1);
      (row.info.shape = shape)[axis] = 1;
    }
    check_parts(rows, Numbers(6, 1));
  });
}

TEST_CASE("TILE, BROADCAST_TO and REVERSE_V2 work at every rank") {
  for_each_seed([](Random& random) {
    const Index rank = random.between(0, max_rank);
    Shape shape = any_shape(random, rank);
    Numbers counts, extents{2}, axes;
    Shape tiled, broadcast{2};
    for (std::int32_t axis = 0; axis < rank; ++axis) {
      if (rank > 4) shape[axis] = random.between(1, 2);
      counts.push_back(random.one_in(30) ? 0 : draw(random, 1, 2));
      tiled.push_back(shape[axis] * counts.back());
      extents.push_back(shape[axis] == 1 ? 2 : static_cast<std::int32_t>(shape[axis]));
      broadcast.push_back(extents.back());
      if (random.one_in(2)) axes.push_back(axis);
    }
    const auto repeated = [&](Shape at) {
      Shape own;
      for (Index axis = 0; axis < rank; ++axis)
        own.push_back(at[axis + at.rank() - rank] % shape[axis]);
      return number_at(shape, own);
    };
    check_elements(run_node<ops::Tile>({numbered(shape), constant_of(counts)})[0], tiled, repeated);
    if (rank < max_rank)
      check_elements(run_node<ops::BroadcastTo>({numbered(shape), constant_of(extents)})[0],
                     broadcast, repeated);
    check_elements(run_node<ops::Reverse>({numbered(shape), constant_of(axes)})[0], shape,
                   [&](Shape at) {
                     for (const std::int32_t axis : axes) at[axis] = shape[axis] - 1 - at[axis];
                     return number_at(shape, at);
                   });
  });
}

TEST_CASE("a border is mirrored, or holds a value that is computed") {
  for_each_seed([](Random& random) {
    const Shape shape = any_shape(random, random.between(1, 4));
    const std::int32_t repeats = draw(random, 0, 1);
    Numbers amounts;
    Shape padded = shape;
    for (Index i = 0; i < 2 * shape.rank(); ++i)
      padded[i / 2] +=
          amounts.emplace_back(draw(random, 0, std::max<Index>(shape[i / 2] - 1 + repeats, 0)));
    const auto moved = [&](Shape at) {
      for (Index axis = 0; axis < at.rank(); ++axis) at[axis] -= amounts.data()[2 * axis];
      return at;
    };
    const Data pairs = constant_of(amounts, Shape{shape.rank(), 2});
    check_elements(
        run_node<ops::MirrorPad>({numbered(shape), pairs}, MirrorPadDescriptor{{}, repeats})[0],
        padded, [&](Shape at) {
          at = moved(at);
          for (Index axis = 0; axis < at.rank(); ++axis) {
            if (at[axis] < 0) at[axis] = -at[axis] - repeats;
            if (at[axis] >= shape[axis]) at[axis] = 2 * shape[axis] - 2 + repeats - at[axis];
          }
          return number_at(shape, at);
        });
    check_elements(run_node<ops::PadV2>({numbered(shape), pairs, {{}, Numbers{-9}}})[0], padded,
                   [&](Shape at) {
                     const Index number = number_at(shape, moved(at));
                     return number == 0 ? -9 : number;
                   });
  });
}

TEST_CASE("blocks of pixels go to the channels or the batch, and come back") {
  for_each_seed([](Random& random) {
    const std::int32_t b = draw(random, 1, 3);
    const Shape cells = any_shape(random, 4);
    const Index depth = cells[3];
    const Shape image{cells[0], cells[1] * b, cells[2] * b, depth};
    const Results deep = run_node<ops::SpaceToDepth>({numbered(image)}, DepthBlockDescriptor{b});
    check_elements(deep[0], {cells[0], cells[1], cells[2], depth * b * b}, [&](Shape at) {
      const Index cell = at[3] / depth;
      return number_at(image, {at[0], at[1] * b + cell / b, at[2] * b + cell % b, at[3] % depth});
    });
    const auto original = [&](Shape at) { return number_at(image, at); };
    check_elements(run_node<ops::DepthToSpace>({deep.results[0]}, DepthBlockDescriptor{b})[0],
                   image, original);

    BatchBlockDescriptor blocks;
    Shape stacked = image;
    for (Index axis = 1, axes = random.between(1, 3); axis <= axes; ++axis) {
      const std::int32_t block = draw(random, 1, 3);
      const std::int32_t before = draw(random, 0, 2);
      stacked[axis] = (image[axis] + before + block - 1) / block;
      stacked[0] *= block;
      blocks.block.push_back(block);
      blocks.amounts.push_back(before);
      blocks.amounts.push_back(
          static_cast<std::int32_t>(stacked[axis] * block - image[axis] - before));
    }
    const Results batch = run_node<ops::SpaceToBatch>({numbered(image)}, blocks);
    check_elements(batch[0], stacked, [&](Shape at) {
      Index cell = at[0] / image[0];
      at[0] %= image[0];
      for (Index i = blocks.block.size(); i-- > 0; cell /= blocks.block[i])
        at[i + 1] = at[i + 1] * blocks.block[i] + cell % blocks.block[i] - blocks.amounts[2 * i];
      return number_at(image, at);
    });
    check_elements(run_node<ops::BatchToSpace>({batch.results[0]}, blocks)[0], image, original);
  });
}

TEST_CASE("GATHER gives the same by constant indices, evenly spaced or not, as by computed ones") {
  for_each_seed([](Random& random) {
    Shape shape = any_shape(random, random.between(1, 4));
    const std::int32_t axis = draw(random, 0, shape.rank() - 1);
    const std::int32_t batch_axes = random.one_in(2) ? 0 : draw(random, 0, axis);
    shape[axis] = 20;
    Shape places{std::span{shape.begin(), static_cast<std::size_t>(batch_axes)}};
    Shape result{std::span{shape.begin(), static_cast<std::size_t>(axis)}};
    const Shape own = any_shape(random, random.between(0, 2));
    for (const Index extent : own) places.push_back(extent), result.push_back(extent);
    for (Index later = axis + 1; later < shape.rank(); ++later) result.push_back(shape[later]);
    Numbers picks;
    const bool is_even = random.one_in(2);
    for (std::int32_t i = 0; i < places.size(); ++i)
      picks.push_back(is_even ? 19 - i % 20 : draw(random, 0, 19));

    const Data wide{places, std::vector<std::int64_t>(picks.begin(), picks.end())};
    for (const Data& indices : {constant_of(picks, places), Data{places, picks}, wide})
      check_elements(
          run_node<ops::Gather>({numbered(shape), indices}, GatherDescriptor{axis, batch_axes})[0],
          result, [&](Shape at) {
            Shape place = places;
            for (Index i = 0; i < place.rank(); ++i)
              place[i] = at[i < batch_axes ? i : i - batch_axes + axis];
            Shape source = shape;
            for (Index i = 0; i < shape.rank(); ++i)
              source[i] = i == axis ? picks.data()[number_at(places, place) - 1]
                                    : at[i < axis ? i : i + own.rank() - 1];
            return number_at(shape, source);
          });
  });
}

TEST_CASE("DYNAMIC_UPDATE_SLICE holds its block inside the tensor") {
  for_each_seed([](Random& random) {
    const Shape shape = any_shape(random, random.between(0, 4));
    Shape block;
    Numbers starts;
    for (const Index extent : shape) {
      block.push_back(random.one_in(2) ? extent
                                       : random.between(std::min<Index>(extent, 1), extent));
      starts.push_back(draw(random, -2, 5));
    }
    const Results got = run_node<ops::DynamicUpdateSlice>(
        {numbered(shape), numbered(block), {{shape.rank()}, starts}});
    check_elements(got[0], shape, [&](Shape at) {
      Shape inner = at;
      for (Index axis = 0; axis < at.rank(); ++axis)
        inner[axis] -= std::clamp<Index>(starts.data()[axis], 0, shape[axis] - block[axis]);
      return number_at(block, inner) > 0 ? number_at(block, inner) : number_at(shape, at);
    });
  });
}

TEST_CASE("GATHER_ND, ONE_HOT, RANGE, FILL and the others give what is written here") {
  CHECK(run_node<ops::GatherNd>({numbered({2, 3, 2}), {{2, 2}, Numbers{1, 2, 0, 1}}})
            ->as<std::int32_t>() == Numbers{11, 12, 3, 4});
  CHECK(run_node<ops::OneHot>(
            {{{3}, Numbers{1, -1, 2}}, constant_of({2}), constant_of({7}), constant_of({5})},
            OneHotDescriptor{0})
            ->as<std::int32_t>() == Numbers{5, 5, 5, 7, 5, 5});
  CHECK(run_node<ops::Fill>({constant_of({1, 3}), {{}, Numbers{4}}})->as<std::int32_t>() ==
        Numbers{4, 4, 4});
  CHECK(run_node<ops::BroadcastArgs>({constant_of({3, 1}), constant_of({2, 1, 0})})
            ->as<std::int32_t>() == Numbers{2, 3, 0});
  const auto range = [](std::int32_t start, std::int32_t limit, std::int32_t delta) {
    return run_node<ops::RangeOf>(
               {constant_of({start}), constant_of({limit}), constant_of({delta})})
        ->as<std::int32_t>();
  };
  CHECK(range(1, 101, 1) == numbered({100}).as<std::int32_t>());
  CHECK(range(5, 5, -1).empty());
  CHECK(range(0x7FFFFFFF, -0x7FFFFFFF - 1, -0x7FFFFFFF) == Numbers{0x7FFFFFFF, 0, -0x7FFFFFFF});
  const Data table{{2, 2}, std::vector<std::uint8_t>{0, 10, 20, 255}, {0.5F, 10}};
  CHECK(run_node_for<ops::EmbeddingLookup>({DataType::Float32}, {{{2}, Numbers{1, 0}}, table})
            ->as<float>() == std::vector<float>{5, 122.5, -5, 0});
}

TEST_CASE("a uint8 concatenation rescales, and rounds halves as TensorFlow Lite does") {
  using Bytes = std::vector<std::uint8_t>;
  const Data coarse{{1}, Bytes{7}, {0.2F, 100}};
  const Data fine{{5}, Bytes{0, 9, 10, 13, 255}, {0.1F, 10}};
  const Data huge{{3}, Bytes{0, 1, 2}, {1e10F, 1}};
  CHECK(run_node<ops::Concatenation>({coarse, fine, huge})->bytes ==
        Bytes{7, 95, 99, 100, 102, 223, 0, 100, 255});
}

void check_refused(const Results& outcome, const std::string& words) {
  CAPTURE(outcome.refusal);
  CHECK(contains(outcome.refusal, words));
}

TEST_CASE("an index that is out of range is refused, with the node and the limit") {
  const Data x = numbered({3, 2});
  for (const Data& indices : {constant_of({0, 3}), Data{{2}, Numbers{0, 3}}})
    check_refused(run_node<ops::Gather>({x, indices}),
                  "(GATHER): index, axis 0: out of range: the limit is 2, got 3");
  check_refused(run_node<ops::Gather>({x, {{}, std::vector{std::int64_t{1} << 32}}}),
                "got 4294967296");
  check_refused(run_node<ops::GatherNd>({x, {{2}, Numbers{0, -1}}}), "axis 1: out of range");
  check_refused(run_node<ops::Gather>({numbered({0, 2}), {{}, Numbers{0}}}), "out of range");
  const Data table{{1, 2}, std::vector<std::int8_t>{1, 2}, {0.5F, 0}};
  check_refused(run_node_for<ops::EmbeddingLookup>({DataType::Float32}, {{{1}, Numbers{1}}, table}),
                "(EMBEDDING_LOOKUP): index");
}

TEST_CASE("shapes that cannot be moved so are refused by their cause") {
  const Data x = numbered({1, 3, 4, 2});
  const std::vector<std::optional<DataType>> two(2);
  const std::int32_t most = 0x7FFFFFFF;
  check_refused(run_node_for<ops::Split>(two, {x}, SplitDescriptor{1}), "a multiple of 2, got 3");
  check_refused(run_node_for<ops::SplitV>(two, {x}, SplitDescriptor{1, {1, 1}}),
                "expected 3, got 2");
  check_refused(run_node_for<ops::SplitV>(two, {x}, SplitDescriptor{1, {-1, -1}}),
                "more than once");
  check_refused(run_node_for<ops::Unpack>(two, {x}, UnpackDescriptor{1}), "output: wrong count");
  check_refused(run_node<ops::Reverse>({x, constant_of({1, -3})}), "more than once");
  check_refused(run_node<ops::Tile>({x}, TileDescriptor{{most, most, most, 1}}), "too large");
  check_refused(run_node<ops::BroadcastTo>({x, constant_of({1, 3, 4, 1})}), "do not broadcast");
  check_refused(run_node<ops::MirrorPad>({x}, MirrorPadDescriptor{{0, 0, 3, 0, 0, 0, 0, 0}}),
                "the limit is 2, got 3");
  check_refused(run_node<ops::SpaceToDepth>({x}), "axis 1: the extent does not divide");
  check_refused(run_node<ops::DepthToSpace>({x}, DepthBlockDescriptor{0}),
                "block size: must be positive");
  check_refused(run_node<ops::DepthToSpace>({numbered({1, 9, 9, 0})}, DepthBlockDescriptor{most}),
                "too large");
  check_refused(run_node<ops::BatchToSpace>({x}, BatchBlockDescriptor{{1}, {most, most}}),
                "padding, axis 1: out of range");
  check_refused(run_node<ops::RangeOf>({constant_of({0}), constant_of({1}), constant_of({0})}),
                "must not be 0");
}

TEST_CASE("in a model that is planned once, SLICE follows its inputs within the declared shape") {
  Random random{21};
  for (int round = 0; round < 40; ++round) {
    const Shape shape{random.between(1, 4), random.between(1, 5), random.between(1, 6)};
    Shape block = shape;
    for (Index axis = 0; axis < 3; ++axis) block[axis] = random.between(1, shape[axis]);
    const TensorInfo list{DataType::Int32, {3}};
    GraphBuilder graph;
    graph.output(graph.layer<ops::Slice>(
        {graph.input({DataType::Int32, shape}), graph.input(list), graph.input(list)}, {},
        {.shape = block}));
    const Loaded model{graph, {.io_in_arena = true}};
    Running running{model};
    const Blob whole = blob_of(numbered(shape).as<std::int32_t>());
    Numbers begin(3), size(3);
    for (int run = 0; run < 3; ++run) {
      for (std::size_t i = 0; i < 3; ++i) {
        const Index last = shape[Index(i)] - block[Index(i)];
        begin[i] = draw(random, 0, last);
        size[i] = begin[i] == last && run == 0 ? -1 : static_cast<std::int32_t>(block[Index(i)]);
      }
      const Blob got = running({whole, blob_of(begin), blob_of(size)})[0];
      Numbers values(got.size() / 4);
      std::memcpy(values.data(), got.data(), got.size());
      check_elements({block, values}, block, [&](Shape at) {
        return number_at(shape, {at[0] + begin[0], at[1] + begin[1], at[2] + begin[2]});
      });
    }
    ++size[1];
    std::memcpy(running->input(1)->buffer, begin.data(), 12);
    std::memcpy(running->input(2)->buffer, size.data(), 12);
    CHECK(contains(to_string(running->execute()), "size, axis 1"));
  }
}

TEST_CASE("BROADCAST_ARGS takes only vectors, also where their values are not known") {
  GraphBuilder graph;
  graph.output(graph.layer<ops::BroadcastArgs>(
      {graph.input({DataType::Int32, {4}}), graph.input({DataType::Int32, {2, 2}})}));
  const Status status = Loaded{graph, {.io_in_arena = true}}.status();
  CHECK(status.error == Error::RankMismatch);
  CHECK(contains(to_string(status), "input 1"));
}

constexpr auto moving_parts = [] {
  GraphBuilder graph;
  const LayerId a = graph.input({DataType::Int32, {1}});
  const LayerId b = graph.input({DataType::Int32, {3}});
  graph.output(graph.layer<ops::BroadcastArgs>({a, b}));
  graph.output(graph.layer<ops::Slice>({b, a}, {.size = {1}}));
  return graph;
}();

TEST_CASE("a StaticModel broadcasts shapes and moves a slice as it runs") {
  StaticModel<moving_parts> model;
  Tensor<std::int32_t, 3> both{};
  Tensor<std::int32_t, 1> part{};
  const auto run = [&](std::int32_t a, const Tensor<std::int32_t, 3>& b) {
    return to_string(model(Tensor<std::int32_t, 1>{{a}}, b, both, part));
  };
  CHECK(run(2, {{7, 0, 1}}) == "ok");
  CHECK(Numbers{both.data()[0], both.data()[1], both.data()[2], *part.data()} ==
        Numbers{7, 0, 2, 1});
  CHECK(run(1, {{7, 4, 5}}) == "ok");
  CHECK(Numbers{both.data()[2], *part.data()} == Numbers{5, 4});
  CHECK(contains(run(2, {{7, 4, 5}}), "BROADCAST_ARGS"));
  CHECK(contains(run(3, {{7, 4, 3}}), "SLICE"));
}

/// What Keras makes of a dynamic batch, and then a gather by an input.
constexpr auto shape_chain = [] {
  GraphBuilder graph;
  const LayerId x = graph.input({DataType::Float32, {1, 2, 3}});
  const LayerId ids = graph.input({DataType::Int32, {2}});
  const LayerId order = graph.constant(Tensor<std::int32_t, 3>{{2, 0, 1}});
  const LayerId shape = graph.layer<ops::ShapeOf>({x}, {.type = DataType::Int32});
  const LayerId turned = graph.layer<ops::Gather>({shape, order});  // [3, 1, 2]
  const LayerId rows = graph.layer<ops::Unpack>({turned});
  const LayerId one = graph.next_result();
  const LayerId columns = graph.next_result();
  const LayerId both = graph.layer<ops::BroadcastArgs>(
      {graph.layer<ops::Pack>({rows, one}), graph.layer<ops::Pack>({one, columns})});
  const LayerId tens = graph.layer<ops::Fill>({both}, {10}, {.type = DataType::Float32});
  const LayerId matrix = graph.add(graph.layer<ops::Reshape>({x, both}), tens);
  graph.output(graph.layer<ops::Gather>({matrix, ids}, {}, {.name = "pick"}));
  return graph;
}();

TEST_CASE("a chain of shapes folds in the compiler, and a bad index fails a StaticModel's run") {
  using Compiled = StaticModel<shape_chain>;
  static_assert(Compiled::output_info<0>.shape == Shape{2, 2} && Compiled::can_fail);
  Compiled model;
  const Tensor<float, 1, 2, 3> x{{1, 2, 3, 4, 5, 6}};
  Tensor<float, 2, 2> picked{};
  REQUIRE_OK(model(x, Tensor<std::int32_t, 2>{{2, 0}}, picked));
  CHECK(std::vector(picked.data(), picked.data() + 4) == std::vector<float>{15, 16, 11, 12});
  CHECK(contains(to_string(model(x, Tensor<std::int32_t, 2>{{0, 3}}, picked)),
                 "\"pick\" (GATHER): index"));
}

}  // namespace
