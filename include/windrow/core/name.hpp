/// \file
/// Text that lives in a model's bytes.
#pragma once

#include <windrow/core/config.hpp>
#include <windrow/core/standard.hpp>

namespace windrow {

namespace detail {

constexpr bool same_bytes(const Byte* a, const auto* b, std::size_t size) noexcept {
  for (std::size_t i = 0; i < size; ++i)
    if (a[i] != static_cast<Byte>(b[i])) return false;
  return true;
}

}  // namespace detail

/// A view of a name in a model. It is not a `std::string_view`, because a constant expression
/// cannot read bytes as characters. The content is untrusted: escape it before showing it.
struct Name {
  const Byte* data = nullptr;
  std::size_t size = 0;

  [[nodiscard]] constexpr bool empty() const noexcept { return size == 0; }

  /// The name as characters. Not for constant expressions.
  [[nodiscard]] std::string_view view() const noexcept {
    return {reinterpret_cast<const char*>(data), size};
  }

  constexpr bool operator==(std::string_view text) const noexcept {
    return text.size() == size && detail::same_bytes(data, text.data(), size);
  }

  constexpr bool operator==(Name other) const noexcept {
    return other.size == size && detail::same_bytes(data, other.data, size);
  }

  constexpr Byte operator[](std::size_t at) const noexcept { return data[at]; }
};

}  // namespace windrow
