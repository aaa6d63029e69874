/// \file
/// Bytes that the caller lends to the library.
#pragma once

#include <type_traits>
#include <windrow/core/config.hpp>
#include <windrow/core/standard.hpp>
#include <windrow/core/status.hpp>

namespace windrow {

namespace detail {

/// An array, a span or a container of `unsigned char`, `char` or `std::byte`.
template <typename Bytes>
concept ByteRange = requires(Bytes& bytes) {
  std::span{bytes};
  requires sizeof(*std::span{bytes}.data()) == 1;
};

}  // namespace detail

/// Writable bytes at any alignment, from an array, a span or a container of any byte type.
class Memory {
 public:
  constexpr Memory() noexcept = default;
  constexpr Memory(void* data, std::size_t size) noexcept : data_{data}, size_{size} {}

  template <detail::ByteRange Bytes>
  constexpr Memory(Bytes& bytes) noexcept  // NOLINT(*-explicit-*)
      : Memory{std::span{bytes}.data(), std::span{bytes}.size()} {}

  template <typename T, std::size_t extent>
  requires(sizeof(T) ==
           1) constexpr Memory(std::span<T, extent> bytes) noexcept  // NOLINT(*-explicit-*)
      : Memory{bytes.data(), bytes.size()} {}

  [[nodiscard]] Byte* data() const noexcept { return static_cast<Byte*>(data_); }
  [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

namespace detail {

/// For at most `max_bytes` or so, which is all that anything needs.
WINDROW_NOINLINE inline Status too_small(Subject subject, std::size_t needed,
                                         Memory given) noexcept {
  return Status{Error::TooSmall, subject}.expecting(static_cast<Index>(needed),
                                                    static_cast<Index>(given.size()));
}

}  // namespace detail

}  // namespace windrow
