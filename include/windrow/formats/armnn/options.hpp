/// \file
/// The slots of the descriptors of Arm NN's layers.
#pragma once

namespace windrow::detail::armnn {

/// Their meaning depends on the function.
namespace activation {
inline constexpr int a = 1, b = 2;
}
/// Both convolutions.
namespace conv_2d {
inline constexpr int left = 0, right = 1, top = 2, bottom = 3, stride_x = 4, stride_y = 5;
inline constexpr int dilation_x = 6, dilation_y = 7, has_bias = 8, layout = 9;
}  // namespace conv_2d
namespace transpose_conv {
inline constexpr int left = 0, right = 1, top = 2, bottom = 3, stride_x = 4, stride_y = 5;
inline constexpr int has_bias = 6, layout = 7;
}  // namespace transpose_conv
namespace batch_matmul {
inline constexpr int transposes_x = 0, transposes_y = 1, adjoint_x = 2, adjoint_y = 3;
inline constexpr int layout_x = 4, layout_y = 5;
}  // namespace batch_matmul
namespace pool_2d {
inline constexpr int left = 1, right = 2, top = 3, bottom = 4, width = 5, height = 6;
inline constexpr int stride_x = 7, stride_y = 8, rounding = 9, padding_method = 10, layout = 11;
}  // namespace pool_2d
namespace fully_connected {
inline constexpr int has_bias = 0, transposes_weights = 1;
}
namespace softmax {
inline constexpr int beta = 0, axis = 1;
}
namespace concatenation {
inline constexpr int axis = 0, origins = 3;
inline constexpr int coordinates = 0;  // Of an origin.
}  // namespace concatenation
namespace stack {
inline constexpr int axis = 0, count = 1;
}
namespace pad {
inline constexpr int amounts = 0, value = 1, mode = 2;
}
/// The origins are a concatenation's descriptor, and each shape is a table like an origin.
namespace splitter {
inline constexpr int origins = 0, shapes = 1;
}
namespace gather {
inline constexpr int axis = 0;
}
namespace fill {
inline constexpr int value = 0;
}
namespace tile {
inline constexpr int counts = 0;
}
/// SpaceToDepth and DepthToSpace.
namespace depth_block {
inline constexpr int size = 0, layout = 1;
}
/// SpaceToBatchNd and BatchToSpaceNd.
namespace batch_block {
inline constexpr int block = 0, amounts = 1, layout = 2;
}
struct ResizeSlots {
  int height, width, layout, corners;
};
inline constexpr ResizeSlots resize{0, 1, 3, 4}, resize_bilinear{1, 0, 2, 3};
namespace reshape {
inline constexpr int shape = 0;
}
namespace transpose {
inline constexpr int order = 0;
}
namespace reduce {
inline constexpr int keep_axes = 0, axes = 1;
}
namespace arg_min_max {
inline constexpr int axis = 1;
}
namespace l2_normalization {
inline constexpr int layout = 0, epsilon = 1;
}
namespace mean {
inline constexpr int axes = 0, keep_axes = 1;
}
namespace slice {
inline constexpr int begin = 0, size = 1;
}
namespace strided_slice {
inline constexpr int begin = 0, layout = 8;  // Between: end, stride and the five masks.
}

}  // namespace windrow::detail::armnn
