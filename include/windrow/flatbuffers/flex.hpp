/// \file
/// Reads FlexBuffers, the form without a schema that custom operators keep their options in: in
/// place, at any alignment, at run time or in the compiler. As with `fb::Reader`, a read that would
/// leave the buffer gives nothing and marks the reader, so ask `ok()` once, at the end.
///
///     flex::Reader reader{node.custom_options()};
///     const auto shift = reader.root()["shift"].get<std::int32_t>(12);
///     if (!reader.ok()) ...
#pragma once

#include <windrow/core/arithmetic.hpp>
#include <windrow/core/bytes.hpp>
#include <windrow/core/name.hpp>

namespace windrow::flex {

class Value;

/// The bytes, and whether any read has left them. Values point at their reader.
class Reader {
 public:
  constexpr explicit Reader(std::span<const Byte> bytes) noexcept
      : data_{bytes.data()}, size_{std::ssize(bytes)} {}

  /// Whether every read so far stayed inside the buffer.
  [[nodiscard]] constexpr bool ok() const noexcept { return !damaged_; }

  /// That of an empty buffer is absent, which is no damage.
  [[nodiscard]] constexpr Value root() noexcept;

 private:
  friend class Value;

  constexpr bool require(bool condition) noexcept { return condition || !(damaged_ = true); }

  constexpr std::uint64_t bits_at(Index at, Index width) noexcept {
    std::uint64_t bits = 0;
    if (require(at >= 0 && width <= size_ - at))
      for (Index i = width; i-- > 0;) bits = bits << 8 | data_[at + i];
    return bits;
  }

  /// Where the distance stored at `at` points, back from itself.
  constexpr Index follow(Index at, Index width) noexcept {
    const std::uint64_t distance = bits_at(at, width);
    if (!require(at >= 0 && distance <= static_cast<std::uint64_t>(at))) return 0;
    return at - static_cast<Index>(distance);
  }

  /// The count that precedes `first`, if so many items of `bytes` fit from there on.
  constexpr Index count_before(Index first, Index width, Index bytes) noexcept {
    const std::uint64_t count = bits_at(first - width, width);
    return require(count <= static_cast<std::uint64_t>((size_ - first) / bytes))
               ? static_cast<Index>(count)
               : 0;
  }

  /// The width that a buffer states, or 1 if there is no such width.
  constexpr Index checked_width(std::uint64_t width) noexcept {
    return require(width <= 8 && std::has_single_bit(width)) ? static_cast<Index>(width) : 1;
  }

  const Byte* data_;
  Index size_;
  bool damaged_ = false;
};

/// A number, a string, a vector or a map. Asking one kind for what only another has gives nothing,
/// and is no damage.
class Value {
 public:
  constexpr Value() noexcept = default;

  /// Whether it is there, and is not null.
  constexpr explicit operator bool() const noexcept { return type_ != Null; }

  /// Any number or bool, as the nearest `T`; a fraction is cut off. Otherwise `fallback`.
  template <typename T>
  requires std::is_integral_v<T> || std::is_same_v<T, float>
  [[nodiscard]] constexpr T get(T fallback = T{}) const noexcept {
    if (type_ != Int && type_ != UInt && type_ != Float) return fallback;
    if constexpr (std::is_same_v<T, float>)
      return real();
    else if constexpr (std::is_same_v<T, bool>)
      return whole() != 0;
    else
      return detail::nearest_value<T>(whole());
  }

  /// The bytes of a string, a key or a blob.
  [[nodiscard]] constexpr Name string() const noexcept {
    Index size = 0;
    if (type_ == String || type_ == Blob) size = reader_->count_before(at_, width_, 1);
    while (type_ == Key && reader_->bits_at(at_ + size, 1) != 0) ++size;
    return size == 0 ? Name{} : Name{reader_->data_ + at_, static_cast<std::size_t>(size)};
  }

  /// How many elements a vector or a map has.
  [[nodiscard]] constexpr Index size() const noexcept {
    if (type_ >= FirstFixed && type_ < Blob) return (type_ - FirstFixed) / 3 + 2;
    if (type_ == Map || type_ == Vector) return reader_->count_before(at_, width_, width_ + 1);
    const bool is_typed = (type_ >= FirstTyped && type_ < FirstFixed) || type_ == Bools;
    return is_typed ? reader_->count_before(at_, width_, width_) : 0;
  }

  /// An element of a vector or a map.
  constexpr Value operator[](Index index) const noexcept {
    const Index count = size();
    if (index < 0 || index >= count) return {};
    const Index slot = at_ + index * width_;
    if (type_ == Map || type_ == Vector)
      return {reader_, slot, width_, reader_->bits_at(at_ + count * width_ + index, 1)};
    // A vector of strings does not say how wide their sizes are, so they are read as keys.
    const int type = type_ == Bools        ? Bool
                     : type_ >= FirstFixed ? Int + (type_ - FirstFixed) % 3
                                           : detail::min_of<int>(Int + (type_ - FirstTyped), Key);
    return {reader_, slot, width_, static_cast<std::uint64_t>(4 * type)};
  }

  /// The name of an element of a map.
  [[nodiscard]] constexpr Name key(Index index) const noexcept { return key_at(index).string(); }

  /// The element of a map that has this name. The names must be sorted, as the format has them.
  constexpr Value operator[](std::string_view name) const noexcept {
    for (Index low = 0, high = type_ == Map ? size() : 0; low < high;) {
      const Index middle = low + (high - low) / 2;
      const int order = key_at(middle).compare(name);
      if (order == 0) return (*this)[middle];
      (order < 0 ? low : high) = order < 0 ? middle + 1 : middle;
    }
    return {};
  }

 private:
  friend class Reader;

  // clang-format off
  enum Type : std::uint8_t {
    Null, Int, UInt, Float, Key, String, IndirectInt, IndirectUInt, IndirectFloat, Map, Vector,
    FirstTyped, FirstFixed = 16, Blob = 25, Bool, Bools = 36
  };
  // clang-format on

  /// `packed` holds the type, over two bits for the width of what the slot points at.
  constexpr Value(Reader* reader, Index slot, Index width, std::uint64_t packed) noexcept
      : reader_{reader}, at_{slot}, width_{width}, type_{static_cast<int>(packed >> 2)} {
    if (type_ == Bool) type_ = UInt;
    if (type_ <= Float) return;
    at_ = reader->follow(slot, width);
    width_ = Index{1} << (packed & 3);
    if (type_ >= IndirectInt && type_ <= IndirectFloat) type_ += Int - IndirectInt;
  }

  [[nodiscard]] constexpr Value key_at(Index index) const noexcept {
    if (type_ != Map || index < 0 || index >= size()) return {};
    const Index keys = reader_->follow(at_ - 3 * width_, width_);
    const Index width = reader_->checked_width(reader_->bits_at(at_ - 2 * width_, width_));
    if (!reader_->require(index < (reader_->size_ - keys) / width)) return {};
    return {reader_, keys + index * width, width, 4 * std::uint64_t{Key}};
  }

  /// As `strcmp`, for a key. It reads no further than `name` is long.
  [[nodiscard]] constexpr int compare(std::string_view name) const noexcept {
    if (type_ != Key) return 1;
    Index at = at_;
    for (const char letter : name)
      if (const auto own = static_cast<int>(reader_->bits_at(at++, 1)); own != Byte(letter))
        return own - Byte(letter);
    return static_cast<int>(reader_->bits_at(at, 1));
  }

  [[nodiscard]] constexpr std::int64_t whole() const noexcept {
    if (type_ == Float) {
      const float value = real();
      return value == value ? static_cast<std::int64_t>(detail::clamp(value, -0x1p62F, 0x1p62F))
                            : 0;
    }
    const std::uint64_t bits = reader_->bits_at(at_, width_);
    if (type_ == UInt) return detail::nearest_value<std::int64_t>(bits);
    const Index spare = 64 - 8 * width_;
    return static_cast<std::int64_t>(bits << spare) >> spare;
  }

  [[nodiscard]] constexpr float real() const noexcept {
    if (type_ != Float) return static_cast<float>(whole());
    const std::uint64_t bits = reader_->bits_at(at_, width_);
    if (!reader_->require(width_ >= 4)) return 0;
    if (width_ == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    constexpr auto most = double(detail::highest<float>);
    return static_cast<float>(detail::clamp(std::bit_cast<double>(bits), -most, most));
  }

  Reader* reader_ = nullptr;
  Index at_ = 0;  // Of a number, or of the first element.
  Index width_ = 1;
  int type_ = Null;
};

constexpr Value Reader::root() noexcept {
  if (size_ == 0) return {};
  const Index width = checked_width(data_[size_ - 1]);
  if (!require(size_ >= width + 2)) return {};
  return {this, size_ - 2 - width, width, data_[size_ - 2]};
}

}  // namespace windrow::flex
