/// \file
/// A trainer's progress as bytes: a header, the parameters, and each of the optimiser's moments.
/// They depend on neither the target nor the plan.
#pragma once

#include <windrow/exec/memory.hpp>
#include <windrow/train/summary.hpp>

namespace windrow::detail::train {

class Checkpoint {
 public:
  constexpr explicit Checkpoint(const Summary& summary) noexcept : summary_{summary} {}

  [[nodiscard]] constexpr std::size_t bytes() const noexcept {
    return sizeof(Header) + static_cast<std::size_t>(arrays()) * array_bytes();
  }

  Status save(const float* numbers, std::uint64_t steps, Memory to) const noexcept {
    if (to.size() < bytes()) return too_small(Subject::Checkpoint, bytes(), to);
    for (Index i = 0; i < arrays(); ++i)
      __builtin_memcpy(to.data() + offset_of_array(i), numbers + i * summary_.setup.pitch(),
                       array_bytes());
    Header header{magic, version, 0, summary_.model_key, summary_.training_key, steps};
    store(to.data(), header);
    header.checksum = checksum(to.data());
    store(to.data(), header);
    return {};
  }

  /// Gives the steps that had been taken.
  Result<std::uint64_t> check(std::span<const Byte> saved) const noexcept {
    const Status corrupt{Error::Corrupt, Subject::Checkpoint};
    if (saved.size() < sizeof(Header)) return corrupt;
    const auto header = load<Header>(saved.data());
    if (header.magic != magic) return corrupt;
    if (header.version != version)
      return Status{Error::Unsupported, Subject::CheckpointVersion}.expecting(version,
                                                                              header.version);
    if (header.model_key != summary_.model_key)
      return Status{Error::OtherModel, Subject::Checkpoint};
    if (header.training_key != summary_.training_key)
      return Status{Error::OtherTraining, Subject::Checkpoint};
    if (saved.size() < bytes() || header.checksum != checksum(saved.data())) return corrupt;
    return header.steps;
  }

  /// For bytes that `check` accepts.
  void restore(std::span<const Byte> saved, float* numbers) const noexcept {
    for (Index i = 0; i < arrays(); ++i)
      __builtin_memcpy(numbers + i * summary_.setup.pitch(), saved.data() + offset_of_array(i),
                       array_bytes());
  }

 private:
  static constexpr std::uint32_t magic = 0x4B435257;  // "WRCK".
  static constexpr std::uint32_t version = 1;

  struct Header {
    std::uint32_t magic;
    std::uint32_t version;
    std::uint64_t checksum;  ///< Of all that follows it.
    std::uint64_t model_key;
    std::uint64_t training_key;
    std::uint64_t steps;
  };

  [[nodiscard]] constexpr Index arrays() const noexcept { return 1 + summary_.setup.moments(); }
  [[nodiscard]] constexpr std::size_t array_bytes() const noexcept {
    return sizeof(float) * static_cast<std::size_t>(summary_.setup.parameters);
  }
  [[nodiscard]] constexpr std::size_t offset_of_array(Index index) const noexcept {
    return sizeof(Header) + static_cast<std::size_t>(index) * array_bytes();
  }

  [[nodiscard]] std::uint64_t checksum(const Byte* saved) const noexcept {
    VariableKey key;
    for (std::size_t at = offsetof(Header, model_key); at < bytes(); at += 4)
      key = key.with_number(load<std::uint32_t>(saved + at));
    return key.bits;
  }

  const Summary& summary_;
};

}  // namespace windrow::detail::train
