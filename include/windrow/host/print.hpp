/// \file
/// Tensors, shapes, windows and statuses as text. A tensor prints as NumPy would, after its type.
#pragma once

#include <charconv>
#include <ostream>
#include <string>
#include <windrow/host/failure.hpp>
#include <windrow/tensor/accessor.hpp>
#include <windrow/tensor/window.hpp>

namespace windrow {
namespace detail {

/// A number in the fewest digits that tell it from every other.
template <typename T>
std::string element_text(T value) {
  if constexpr (std::is_same_v<T, Float16>) {
    return element_text(widen(value));
  } else if constexpr (std::is_same_v<T, Complex64>) {
    const std::string imag = element_text(value.imag);
    return element_text(value.real) + (imag.front() == '-' ? "" : "+") + imag + 'j';
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else {
    char digits[48];
    return {digits, std::to_chars(digits, digits + sizeof digits, value).ptr};
  }
}

/// Lays elements out in nested brackets. It is run twice: the first run finds the column width.
template <typename T>
struct TensorText {
  /// Of a tensor with more elements than this, only the ends of each axis are shown.
  static constexpr Index most_shown = 1000;
  static constexpr Index edge_items = 3;

  const BoundedLayout& layout;
  std::size_t width = 0;
  std::string text{};

  void write(const T* first, Index axis) {
    if (axis == layout.rank()) {
      const std::string number = element_text(*first);
      width = max_of(width, number.size());
      text.append(width - number.size(), ' ') += number;
      return;
    }
    const Index extent = layout.extent(axis);
    const bool elides = layout.size() > most_shown && extent > 2 * edge_items;
    text += '[';
    for (Index i = 0; i < extent; ++i) {
      if (i > 0) separate(axis);
      if (elides && i == edge_items) {
        text += "...";
        separate(axis);
        i = extent - edge_items;
      }
      write(first + i * layout.stride(axis), axis + 1);
    }
    text += ']';
  }

  void separate(Index axis) {
    const auto inner_axes = static_cast<std::size_t>(layout.rank() - 1 - axis);
    text += ',';
    text.append(inner_axes, '\n')
        .append(inner_axes == 0 ? 1 : static_cast<std::size_t>(axis) + 1, ' ');
  }
};

}  // namespace detail

/// `[2, 3]`
inline std::string to_string(const Shape& shape) {
  std::string text = "[";
  for (const Index extent : shape) (text += text.size() > 1 ? ", " : "") += std::to_string(extent);
  return text += ']';
}

/// `[0:4, 2:16:2]`
inline std::string to_string(const Window& window) {
  std::string text = "[";
  for (Index axis = 0; axis < window.rank(); ++axis) {
    const auto [start, end, stride] = window[axis];
    ((text += axis > 0 ? ", " : "") += std::to_string(start) + ':') += std::to_string(end);
    if (stride != 1) (text += ':') += std::to_string(stride);
  }
  return text += ']';
}

/// The type and the shape, and on further lines the elements.
template <TensorLike A>
std::string to_string(const A& tensor) {
  using T = ValueOf<A>;
  const BoundedLayout layout{tensor.layout()};
  std::string heading = "tensor";
  if constexpr (Element<T>) heading = name_of(data_type_of<T>);
  heading += to_string(layout.shape());
  if (const Status status = detail::check_layout(layout, sizeof(T)); !status)
    return heading + " (" + to_string(status) + ")";
  if (layout.size() == 0) return heading + "\n[]";
  if (tensor.data() == nullptr) return heading + " (no buffer)";

  detail::TensorText<T> body{layout};
  body.write(tensor.data(), 0);
  body.text.clear();
  body.write(tensor.data(), 0);
  return heading + '\n' + body.text;
}

/// \name Writing the same text to a stream
///@{
template <TensorLike A>
std::ostream& operator<<(std::ostream& out, const A& tensor) {
  return out << to_string(tensor);
}
inline std::ostream& operator<<(std::ostream& out, const Shape& shape) {
  return out << to_string(shape);
}
inline std::ostream& operator<<(std::ostream& out, const Window& window) {
  return out << to_string(window);
}
inline std::ostream& operator<<(std::ostream& out, const Status& status) {
  return out << to_string(status);
}
inline std::ostream& operator<<(std::ostream& out, const PlacementStatus& status) {
  return out << status.status();
}
inline std::ostream& operator<<(std::ostream& out, const Failure& failure) {
  return out << (failure.ok() ? "ok" : failure.message());
}
///@}

}  // namespace windrow
