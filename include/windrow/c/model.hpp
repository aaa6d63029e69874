/// \file
/// A `StaticModel` behind C's pointers and codes. `windrow embed --c` writes the calls to it.
#pragma once

#include <windrow/core/message.hpp>
#include <windrow/exec/static_model.hpp>

namespace windrow {
inline namespace WINDROW_ISA {

/// All zeros at first, so a static object needs neither flash nor a constructor.
template <const auto& source>
class CModel {
  using Compiled = StaticModel<source>;

 public:
  /// Takes the inputs and then the outputs. Gives 0 for success, 1 for an argument that is null or
  /// misaligned or an output that overlaps another argument, and 2 if a step fails on the data.
  template <typename... Elements>
  int run(Elements*... arguments) noexcept {
    static_assert(sizeof...(Elements) == Compiled::input_count + Compiled::output_count);
    return run_ports(std::make_integer_sequence<Index, sizeof...(Elements)>{}, arguments...);
  }

  void reset() noexcept { model_.reset(); }

  /// Why the last run failed, cut to fit and ended by a zero. Empty if it did not.
  void message(char* text, std::size_t size) const noexcept {
    if (text == nullptr || size == 0) return;
    text[0] = '\0';
    if (const Status status = last_refusal(); !status) format_message(status, {text, size});
  }

 private:
  enum Code : int { Done, BadArgument, BadData };

  template <Index port>
  static auto accessor_for() noexcept {
    if constexpr (port < Compiled::input_count)
      return std::type_identity<typename Compiled::template Input<port>>{};
    else
      return std::type_identity<typename Compiled::template Output<port - Compiled::input_count>>{};
  }

  template <Index port>
  using Accessor = typename decltype(accessor_for<port>())::type;

  template <Index port>
  using Pointer = decltype(std::declval<Accessor<port>>().data());

  template <Index port>
  static constexpr std::size_t bytes_of =
      static_cast<std::size_t>(LayoutOf<Accessor<port>>{}.size()) * sizeof(ValueOf<Accessor<port>>);

  template <Index... port, typename... Elements>
  Code run_ports(std::integer_sequence<Index, port...> /*ports*/, Elements*... arguments) noexcept {
    const detail::Addresses regions[]{
        detail::addresses_of(
            Memory{const_cast<std::remove_const_t<Elements>*>(arguments), bytes_of<port>})...,
        {}};
    if (!(accepts(regions, port, alignof(Elements)) && ...)) return BadArgument;
    argument_error_ = Error::None;
    if constexpr (Compiled::can_fail) {
      const Status status = model_(Accessor<port>{reinterpret_cast<Pointer<port>>(arguments)}...);
      data_refusal_.set(status);
      return status.ok() ? Done : BadData;
    } else {
      model_(Accessor<port>{reinterpret_cast<Pointer<port>>(arguments)}...);
      return Done;
    }
  }

  bool accepts(const detail::Addresses* regions, Index port, std::size_t alignment) noexcept {
    const detail::Addresses own = regions[port];
    if (own.begin == own.end) return true;
    argument_error_ = own.begin == 0               ? Error::Unbound
                      : own.begin % alignment != 0 ? Error::Misaligned
                                                   : Error::None;
    if (port >= Compiled::input_count)
      for (const detail::Addresses earlier : std::span{regions, regions + port})
        if (argument_error_ == Error::None && earlier.begin != earlier.end && own.meets(earlier))
          argument_error_ = Error::Overlap;
    argument_ = static_cast<std::int32_t>(port);
    return argument_error_ == Error::None;
  }

  [[nodiscard]] Status last_refusal() const noexcept {
    if (argument_error_ == Error::None) return data_refusal_.get();
    return argument_ < Compiled::input_count
               ? Status{argument_error_}.about(Subject::Input, argument_)
               : Status{argument_error_}.about(Subject::Output, argument_ - Compiled::input_count);
  }

  /// Bytes, since a new `Status` is not all zeros. Zeros do read as a success.
  struct DataRefusal {
    Byte bytes[sizeof(Status)]{};

    void set(const Status& status) noexcept { __builtin_memcpy(bytes, &status, sizeof bytes); }
    [[nodiscard]] Status get() const noexcept {
      Status status;
      __builtin_memcpy(static_cast<void*>(&status), bytes, sizeof bytes);
      return status;
    }
  };
  struct NoRefusal {
    static Status get() noexcept { return {}; }
  };

  Compiled model_{};
  WINDROW_NO_UNIQUE_ADDRESS std::conditional_t<Compiled::can_fail, DataRefusal, NoRefusal>
      data_refusal_;
  std::int32_t argument_ = 0;
  Error argument_error_ = Error::None;
};

}  // namespace WINDROW_ISA
}  // namespace windrow
