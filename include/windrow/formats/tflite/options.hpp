/// \file
/// The builtin options of .tflite and .circle operators: each table's union tag, and its slots.
#pragma once

#include <cstdint>

namespace windrow::detail::tflite {

namespace tag {
inline constexpr std::uint8_t resize_bilinear = 15, space_to_depth = 19, gather = 23, one_hot = 61;
inline constexpr std::uint8_t unpack = 64, resize_nearest = 74, mirror_pad = 77,
                              depth_to_space = 94;
inline constexpr std::uint8_t conv_2d = 1, depthwise_conv_2d = 2, pool_2d = 5, fully_connected = 8;
inline constexpr std::uint8_t transpose_conv = 49, batch_matmul = 101;
inline constexpr std::uint8_t svdf = 6, lstm = 71, if_else = 92, while_loop = 93, call_once = 103;
inline constexpr std::uint8_t var_handle = 111;
inline constexpr std::uint8_t softmax = 9, concatenation = 10, add = 11, reshape = 17, mul = 21;
inline constexpr std::uint8_t reducer = 27, sub = 28, div = 29, squeeze = 30, strided_slice = 32;
inline constexpr std::uint8_t l2_normalization = 12, cumsum = 102, gelu = 116;
inline constexpr std::uint8_t pack = 59, leaky_relu = 75;
}  // namespace tag

/// ADD, SUB, MUL and DIV.
namespace arithmetic {
inline constexpr int activation = 0, power_of_two_int16 = 1;
}
/// Both convolutions and the pools start with these.
namespace window {
inline constexpr int padding = 0, stride_x = 1, stride_y = 2;
}
/// In both, the dilations along x and y follow the activation, and then the type of the bias.
namespace conv_2d {
inline constexpr int activation = 3, depthwise_activation = 4;
}
namespace pool_2d {
inline constexpr int width = 3, height = 4, activation = 5;
}
namespace fully_connected {
inline constexpr int activation = 0, weights_format = 1, keep_axes = 2, asymmetric = 3;
inline constexpr int bias_type = 4;
}  // namespace fully_connected
namespace transpose_conv {
inline constexpr int activation = 3, bias_type = 4;
}
namespace batch_matmul {
inline constexpr int adj_x = 0, adj_y = 1, asymmetric = 2;
}
namespace svdf {
inline constexpr int rank = 0, activation = 1;
}
namespace lstm {
inline constexpr int activation = 0, cell_clip = 1, time_major = 3, asymmetric = 4, diagonal = 5;
}
namespace if_else {
inline constexpr int then_branch = 0, else_branch = 1;
}
namespace while_loop {
inline constexpr int condition = 0, body = 1;
}
namespace call_once {
inline constexpr int start = 0;
}
namespace var_handle {
inline constexpr int container = 0, name = 1;
}
namespace softmax {
inline constexpr int beta = 0;
}
namespace gelu {
inline constexpr int approximate = 0;
}
namespace cumsum {
inline constexpr int exclusive = 0, reverse = 1;
}
namespace leaky_relu {
inline constexpr int alpha = 0;
}
namespace concatenation {
inline constexpr int axis = 0, activation = 1;
}
/// PACK and UNPACK.
namespace pack {
inline constexpr int count = 0, axis = 1;
}
namespace gather {
inline constexpr int axis = 0, batch_axes = 1;
}
namespace one_hot {
inline constexpr int axis = 0;
}
namespace mirror_pad {
inline constexpr int mode = 0;
}
/// SPACE_TO_DEPTH and DEPTH_TO_SPACE.
namespace depth_block {
inline constexpr int size = 0;
}
namespace resize {
inline constexpr int bilinear_corners = 2, nearest_corners = 0;
}
namespace reshape {
inline constexpr int shape = 0;
}
namespace squeeze {
inline constexpr int axes = 0;
}
namespace reducer {
inline constexpr int keep_axes = 0;
}
namespace strided_slice {
inline constexpr int begin_mask = 0,
                     offset = 5;  // Between: the end, ellipsis, new and shrink masks.
}

}  // namespace windrow::detail::tflite
