/// \file
/// The slots of the .tflite tables that windrow reads. .circle shares all but those marked.
#pragma once

namespace windrow::detail::tflite {

namespace model {
inline constexpr int version = 0, operator_codes = 1, subgraphs = 2, buffers = 4, signatures = 7;
inline constexpr int description = 3, metadata_buffers = 5, metadata = 6;
inline constexpr int external_buffer_groups = 8, external_buffers = 9;
}  // namespace model
namespace metadata {
inline constexpr int name = 0, buffer = 1;
}
namespace operator_code {
inline constexpr int narrow_code = 0, custom_code = 1, wide_code = 3;
}
namespace subgraph {
inline constexpr int tensors = 0, inputs = 1, outputs = 2, operators = 3, name = 4;
inline constexpr int circle_data_format = 5, tflite_debug_metadata = 5, circle_debug_metadata = 6;
}  // namespace subgraph
namespace tensor {
inline constexpr int shape = 0, type = 1, buffer = 2, name = 3, quantization = 4, is_variable = 5;
inline constexpr int sparsity = 6, shape_signature = 7, has_rank = 8;
inline constexpr int circle_compression = 10, tflite_external_buffer = 10;
}  // namespace tensor
namespace quantization {
inline constexpr int scale = 2, zero_point = 3, details_type = 4, dimension = 6;
}
namespace sparsity {
inline constexpr int traversal_order = 0, block_map = 1, levels = 2;
}
namespace sparse_level {
inline constexpr int format = 0, size = 1, segments = 2, indices = 4;  // The last two are unions.
}
namespace node {
inline constexpr int opcode_index = 0, inputs = 1, outputs = 2, options = 3, options_offset = 9;
}
namespace buffer {
inline constexpr int data = 0, offset = 1, size = 2;
}
namespace signature {
inline constexpr int inputs = 0, outputs = 1, key = 2, subgraph_index = 4;
}
namespace tensor_map {
inline constexpr int name = 0, tensor_index = 1;
}

}  // namespace windrow::detail::tflite
