/// \file
/// The slots of the .armnn tables that windrow reads and writes.
#pragma once

#include <cstdint>

namespace windrow::detail::armnn {

namespace graph {
inline constexpr int layers = 0, input_ids = 1, output_ids = 2, feature_versions = 3;
}
namespace feature_versions {
inline constexpr int binding_ids = 0, weights_layout = 1, constants_as_inputs = 2;
}
namespace any_layer {
inline constexpr int tag = 0, layer = 1;
}
namespace layer {
inline constexpr int base = 0, descriptor = 1, constant = 1, weights = 2, biases = 3;
}
namespace bindable {
inline constexpr int base = 0, binding_id = 1;
}
namespace layer_base {
inline constexpr int index = 0, name = 1, type = 2, input_slots = 3, output_slots = 4;
}
namespace input_slot {
inline constexpr int index = 0, connection = 1, is_overridden = 2, overridden_info = 3;
}
namespace output_slot {
inline constexpr int index = 0, info = 1;
}
namespace tensor_info {
inline constexpr int dimensions = 0, type = 1, scale = 2, offset = 3, scales = 4, scales_axis = 5;
inline constexpr int dimensionality = 6, specificity = 7;
}  // namespace tensor_info
namespace const_tensor {
inline constexpr int info = 0, payload_tag = 1, payload = 2;
}

/// The struct in `input_slot::connection`.
struct Connection {
  std::uint32_t source_layer;  ///< A `layer_base::index`, which is not a position in `layers`.
  std::uint32_t output_slot;
};

}  // namespace windrow::detail::armnn
