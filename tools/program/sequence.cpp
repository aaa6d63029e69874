#include "sequence.hpp"

#include <algorithm>

#include "job.hpp"

namespace windrow::program {
namespace {

/// Gives each of one run's outputs a leading axis of `length`, and the room for it.
Failure make_room(std::vector<Array>& outputs, Index length, std::size_t cap) {
  std::size_t total = 0;
  for (const Array& output : outputs) total += output.bytes.size();
  if (!detail::checked_multiply(total, length)) total = detail::highest<std::size_t>;
  if (total > cap) return detail::over_cap("stacking the outputs", total, cap);
  for (Array& output : outputs) {
    Shape stacked{length};
    for (const Index extent : output.shape) stacked.push_back(extent);
    WINDROW_TRY(stacked.check());
    output.shape = stacked;
    output.bytes.reserve(output.bytes.size() * static_cast<std::size_t>(length));
  }
  return {};
}

Failure append(std::vector<Array>& stacked, const std::vector<Array>& outputs) {
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    const Array& output = outputs[port];
    if (!std::ranges::equal(output.shape,
                            std::span{stacked[port].shape.begin() + 1, stacked[port].shape.end()}))
      return {Error::ExtentMismatch,
              "output " + std::to_string(port) + " changes its shape, so it cannot be stacked"};
    stacked[port].bytes.insert(stacked[port].bytes.end(), output.bytes.begin(), output.bytes.end());
  }
  return {};
}

}  // namespace

Failure Sequence::take(std::size_t port, Index rank, Array& array) {
  const std::string holds = "holds " + type_and_shape({array.type, array.shape});
  if (array.shape.rank() != rank + 1)
    return {Error::RankMismatch, holds + ", but --sequence needs a leading axis before the " +
                                     std::to_string(rank) + " of input " + std::to_string(port)};
  if (array.bytes.empty()) return {Error::NotPositive, holds + ", which is an empty sequence"};
  if (!inputs_.empty() && array.shape[0] != length_)
    return {Error::ExtentMismatch,
            holds + ", but the sequences before it have " + std::to_string(length_) + " entries"};
  length_ = array.shape[0];
  const auto& entries = inputs_.emplace_back(Input{port, std::move(array.bytes)}).entries;
  array.shape = Shape{std::span{array.shape.begin() + 1, array.shape.end()}};
  array.bytes.assign(entries.begin(), entries.begin() + std::ssize(entries) / length_);
  return {};
}

Result<std::vector<Array>, Failure> Sequence::run(Job& job, const Options& options) const {
  if (inputs_.empty())
    return about_model(options, {Error::Unbound, "--sequence needs an input from a file"});
  const Session& session = job.session();
  std::vector<Array> stacked;
  for (Index entry = 0; entry < length_; ++entry) {
    for (const auto& [port, entries] : inputs_) {
      const Index bytes = std::ssize(entries) / length_;
      std::copy_n(entries.begin() + entry * bytes, bytes,
                  static_cast<Byte*>(session.context().desc.inputs[port].buffer));
    }
    if (const Failure failure = job.execute(); !failure)
      return Failure{failure.error(), failure.message() + ", at entry " + std::to_string(entry)};
    if (entry == 0) stacked = outputs_of(session);
    WINDROW_TRY(about_model(options, entry == 0 ? make_room(stacked, length_, memory_cap(options))
                                                : append(stacked, outputs_of(session))));
  }
  return stacked;
}

std::vector<Array> outputs_of(const Session& session) {
  std::vector<Array> outputs;
  for (const PortDescription& port : session.context().desc.outputs) {
    const auto* const first = static_cast<const Byte*>(port.buffer);
    outputs.push_back({port.info.type, port.info.shape, {first, first + port.info.bytes()}});
  }
  return outputs;
}

}  // namespace windrow::program
