/// \file
/// BROADCAST_TO, FILL and ZEROS_LIKE, which are views with strides of 0, and BROADCAST_ARGS, which
/// is a constant of the plan.
#pragma once

#include <windrow/core/fixed_point.hpp>
#include <windrow/ops/support/known.hpp>
#include <windrow/ops/support/views.hpp>

namespace windrow {

/// Used when the node has no input 1.
struct FillDescriptor {
  float value = 0;  ///< A real number, which is quantised if the result is.
};

namespace ops {

/// BROADCAST_TO, whose input 1 is the shape.
struct BroadcastTo {
  static constexpr Signature signature{
      .name = "BROADCAST_TO", .builtin = Builtin::BroadcastTo, .min_inputs = 2};

  static constexpr Status prepare(Planner& planner) noexcept {
    const Result<Shape> shape = detail::shape_input(planner, 1);
    WINDROW_TRY(shape);
    return detail::set_broadcast_output(planner, planner.input(0), *shape);
  }
};

/// BROADCAST_ARGS: the shape that two shapes broadcast to.
struct BroadcastArgs {
  static constexpr Signature signature{
      .name = "BROADCAST_ARGS", .builtin = Builtin::BroadcastArgs, .min_inputs = 2};

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    if (stays_unknown(planner, 0) || stays_unknown(planner, 1)) return add_step(planner);
    Result<Shape> shape = shape_input(planner, 0);
    WINDROW_TRY(shape);
    const Result<Shape> other = shape_input(planner, 1);
    WINDROW_TRY(other);
    const DataType type = planner.input(0).type;
    WINDROW_TRY(Status{expect_type(Subject::Input, planner.input(1).type, type).in_slot(1)});
    shape = broadcast_shapes(*shape, *other);
    WINDROW_TRY(shape);
    return planner.set_output(
        planner.constant({type, {shape->rank()}}, [&](Index axis) { return (*shape)[axis]; }));
  }

 private:
  struct Ranks {
    Index of[2];
  };

  template <typename T>
  static void run(const Call& call) noexcept {
    const auto& ranks = call.parameters<Ranks>().of;
    const Index rank = detail::max_of(ranks[0], ranks[1]);
    for (Index axis = 0; axis < rank; ++axis) {
      T& result = call.out<T>()[axis] = 1;
      for (const Index slot : {0, 1}) {
        const Index own = axis - (rank - ranks[slot]);
        const T extent = own < 0 ? 1 : call.in<T>(slot)[own];
        if (extent < 0 || (extent != 1 && result != 1 && extent != result))
          return call.fail(Status{Error::NotBroadcastable}
                               .about(Subject::Input, slot)
                               .on_axis(own)
                               .expecting(result, extent));
        if (extent != 1) result = extent;
      }
    }
  }

  static constexpr Status add_step(Planner& planner) noexcept {
    using namespace detail;
    const Values inputs = planner.dense_inputs();
    const DataType type = inputs[0].type;
    WINDROW_TRY(expect_indices(planner, 0));
    WINDROW_TRY(Status{expect_type(Subject::Input, inputs[1].type, type).in_slot(1)});
    for (const Index slot : {0, 1}) WINDROW_TRY(expect_rank(planner, slot, 1));
    const Ranks ranks{{inputs[0].size(), inputs[1].size()}};
    const Value output = planner.allocate({type, {max_of(ranks.of[0], ranks.of[1])}});
    planner.add_step(type == DataType::Int32 ? run<std::int32_t> : run<std::int64_t>, ranks, inputs,
                     output, {.can_fail = true});
    return planner.set_output(output);
  }
};

/// FILL, and Arm NN's Fill. Its inputs are the shape and the value.
struct Fill {
  using Descriptor = FillDescriptor;
  static constexpr Signature signature{
      .name = "FILL", .builtin = Builtin::Fill, .layers = {ArmnnLayer::Fill}, .max_inputs = 2};

  static constexpr Status parse(NodeReader& node) noexcept {
    WINDROW_TRY(node.expect_inputs(node.is_armnn() ? 1 : 2));
    return node.store(
        Descriptor{node.is_armnn() ? node.options().get<float>(detail::armnn::fill::value) : 0});
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    const Result<Shape> shape = detail::shape_input(planner, 0);
    WINDROW_TRY(shape);
    const Result<Value> value =
        planner.input_count() > 1 ? detail::scalar_input(planner, 1, planner.declared_output().type)
                                  : described_value(planner);
    WINDROW_TRY(value);
    return detail::set_broadcast_output(planner, *value, *shape);
  }

 private:
  static constexpr Result<Value> described_value(Planner& planner) noexcept {
    using namespace detail;
    const float real = planner.descriptor<Descriptor>().value;
    const TensorInfo& result = planner.declared_output();
    if (result.type != DataType::Int32)
      return planner.convert(planner.constant({}, [&](Index) { return real; }), result);
    if (!is_between(real, -0x1p31F, 0x1.fffffep30F))
      return Status{Error::OutOfRange, Subject::Options};
    return stored_scalar(planner, result.type, static_cast<std::int32_t>(real));
  }
};

/// ZEROS_LIKE: zero bytes, whatever the zero point is.
struct ZerosLike {
  static constexpr Signature signature{.name = "ZEROS_LIKE", .builtin = Builtin::ZerosLike};

  static constexpr Status prepare(Planner& planner) noexcept {
    using namespace detail;
    const Value& input = planner.input(0);
    return set_broadcast_output(planner, stored_scalar(planner, input.type, 0), input.shape());
  }
};

}  // namespace ops
}  // namespace windrow
