/// \file
/// The list of cases.
#include "case.hpp"

namespace bench {
namespace {

using enum Pattern;
using enum Type;

constexpr Case quantized(std::string_view name, Type type, Scale a, Scale b, Scale out) {
  return {
      .name = name, .pattern = AddQuantized, .type = type, .columns = 16384, .scales = {a, b, out}};
}

// Name, pattern, type, rows, columns, and where they matter: width, begin, step, skew.
constexpr Case baseline[]{
    {"add f32, 48", Add, F32, 1, 48},
    {"add f32, 2,048", Add, F32, 1, 2048},
    {"add f32, 32,768", Add, F32, 1, 32768},
    {"add f32, 16 Mi", Add, F32, 1, 16 << 20},
    {"add f32, [96,96,3] + [3]", AddRow, F32, Index{96} * 96, 3},
    {"add u8, saturating, 8,192", AddSaturated, U8, 1, 8192},
    quantized("add int8, quantised, 16,384", I8, {0.0213F, -7}, {0.0347F, 12}, {0.0471F, 3}),
    {"slice f32, [64,256] by [:, ::2]", Slice, F32, 64, 128, 256, 0, 2},
    {"slice f32, crop 48 x 200", Slice, F32, 48, 200, 256, 28},
    {"slice u8, [224,224,3] by [..., 1]", Slice, U8, Index{224} * 224, 1, 3, 1},
    {"frame_mix f32", Mix, F32, 32, 40, 80},
};

constexpr Case further[]{
    {"frame_mix f32, static shapes", MixStatic, F32, 32, 40, 80},
    {"add u8, 8,192", Add, U8, 1, 8192},
    {"add i8, saturating, 8,192", AddSaturated, I8, 1, 8192},
    {"add i16, 4,096", Add, I16, 1, 4096},
    {"add i16, saturating, 4,096", AddSaturated, I16, 1, 4096},
    {"add i32, 2,048", Add, I32, 1, 2048},
    {"add i32, saturating, 2,048", AddSaturated, I32, 1, 2048},
    {"add i64, 1,024", Add, I64, 1, 1024},
    {"add u8 + u8 to i16, 4,096", AddWidened, I16, 1, 4096},
    quantized("add uint8, quantised", U8, {0.0213F, 121}, {0.0347F, 140}, {0.0471F, 131}),
    quantized("add int16, quantised", I16, {0.00021F, 0}, {0.00034F, 0}, {0.00047F, 0}),
    quantized("add int8, scales 1 : 1 : 2 (ties)", I8, {0.02F, -7}, {0.02F, 12}, {0.04F, 3}),
    quantized("add int8, scales 100 : 0.01 : 1", I8, {2.03F, -7}, {0.00021F, 12}, {0.0197F, 3}),
    {"add f32, 2,047, misaligned", Add, F32, 1, 2047, 2047, 0, 1, 1},
    {"add f32, [4096] + scalar", AddScalar, F32, 1, 4096},
    {"add f32, [64,64] + [64]", AddRow, F32, 64, 64},
    {"add f32, [1024,7] + [7]", AddRow, F32, 1024, 7},
    {"add f32, [64,256] + [64,1]", AddColumn, F32, 64, 256},
    {"add f32, [64,256] + reversed", AddReversed, F32, 64, 256},
    {"add f32, padded rows of 3", AddCropped, F32, 1024, 3, 4},
    {"add f32, padded rows of 7", AddCropped, F32, 512, 7, 8},
    {"add f32, padded rows of 33", AddCropped, F32, 128, 33, 40},
    {"slice f32, [64,256] by [:, ::-1]", Slice, F32, 64, 256, 256, 255, -1},
    {"slice u8, [64,1024] by [:, ::-1]", Slice, U8, 64, 1024, 1024, 1023, -1},
    {"slice u8, [64,1024] by [:, ::4]", Slice, U8, 64, 256, 1024, 0, 4},
    {"slice f32, rows of 3", Slice, F32, 1024, 3, 4},
    {"slice f32, rows of 7", Slice, F32, 512, 7, 8},
    {"slice f32, rows of 33", Slice, F32, 128, 33, 40},
    {"reshape f32, of a crop 96 x 24", Flatten, F32, 96, 24, 32, 4},
    {"reshape f32, of a transposed 96 x 100", Transpose, F32, 96, 100},
};

}  // namespace

std::span<const Case> baseline_cases() { return baseline; }
std::span<const Case> further_cases() { return further; }

}  // namespace bench
