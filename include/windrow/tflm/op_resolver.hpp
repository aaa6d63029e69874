/// \file
/// An `OperatorSet` that is filled at run time, so that only what is added is linked.
#pragma once

#include <windrow/ops/operator_set.hpp>
#include <windrow/tflm/checks.hpp>

/// One of windrow's operators, from a `Register_...` call or from `windrow::tflm::registration`.
struct TFLMRegistration {
  /// \cond
  const windrow::OperatorSet* only = nullptr;  // A set of just this operator.
  // Both are null unless it calls subgraphs.
  decltype(windrow::detail::tflite::Caller::read) read_call = nullptr;
  windrow::detail::SubgraphReader read_subgraphs = nullptr;
  /// \endcond
};

using TfLiteRegistration = TFLMRegistration;

namespace windrow::detail::tflm {

/// The subgraph reader may be told only of the callers that the set has.
struct GrowingSet : OperatorSet {
  tflite::Caller callers[3]{};  // IF, WHILE and CALL_ONCE.
  std::size_t caller_count = 0;

  static bool read_with_callers(GraphWriter& writer, const tflite::Entry& entry) noexcept {
    const auto& set = static_cast<const GrowingSet&>(writer.operators());
    return tflite::Inliner{writer, entry, {set.callers, set.caller_count}}.read();
  }
};

}  // namespace windrow::detail::tflm

namespace windrow::tflm {
inline namespace WINDROW_ISA {

/// For `AddCustom`, with an operator of the application's own; or for any `Add...`, to link fewer
/// types.
template <typename Op, TypeSet set = TypeSet{}>
inline constexpr TFLMRegistration registration = [] {
  TFLMRegistration made{&operators_for<set, Op>};
  if constexpr (detail::tflite::CallsSubgraphs<Op>) {
    made.read_call = Op::read_call;
    made.read_subgraphs = detail::tflm::GrowingSet::read_with_callers;
  }
  return made;
}();

}  // namespace WINDROW_ISA
}  // namespace windrow::tflm

namespace tflite {

/// What an interpreter takes. It must outlive the interpreter.
class MicroOpResolver {
 public:
  /// \cond
  [[nodiscard]] const windrow::OperatorSet& operators() const noexcept { return set_; }

 protected:
  using Record = windrow::detail::Operator;

  /// Says why, if it refuses. `room` is the same in each call.
  WINDROW_COLD TfLiteStatus add(std::string_view name, const TFLMRegistration* registration,
                                std::span<Record> room) noexcept {
    const auto refuse = [&](const char* cause) {
      MicroPrintf("cannot add %.*s: %s", static_cast<int>(name.size()), name.data(), cause);
      return kTfLiteError;
    };
    if (registration == nullptr || registration->only == nullptr ||
        registration->only->records[0].signature->name != name)
      return refuse("the registration is not of that operator");
    for (const Record& record : set_.records)
      if (record.signature->name == name) return refuse("it was added before");
    const std::size_t count = set_.records.size();
    if (count == room.size()) return refuse("the resolver is full, so raise its size");

    const windrow::OperatorSet& only = *registration->only;
    room[count] = only.records[0];
    set_.records = room.first(count + 1);
    for (std::size_t size = 0; size < std::size(set_.copy); ++size)
      if (set_.copy[size] == windrow::detail::run_any_copy) set_.copy[size] = only.copy[size];
    if (registration->read_call != nullptr && set_.caller_count < std::size(set_.callers)) {
      set_.callers[set_.caller_count++] = {room[count].signature, registration->read_call};
      set_.read_subgraphs = registration->read_subgraphs;
    }
    return kTfLiteOk;
  }

  /// For a copy, whose records lie elsewhere.
  void move_to(std::span<const Record> room) noexcept {
    set_.records = room.first(set_.records.size());
  }
  /// \endcond

 private:
  windrow::detail::tflm::GrowingSet set_{
      {{},
       {windrow::detail::run_any_copy, windrow::detail::run_any_copy, windrow::detail::run_any_copy,
        windrow::detail::run_any_copy}}};
};

}  // namespace tflite
