/// \file
/// Element types as run-time values, and the way between them and C++ types.
#pragma once

#include <type_traits>
#include <windrow/core/config.hpp>

namespace windrow {

/// How an element is stored. Whether an integer is quantised is told by its `Quantization`.
/// Later releases may add values, so keep a `default` in a switch.
enum class DataType : std::uint8_t {
  Float32,
  Float16,
  Int8,
  UInt8,
  Int16,
  Int32,
  Int64,
  Bool,
  UInt32,
  UInt64,
  Complex64,  ///< Two floats, the real part first.
  Int4,       ///< Of constants only: two to a byte, the first in the low bits.
  Resource,   ///< A variable's handle, which has no value at run time.
};

/// The bits of an IEEE half-precision number. windrow moves and widens these, and no more.
enum class Float16 : std::uint16_t {};

/// A complex number, laid out as `std::complex<float>` is.
struct Complex64 {
  float real = 0;
  float imag = 0;

  constexpr bool operator==(const Complex64&) const noexcept = default;
};

namespace detail {
inline constexpr std::uint8_t element_sizes[]{4, 2, 1, 1, 2, 4, 8, 1, 4, 8, 8, 1, 1, 1, 1, 1};
}  // namespace detail

/// Bytes in one element.
WINDROW_NOINLINE constexpr Index size_of(DataType type) noexcept {
  return detail::element_sizes[static_cast<unsigned>(type) % sizeof detail::element_sizes];
}

/// NumPy's name for the type.
constexpr const char* name_of(DataType type) noexcept {
  switch (type) {
    case DataType::Float32: return "float32";
    case DataType::Float16: return "float16";
    case DataType::Int8: return "int8";
    case DataType::UInt8: return "uint8";
    case DataType::Int16: return "int16";
    case DataType::Int32: return "int32";
    case DataType::Int64: return "int64";
    case DataType::Bool: return "bool";
    case DataType::UInt32: return "uint32";
    case DataType::UInt64: return "uint64";
    case DataType::Complex64: return "complex64";
    case DataType::Int4: return "int4";
    case DataType::Resource: return "resource";
  }
  return "unknown";
}

namespace detail {

template <typename T>
consteval DataType find_data_type() noexcept {
  if (std::is_same_v<T, float>) return DataType::Float32;
  if (std::is_same_v<T, Float16>) return DataType::Float16;
  if (std::is_same_v<T, Complex64>) return DataType::Complex64;
  if (std::is_same_v<T, bool>) return DataType::Bool;
  if (std::is_same_v<T, std::uint8_t>) return DataType::UInt8;
  // By size, since `int32_t` is `int` on hosts and `long` on Cortex-M.
  if (sizeof(T) <= 2) return sizeof(T) == 1 ? DataType::Int8 : DataType::Int16;
  if (std::is_unsigned_v<T>) return sizeof(T) == 4 ? DataType::UInt32 : DataType::UInt64;
  return sizeof(T) == 4 ? DataType::Int32 : DataType::Int64;
}

template <typename T, typename... Candidates>
concept OneOf = (std::is_same_v<T, Candidates> || ...);

}  // namespace detail

/// A C++ type, const or not, that has a `DataType`.
template <typename T>
concept Element = detail::OneOf < std::remove_const_t<T>,
float, Float16, bool, unsigned char, signed char, short, int, long, long long, unsigned,
    unsigned long, unsigned long long, Complex64 > ;

/// An element that plain arithmetic takes: any built-in number or `bool`, const or not.
template <typename T>
concept Arithmetic = std::is_arithmetic_v<T>;

/// The `DataType` of a C++ type.
template <Element T>
inline constexpr DataType data_type_of = detail::find_data_type<std::remove_const_t<T>>();

namespace detail {

template <DataType type>
consteval auto element_of() noexcept {
  if constexpr (type == DataType::Float32) return float{};
  if constexpr (type == DataType::Float16) return Float16{};
  if constexpr (type == DataType::Int8) return std::int8_t{};
  if constexpr (type == DataType::UInt8) return std::uint8_t{};
  if constexpr (type == DataType::Int16) return std::int16_t{};
  if constexpr (type == DataType::Int32) return std::int32_t{};
  if constexpr (type == DataType::Int64) return std::int64_t{};
  if constexpr (type == DataType::Bool) return bool{};
  if constexpr (type == DataType::UInt32) return std::uint32_t{};
  if constexpr (type == DataType::UInt64) return std::uint64_t{};
  if constexpr (type == DataType::Complex64) return Complex64{};
}

/// Exact, subnormals, infinities and NaN included.
constexpr float widen(Float16 half) noexcept {
  const auto bits = static_cast<std::uint32_t>(half);
  const std::uint32_t sign = (bits & 0x8000) << 16;
  const std::uint32_t rest = bits & 0x7FFF;
  if (rest >= 0x7C00) return std::bit_cast<float>(sign | 0x7F800000 | rest << 13);
  if (rest >= 0x0400) return std::bit_cast<float>(sign | ((rest << 13) + (112U << 23)));
  const float subnormal = static_cast<float>(rest) * 0x1p-24F;
  return std::bit_cast<float>(sign | std::bit_cast<std::uint32_t>(subnormal));
}

}  // namespace detail

/// The C++ type of a `DataType`.
template <DataType type>
using ElementOf = decltype(detail::element_of<type>());

/// Calls `visitor` with a zero of the C++ type that `type` stands for. It knows the eight types up
/// to `Bool`, and takes any other for that: `visit_element` knows them all.
template <typename Visitor>
constexpr auto visit_type(DataType type, const Visitor& visitor) {
  switch (type) {
    case DataType::Float32: return visitor(float{});
    case DataType::Float16: return visitor(Float16{});
    case DataType::Int8: return visitor(std::int8_t{});
    case DataType::UInt8: return visitor(std::uint8_t{});
    case DataType::Int16: return visitor(std::int16_t{});
    case DataType::Int32: return visitor(std::int32_t{});
    case DataType::Int64: return visitor(std::int64_t{});
    default: return visitor(bool{});
  }
}

/// `visit_type` for every `Element`, so a visitor must compile for those that later releases add.
/// int4 and resources, which no C++ type stands for, are visited as bytes.
template <typename Visitor>
constexpr auto visit_element(DataType type, const Visitor& visitor) {
  switch (type) {
    case DataType::UInt32: return visitor(std::uint32_t{});
    case DataType::UInt64: return visitor(std::uint64_t{});
    case DataType::Complex64: return visitor(Complex64{});
    default: return visit_type(type > DataType::Bool ? DataType::UInt8 : type, visitor);
  }
}

}  // namespace windrow
