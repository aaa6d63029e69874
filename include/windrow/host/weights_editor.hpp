/// \file
/// Replaces weights in a .tflite or .circle file, and keeps all else, also what windrow never
/// reads.
#pragma once

#include <algorithm>
#include <map>
#include <vector>
#include <windrow/flatbuffers/builder.hpp>
#include <windrow/formats/tflite/tensors.hpp>
#include <windrow/host/failure.hpp>

namespace windrow::detail::tflite {

/// New bytes for the constant that some operands of the first subgraph name.
struct NewWeights {
  struct Operand {
    Index node;
    Index slot;
  };

  std::vector<Operand> operands;
  std::span<const Byte> before;
  std::span<const Byte> after;
};

/// Weights that nothing else uses are overwritten where they lie. Others need a buffer of their
/// own, and so longer lists. Offsets point only forwards, so those go in front of the old file.
class WeightsEditor {
 public:
  explicit WeightsEditor(std::span<const Byte> file) : file_{file} {
    for (const fb::Table subgraph : subgraphs_)
      for (const fb::Table tensor : subgraph.vector<fb::Table>(subgraph::tensors)) {
        if (++tensors_seen_ > max_tensors) return;  // Subgraphs can share one long list.
        ++data_users_[data_of(tensor).data()];
      }
    for (const fb::Table node : nodes_) {
      ++list_users_[node.target_of(node::inputs)];
      for (const std::int32_t tensor : node.vector<std::int32_t>(node::inputs)) ++readers_[tensor];
    }
  }
  WeightsEditor(const WeightsEditor&) = delete;
  WeightsEditor& operator=(const WeightsEditor&) = delete;

  /// `weights` must outlive the editor.
  Failure replace(const NewWeights& weights) {
    if (tensors_seen_ > max_tensors) return Status{Error::TooLarge, Subject::Tensor};
    const auto& [operands, before, after] = weights;
    const std::int32_t tensor = inputs_of(operands[0])[operands[0].slot];
    const std::span<const Byte> data = data_of(tensors_[tensor]);
    if (!reader_.ok() || data.size() < before.size() ||
        !same_bytes(data.data(), before.data(), before.size()))
      return {Error::OtherModel, "is not the file that was trained"};

    if (Index& readers = readers_[tensor]; readers > std::ssize(operands)) {
      readers -= std::ssize(operands);
      const auto index = static_cast<std::int32_t>(tensors_.size() + added_tensors_++);
      parted_.push_back({tensor, index, after});
      for (const NewWeights::Operand& operand : operands) WINDROW_TRY(redirect(operand, index));
    } else if (Index& users = data_users_[data.data()]; users > 1) {
      --users;
      parted_.push_back({tensor, tensor, after});
    } else {
      patches_.push_back({offset_of(data), {after.begin(), after.end()}});
    }
    return {};
  }

  Result<std::vector<Byte>, Failure> finish() {
    std::vector<Byte> result{file_.begin(), file_.end()};
    if (!parted_.empty()) {
      if (has_slot_after(root_, model::external_buffers) || has_slot_after(main_, debug_slot()))
        return Failure{Error::Unsupported, "its schema is too new for shared weights to be parted"};
      fb::Builder counter;
      static_cast<void>(rebuild(counter));
      result.resize(static_cast<std::size_t>(counter.size()));
      fb::Builder builder{result};
      WINDROW_TRY(rebuild(builder));
      move_absolute_offsets(result.size() - old_file_);
    }
    if (!reader_.ok()) return Status{Error::Damaged};
    Byte* const old = result.data() + (parted_.empty() ? 0 : result.size() - old_file_);
    for (const Patch& patch : patches_)
      std::copy(patch.bytes.begin(), patch.bytes.end(), old + patch.at);
    return result;
  }

 private:
  /// Within the old file.
  struct Patch {
    std::size_t at;
    std::vector<Byte> bytes;
  };

  /// A tensor like an old one, with a buffer of its own.
  struct Parted {
    std::int32_t like;
    std::int32_t index;
    std::span<const Byte> data;
  };

  static constexpr Index alignment = 64;

  template <typename T>
  void patch(std::size_t at, T value) {
    const auto bytes = bytes_of(value);
    patches_.push_back({at, {std::begin(bytes.bytes), std::end(bytes.bytes)}});
  }

  [[nodiscard]] std::size_t offset_of(std::span<const Byte> bytes) const {
    return static_cast<std::size_t>(bytes.data() - file_.data());
  }

  [[nodiscard]] std::span<const Byte> data_of(const fb::Table& tensor) const {
    const auto index = tensor.get<std::uint32_t>(tensor::buffer);
    std::span<const Byte> bytes;
    if (index < static_cast<std::uint32_t>(buffers_.size()))
      find_bytes(buffers_[static_cast<Index>(index)], file_, bytes);
    return bytes;
  }

  [[nodiscard]] fb::Vector<std::int32_t> inputs_of(const NewWeights::Operand& operand) const {
    return nodes_[operand.node].vector<std::int32_t>(node::inputs);
  }

  Failure redirect(const NewWeights::Operand& operand, std::int32_t tensor) {
    if (list_users_[nodes_[operand.node].target_of(node::inputs)] > 1)
      return {Error::Unsupported, "operators that share one list of inputs cannot be parted"};
    patch(offset_of(inputs_of(operand).bytes()) + 4 * static_cast<std::size_t>(operand.slot),
          tensor);
    return {};
  }

  [[nodiscard]] int debug_slot() const {
    return reader_.has_identifier("CIR0") ? subgraph::circle_debug_metadata
                                          : subgraph::tflite_debug_metadata;
  }

  static bool has_slot_after(const fb::Table& table, int last) {
    for (int slot = last + 1; slot < table.slot_count(); ++slot)
      if (table.has(slot)) return true;
    return false;
  }

  [[nodiscard]] fb::Reference old(std::uint32_t position) const {
    return {position == 0 ? 0 : old_file_ - position};
  }

  [[nodiscard]] fb::Field<fb::Reference> kept(const fb::Table& table, int slot) const {
    return {slot, old(table.target_of(slot))};
  }

  [[nodiscard]] std::vector<fb::Reference> kept(const fb::Vector<fb::Table>& tables) const {
    std::vector<fb::Reference> list;
    for (const fb::Table table : tables) list.push_back(old(table.position()));
    return list;
  }

  fb::Reference write_tensor(fb::Builder& builder, const Parted& parted, std::size_t buffer) const {
    const fb::Table like = tensors_[parted.like];
    std::string name{like.string(tensor::name).view()};
    if (parted.index != parted.like) name += "/" + std::to_string(parted.index);
    return builder.table(kept(like, tensor::shape), fb::Field{tensor::name, builder.string(name)},
                         fb::Field{tensor::buffer, static_cast<std::uint32_t>(buffer)},
                         kept(like, tensor::quantization), kept(like, tensor::shape_signature),
                         fb::Field{tensor::has_rank, like.get<std::uint8_t>(tensor::has_rank)});
  }

  Status rebuild(fb::Builder& builder) {
    old_file_ = builder.raw_vector(file_, 1, alignment).from_end - 4;
    std::vector<fb::Reference> buffers = kept(buffers_);
    std::vector<fb::Reference> tensors = kept(tensors_);
    tensors.resize(tensors.size() + static_cast<std::size_t>(added_tensors_));
    for (const Parted& parted : parted_) {
      tensors[static_cast<std::size_t>(parted.index)] =
          write_tensor(builder, parted, buffers.size());
      buffers.push_back(
          builder.table(fb::Field{buffer::data, builder.raw_vector(parted.data, 1, alignment)}));
    }
    std::vector<fb::Reference> subgraphs = kept(subgraphs_);
    subgraphs[0] =
        builder.table(fb::Field{subgraph::tensors, builder.vector(tensors)},
                      kept(main_, subgraph::inputs), kept(main_, subgraph::outputs),
                      kept(main_, subgraph::operators), kept(main_, subgraph::name),
                      fb::Field{debug_slot(), main_.get<std::int32_t>(debug_slot(), -1)});
    const fb::Reference subgraph_list = builder.vector(subgraphs);
    const fb::Reference root = builder.table(
        fb::Field{model::version, root_.get<std::uint32_t>(model::version)},
        kept(root_, model::operator_codes), fb::Field{model::subgraphs, subgraph_list},
        kept(root_, model::description), fb::Field{model::buffers, builder.vector(buffers)},
        kept(root_, model::metadata_buffers), kept(root_, model::metadata),
        kept(root_, model::signatures), kept(root_, model::external_buffer_groups),
        kept(root_, model::external_buffers));
    return builder.finish(root, Name{file_.data() + 4, 4}.view()).status();
  }

  /// Large files keep data after the FlatBuffer, and count from their first byte.
  void move_absolute_offsets(std::uint64_t distance) {
    const auto move = [&](const fb::Table& table, int slot) {
      if (const auto offset = table.get<std::uint64_t>(slot); offset > 1)
        patch(table.position_of(slot), offset + distance);
    };
    for (const fb::Table buffer : buffers_) move(buffer, buffer::offset);
    Index nodes_seen = 0;
    for (const fb::Table subgraph : subgraphs_)
      for (const fb::Table node : subgraph.vector<fb::Table>(subgraph::operators)) {
        if (++nodes_seen > max_operands) return;
        move(node, node::options_offset);
      }
  }

  std::span<const Byte> file_;
  fb::Reader reader_{file_};
  fb::Table root_ = reader_.root();
  fb::Vector<fb::Table> buffers_ = root_.vector<fb::Table>(model::buffers);
  fb::Vector<fb::Table> subgraphs_ = root_.vector<fb::Table>(model::subgraphs);
  fb::Table main_ = subgraphs_[0];
  fb::Vector<fb::Table> tensors_ = main_.vector<fb::Table>(subgraph::tensors);
  fb::Vector<fb::Table> nodes_ = main_.vector<fb::Table>(subgraph::operators);

  std::map<std::int32_t, Index> readers_;      ///< Operands, of each tensor.
  std::map<const Byte*, Index> data_users_;    ///< Tensors, of each buffer's bytes.
  std::map<std::uint32_t, Index> list_users_;  ///< Nodes, of each list of inputs.
  Index tensors_seen_ = 0;
  std::vector<Patch> patches_;
  std::vector<Parted> parted_;
  Index added_tensors_ = 0;
  std::uint32_t old_file_ = 0;  ///< How far its first byte is from the end of the new one.
};

}  // namespace windrow::detail::tflite
