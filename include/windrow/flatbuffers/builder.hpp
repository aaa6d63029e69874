/// \file
/// Writes FlatBuffers of any schema into the caller's memory, at run time or in the compiler.
///
/// Build the leaves first: a table or vector refers only to what is already there. A builder
/// whose memory is too small, or empty, goes on counting, so `size()` says how much it needs.
///
///     fb::Builder builder{memory};
///     const auto root = builder.table(fb::Field{0, builder.string("rake")}, fb::Field{2, 1.5F});
///     const auto buffer = builder.finish(root);
#pragma once

#include <windrow/core/arithmetic.hpp>
#include <windrow/core/bytes.hpp>
#include <windrow/core/standard.hpp>
#include <windrow/core/status.hpp>

namespace windrow::fb {

/// A string, vector or table that a `Builder` has written. The default is absent.
struct Reference {
  std::uint32_t from_end = 0;
};

/// A table's field: a scalar, an enum, a padding-free struct or a `Reference`. A union is two
/// fields, its tag and then its table.
template <typename T>
struct Field {
  int slot;
  T value;
};

template <typename T>
Field(int, T) -> Field<T>;

/// Fills its memory from the end, so that every offset points forwards.
class Builder {
  // These two come first, since Clang 14 needs a template before the constexpr code that calls it.
  template <typename T>
  constexpr void put(std::uint64_t at, const T& value) noexcept {
    if (!fits()) return;
    if constexpr (std::is_same_v<T, Reference>)
      detail::store(place(at), static_cast<std::uint32_t>(at - value.from_end));
    else
      detail::store(place(at), value);
  }

  template <typename T>
  constexpr std::uint64_t push_field(const T& value) noexcept {
    if constexpr (std::is_same_v<T, Reference>)
      if (value.from_end == 0) return 0;
    put(grow(sizeof(T), alignment_of<T>), value);
    return size_;
  }

 public:
  constexpr explicit Builder(std::span<Byte> memory = {}) noexcept : memory_{memory} {}

  /// The bytes so far. After `finish`, exactly the memory that the same calls need.
  [[nodiscard]] constexpr std::uint64_t size() const noexcept { return size_; }

  constexpr Reference string(std::string_view text) noexcept {
    grow(text.size() + 1, 4);
    for (std::size_t i = 0; i < text.size(); ++i) put(size_ - i, text[i]);
    return count(text.size());
  }

  /// A vector from a range of scalars, structs or `Reference`s.
  template <typename Elements>
  constexpr Reference vector(const Elements& elements) noexcept {
    using T = std::remove_cvref_t<decltype(*std::begin(elements))>;
    grow(std::uint64_t{sizeof(T)} * std::size(elements), detail::max_of<Index>(alignment_of<T>, 4));
    std::uint64_t at = size_;
    for (const T& element : elements) put(std::exchange(at, at - sizeof(T)), element);
    return count(std::size(elements));
  }

  /// A vector whose elements, `width` bytes each, are already in `bytes`. Its first element lies
  /// on a multiple of `alignment`, a power of two.
  constexpr Reference raw_vector(std::span<const Byte> bytes, Index width,
                                 Index alignment = 4) noexcept {
    grow(bytes.size(), detail::max_of<Index>(detail::max_of(width & -width, alignment), 4));
    if (fits()) move_down(place(size_), bytes.data(), bytes.size());
    return count(bytes.size() / static_cast<std::size_t>(width));
  }

  /// A table of these fields, in any order. One that refers to nothing is left out.
  template <typename... T>
  constexpr Reference table(const Field<T>&... fields) noexcept {
    const std::uint64_t end = size_;
    const Placed placed[] = {{fields.slot, push_field(fields.value)}..., {-1, 0}};
    const std::uint64_t start = grow(4, 4);
    std::uint64_t vtable_bytes = 4;
    for (const Placed& field : placed)
      if (field.at != 0) vtable_bytes = detail::max_of(vtable_bytes, field.entry() + 2);
    too_large_ = too_large_ || vtable_bytes > 0xFFFF || start - end > 0xFFFF;

    const std::uint64_t vtable = grow(vtable_bytes, 2);
    put(start, static_cast<std::uint32_t>(vtable - start));
    put(vtable, static_cast<std::uint16_t>(vtable_bytes));
    put(vtable - 2, static_cast<std::uint16_t>(start - end));
    for (const Placed& field : placed)
      if (field.at != 0) put(vtable - field.entry(), static_cast<std::uint16_t>(start - field.at));
    return {static_cast<std::uint32_t>(start)};
  }

  /// Ends the buffer, with a four-letter file identifier if one is given, and moves it to the
  /// start of the memory, whose alignment it then shares.
  constexpr Result<std::span<const Byte>> finish(Reference root,
                                                 std::string_view identifier = {}) noexcept {
    if (!identifier.empty() && identifier.size() != 4)
      return Status{Error::CountMismatch, Subject::File}.expecting(4, identifier.size());
    put(grow(4 + identifier.size(), widest_), root);
    for (std::size_t i = 0; i < identifier.size(); ++i) put(size_ - 4 - i, identifier[i]);
    if (too_large_ || size_ > reach) return Status{Error::TooLarge, Subject::File};
    if (!fits()) return Status{Error::TooSmall, Subject::File}.expecting(size_, memory_.size());
    const std::span<Byte> buffer = memory_.first(static_cast<std::size_t>(size_));
    move_down(buffer.data(), place(size_), buffer.size());
    return std::span<const Byte>{buffer};
  }

 private:
  // A position is a distance from the end of the buffer, since the start is not yet known.
  struct Placed {
    int slot;
    std::uint64_t at;

    [[nodiscard]] constexpr std::uint64_t entry() const noexcept {
      return 4 + 2 * std::uint64_t{static_cast<std::uint32_t>(slot)};
    }
  };

  static constexpr std::uint64_t reach = 0x7FFFFFFF;

  /// A scalar is aligned to its size, even where C++ asks for less.
  template <typename T>
  static constexpr Index alignment_of = std::is_scalar_v<T> ? sizeof(T) : alignof(T);

  [[nodiscard]] constexpr bool fits() const noexcept { return size_ <= memory_.size(); }

  [[nodiscard]] constexpr Byte* place(std::uint64_t at) const noexcept {
    return memory_.data() + (memory_.size() - static_cast<std::size_t>(at));
  }

  static constexpr void move_down(Byte* to, const Byte* from, std::size_t bytes) noexcept {
    for (std::size_t i = 0; i < bytes; ++i) to[i] = from[i];
  }

  /// Adds zeros at the front, enough for `bytes` at an aligned position, and returns that.
  constexpr std::uint64_t grow(std::uint64_t bytes, Index alignment) noexcept {
    widest_ = detail::max_of(widest_, alignment);
    const std::uint64_t before = size_;
    size_ = detail::round_up(size_ + bytes, static_cast<std::uint64_t>(alignment));
    if (fits())
      for (Byte *at = place(size_), *end = place(before); at != end; ++at) *at = 0;
    return size_;
  }

  constexpr Reference count(std::size_t elements) noexcept {
    put(grow(4, 4), static_cast<std::uint32_t>(elements));
    return {static_cast<std::uint32_t>(size_)};
  }

  std::span<Byte> memory_;
  std::uint64_t size_ = 0;
  Index widest_ = 4;
  bool too_large_ = false;
};

}  // namespace windrow::fb
