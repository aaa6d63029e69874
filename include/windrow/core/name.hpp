/// \file
/// Text that lives in a model's bytes.
#pragma once

#include <string_view>
#include <windrow/core/config.hpp>

namespace windrow {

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

  constexpr bool operator==(std::string_view text) const noexcept { return equals(text); }
  constexpr bool operator==(Name other) const noexcept { return equals(other); }
  constexpr Byte operator[](std::size_t at) const noexcept { return data[at]; }

 private:
  static constexpr std::size_t length(Name name) noexcept { return name.size; }
  static constexpr std::size_t length(std::string_view text) noexcept { return text.size(); }

  [[nodiscard]] constexpr bool equals(auto text) const noexcept {
    if (length(text) != size) return false;
    for (std::size_t i = 0; i < size; ++i)
      if (data[i] != static_cast<Byte>(text[i])) return false;
    return true;
  }
};

}  // namespace windrow
