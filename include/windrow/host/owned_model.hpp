/// \file
/// A model that owns its bytes and its storage.
#pragma once

#include <memory>
#include <vector>
#include <windrow/exec/loader.hpp>
#include <windrow/host/file.hpp>
#include <windrow/host/obstacles.hpp>
#include <windrow/host/other_files.hpp>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace windrow {

/// How a host loads and runs a model.
struct OpenOptions {
  bool optimize = true;        ///< As in `PlanOptions`.
  bool repack_weights = true;  ///< As in `PlanOptions`, but on: a host has the memory.
  /// The most bytes for the file, for its storage, and for all that one session allocates. A small
  /// file can describe huge tensors, so more has to be asked for.
  std::size_t max_bytes = std::size_t{1} << 29;
  /// Which of a .tflite or .circle file's signatures to load. By default, its first subgraph.
  std::string_view signature{};
  /// The most work in one run, roughly in bytes touched or quarters of the multiply-adds, for each
  /// byte of `max_bytes`.
  static constexpr double work_per_byte = 128;
};

namespace detail {

inline Failure over_cap(const std::string& what, std::size_t bytes, std::size_t cap) {
  return {Error::TooLarge, what + " needs " + std::to_string(bytes) +
                               " bytes, which is over the memory cap of " + std::to_string(cap)};
}

inline double work_cap(std::size_t memory_cap) noexcept {
  return static_cast<double>(memory_cap) * OpenOptions::work_per_byte;
}

/// Small tensors can still take hours, under a huge filter or a very long chain of steps.
inline Failure check_work(const Plan& plan, std::size_t memory_cap) {
  double work = 0;
  for (const Step& step : plan.steps)
    work += static_cast<double>(step.units) * static_cast<double>(step.cost_per_unit);
  const double cap = work_cap(memory_cap);
  if (work <= cap) return {};
  return {Error::TooLarge,
          "one run takes about " +
              std::to_string(static_cast<std::uint64_t>(min_of(work / cap + 1, 1e18))) +
              " times the work that the memory cap allows"};
}

/// The first few names, or "none".
inline std::string list_signatures(std::span<const Byte> file) {
  constexpr Index most = 32;
  const SignatureList signatures{file};
  std::string list;
  for (Index index = 0; index < min_of(signatures.size(), most); ++index)
    list.append(index == 0 ? "" : ", ") += in_quotes(signatures[index].name.view());
  return list.empty() ? "none" : signatures.size() > most ? list + " and more" : list;
}

/// Uninitialised bytes on the heap, aligned for any tensor.
class HeapBlock {
 public:
  HeapBlock() = default;

  /// Is empty if the system has no such block.
  explicit HeapBlock(std::size_t size) noexcept
      : bytes_{static_cast<Byte*>(::operator new(size, alignment, std::nothrow))},
        size_{bytes_ ? size : 0} {
    ask_for_huge_pages();
  }

  [[nodiscard]] Memory memory() const noexcept { return {bytes_.get(), size_}; }
  [[nodiscard]] std::size_t size() const noexcept { return bytes_ ? size_ : 0; }

 private:
  static constexpr std::align_val_t alignment{64};

  /// Faulting in small pages takes longer than packing the weights that fill them.
  void ask_for_huge_pages() const noexcept {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    void* first = bytes_.get();
    std::size_t rest = size_;
    if (std::align(huge_page, huge_page, first, rest) != nullptr)
      madvise(first, rest - rest % huge_page, MADV_HUGEPAGE);  // Only advice, so it may fail.
#endif
  }

  struct Release {
    void operator()(Byte* bytes) const noexcept { ::operator delete(bytes, alignment); }
  };

  std::unique_ptr<Byte, Release> bytes_;
  std::size_t size_ = 0;
};

}  // namespace detail

/// A `Model` together with what it views. Copies share it, and so do the sessions made from it.
class OwnedModel : public Model {
 public:
  /// \cond
  OwnedModel() = default;
  /// \endcond

  /// Loads from a file's bytes in a `std::vector`, or from any other `ModelSource`, which it keeps.
  /// What a `std::span` or a `Chain` views is not kept. `operators` must outlive the model.
  template <ModelSource Source>
  static Result<OwnedModel, Failure> load(Source source, const OperatorSet& operators,
                                          const OpenOptions& options = {}) {
    if (!detail::ByteRange<const Source> && !options.signature.empty())
      return Failure{Error::Unsupported, "only a single file has signatures"};
    struct Kept {
      Source source;
      detail::HeapBlock storage;
    };
    const auto kept = std::make_shared<Kept>(Kept{std::move(source), {}});
    // Enough for most files with their weights repacked, so that they are planned just once.
    if constexpr (detail::ByteRange<const Source>)
      kept->storage = detail::HeapBlock{
          detail::min_of(3 * std::size(kept->source) + (64 << 10), options.max_bytes)};
    const PlanOptions plan{.optimize = options.optimize, .repack_weights = options.repack_weights};
    for (;;) {
      const Result<Model> model =
          load_model(chosen(kept->source, options), kept->storage.memory(), operators, plan);
      if (model) return OwnedModel{*model, kept, options.max_bytes};
      if (model.status().subject != Subject::Storage)
        return explain(chosen(kept->source, options), operators, model.status());
      const auto needed = static_cast<std::size_t>(model.status().expected);
      if (needed > options.max_bytes)
        return detail::over_cap("the model", needed, options.max_bytes);
      // What is asked for may be only a lower bound. Pages that stay untouched cost nothing.
      kept->storage = {};
      kept->storage =
          detail::HeapBlock{needed + detail::min_of(needed + 65536, options.max_bytes - needed)};
      if (kept->storage.size() < needed) return detail::out_of_memory(needed);
    }
  }

  /// Loads a .tflite, .circle or .armnn file. A failure names the file.
  static Result<OwnedModel, Failure> open(const std::filesystem::path& path,
                                          const OperatorSet& operators,
                                          const OpenOptions& options = {}) {
    Result<std::vector<Byte>, Failure> bytes = read_file(path, options.max_bytes);
    WINDROW_TRY(bytes);
    Result<OwnedModel, Failure> model = load(std::move(*bytes), operators, options);
    if (!model) return detail::in_file(path, model.status());
    return model;
  }

  /// The cap that it was loaded with, which its sessions keep to.
  [[nodiscard]] std::size_t max_bytes() const noexcept { return max_bytes_; }

 private:
  template <typename Source>
  static decltype(auto) chosen(const Source& source, const OpenOptions& options) {
    if constexpr (detail::ByteRange<const Source>)
      return FileSignature{{reinterpret_cast<const Byte*>(std::data(source)), std::size(source)},
                           options.signature};
    else
      return source;
  }

  static Failure explain(const auto& /*source*/, const OperatorSet& /*operators*/,
                         const Status& refusal) {
    return refusal;
  }

  static Failure explain(const FileSignature& file, const OperatorSet& operators,
                         const Status& refusal) {
    if (detail::is_obstacle(refusal))
      return {refusal.error, to_string(refusal) + detail::list_obstacles(file.bytes, operators)};
    if (refusal.subject != Subject::Signature) return detail::explain_file(file.bytes, refusal);
    return {refusal.error, "no signature is named " + detail::in_quotes(file.name) +
                               "; the file has " + detail::list_signatures(file.bytes)};
  }

  OwnedModel(Model model, std::shared_ptr<const void> kept, std::size_t max_bytes) noexcept
      : Model{model}, kept_{std::move(kept)}, max_bytes_{max_bytes} {}

  std::shared_ptr<const void> kept_;
  std::size_t max_bytes_ = 0;
};

}  // namespace windrow
