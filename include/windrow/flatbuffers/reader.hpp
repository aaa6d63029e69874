/// \file
/// Reads FlatBuffers of any schema in place, at any alignment, at run time or in the compiler.
///
/// Every read is checked. One that would leave the buffer gives the default (a zero, an absent
/// table, an empty vector) and marks the `Reader` as damaged, so read what you need and then ask
/// `ok()` once. That costs a fifth of the compiler's step budget that a `Result` a read would.
///
///     fb::Reader reader{bytes};
///     const float speed = reader.root().table(2).get<float>(0, 1.0F);
///     if (!reader.ok()) ...
#pragma once

#include <windrow/core/bytes.hpp>
#include <windrow/core/name.hpp>
#include <windrow/core/standard.hpp>

namespace windrow::fb {

class Table;

/// The bytes, and whether any read has left them. Tables and vectors point at their reader.
class Reader {
 public:
  /// FlatBuffers offsets reach 2 GiB; bytes past that are not part of the buffer.
  constexpr explicit Reader(std::span<const Byte> bytes) noexcept
      : data_{bytes.data()},
        size_{static_cast<std::uint32_t>(bytes.size() < reach ? bytes.size() : reach)} {}

  /// For a buffer that starts with its own size.
  static constexpr Reader size_prefixed(std::span<const Byte> bytes) noexcept {
    const bool fits =
        bytes.size() >= 4 && detail::load<std::uint32_t>(bytes.data()) <= bytes.size() - 4;
    Reader reader{fits ? bytes.subspan(4, detail::load<std::uint32_t>(bytes.data()))
                       : std::span<const Byte>{}};
    reader.damaged_ = !fits;
    return reader;
  }

  /// Whether every read so far stayed inside the buffer.
  [[nodiscard]] constexpr bool ok() const noexcept { return !damaged_; }

  /// Whether the four-letter file identifier is this one.
  [[nodiscard]] constexpr bool has_identifier(std::string_view identifier) const noexcept {
    return size_ >= 8 && Name{data_ + 4, 4} == identifier;
  }

  [[nodiscard]] constexpr Table root() noexcept;

  /// The table that has this `Table::position`.
  [[nodiscard]] constexpr Table table_at(std::uint32_t position) noexcept;

 private:
  friend class Table;
  template <typename T>
  friend class Vector;

  static constexpr std::size_t reach = 0x7FFFFFFF;

  constexpr bool require(bool condition) noexcept { return condition || !(damaged_ = true); }

  constexpr bool holds(std::uint32_t at, std::uint32_t bytes) noexcept {
    return require(at <= size_ && bytes <= size_ - at);
  }

  /// Where the offset stored at `at` points. 0, which nothing can point at, stands for absent.
  constexpr std::uint32_t follow(std::uint32_t at) noexcept {
    if (!holds(at, 4)) return 0;
    const auto distance = detail::load<std::uint32_t>(data_ + at);
    return require(distance != 0 && distance < size_ - at) ? at + distance : 0;
  }

  /// The length of the vector at `at`, or -1 if it does not fit.
  constexpr Index count_at(std::uint32_t at, std::uint32_t width) noexcept {
    if (!holds(at, 4)) return -1;
    const auto count = detail::load<std::uint32_t>(data_ + at);
    return require(count <= (size_ - at - 4) / width) ? static_cast<Index>(count) : -1;
  }

  const Byte* data_;
  std::uint32_t size_;
  bool damaged_ = false;
};

/// A vector of scalars, of structs (given as padding-free C++ structs), of `Table`s or of `Name`s.
template <typename T>
class Vector {
 public:
  /// Enough for a range-for.
  struct Iterator {
    const Vector* vector;
    Index index;

    constexpr T operator*() const noexcept { return (*vector)[index]; }
    constexpr void operator++() noexcept { ++index; }
    constexpr bool operator==(const Iterator&) const noexcept = default;
  };

  constexpr Vector() noexcept = default;

  [[nodiscard]] constexpr Index size() const noexcept { return size_; }
  [[nodiscard]] constexpr bool empty() const noexcept { return size_ == 0; }
  /// Whether the field was there, even with no elements.
  constexpr explicit operator bool() const noexcept { return first_ != 0; }
  [[nodiscard]] constexpr Iterator begin() const noexcept { return {this, 0}; }
  [[nodiscard]] constexpr Iterator end() const noexcept { return {this, size_}; }

  /// The elements as they are stored, at no particular alignment.
  [[nodiscard]] constexpr std::span<const Byte> bytes() const noexcept {
    if (first_ == 0) return {};
    return {reader_->data_ + first_, static_cast<std::size_t>(size_) * width};
  }

  /// An index out of range gives the default, and counts as damage.
  constexpr T operator[](Index index) const noexcept {
    if (index < 0 || index >= size_) {
      if (reader_ != nullptr) reader_->damaged_ = true;
      return T{};
    }
    const std::uint32_t at = first_ + static_cast<std::uint32_t>(index) * width;
    if constexpr (std::is_same_v<T, Table>)
      return T{reader_, reader_->follow(at)};
    else if constexpr (std::is_same_v<T, Name>)
      return Vector<Byte>{reader_, reader_->follow(at)}.as_name();
    else if constexpr (std::is_same_v<T, bool>)
      return reader_->data_[at] != 0;
    else
      return detail::load<T>(reader_->data_ + at);
  }

 private:
  friend class Table;
  template <typename Other>
  friend class Vector;

  static constexpr std::uint32_t width =
      std::is_same_v<T, Table> || std::is_same_v<T, Name> ? 4 : sizeof(T);

  constexpr Vector(Reader* reader, std::uint32_t at) noexcept : reader_{reader} {
    const Index count = at == 0 ? -1 : reader->count_at(at, width);
    if (count < 0) return;
    first_ = at + 4;
    size_ = count;
  }

  [[nodiscard]] constexpr Name as_name() const noexcept {
    return first_ == 0 ? Name{} : Name{reader_->data_ + first_, static_cast<std::size_t>(size_)};
  }

  Reader* reader_ = nullptr;
  std::uint32_t first_ = 0;
  Index size_ = 0;
};

/// A table, whose fields go by slot: their position in the schema, from 0. A union takes two
/// slots, its tag and then its table. All fields of an absent table are absent.
class Table {
 public:
  constexpr Table() noexcept = default;

  /// Whether the table is there.
  constexpr explicit operator bool() const noexcept { return at_ != 0; }

  /// Where it lies in the buffer, or 0.
  [[nodiscard]] constexpr std::uint32_t position() const noexcept { return at_; }

  [[nodiscard]] constexpr bool has(int slot) const noexcept { return locate(slot, 0) != 0; }

  /// \cond
  // For editing a buffer: where a field lies, and what it points at. 0 if it is absent.
  [[nodiscard]] constexpr std::uint32_t position_of(int slot) const noexcept {
    return locate(slot, 0);
  }
  [[nodiscard]] constexpr std::uint32_t target_of(int slot) const noexcept { return target(slot); }
  [[nodiscard]] constexpr int slot_count() const noexcept { return static_cast<int>(slots_); }
  /// \endcond

  /// A scalar, an enum, or a struct given as a padding-free C++ struct.
  template <typename T>
  [[nodiscard]] constexpr T get(int slot, T fallback = T{}) const noexcept {
    const std::uint32_t at = locate(slot, sizeof(T));
    if (at == 0) return fallback;
    if constexpr (std::is_same_v<T, bool>)
      return reader_->data_[at] != 0;
    else
      return detail::load<T>(reader_->data_ + at);
  }

  template <typename T>
  [[nodiscard]] constexpr Vector<T> vector(int slot) const noexcept {
    return {reader_, target(slot)};
  }

  [[nodiscard]] WINDROW_NOINLINE constexpr Table table(int slot) const noexcept {
    return {reader_, target(slot)};
  }

  [[nodiscard]] constexpr Name string(int slot) const noexcept {
    return vector<Byte>(slot).as_name();
  }

  /// The member of the union whose tag is in `slot`; absent if the tag is another one.
  [[nodiscard]] constexpr Table member(int slot, std::uint8_t tag) const noexcept {
    return get<std::uint8_t>(slot) == tag ? table(slot + 1) : Table{};
  }

 private:
  friend class Reader;
  friend class Vector<Table>;

  constexpr Table(Reader* reader, std::uint32_t at) noexcept : reader_{reader} {
    if (at == 0 || !reader->holds(at, 4)) return;
    // The distance is signed. Wrapping gives the same place, or one beyond any buffer.
    const std::uint32_t vtable = at - detail::load<std::uint32_t>(reader->data_ + at);
    if (!reader->holds(vtable, 4)) return;
    const std::uint32_t vtable_bytes = detail::load<std::uint16_t>(reader->data_ + vtable);
    if (!reader->require(vtable_bytes >= 4) || !reader->holds(vtable, vtable_bytes)) return;
    at_ = at;
    offsets_ = vtable + 4;
    slots_ = (vtable_bytes - 4) / 2;
  }

  /// Where a field of so many bytes lies, or 0.
  [[nodiscard]] constexpr std::uint32_t locate(int slot, std::uint32_t bytes) const noexcept {
    const auto index = static_cast<std::uint32_t>(slot);
    if (index >= slots_) return 0;
    const auto offset = detail::load<std::uint16_t>(reader_->data_ + offsets_ + index + index);
    return offset != 0 && reader_->holds(at_ + offset, bytes) ? at_ + offset : 0;
  }

  [[nodiscard]] constexpr std::uint32_t target(int slot) const noexcept {
    const std::uint32_t at = locate(slot, 4);
    return at == 0 ? 0 : reader_->follow(at);
  }

  Reader* reader_ = nullptr;
  std::uint32_t at_ = 0;
  std::uint32_t offsets_ = 0;
  std::uint32_t slots_ = 0;
};

constexpr Table Reader::root() noexcept { return {this, follow(0)}; }

constexpr Table Reader::table_at(std::uint32_t position) noexcept { return {this, position}; }

}  // namespace windrow::fb
