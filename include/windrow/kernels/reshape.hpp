/// \file
/// Copies elements in row-major order between two shapes of the same size, whatever their strides.
/// Where strides allow it, the view `reshape<...>(input)` does this with no copy.
#pragma once

#include <windrow/kernels/tensor_copy.hpp>
#include <windrow/tensor/views.hpp>

namespace windrow::detail {
inline namespace WINDROW_ISA {

/// One loop nest that visits both layouts in row-major order, if either can take the other's shape.
constexpr Result<Loops<2>> reshape_loops(const BoundedLayout& from,
                                         const BoundedLayout& to) noexcept {
  if (const auto same = reshape_layout(to, from.shape())) return merge_axes(from, *same);
  const auto same = reshape_layout(from, to.shape());
  WINDROW_TRY(same);
  return merge_axes(*same, to);
}

/// The element at a row-major position, and how many are left in its row.
struct RowPlace {
  Index offset;
  Index left;
};

constexpr RowPlace place_of(const Loops<1>& loops, Index position) noexcept {
  RowPlace place{0, loops.loop[0].extent - position % loops.loop[0].extent};
  for (Index i = 0; i < loops.depth; position /= loops.loop[i++].extent)
    place.offset += position % loops.loop[i].extent * loops.loop[i].stride[0];
  return place;
}

/// For layouts whose rows end in different places: copies up to the next end in either.
template <Index bytes>
void copy_between_rows(const Loops<1>& read, const Byte* from, const Loops<1>& written, Byte* to,
                       Range range) noexcept {
  Loops<2> row{.size = 0, .depth = 1, .loop = {}};
  row.loop[0] = {0, {read.loop[0].stride[0], written.loop[0].stride[0]}};
  for (Index position = range.begin; position < range.end; position += row.size) {
    const RowPlace source = place_of(read, position);
    const RowPlace target = place_of(written, position);
    row.size = min_of(min_of(source.left, target.left), range.end - position);
    row.loop[0].extent = row.size;
    copy_elements<bytes>(row, from + source.offset * bytes, to + target.offset * bytes,
                         {0, row.size});
  }
}

}  // namespace WINDROW_ISA
}  // namespace windrow::detail

namespace windrow {
inline namespace WINDROW_ISA {

/// `reshape` as an object. It refers to the tensors' memory, which must outlive its runs.
class ReshapeKernel : public detail::Kernel<ReshapeKernel> {
 public:
  /// `target` with its -1, if it has one, resolved: the shape that the output must have.
  static constexpr Result<Shape> output_shape(const Shape& input, const Shape& target) noexcept {
    WINDROW_TRY(input.check());
    return detail::resolve_reshape(input, target);
  }

  /// Refuses an output with another number of elements, and partial overlap.
  template <TensorLike Input, TensorLike Output>
  static Status validate(const Input& input, Output&& output) noexcept {
    detail::require_copyable<const Input&, Output>();
    if constexpr (detail::StaticShape<LayoutOf<Input>> && detail::StaticShape<LayoutOf<Output>>)
      static_assert(LayoutOf<Input>{}.size() == LayoutOf<Output>{}.size(),
                    "the output does not hold the same number of elements as the input");
    WINDROW_TRY(detail::check_memory(output, input));
    if (output.layout().size() == input.layout().size()) return {};
    return Status{Error::ElementCountMismatch, Subject::Output}.expecting(input.layout().size(),
                                                                          output.layout().size());
  }

  /// Also refuses an output whose shape is not `target`, in which one extent may be -1.
  template <TensorLike Input, TensorLike Output>
  static Status validate(const Input& input, Output&& output, const Shape& target) noexcept {
    const Result<Shape> shape = output_shape(input.layout().shape(), target);
    WINDROW_TRY(shape);
    WINDROW_TRY(detail::expect_shape(Subject::Output, output.layout(), *shape));
    return validate(input, std::forward<Output>(output));
  }

  /// Validates, and prepares to run.
  template <detail::Borrowed Input, TensorLike Output>
  Status configure(Input&& input, Output&& output) noexcept {
    clear_work();
    WINDROW_TRY(validate(input, std::forward<Output>(output)));
    const BoundedLayout from{input.layout()};
    const BoundedLayout to{output.layout()};
    const Result<detail::Loops<2>> loops = detail::reshape_loops(from, to);
    shares_loops_ = loops.ok();
    if (shares_loops_)
      copy_ = {*loops, input.data(), output.data()};
    else
      uneven_ = {detail::merge_axes(from), reinterpret_cast<const Byte*>(input.data()),
                 detail::merge_axes(to), reinterpret_cast<Byte*>(output.data()),
                 detail::copy_between_rows<sizeof(ValueOf<Output>)>};
    set_work(to.shape(), 2 * sizeof(ValueOf<Output>));
    return {};
  }

  /// The same, with a declared target shape.
  template <detail::Borrowed Input, TensorLike Output>
  Status configure(Input&& input, Output&& output, const Shape& target) noexcept {
    clear_work();
    WINDROW_TRY(validate(input, std::forward<Output>(output), target));
    return configure(input, std::forward<Output>(output));
  }

 private:
  friend Kernel;

  struct UnevenCopy {
    detail::Loops<1> read;
    const Byte* from;
    detail::Loops<1> written;
    Byte* to;
    decltype(&detail::copy_between_rows<1>) copy;
  };

  void run_range(detail::Range range) const noexcept {
    if (shares_loops_) return copy_(range);
    uneven_.copy(uneven_.read, uneven_.from, uneven_.written, uneven_.to, range);
  }

  detail::BoundCopy copy_;
  UnevenCopy uneven_{};
  bool shares_loops_ = true;
};

/// Copies `input` into `output` in row-major order, for any trivially copyable element. If the
/// output is already a view of the same elements, nothing is copied.
template <TensorLike Input, TensorLike Output>
Status reshape(const Input& input, Output&& output, const Scheduler& scheduler = {}) {
  ReshapeKernel kernel;
  WINDROW_TRY(kernel.configure(input, std::forward<Output>(output)));
  kernel.run(scheduler);
  return {};
}

/// The same, and checks the output's shape against `target`, in which one extent may be -1.
template <TensorLike Input, TensorLike Output>
Status reshape(const Input& input, Output&& output, const Shape& target,
               const Scheduler& scheduler = {}) {
  WINDROW_TRY(ReshapeKernel::validate(input, std::forward<Output>(output), target));
  return reshape(input, std::forward<Output>(output), scheduler);
}

WINDROW_ACCEPT_CONTAINERS(reshape, 2)

}  // namespace WINDROW_ISA
}  // namespace windrow
