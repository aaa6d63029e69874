/// \file
/// EMBEDDING_LOOKUP: rows of a table. A quantised table stays so, and only the rows that are picked
/// become floats.
#pragma once

#include <windrow/ops/gather/gather.hpp>

namespace windrow::detail {

/// Picks rows of an int8, uint8 or int4 table, and dequantises them.
struct RealRows {
  Index count;
  Index index_width;
  Index rows;
  Index length;
  Index type;         ///< A `DataType`, as wide as its neighbours so that there is no padding.
  Index scale_count;  ///< 0 if `quantization` has the one scale.
  Index scale_run;    ///< How many elements in turn share one.
  Quantization quantization;

  /// The inputs are the indices, the table and the scales.
  static void run(const Call& call) noexcept {
    const auto& plan = call.parameters<RealRows>();
    auto* to = call.out<float>();
    for (Index i = 0; i < plan.count; ++i) {
      const std::int64_t row = index_at(call.inputs[0], plan.index_width, i);
      if (row < 0 || row >= plan.rows) return call.fail(index_out_of_range(0, plan.rows, row));
      Index at = static_cast<Index>(row) * plan.length;
      for (const Index end = at + plan.length; at < end;) {
        const float scale =
            plan.scale_count == 0
                ? plan.quantization.scale
                : load<float>(call.inputs[2] + at / plan.scale_run % plan.scale_count * 4);
        for (const Index stop = at + plan.scale_run; at < stop; ++at)
          *to++ = scale * static_cast<float>(plan.stored(call.inputs[1], at) -
                                             plan.quantization.zero_point);
      }
    }
  }

  [[nodiscard]] std::int32_t stored(const Byte* table, Index at) const noexcept {
    if (type == static_cast<Index>(DataType::UInt8)) return table[at];
    if (type == static_cast<Index>(DataType::Int8)) return static_cast<std::int8_t>(table[at]);
    return static_cast<std::int8_t>(table[at / 2] << (at % 2 == 0 ? 4 : 0)) >> 4;
  }
};

WINDROW_COLD constexpr Status plan_real_rows(Planner& planner,
                                             const Planner::ChannelScales& scales) noexcept {
  WINDROW_TRY(expect_indices(planner, 0));
  const Value indices = planner.dense(planner.input(0));
  const Value table = planner.dense(planner.input(1));
  WINDROW_TRY(planner.status());
  if (table.rank() == 0) return Status{Error::RankMismatch, Subject::Weights}.expecting(2, 0);
  const bool has_scales = scales.values.present();
  if (!has_scales)
    WINDROW_TRY(check_quantization<std::int16_t>(table.quantization, Subject::Weights));
  Shape shape = indices.shape();
  append_axes(shape, table.shape(), 1, table.rank());
  const Value result = planner.allocate(shape);
  const RealRows plan{indices.size(),
                      size_of(indices.type),
                      table.extent(0),
                      size_between(table.shape(), 1, table.rank()),
                      static_cast<Index>(table.type),
                      has_scales ? table.extent(scales.axis) : 0,
                      size_between(table.shape(), scales.axis + 1, table.rank()),
                      table.quantization};
  if (result.size() > 0)
    planner.add_step(RealRows::run, plan, {&indices, &table, &scales.values}, result,
                     {.cost_per_unit = result.place.buffer_bytes, .can_fail = true});
  return planner.set_output(result);
}

}  // namespace windrow::detail

namespace windrow::ops {

/// EMBEDDING_LOOKUP. Its inputs are the indices and then the table.
struct EmbeddingLookup {
  static constexpr Signature signature{.name = "EMBEDDING_LOOKUP",
                                       .builtin = Builtin::EmbeddingLookup,
                                       .min_inputs = 2,
                                       .weights_slot = 1};

  static constexpr Status prepare(Planner& planner) noexcept {
    using enum DataType;
    const DataType type = planner.input(1).type;
    const Planner::ChannelScales scales = planner.channel_scales(1);
    if (planner.declared_output().type == Float32 &&
        (type == Int8 || type == UInt8 || type == Int4))
      return detail::plan_real_rows(planner, scales);
    if (type == Int4) return Status{Error::UnsupportedType, Subject::Weights}.given(type);
    if (scales.values.present()) return Status{Error::Unsupported, Subject::PerChannelScales};
    return detail::plan_gather(planner, 1, 0, {});
  }
};

}  // namespace windrow::ops
