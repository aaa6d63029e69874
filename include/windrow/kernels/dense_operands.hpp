/// \file
/// What a kernel that reads around each element must refuse in its tensors' memory.
#pragma once

#include <windrow/kernels/overlap.hpp>

namespace windrow::detail {

/// Refuses all but a valid, dense tensor.
template <TensorLike A>
Status check_dense(const A& tensor, Subject subject) noexcept {
  WINDROW_TRY(check_tensor(tensor, subject));
  return is_dense(tensor.layout()) ? Status{} : Status{Error::NotDense, subject};
}

/// The same for an `operand` of a checked `output`, with which it may share no byte.
template <TensorLike Output, TensorLike A>
Status check_apart(const Output& output, const A& operand, Subject subject) noexcept {
  WINDROW_TRY(check_dense(operand, subject));
  const bool meet = addresses_of(operand).meets(addresses_of(output));
  return meet ? Status{Error::Overlap, subject} : Status{};
}

/// For views of any strides, which may interleave.
template <TensorLike Input, TensorLike Output>
Status check_views_apart(const Input& input, const Output& output) noexcept {
  WINDROW_TRY(check_output(output));
  WINDROW_TRY(check_tensor(input, Subject::Input));
  if (!addresses_of(input).meets(addresses_of(output))) return {};
  return check_apart(erased(input), erased(output));
}

}  // namespace windrow::detail
