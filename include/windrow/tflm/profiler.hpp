/// \file
/// Times the steps of a run. A view, such as RESHAPE, is no step, and fused operators are one.
#pragma once

#include <windrow/tflm/checks.hpp>

namespace tflite {

class MicroProfilerInterface {
 public:
  virtual ~MicroProfilerInterface() = default;

  /// Gives a handle for `EndEvent`. The tag must outlive the profiler.
  virtual std::uint32_t BeginEvent(const char* tag) = 0;
  virtual void EndEvent(std::uint32_t handle) = 0;
};

/// Keeps the first 4,096 events since `ClearEvents`, in ticks of `GetCurrentTimeTicks`.
class MicroProfiler : public MicroProfilerInterface {
 public:
  std::uint32_t BeginEvent(const char* tag) override {
    if (count_ == most_events) {
      if (!std::exchange(has_overflowed_, true))
        MicroPrintf("the profiler is full, and drops events until ClearEvents()");
      return most_events;
    }
    events_[count_] = {tag, GetCurrentTimeTicks(), 0};
    return count_++;
  }

  void EndEvent(std::uint32_t handle) override {
    if (handle < count_) events_[handle].ticks = GetCurrentTimeTicks() - events_[handle].start;
  }

  void ClearEvents() noexcept {
    count_ = 0;
    has_overflowed_ = false;
  }

  [[nodiscard]] std::uint32_t GetTotalTicks() const noexcept {
    std::uint32_t ticks = 0;
    for (const Event& event : events()) ticks += event.ticks;
    return ticks;
  }

  void Log() const noexcept {
    for (const Event& event : events())
      MicroPrintf("%s took %u ticks (%u ms).", event.tag, as_unsigned(event.ticks),
                  as_unsigned(TicksToMs(static_cast<std::int32_t>(event.ticks))));
  }

  void LogCsv() const noexcept {
    MicroPrintf(R"("Event","Tag","Ticks")");
    unsigned index = 0;
    for (const Event& event : events())
      MicroPrintf("%u,%s,%u", index++, event.tag, as_unsigned(event.ticks));
  }

  void LogTicksPerTagCsv() const noexcept {
    MicroPrintf(R"("Unique Tag","Total ticks across all events with that tag.")");
    for (const Event& event : events()) {
      const Event* first = nullptr;
      std::uint32_t ticks = 0;
      for (const Event& other : events()) {
        if (std::string_view{other.tag} != event.tag) continue;
        if (first == nullptr) first = &other;
        if (first != &event) break;
        ticks += other.ticks;
      }
      if (first == &event) MicroPrintf("%s, %u", event.tag, as_unsigned(ticks));
    }
    MicroPrintf(R"("total number of ticks", %u)", as_unsigned(GetTotalTicks()));
  }

  TF_LITE_REMOVE_VIRTUAL_DELETE

 private:
  struct Event {
    const char* tag;
    std::uint32_t start;
    std::uint32_t ticks;
  };

  static constexpr std::uint32_t most_events = 4096;

  /// For `%u`: on Cortex-M, `uint32_t` is a `long`.
  static unsigned as_unsigned(std::uint32_t number) noexcept { return number; }

  [[nodiscard]] std::span<const Event> events() const noexcept { return {events_, count_}; }

  Event events_[most_events];
  std::uint32_t count_ = 0;
  bool has_overflowed_ = false;
};

/// One event, for as long as it lives. The profiler may be null.
class ScopedMicroProfiler {
 public:
  ScopedMicroProfiler(const char* tag, MicroProfilerInterface* profiler)
      : profiler_{profiler}, handle_{profiler != nullptr ? profiler->BeginEvent(tag) : 0} {}
  ScopedMicroProfiler(const ScopedMicroProfiler&) = delete;
  ScopedMicroProfiler& operator=(const ScopedMicroProfiler&) = delete;

  ~ScopedMicroProfiler() {
    if (profiler_ != nullptr) profiler_->EndEvent(handle_);
  }

 private:
  MicroProfilerInterface* profiler_;
  std::uint32_t handle_;
};

}  // namespace tflite
