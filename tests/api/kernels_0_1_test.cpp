// The tensors and kernels that release 0.1 promises, used as a program would use them. Every later
// release must compile and pass this file as it is; new API goes in a new file.
#include <doctest/doctest.h>

#include <array>
#include <vector>
#include <windrow/windrow.hpp>

namespace {

namespace wr = windrow;
using Floats = std::vector<float>;

auto values(const wr::TensorLike auto& tensor) {
  std::vector<wr::ValueOf<decltype(tensor)>> all;
  for (const wr::Coordinates& point : wr::Window::over(tensor)) all.push_back(tensor.at(point));
  return all;
}

TEST_CASE("0.1: types and statuses") {
  static_assert(std::is_signed_v<wr::Index> && std::is_same_v<wr::Byte, unsigned char>);
  static_assert(wr::max_rank >= 8 && wr::Element<const wr::Float16> && !wr::Element<double>);
  static_assert(std::is_same_v<wr::ElementOf<wr::data_type_of<float>>, float>);
  CHECK(wr::version[0] != '\0');
  CHECK(wr::back_end[0] != '\0');
  CHECK(wr::size_of(wr::DataType::Int16) == 2);
  CHECK(std::string_view{wr::name_of(wr::DataType::UInt8)} == "uint8");
  CHECK(wr::visit_type(wr::DataType::Int64, [](auto zero) { return sizeof zero; }) == 8);
  CHECK(wr::Quantization{.scale = 0.5F, .zero_point = 1}.is_quantized());

  const auto refuse = []() -> wr::Result<int> {
    WINDROW_TRY(wr::Ok{});
    return wr::Status{wr::Error::ExtentMismatch, wr::Subject::Bias}
        .in_node(1)
        .in_tensor(2)
        .in_slot(3)
        .on_axis(4)
        .expecting(5, 6);
  };
  const wr::Status status = refuse().status();
  CHECK((!status && !status.ok() && status.error == wr::Error::ExtentMismatch));
  CHECK((status.subject == wr::Subject::Bias && status.node == 1 && status.tensor == 2));
  CHECK((status.slot == 3 && status.axis == 4 && status.expected == 5 && status.got == 6));
  CHECK((status.has_expected && status.has_got && status.unsupported.empty()));
  CHECK((status.operator_name.empty() && status.node_name.view().empty()));
  CHECK(wr::Status{wr::Error::Zero}.about(wr::Subject::Input, 1).given(7).got == 7);
  char text[200];
  std::size_t length = 0;
  wr::write_message(status, [&](std::string_view piece) { length += piece.size(); });
  CHECK(wr::format_message(status, text).size() == length);
}

TEST_CASE("0.1: accessors and views") {
  std::array<float, 6> data{0, 1, 2, 3, 4, 5};
  const wr::TensorAccessor<float, wr::Extents<2, 3>> x{data};
  static_assert(sizeof x == sizeof(float*) && wr::WritableTensor<decltype(x)>);
  static_assert(wr::StaticLayout<wr::LayoutOf<decltype(x)>> && wr::Layout<wr::BoundedLayout>);
  static_assert(wr::FixedRankLayout<wr::Extents<wr::dynamic, 3>>);
  CHECK(
      (x.at(1, 2) == 5 && *x.get_ptr(2, 1) == 5 && *x(2, 1) == 5 && x.first_element() == x.data()));
  CHECK((x.rank() == 2 && x.size() == 6 && x.extent(wr::DimX) == 3 && x.stride(wr::DimY) == 3));
  CHECK((x.shape() == wr::Shape{2, 3} && wr::is_dense(x.layout()) && x.stride(1) == 1));

  wr::TensorAccessor<const float, wr::Strided<wr::Extents<2, 2>, wr::Strides<wr::dynamic, 1>>> rows{
      data.data()};
  CHECK(rows.set_stride(wr::DimY, wr::Bytes{12}).ok());
  CHECK(values(rows) == Floats{0, 1, 3, 4});
  wr::TensorAccessor any{data, wr::Shape{3, 2}};
  CHECK(any.set_strides(1, 3).ok());
  CHECK((any.extent(wr::DimZ) == 1 && any.extent(wr::DimW) == 1));
  CHECK(!wr::TensorAccessor<float>::create(data, wr::Shape{7}).ok());

  CHECK(values(wr::slice(x, wr::at<1>, wr::step<0, wr::edge, 2>)) == Floats{3, 5});
  CHECK(values(wr::slice(x, wr::range(0, 1), wr::reversed)) == Floats{2, 1, 0});
  CHECK(wr::slice(x, wr::all, wr::new_axis, wr::ellipsis).shape() == wr::Shape{2, 1, 3});
  CHECK(values(*wr::slice(x, 1)) == Floats{3, 4, 5});
  CHECK(values(wr::transpose<1, 0>(x)) == values(any));
  CHECK(wr::transpose(x, wr::Shape{1, 0})->shape() == wr::transpose(x).shape());
  CHECK(wr::reshape<-1, 2>(x).shape() == wr::reshape(x, wr::Shape{3, -1})->shape());
  CHECK(wr::broadcast<4, 2, 3>(x).shape() == wr::broadcast(x, wr::Shape{4, 2, 3})->shape());
}

TEST_CASE("0.1: windows") {
  constexpr wr::Window window{{0, 2}, {0, 6, 2}};
  CHECK(
      (window.validate().ok() && window.iterations() == 6 && window.x() == wr::Dimension{0, 6, 2}));
  CHECK((window[0] == window.y() && window.shift(wr::DimX, 1).x().start == 1));
  CHECK((window.split(0, 2).iterations() == 3 && window.split(wr::DimX, 0, 3).iterations() == 2));
  CHECK(window.broadcast(wr::Shape{1, 6}).iterations() == 3);
  const wr::Window whole = window.with(wr::DimX, {0, 6});
  CHECK(whole.collapse(whole)->iterations() == 12);
  wr::Index columns = 0;
  for (const wr::Coordinates& point : wr::WindowIterator{window, 2, 4}) columns += point.x();
  CHECK(columns == 4);

  wr::Tensor<float, 2, 6> marked{};
  CHECK(wr::execute_window_loop(
            window, [](float& element) { ++element; }, marked)
            .ok());
  wr::execute_window_loop(
      wr::StaticWindow<window>{}, [](float& element) { ++element; }, marked);
  CHECK((marked.at(1, 4) == 2 && marked.at(1, 5) == 0));
}

TEST_CASE("0.1: add, and moving data") {
  const wr::Tensor<std::uint8_t, 2> a{200, 1};
  wr::Tensor<std::uint8_t, 2> out;
  wr::add(a, a, out, wr::ConvertPolicy::Saturate);
  CHECK(out.at(0) == 255);
  wr::add(a, a, out, wr::AddOptions{wr::ConvertPolicy::Wrap, wr::Activation::Relu6});
  CHECK(out.at(0) == 6);
  CHECK(wr::add(a, a, out, wr::QuantizedAddOptions{.a = {1, 0}, .b = {1, 0}, .out = {2, 0}}).ok());
  CHECK(out.at(0) == 200);
  const wr::PlacementStatus in_place = wr::add(wr::slice(out, wr::all), a, out);
  CHECK(in_place.ok());

  const auto in_turn = [](wr::Index count, wr::Task task) {
    for (wr::Index i = 0; i < count && task.cost() >= 0; ++i) task(i);
  };
  const wr::Scheduler scheduler{in_turn, 2};
  wr::AddKernel kernel;
  CHECK((wr::AddKernel::validate(a, a, out).ok() && kernel.configure(a, a, out).ok()));
  CHECK((kernel.is_parallelisable() && kernel.border_size() == wr::BorderSize{}));
  kernel.run(kernel.window().split(1, scheduler.threads()));
  kernel.run(scheduler);
  CHECK(values(out) == std::vector<std::uint8_t>{144, 2});

  const wr::StridedSliceDescriptor backwards{.begin = {-1},
                                             .end = {0},
                                             .stride = wr::IndexList{-1},
                                             .begin_mask = 0,
                                             .end_mask = 1,
                                             .ellipsis_mask = 0,
                                             .new_axis_mask = 0,
                                             .shrink_axis_mask = 0,
                                             .offset = false,
                                             .data_layout = wr::DataLayout::NCHW};
  CHECK((wr::strided_slice(a, out, backwards).ok() && out.at(0) == 1));
  CHECK(*wr::StridedSliceKernel::output_shape({5}, backwards) == wr::Shape{5});
  wr::Tensor<std::uint8_t, 2, 1> column;
  CHECK((wr::reshape(a, column, wr::Shape{-1, 1}).ok() && column.at(1, 0) == 1));
  CHECK(*wr::ReshapeKernel::output_shape({6}, {2, -1}) == wr::Shape{2, 3});
  CHECK((wr::CopyKernel::validate(a, out).ok() && wr::copy(a, out).ok() && out.at(0) == 200));
}

TEST_CASE("0.1: element-wise kernels") {
  const wr::Tensor<float, 2> x{-4, 9};
  const wr::Tensor<float> two{2};
  wr::Tensor<float, 2> out;
  const auto gives = [&](const wr::Status& status, float first, float second) {
    return status.ok() && out.at(0) == doctest::Approx(first).epsilon(1e-3) &&
           out.at(1) == doctest::Approx(second).epsilon(1e-3);
  };
  CHECK(gives(wr::subtract(x, two, out), -6, 7));
  CHECK(
      gives(wr::multiply(x, two, out, wr::Activation::ReluN1To1, wr::BinaryQuantization{}), -1, 1));
  CHECK(gives(wr::divide(x, two, out, wr::Activation::Relu), 0, 4.5F));
  CHECK(gives(wr::maximum(x, two, out), 2, 9));
  CHECK(gives(wr::minimum(x, two, out), -4, 2));
  CHECK(gives(wr::relu(x, out), 0, 9));
  CHECK(gives(wr::sqrt(out, out), 0, 3));
  CHECK(gives(wr::relu6(x, out), 0, 6));
  CHECK(gives(wr::bounded_relu(x, out, -2, 5), -2, 5));
  CHECK(gives(wr::leaky_relu(x, out, 0.5F), -2, 9));
  CHECK(gives(wr::hard_swish(x, out), 0, 9));
  CHECK(gives(wr::logistic(x, out), 0.018F, 1));
  CHECK(gives(wr::tanh(x, out), -0.9993F, 1));

  wr::Tensor<std::int8_t, 2> narrow;
  wr::Tensor<std::int16_t, 2> wide;
  CHECK(wr::quantize(x, narrow, {0.5F, 1}).ok());
  CHECK(wr::requantize(narrow, wide, {0.5F, 1}, {0.25F, 0}).ok());
  CHECK(gives(wr::dequantize(wide, out, {0.25F, 0}), -4, 9));
}

TEST_CASE("0.1: network layers") {
  const wr::Tensor<float, 1, 2, 2, 1> image{1, 2, 3, 4};
  const wr::Tensor<float, 1> bias{10};
  wr::Tensor<float, 1, 1, 1, 1> pixel;
  const auto gives = [&](const wr::Status& status) { return status.ok() ? *pixel.data() : -1; };
  const wr::Conv2dDescriptor convolution{.padding = wr::Padding::valid(),
                                         .stride = wr::Size2d{.height = 1, .width = 1},
                                         .dilation = {1, 1},
                                         .activation = wr::Activation::None};
  const wr::Shape shape = image.shape();
  std::vector<wr::Byte> room(*wr::conv_2d_workspace<float>(shape, shape, convolution));
  CHECK(gives(wr::conv_2d(image, image, bias, pixel, convolution, room,
                          wr::FilterQuantization{})) == 40);
  room.resize(*wr::depthwise_conv_2d_workspace<float>(shape, shape, convolution));
  CHECK(gives(wr::depthwise_conv_2d(image, image, wr::no_bias, pixel, convolution, room)) == 30);
  room.resize(*wr::fully_connected_workspace<float>({1, 4}, {1, 4}));
  const auto row = wr::reshape<1, 4>(image);
  CHECK(gives(wr::fully_connected(row, row, bias, wr::reshape<1, 1>(pixel), wr::Activation::Relu6,
                                  room)) == 6);

  const wr::Pool2dDescriptor pool{.size = {2, 2},
                                  .padding = wr::Padding::same(),
                                  .stride = {2, 2},
                                  .activation = wr::Activation::None,
                                  .rounding = wr::Pool2dDescriptor::Rounding::Floor,
                                  .border = wr::Pool2dDescriptor::Border::Skipped};
  CHECK(gives(wr::max_pool_2d(image, pixel, pool)) == 4);
  CHECK(gives(wr::average_pool_2d(image, pixel, pool)) == 2.5F);
  CHECK(gives(wr::mean(image, pixel,
                       {.axes = {1, 2}, .averaged = wr::MeanDescriptor::Axes::Kept})) == 2.5F);
  CHECK(gives(wr::softmax(pixel, pixel, wr::SoftmaxDescriptor{.beta = 1, .axis = -1})) ==
        doctest::Approx(1));
  CHECK(wr::softmax_quantization.zero_point == -128);
}

}  // namespace
