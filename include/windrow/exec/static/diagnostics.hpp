/// \file
/// A refusal as a compile error. Compilers print enums and numbers among template arguments, but
/// not text, so the particulars travel as those.
#pragma once

#include <windrow/exec/static/compilation.hpp>
#include <windrow/tensor/fixed_layout.hpp>

namespace windrow::detail {

template <typename...>
inline constexpr bool matches = false;

/// Each of these names a number in a message.
template <Index>
struct AtNode {};
template <Index>
struct AtTensor {};
template <std::int64_t>
struct Expected {};
template <std::int64_t>
struct Got {};
template <auto...>
struct Cause {};
template <Index>
struct Argument {};

template <typename Where, auto... operators>
struct UnsupportedOperator {
  static_assert(matches<Cause<operators...>>,
                "the model has operators that windrow does not support");
};

template <typename... Particulars>
struct ModelRefused {
  static_assert(matches<Particulars...>, "windrow refuses this model; `windrow inspect` says more");
};

template <typename Which, typename Wanted, typename Given>
struct WrongArgument {
  static_assert(matches<Which, Wanted, Given>,
                "the argument must be dense, of the model's element type and of its static shape");
  static constexpr const void* data = nullptr;
};

template <Format format>
using CodeIn = std::conditional_t<format == Format::Armnn, ArmnnLayer, Builtin>;

template <typename Input, std::size_t... index>
consteval auto list_unsupported(std::index_sequence<index...> /*all*/) noexcept {
  constexpr const Status& status = compiled_plan<Input>.status;
  return std::type_identity<
      UnsupportedOperator<AtNode<status.node>, CodeIn<status.unsupported[index].format>{
                                                   status.unsupported[index].code}...>>{};
}

constexpr Builtin builtin_named(const OperatorSet& operators, std::string_view name) noexcept {
  for (const Operator& record : operators.records)
    if (record.signature->name == name) return record.signature->builtin;
  return Builtin::None;
}

struct Accepted {};

/// Names a type that does not compile if the model is refused.
template <typename Input>
consteval auto verdict() noexcept {
  constexpr const Status& status = compiled_plan<Input>.status;
  if constexpr (status.ok())
    return std::type_identity<Accepted>{};
  else if constexpr (status.error == Error::UnsupportedOperator)
    return list_unsupported<Input>(
        std::make_index_sequence<compiled_plan<Input>.status.unsupported.size()>{});
  else
    return std::type_identity<ModelRefused<
        Cause<status.error, status.subject, builtin_named(Input::operators, status.operator_name)>,
        AtNode<status.node>, AtTensor<status.tensor>, Expected<status.expected>,
        Got<status.got>>>{};
}

}  // namespace windrow::detail
