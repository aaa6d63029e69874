#include "record.hpp"

#include <algorithm>
#include <cstring>

namespace windrow::program {
namespace {

struct Trailer {
  std::uint64_t version = 1;
  std::uint64_t model_key = 0;  ///< Of all its bytes, where the trainer's own takes samples.
  Record record;
  std::uint64_t checksum = 0;  ///< Of what precedes it.
};

std::uint64_t key_of(std::span<const Byte> bytes) {
  detail::VariableKey key;
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min<std::size_t>(8, bytes.size() - at));
    key = key.with_number(word);
  }
  return key.bits;
}

std::uint64_t checksum_of(const Trailer& trailer) {
  return key_of({reinterpret_cast<const Byte*>(&trailer), offsetof(Trailer, checksum)});
}

bool is_sound(const Series& series) {
  return series.stride > 0 && series.stride < UINT64_MAX / 4 / Series::room &&
         series.count <= series.stride * Series::room;
}

}  // namespace

Result<std::vector<Byte>, Failure> checkpoint_file(Trainer& trainer, const Record& record,
                                                   std::span<const Byte> model) {
  if (!std::ranges::all_of(trainer.parameters(), detail::train::is_finite))
    return Status{Error::NotFinite, Subject::Weights};
  std::vector<Byte> bytes(trainer.checkpoint_bytes() + sizeof(Trailer));
  WINDROW_TRY(trainer.save_checkpoint(bytes));
  Trailer trailer{.model_key = key_of(model), .record = record};
  trailer.checksum = checksum_of(trailer);
  detail::store(bytes.data() + trainer.checkpoint_bytes(), trailer);
  return bytes;
}

Result<Record, Failure> resume(Trainer& trainer, std::span<const Byte> checkpoint,
                               std::span<const Byte> model) {
  WINDROW_TRY(trainer.restore_checkpoint(checkpoint));
  const std::span<const Byte> rest = checkpoint.subspan(trainer.checkpoint_bytes());
  if (rest.empty()) return Record{};
  const Status corrupt{Error::Corrupt, Subject::Checkpoint};
  if (rest.size() != sizeof(Trailer)) return corrupt;
  const auto trailer = detail::load<Trailer>(rest.data());
  if (trailer.checksum != checksum_of(trailer) || !is_sound(trailer.record.training) ||
      !is_sound(trailer.record.validation))
    return corrupt;
  if (trailer.version != Trailer{}.version)
    return Status{Error::Unsupported, Subject::CheckpointVersion}.given(trailer.version);
  if (trailer.model_key != key_of(model)) return Status{Error::OtherModel, Subject::Checkpoint};
  return trailer.record;
}

}  // namespace windrow::program
