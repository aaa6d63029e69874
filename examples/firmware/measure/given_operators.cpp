/// \file
/// Gives the loader the operators that tools/given_model.py names, or all if it names none.
#include <given_operators.hpp>
#include <tuple>
#include <windrow/ops/all.hpp>

#include "loaded_model.hpp"

namespace {

constexpr bool is_named(std::string_view name) {
  std::string_view rest = GIVEN_OPERATORS;
  for (std::size_t end = 0; end != std::string_view::npos; rest.remove_prefix(end + 1))
    if (end = rest.find(' '); rest.substr(0, end) == name) return true;
  return sizeof GIVEN_OPERATORS == 1;
}

template <typename... Ops>
using Named = decltype(std::tuple_cat(
    std::conditional_t<is_named(Ops::signature.name), std::tuple<Ops>, std::tuple<>>{}...));

template <typename... Ops>
const windrow::OperatorSet& set_of(const std::tuple<Ops...>* /*list*/) {
  return windrow::operators_for<GIVEN_TYPES, Ops...>;
}

}  // namespace

const windrow::OperatorSet& subject::operators() {
  return set_of(static_cast<windrow::detail::WithAllOperators<Named>*>(nullptr));
}
