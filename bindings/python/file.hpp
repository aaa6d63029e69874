/// \file
/// What `Interpreter`'s details calls tell of a .tflite or .circle file, as it is stored.
#pragma once

#include <windrow/formats/tflite/tensors.hpp>

#include "arrays.hpp"

namespace windrow::python {

class ModelFile {
 public:
  explicit ModelFile(nb::bytes content) : content_{std::move(content)} {
    const fb::Reader reader{bytes()};
    if (!reader.has_identifier("TFL3") && !reader.has_identifier("CIR0"))
      throw Refusal{"Interpreter takes .tflite and .circle files; for this one, use windrow.Model"};
  }

  /// For each: its number of tensors, and its inputs' and outputs' indices.
  [[nodiscard]] nb::list subgraphs() const {
    using namespace detail::tflite;
    return read([](const fb::Table& root) {
      nb::list list;
      for (const fb::Table each : root.vector<fb::Table>(model::subgraphs))
        list.append(nb::make_tuple(each.vector<fb::Table>(subgraph::tensors).size(),
                                   list_of(each.vector<std::int32_t>(subgraph::inputs)),
                                   list_of(each.vector<std::int32_t>(subgraph::outputs))));
      return list;
    });
  }

  /// By name: its subgraph, and its inputs' and outputs' indices by their names.
  [[nodiscard]] nb::dict signatures() const {
    using namespace detail::tflite;
    const auto ports = [](const fb::Table& table, int slot) {
      nb::dict indices;
      for (const fb::Table map : table.vector<fb::Table>(slot))
        indices[text_of(map.string(tensor_map::name).view())] =
            map.get<std::uint32_t>(tensor_map::tensor_index);
      return indices;
    };
    return read([&](const fb::Table& root) {
      nb::dict all;
      for (const fb::Table each : root.vector<fb::Table>(model::signatures))
        all[text_of(each.string(signature::key).view())] =
            nb::make_tuple(each.get<std::uint32_t>(signature::subgraph_index),
                           ports(each, signature::inputs), ports(each, signature::outputs));
      return all;
    });
  }

  /// The members of `StoredTensor` in `_subgraph.py`, in order.
  [[nodiscard]] nb::tuple tensor(Index subgraph_index, Index index) const {
    using namespace detail::tflite;
    return read([&](const fb::Table& root) {
      const fb::Table table =
          root.vector<fb::Table>(model::subgraphs)[subgraph_index].vector<fb::Table>(
              subgraph::tensors)[index];
      const fb::Table numbers = table.table(tensor::quantization);
      const auto buffer = table.get<std::uint32_t>(tensor::buffer);
      std::span<const Byte> data;
      if (buffer != 0 && !find_bytes(root.vector<fb::Table>(model::buffers)[buffer], bytes(), data))
        require(Status{Error::Damaged, Subject::Constant});
      const Index start = data.empty() ? 0 : data.data() - bytes().data();
      return nb::make_tuple(
          text_of(table.string(tensor::name).view()), table.get<std::uint8_t>(tensor::type),
          list_of(table.vector<std::int32_t>(tensor::shape)),
          list_of(table.vector<std::int32_t>(tensor::shape_signature)),
          list_of(numbers.vector<float>(quantization::scale)),
          list_of(numbers.vector<std::int64_t>(quantization::zero_point)),
          numbers.get<std::int32_t>(quantization::dimension), table.has(tensor::sparsity),
          nb::slice{start, start + std::ssize(data)});
    });
  }

 private:
  [[nodiscard]] std::span<const Byte> bytes() const {
    return {static_cast<const Byte*>(content_.data()), content_.size()};
  }

  template <typename Walk>
  std::invoke_result_t<Walk, fb::Table> read(const Walk& walk) const {
    fb::Reader reader{bytes()};
    auto result = walk(reader.root());
    if (!reader.ok()) require(Status{Error::Damaged});
    return result;
  }

  template <typename T>
  static nb::list list_of(const fb::Vector<T>& values) {
    nb::list list;
    for (const T value : values) list.append(value);
    return list;
  }

  nb::bytes content_;
};

}  // namespace windrow::python
