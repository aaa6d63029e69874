/// \file
/// Reads a sparse constant of a .tflite file. Its levels form a tree, whose leaves are the stored
/// values.
#pragma once

#include <windrow/formats/tflite/tensors.hpp>

namespace windrow::detail::tflite {

/// Where the parts of such a constant lie in its file. It has no pointers, so a recipe can keep it.
class SparseTensor {
 public:
  /// Of the tensor whose table is at `position`.
  [[gnu::cold]] constexpr Status read(std::span<const Byte> file, std::uint32_t position,
                                      const TensorInfo& info) noexcept {
    fb::Reader reader{file};
    const fb::Table tensor = reader.table_at(position);
    Status status = read_levels(tensor.table(tensor::sparsity), info.shape, file.data());
    const auto buffer = static_cast<Index>(tensor.get<std::int32_t>(tensor::buffer));
    std::span<const Byte> values;
    if (!find_bytes(reader.root().vector<fb::Table>(model::buffers)[buffer], file, values) ||
        !reader.ok())
      return Status{Error::Damaged, Subject::Sparsity};
    WINDROW_TRY(status);
    element_bytes_ = size_of(info.type);
    row_ = info.shape[info.shape.rank() - 1];
    values_ = values.empty() ? 0 : values.data() - file.data();
    if (std::ssize(values) >= leaves_ * element_bytes_) return {};
    return Status{Error::TooSmall, Subject::Constant}.expecting(leaves_ * element_bytes_,
                                                                std::ssize(values));
  }

  /// Writes some rows, along the last axis, of the dense tensor.
  constexpr void expand(const Byte* file, Byte* out, Range rows) const noexcept {
    const Level& last = levels_[depth_ - 1];
    const bool lists_rows = last.indices.width != 0 && last.stride == 1 && last.size == row_;
    for (Index row = rows.begin; row < rows.end; ++row, out += row_ * element_bytes_) {
      const auto place = [&](Index column, Index leaf) {
        for (Index i = 0; i < element_bytes_ && leaf >= 0 && column < row_; ++i)
          out[column * element_bytes_ + i] = file[values_ + leaf * element_bytes_ + i];
      };
      for (Index i = 0; i < row_ * element_bytes_; ++i) out[i] = 0;
      if (!lists_rows) {
        for (Index column = 0; column < row_; ++column)
          place(column, find(file, row * row_ + column, depth_));
      } else if (const Index node = find(file, row * row_, depth_ - 1); node >= 0) {
        const Range leaves = last.children(file, node);
        for (Index leaf = leaves.begin; leaf < leaves.end; ++leaf)
          place(last.indices.at(file, leaf), leaf);
      }
    }
  }

 private:
  /// Whole numbers in the file.
  struct List {
    std::int32_t first;
    std::int32_t width;  ///< 0 if there is no list.

    /// A negative one reads as a large one.
    [[nodiscard]] constexpr Index at(const Byte* file, Index i) const noexcept {
      const Byte* const from = file + first + i * width;
      if (width < 4) return width == 1 ? *from : load<std::uint16_t>(from);
      return static_cast<Index>(
          min_of<std::uint32_t>(load<std::uint32_t>(from), highest<std::int32_t>));
    }

    /// Gives its length.
    constexpr Index read(const fb::Table& level, int slot, const Byte* file) noexcept {
      const fb::Table table = level.table(slot + 1);
      const auto tag = level.get<std::uint8_t>(slot);
      const std::span<const Byte> bytes = tag == 1   ? table.vector<std::int32_t>(0).bytes()
                                          : tag == 2 ? table.vector<std::uint16_t>(0).bytes()
                                          : tag == 3 ? table.vector<Byte>(0).bytes()
                                                     : std::span<const Byte>{};
      first = bytes.empty() ? 0 : static_cast<std::int32_t>(bytes.data() - file);
      width = tag == 1 ? 4 : tag == 2 ? 2 : 1;
      return std::ssize(bytes) / width;
    }
  };

  /// Its coordinate of the dense element at `position` is `position / stride % size`.
  struct Level {
    Index stride;
    Index size;
    List segments;
    List indices;
    Index nodes;

    /// Of a node of the level above, if this one is compressed.
    [[nodiscard]] constexpr Range children(const Byte* file, Index node) const noexcept {
      return {segments.at(file, node), min_of(segments.at(file, node + 1), nodes)};
    }
  };

  /// The node of level `depth - 1` above an element, or -1 if that is not stored.
  [[nodiscard]] constexpr Index find(const Byte* file, Index position, Index depth) const noexcept {
    Index node = 0;
    for (const Level* level = levels_; level != levels_ + depth; ++level) {
      const Index coordinate = position / level->stride % level->size;
      if (level->indices.width == 0) {
        node = node * level->size + coordinate;
        continue;
      }
      const Range children = level->children(file, node);
      node = children.begin;
      for (Index end = children.end; node < end;) {
        const Index middle = node + (end - node) / 2;
        if (level->indices.at(file, middle) < coordinate)
          node = middle + 1;
        else
          end = middle;
      }
      if (node >= children.end || level->indices.at(file, node) != coordinate) return -1;
    }
    return node;
  }

  [[gnu::cold]] constexpr Status read_levels(const fb::Table& table, const Shape& shape,
                                             const Byte* file) noexcept {
    const auto order = table.vector<std::int32_t>(sparsity::traversal_order);
    const auto blocks = table.vector<std::int32_t>(sparsity::block_map);
    const auto levels = table.vector<fb::Table>(sparsity::levels);
    const Index rank = shape.rank();
    depth_ = max_of<Index>(rank + blocks.size(), 1);
    if (depth_ > max_rank)
      return Status{Error::TooLarge, Subject::Sparsity}.expecting(max_rank, depth_);
    for (const Index count : {order.size(), levels.size(), rank + blocks.size()})
      if (count != depth_)
        return Status{Error::CountMismatch, Subject::Sparsity}.expecting(depth_, count);

    // By axis, and then by the axes of a block.
    Level* axes[max_rank]{};
    unsigned seen = 0;
    for (Index i = 0; i < depth_; ++i) {
      const std::int32_t axis = order[i];
      if (axis < 0 || axis >= depth_ || (seen >> axis & 1) != 0)
        return Status{Error::OutOfRange, Subject::Sparsity}.given(axis);
      seen |= 1U << axis;
      axes[axis] = levels_ + i;
      levels_[i].size = axis < rank ? shape[axis] : levels[i].get<std::int32_t>(sparse_level::size);
    }
    for (Index axis = rank, stride = 1; axis-- > 0; stride *= shape[axis])
      axes[axis]->stride = stride;
    for (Index i = 0; i < blocks.size(); ++i) {
      Level& inner = *axes[rank + i];
      const std::int32_t axis = blocks[i];
      if (axis < 0 || axis >= rank || inner.size < 1 || axes[axis]->size % inner.size != 0 ||
          inner.size > shape[axis])
        return Status{Error::OutOfRange, Subject::Sparsity}.given(axis);
      inner.stride = axes[axis]->stride;
      axes[axis]->stride *= inner.size;
      axes[axis]->size /= inner.size;
    }
    leaves_ = 1;
    for (Index i = 0; i < depth_; ++i) {
      if (Status status = read_nodes(levels[i], file, levels_[i]); !status)
        return status.on_axis(i);
      leaves_ = levels_[i].nodes;
    }
    return {};
  }

  /// `leaves_` counts the nodes of the level above.
  [[gnu::cold]] constexpr Status read_nodes(const fb::Table& table, const Byte* file,
                                            Level& level) const noexcept {
    level.nodes = leaves_ * level.size;
    if (table.get<std::int8_t>(sparse_level::format) == 0) {
      const auto size = table.get<std::int32_t>(sparse_level::size);
      if (size == level.size) return {};
      return Status{Error::ExtentMismatch, Subject::Sparsity}.expecting(level.size, size);
    }
    const Index segments = level.segments.read(table, sparse_level::segments, file);
    const Index indices = level.indices.read(table, sparse_level::indices, file);
    if (segments != leaves_ + 1)
      return Status{Error::CountMismatch, Subject::Sparsity}.expecting(leaves_ + 1, segments);
    const Index stored = level.segments.at(file, leaves_);
    if (const Index most = min_of(indices, level.nodes); stored > most)
      return Status{Error::TooLarge, Subject::Sparsity}.expecting(most, stored);
    level.nodes = stored;
    // `expand` is safe without this, and a compiler could not afford it.
    for (Index node = 0; node < leaves_ && !std::is_constant_evaluated(); ++node) {
      const Range children = level.children(file, node);
      if (children.begin > children.end)
        return Status{Error::OutOfRange, Subject::Sparsity}.given(children.begin);
      for (Index i = children.begin, least = 0; i < children.end; ++i) {
        const Index index = level.indices.at(file, i);
        if (index < std::exchange(least, index + (index < level.size ? 1 : 0)) ||
            index >= level.size)
          return Status{Error::OutOfRange, Subject::Sparsity}.given(index);
      }
    }
    return {};
  }

  Level levels_[max_rank]{};
  Index depth_ = 0;
  Index leaves_ = 0;
  Index values_ = 0;
  Index element_bytes_ = 0;
  Index row_ = 0;  ///< The last extent.
};

}  // namespace windrow::detail::tflite
