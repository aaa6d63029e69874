/// \file
/// A pointer and a layout: a tensor in someone else's memory. Element access checks no bounds.
#pragma once

#include <windrow/tensor/coordinates.hpp>
#include <windrow/tensor/element_iterator.hpp>
#include <windrow/tensor/kept_layout.hpp>
#include <windrow/tensor/storage.hpp>

namespace windrow {

/// A stride given in bytes, such as the pitch of an image.
struct Bytes {
  Index count;

  constexpr explicit Bytes(std::integral auto bytes) noexcept : count{static_cast<Index>(bytes)} {}
};

/// A `TensorAccessor` or a `Tensor`: what every kernel takes as an input.
template <typename A>
concept TensorLike = requires(A& tensor) {
  { tensor.layout() } -> Layout;
  requires std::is_pointer_v<decltype(tensor.data())>;
};

/// The layout type of an accessor or a `Tensor`.
template <TensorLike A>
using LayoutOf = std::remove_cvref_t<decltype(std::declval<A&>().layout())>;

namespace detail {

/// The element type, with its `const`.
template <TensorLike A>
using PointeeOf = std::remove_pointer_t<decltype(std::declval<A&>().data())>;

/// A `Tensor` or an `OwnedTensor`. Two of them share no element, unless they are one and the same.
template <typename A>
concept Owning = requires {
  typename std::remove_cvref_t<A>::OwnsElements;
};

/// Whether the elements outlive the expression that `A&&` was deduced from.
template <typename A>
concept Borrowed = TensorLike<A> && !(Owning<A> && !std::is_lvalue_reference_v<A>);

/// The first element of `tensor`, for a view that will outlive this call.
template <typename A>
constexpr PointeeOf<A>* borrow(std::remove_reference_t<A>& tensor) noexcept {
  static_assert(Borrowed<A>, "a view of a temporary Tensor would dangle");
  return tensor.data();
}

template <typename A, typename T, typename L>
concept ViewableAs = Borrowed<A> && ElementFor<PointeeOf<A>, T> &&
    always_converts<LayoutOf<A>, L>();

template <typename S>
concept StrideValue = std::integral<S> || std::same_as<S, Bytes>;

}  // namespace detail

/// The element type of an accessor or a `Tensor`, without `const`.
template <TensorLike A>
using ValueOf = std::remove_const_t<detail::PointeeOf<A>>;

/// What every kernel takes as an output: its elements are not `const`, and it is no temporary
/// `Tensor`.
template <typename A>
concept WritableTensor = detail::Borrowed<A> && !std::is_const_v<detail::PointeeOf<A>>;

/// Elements of type `T`, which may be `const`, in layout `L`. Like `std::span`, it owns nothing
/// and its own constness does not reach the elements. With a static layout it is one pointer wide.
template <typename T, Layout L = BoundedLayout>
class TensorAccessor {
  static constexpr Index element_bytes = sizeof(T);

  template <typename... Given>
  static constexpr L dense_layout(Given... given) noexcept {
    using E = typename detail::ExtentsOf<L>::type;
    static_assert(std::is_constructible_v<E, Given...>, "give one value for each dynamic extent");
    return L{E{given...}};
  }

  template <Index n>
  [[nodiscard]] constexpr Index axis_of(Dim<n> dim) const noexcept {
    if constexpr (FixedRankLayout<L>) static_assert(n < L::rank(), "the tensor has no such axis");
    return dim.axis(rank());
  }

  static constexpr Result<Index> in_elements(std::integral auto stride) noexcept {
    return static_cast<Index>(stride);
  }
  static constexpr Result<Index> in_elements(Bytes stride) noexcept {
    if (stride.count % element_bytes == 0) return stride.count / element_bytes;
    return Status{Error::Misaligned, Subject::Stride}.expecting(element_bytes, stride.count);
  }

  [[nodiscard]] constexpr auto iterator_at(Index position) const noexcept {
    if constexpr (detail::AlwaysDense<L>)
      return data_ + position;
    else
      return detail::ElementIterator<T, L>{data_, layout(), position};
  }

 public:
  /// Refers to nothing.
  constexpr TensorAccessor() noexcept = default;

  TensorAccessor(const TensorAccessor&) = default;
  /// Makes a named accessor refer to other elements. It copies none.
  TensorAccessor& operator=(const TensorAccessor&) & = default;
  /// Does not compile, since `slice(x, at<0>) = y` would change only a temporary.
  template <typename Source>
  auto operator=(const Source& /*source*/) const&& {  // NOLINT(*-unconventional-assign-*)
    detail::refuse_assignment_to_temporary<Source>();
  }

  /// Over a pointer, a C array, a `std::array`, a `std::span` or a contiguous container. Storage
  /// that is too small does not compile if the types show it, and otherwise traps: `create` gives
  /// a `Status` instead.
  template <detail::StorageOf<T> S>
  constexpr TensorAccessor(S&& storage, const L& layout) noexcept : layout_{layout} {
    if constexpr (detail::PointerTo<S, T>) {
      data_ = storage;
    } else {
      const auto elements = detail::elements_of(storage);
      data_ = elements.data();
      if constexpr (StaticLayout<L> && detail::static_size_of<S> != dynamic) {
        static_assert(detail::check_fits(L{}, element_bytes, detail::static_size_of<S>).ok(),
                      "the layout reaches outside the storage");
      } else if (!detail::check_fits(layout, element_bytes, static_cast<Index>(elements.size()))) {
        __builtin_trap();
      }
    }
  }

  /// With constant extents.
  template <detail::StorageOf<T> S>
  requires detail::StaticShape<L>
  constexpr explicit TensorAccessor(S&& storage) noexcept  // NOLINT(*-forwarding-reference-*)
      : TensorAccessor{std::forward<S>(storage), L{}} {}

  /// One row that covers all of `storage`.
  template <detail::SizedOf<T> S>
  requires std::same_as<L, Extents<dynamic>>
  constexpr explicit TensorAccessor(S&& storage) noexcept  // NOLINT(*-forwarding-reference-*)
      : data_{detail::elements_of(storage).data()}, layout_{detail::elements_of(storage).size()} {}

  /// Dense, from the run-time extents of a fixed-rank layout, outermost first.
  template <detail::StorageOf<T> S, std::integral... More>
  requires FixedRankLayout<L>
  constexpr TensorAccessor(S&& storage, std::integral auto extent, More... more) noexcept
      : TensorAccessor{std::forward<S>(storage), dense_layout(extent, more...)} {}

  /// Dense, with a run-time rank.
  template <detail::StorageOf<T> S>
  requires std::same_as<L, BoundedLayout>
  constexpr TensorAccessor(S&& storage, const Shape& shape) noexcept
      : TensorAccessor{std::forward<S>(storage), BoundedLayout{shape}} {}

  /// From an accessor or a `Tensor`, adding `const` or forgetting constants.
  template <detail::ViewableAs<T, L> A>
  constexpr TensorAccessor(A&& other) noexcept  // NOLINT(*-explicit-*, *-forwarding-reference-*)
      : data_{other.data()}, layout_{detail::convert_layout<L>(other.layout())} {}

  /// Refuses a layout that is invalid or reaches outside `storage`.
  template <detail::SizedOf<T> S>
  static constexpr Result<TensorAccessor> create(S&& storage, const L& layout = {}) noexcept {
    const auto elements = detail::elements_of(storage);
    WINDROW_TRY(detail::check_fits(layout, element_bytes, static_cast<Index>(elements.size())));
    return TensorAccessor{elements.data(), layout};
  }

  /// Dense, with a run-time rank. Refuses a shape that is invalid or larger than `storage`.
  template <detail::SizedOf<T> S>
  requires std::same_as<L, BoundedLayout>
  static constexpr Result<TensorAccessor> create(S&& storage, const Shape& shape) noexcept {
    WINDROW_TRY(shape.check(element_bytes));
    return create(std::forward<S>(storage), BoundedLayout{shape});
  }

  /// From a tensor whose type knows less. Refuses one that disagrees with a constant of `L`.
  template <detail::Borrowed A>
  requires detail::ElementFor<detail::PointeeOf<A>, T>
  static constexpr Result<TensorAccessor> create(A&& other) noexcept {
    const Result<L> layout = detail::checked_layout<L>(other.layout());
    WINDROW_TRY(layout);
    return TensorAccessor{other.data(), *layout};
  }

  /// \name Layout
  /// A letter beyond a run-time rank has extent 1 and stride 0.
  ///@{
  [[nodiscard]] constexpr const L& layout() const noexcept { return layout_; }
  [[nodiscard]] constexpr Shape shape() const noexcept { return layout().shape(); }
  [[nodiscard]] constexpr Index rank() const noexcept { return layout().rank(); }
  [[nodiscard]] constexpr Index size() const noexcept { return layout().size(); }
  [[nodiscard]] constexpr Index extent(Index axis) const noexcept { return layout().extent(axis); }
  [[nodiscard]] constexpr Index stride(Index axis) const noexcept { return layout().stride(axis); }
  template <Index n>
  [[nodiscard]] constexpr Index extent(Dim<n> dim) const noexcept {
    return axis_of(dim) < 0 ? 1 : extent(axis_of(dim));
  }
  template <Index n>
  [[nodiscard]] constexpr Index stride(Dim<n> dim) const noexcept {
    return axis_of(dim) < 0 ? 0 : stride(axis_of(dim));
  }
  ///@}

  /// Sets a stride in elements or in `Bytes`. Refuses an axis that does not exist, bytes that are
  /// not whole elements, and a change to a stride that the type fixes.
  constexpr Status set_stride(Index axis, detail::StrideValue auto value) noexcept {
    static_assert(!detail::AlwaysDense<L>, "Extents is always dense: use a Strided layout");
    if (axis < 0 || axis >= rank())
      return Status{Error::OutOfRange, Subject::Axis}.expecting(rank(), axis);
    const Result<Index> elements = in_elements(value);
    if (!elements) return Status{elements.status()}.on_axis(axis);
    if constexpr (!detail::AlwaysDense<L>) layout_.set_stride(axis, *elements);
    if (stride(axis) == *elements) return {};
    return Status{Error::Unsupported, Subject::Stride}.on_axis(axis).expecting(stride(axis),
                                                                               *elements);
  }

  /// The same for a letter. Gives `Ok` where the types leave nothing to refuse.
  template <Index n, detail::StrideValue Value>
  constexpr auto set_stride(Dim<n> dim, Value value) noexcept {
    const Status status = set_stride(axis_of(dim), value);
    if constexpr (FixedRankLayout<L>)
      static_assert(L::static_stride(Dim<n>::axis(L::rank())) == dynamic,
                    "this stride is a constant of the layout's type: declare it dynamic");
    if constexpr (FixedRankLayout<L> && (std::integral<Value> || element_bytes == 1))
      return Ok{};
    else
      return status;
  }

  /// Sets every stride, outermost first, or on refusal none.
  template <detail::StrideValue... Values>
  constexpr Status set_strides(Values... values) noexcept {
    constexpr Index count = sizeof...(Values);
    if constexpr (FixedRankLayout<L>)
      static_assert(count == L::rank(), "set_strides takes one stride for each axis");
    if (count != rank())
      return Status{Error::CountMismatch, Subject::Stride}.expecting(rank(), count);
    TensorAccessor changed = *this;
    Status status;
    Index axis = 0;
    if (((status = changed.set_stride(axis++, values)).ok() && ...)) *this = changed;
    return status;
  }

  /// The element whose indices are all 0. Under a negative stride, others lie before it.
  [[nodiscard]] constexpr T* data() const noexcept { return data_; }
  /// The same as `data`.
  [[nodiscard]] constexpr T* first_element() const noexcept { return data_; }

  /// The element at one index for each axis, **outermost** first.
  template <std::integral... Indices>
  [[nodiscard]] constexpr T& at(Indices... indices) const noexcept {
    if constexpr (FixedRankLayout<L>)
      static_assert(sizeof...(Indices) == L::rank(), "at takes one index for each axis");
    [[maybe_unused]] Index axis = 0;
    Index offset = 0;
    ((offset += static_cast<Index>(indices) * stride(axis++)), ...);
    return data_[offset];
  }

  /// The element at a point of a window of the same rank.
  [[nodiscard]] constexpr T& at(const Coordinates& point) const noexcept {
    Index offset = 0;
    for (Index axis = 0; axis < rank(); ++axis) offset += point[axis] * stride(axis);
    return data_[offset];
  }

  /// The same as `at`: `x[{row, column}]`.
  constexpr T& operator[](const Coordinates& point) const noexcept { return at(point); }

  /// One index of the outermost axis: an element if the type fixes a rank of 1, and otherwise a
  /// view.
  constexpr decltype(auto) operator[](std::integral auto index) const noexcept {
    T* const first = data_ + static_cast<Index>(index) * stride(0);
    if constexpr (!FixedRankLayout<L>)
      return TensorAccessor<T>{first, BoundedLayout{detail::InnerAxes<L>{layout()}}};
    else if constexpr (L::rank() == 1)
      return *first;
    else
      return TensorAccessor<T, detail::InnerLayout<L>>{
          first, detail::convert_layout<detail::InnerLayout<L>>(detail::InnerAxes<L>{layout()})};
  }

  /// \name The elements in row-major order
  /// The iterators are random-access, and pointers where the type proves the layout dense.
  ///@{
  [[nodiscard]] constexpr auto begin() const noexcept { return iterator_at(0); }
  [[nodiscard]] constexpr auto end() const noexcept { return iterator_at(size()); }
  ///@}

  /// The address at `x, y, z, w, ...`, **innermost** first. Indices left out are 0.
  template <std::integral... Indices>
  [[nodiscard]] constexpr T* get_ptr(Indices... indices) const noexcept {
    if constexpr (FixedRankLayout<L>)
      static_assert(sizeof...(Indices) <= L::rank(), "get_ptr has more indices than axes");
    [[maybe_unused]] Index axis = rank();
    Index offset = 0;
    ((offset += --axis < 0 ? 0 : static_cast<Index>(indices) * stride(axis)), ...);
    return data_ + offset;
  }

  /// The same as `get_ptr`: a pointer, innermost index first.
  [[nodiscard]] constexpr T* operator()(std::integral auto... indices) const noexcept {
    return get_ptr(indices...);
  }

 private:
  T* data_ = nullptr;
  WINDROW_NO_UNIQUE_ADDRESS detail::KeptLayout<L> layout_{};
};

template <typename T, Layout L>
TensorAccessor(T*, L) -> TensorAccessor<std::remove_all_extents_t<T>, L>;
template <typename T>
TensorAccessor(T*, Shape) -> TensorAccessor<std::remove_all_extents_t<T>>;
template <detail::Container S, Layout L>
TensorAccessor(S&&, L) -> TensorAccessor<typename detail::SpanOf<S>::element_type, L>;
template <detail::Container S>
TensorAccessor(S&&, Shape) -> TensorAccessor<typename detail::SpanOf<S>::element_type>;
template <detail::Sized S>
TensorAccessor(S&&)
    -> TensorAccessor<typename detail::SpanOf<S>::element_type, detail::NaturalLayout<S>>;
template <detail::Borrowed A>
TensorAccessor(A&&) -> TensorAccessor<detail::PointeeOf<A>, LayoutOf<A>>;

}  // namespace windrow

/// \cond
template <typename T, typename L>
inline constexpr bool std::ranges::enable_borrowed_range<windrow::TensorAccessor<T, L>> = true;
template <typename T, typename L>
inline constexpr bool std::ranges::enable_view<windrow::TensorAccessor<T, L>> = true;
/// \endcond
