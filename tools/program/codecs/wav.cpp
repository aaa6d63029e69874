/// \file
/// Sound, through libsndfile.
#include <sndfile.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "codecs.hpp"

namespace windrow::program {
namespace {

/// Bytes in memory as a file that libsndfile can read.
struct SoundSource {
  std::span<const Byte> bytes;
  sf_count_t position = 0;

  static SoundSource& of(void* self) { return *static_cast<SoundSource*>(self); }
  static sf_count_t size(void* self) { return std::ssize(of(self).bytes); }
  static sf_count_t tell(void* self) { return of(self).position; }

  static sf_count_t seek(sf_count_t offset, int origin, void* self) {
    const sf_count_t base = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? tell(self) : size(self);
    return of(self).position = base + std::clamp(offset, -base, size(self) - base);
  }

  static sf_count_t read(void* to, sf_count_t wanted, void* self) {
    const sf_count_t first = tell(self);
    const sf_count_t count = seek(wanted, SEEK_CUR, self) - first;
    std::copy_n(of(self).bytes.begin() + first, count, static_cast<Byte*>(to));
    return count;
  }
};

}  // namespace

Result<Sound, Failure> decode_wav(std::span<const Byte> file, std::size_t cap) {
  SoundSource source{file};
  SF_VIRTUAL_IO calls{SoundSource::size, SoundSource::seek, SoundSource::read, nullptr,
                      SoundSource::tell};
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, decltype(&sf_close)> wav{
      sf_open_virtual(&calls, SFM_READ, &info, &source), sf_close};
  if (!wav)
    return Failure{Error::Damaged, std::string{"cannot decode the sound: "} + sf_strerror(nullptr)};
  if (static_cast<std::size_t>(info.frames) > cap / sizeof(float))
    return Failure{Error::TooLarge, "the sound is over the memory cap"};

  Sound sound{info.samplerate, {}};
  std::vector<float> block(static_cast<std::size_t>(1024 * info.channels));
  while (const sf_count_t frames = sf_readf_float(wav.get(), block.data(), 1024))
    for (auto at = block.begin(); at != block.begin() + frames * info.channels; at += info.channels)
      sound.samples.push_back(std::accumulate(at, at + info.channels, 0.0F) /
                              static_cast<float>(info.channels));
  return sound;
}

}  // namespace windrow::program
