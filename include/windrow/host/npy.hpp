/// \file
/// NumPy's .npy files. Any version, byte order and memory order is read, and converted to the
/// wanted type unless a value would change its meaning.
#pragma once

#include <cmath>
#include <cstdio>
#include <vector>
#include <windrow/host/file.hpp>
#include <windrow/host/npy_header.hpp>

namespace windrow {

/// A dense row-major tensor that owns its elements.
struct Array {
  DataType type = DataType::Float32;
  Shape shape;
  std::vector<Byte> bytes;
};

namespace detail {

/// One element of any NumPy number type, without loss.
struct NpyNumber {
  bool is_integer;
  bool negative;
  std::uint64_t magnitude;  ///< Of an integer.
  double real;              ///< For an integer, the nearest double.

  static NpyNumber read(const Byte* at, NpyType type) noexcept {
    std::uint64_t bits = 0;
    for (Index i = 0; i < type.size; ++i)
      bits = bits << 8 | at[type.big_endian ? i : type.size - 1 - i];
    if (type.kind == 'f') {
      const double real = type.size == 8   ? std::bit_cast<double>(bits)
                          : type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                           : widen(static_cast<Float16>(bits));
      return {false, real < 0, 0, real};
    }
    const std::uint64_t sign = std::uint64_t{1} << (8 * type.size - 1);
    const bool negative = type.kind == 'i' && (bits & sign) != 0;
    const std::uint64_t size = type.kind == 'b' ? bits != 0 : negative ? 2 * sign - bits : bits;
    return {true, negative, size, static_cast<double>(size) * (negative ? -1 : 1)};
  }

  [[nodiscard]] std::string text() const {
    if (is_integer) return (negative ? "-" : "") + std::to_string(magnitude);
    char digits[32];
    std::snprintf(digits, sizeof digits, "%.9g", real);
    return digits;
  }
};

/// The nearest half, for a `value` that does not overflow it.
inline Float16 narrow_to_half(double value) noexcept {
  if (std::isnan(value)) return Float16{0x7E00};
  const int sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return static_cast<Float16>(sign | 0x7C00);
  const int exponent = std::ilogb(max_of(std::fabs(value), 0x1p-14));
  const auto steps = static_cast<int>(std::nearbyint(std::ldexp(std::fabs(value), 10 - exponent)));
  return static_cast<Float16>(sign | (((exponent + 14) << 10) + steps));
}

/// Each `convert` returns why the number cannot be stored, or null. Floats may round to a narrower
/// float, since they are measurements; integers are counts, and must stay exact.
template <OneOf<float, Float16> T>
const char* convert(const NpyNumber& number, T& result) noexcept {
  constexpr bool half = std::is_same_v<T, Float16>;
  constexpr double overflow = half ? 0x1.ffep15 : 0x1.ffffffp127;
  if (std::isfinite(number.real) && std::fabs(number.real) >= overflow)
    return "is out of range for";
  const auto significant =
      64 - std::countl_zero(number.magnitude) - std::countr_zero(number.magnitude);
  if (significant > (half ? 11 : 24)) return "does not fit exactly in";
  if constexpr (half)
    result = narrow_to_half(number.real);
  else
    result = static_cast<float>(number.real);
  return nullptr;
}

template <std::integral T>
const char* convert(NpyNumber number, T& result) noexcept {
  if (!number.is_integer) {
    if (std::trunc(number.real) != number.real) return "is not a whole number, as needed for";
    if (std::fabs(number.real) >= 0x1p64) return "is out of range for";
    number.magnitude = static_cast<std::uint64_t>(std::fabs(number.real));
  }
  const auto most = static_cast<std::uint64_t>(highest<T>);
  if (number.magnitude > (!number.negative ? most : std::is_signed_v<T> ? most + 1 : 0))
    return "is out of range for";
  result = static_cast<T>(number.negative ? 0 - number.magnitude : number.magnitude);
  return nullptr;
}

/// Where the element at a row-major position lies in a Fortran-order file.
inline Index fortran_position(const Shape& shape, Index position) noexcept {
  Index offset = 0;
  for (Index axis = shape.rank(); axis-- > 0; position /= shape[axis])
    offset = offset * shape[axis] + position % shape[axis];
  return offset;
}

/// Writes a `T` every `step` bytes. Of complex numbers it takes the real `part`, 0, or the other.
template <typename T>
Failure convert_elements(const NpyHeader& header, Byte* to, std::size_t step = sizeof(T),
                         Index part = 0) {
  NpyType stored = header.type;
  if (stored.kind == 'c') stored = {'f', stored.size / 2, stored.big_endian};
  for (Index i = 0, size = header.shape.size(); i < size; ++i) {
    const Index from = header.fortran_order ? fortran_position(header.shape, i) : i;
    const auto number =
        NpyNumber::read(header.data.data() + from * header.type.size + part * stored.size, stored);
    T value{};
    if (const char* fault = convert(number, value))
      return {Error::OutOfRange, "the " + header.type.name() + " value " + number.text() +
                                     " (element " + std::to_string(i) + ") " + fault + " " +
                                     name_of(data_type_of<T>)};
    store(to + static_cast<std::size_t>(i) * step, value);
  }
  return {};
}

/// `to` must hold zeros, which are the imaginary parts of real numbers.
inline Failure convert_to_complex(const NpyHeader& header, Byte* to) {
  WINDROW_TRY(convert_elements<float>(header, to, sizeof(Complex64)));
  if (header.type.kind != 'c' || header.shape.size() == 0) return {};
  return convert_elements<float>(header, to + sizeof(float), sizeof(Complex64), 1);
}

inline Result<Array, Failure> decode_elements(const NpyHeader& header, DataType type) {
  if (header.type.kind == 'c' && type != DataType::Complex64)
    return Failure{Error::UnsupportedType,
                   std::string{"holds complex numbers, not "} + name_of(type)};
  Array array{type, header.shape, {}};
  if (header.type == npy_type(type) && !header.fortran_order && type != DataType::Bool) {
    array.bytes.assign(header.data.begin(), header.data.end());
    return array;
  }
  array.bytes.resize(static_cast<std::size_t>(array.shape.size() * size_of(type)));
  WINDROW_TRY(visit_element(type, [&]<typename T>(T) {
    if constexpr (std::is_same_v<T, Complex64>)
      return convert_to_complex(header, array.bytes.data());
    else
      return convert_elements<T>(header, array.bytes.data());
  }));
  return array;
}

}  // namespace detail

/// The array in the bytes of a .npy file, with elements of `type`.
inline Result<Array, Failure> decode_npy(std::span<const Byte> file, DataType type) {
  const auto header = detail::parse_npy_header(file);
  WINDROW_TRY(header);
  return detail::decode_elements(*header, type);
}

/// The bytes that `numpy.save` would write for dense `elements`: little-endian, in C order.
inline std::vector<Byte> encode_npy(DataType element_type, const Shape& shape,
                                    const void* elements) {
  const detail::NpyType type = detail::npy_type(element_type);
  std::string header = std::string{"{'descr': '"} + (type.size == 1 ? '|' : '<') + type.kind +
                       std::to_string(type.size) + "', 'fortran_order': False, 'shape': (";
  for (Index axis = 0; axis < shape.rank(); ++axis)
    header.append(axis == 0 ? "" : ", ") += std::to_string(shape[axis]);
  header += shape.rank() == 1 ? ",), }" : "), }";

  constexpr std::size_t prefix = 10;
  std::vector<Byte> file(detail::round_up<std::size_t>(prefix + header.size() + 1, 64), ' ');
  detail::npy_magic.copy(reinterpret_cast<char*>(file.data()), detail::npy_magic.size());
  detail::store(&file[6], std::uint16_t{1});  // Version 1.0.
  detail::store(&file[8], static_cast<std::uint16_t>(file.size() - prefix));
  header.copy(reinterpret_cast<char*>(&file[prefix]), header.size());
  file.back() = '\n';
  const auto* const bytes = static_cast<const Byte*>(elements);
  file.insert(file.end(), bytes, bytes + shape.size() * type.size);
  return file;
}

/// `decode_npy` of a file.
inline Result<Array, Failure> read_npy(const std::filesystem::path& path, DataType type) {
  const auto file = read_file(path);
  WINDROW_TRY(file);
  auto array = decode_npy(*file, type);
  if (!array) return detail::in_file(path, array.status());
  return array;
}

/// Writes what `encode_npy` gives, as `write_file` does.
inline Failure write_npy(const std::filesystem::path& path, DataType type, const Shape& shape,
                         const void* elements) {
  return write_file(path, encode_npy(type, shape, elements));
}

}  // namespace windrow
