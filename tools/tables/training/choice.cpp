/// \file
/// `GRADIENTS` is defined as the names that `gradients.cpp` was compiled with, in the tables'
/// order.
#include "choice.hpp"

#ifndef GRADIENTS
#define GRADIENTS windrow_baseline_gradients
#endif

namespace windrow::tables {

extern "C" const GradientSet GRADIENTS;

const GradientSet& gradients_of(const Table& table) {
  static constexpr std::reference_wrapper<const GradientSet> list[]{GRADIENTS};
  std::size_t index = 0;
  while (&all()[index].get() != &table) ++index;
  return list[index];
}

}  // namespace windrow::tables
