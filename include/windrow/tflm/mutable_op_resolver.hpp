/// \file
/// The resolvers that applications fill.
#pragma once

#include <windrow/core/operator_names.hpp>
#include <windrow/tflm/error_reporter.hpp>
#include <windrow/tflm/operators.hpp>

namespace tflite {

/// Has room for `capacity` operators, and an `Add...` call for each row of `operators.hpp`. A call
/// that fails says why.
template <unsigned capacity = 128>
class MicroMutableOpResolver : public MicroOpResolver {
 public:
  MicroMutableOpResolver() = default;
  explicit MicroMutableOpResolver(ErrorReporter* /*unused*/) noexcept {}

  MicroMutableOpResolver(const MicroMutableOpResolver& other) noexcept : MicroOpResolver{} {
    *this = other;
  }

  MicroMutableOpResolver& operator=(const MicroMutableOpResolver& other) noexcept {
    if (this == &other) return *this;
    MicroOpResolver::operator=(other);
    for (unsigned i = 0; i < capacity; ++i) room_[i] = other.room_[i];
    move_to(room_);
    return *this;
  }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define WINDROW_ADD_BUILTIN(Add, Register, Op, Code)                                  \
  template <windrow::TypeSet set = windrow::TypeSet{}>                                \
  TfLiteStatus Add(const TFLMRegistration& registration = Register<set>()) noexcept { \
    return add(windrow::ops::Op::signature.name, &registration, {room_, capacity});   \
  }
#define WINDROW_ADD_CUSTOM(Add, Register, Op)                                         \
  template <windrow::TypeSet set = windrow::TypeSet{}>                                \
  TfLiteStatus Add(const TFLMRegistration* registration = Register<set>()) noexcept { \
    return add(windrow::ops::Op::signature.name, registration, {room_, capacity});    \
  }
#define WINDROW_ADD_SIGNAL(Add, Register, Op) WINDROW_ADD_CUSTOM(Add, tflm_signal::Register, Op)
  // NOLINTEND(bugprone-macro-parentheses)

  WINDROW_TFLM_BUILTINS(WINDROW_ADD_BUILTIN)
  WINDROW_TFLM_SIGNAL_OPERATORS(WINDROW_ADD_SIGNAL)
  WINDROW_ADD_CUSTOM(AddDetectionPostprocess, Register_DETECTION_POSTPROCESS, DetectionPostProcess)

#undef WINDROW_ADD_BUILTIN
#undef WINDROW_ADD_CUSTOM
#undef WINDROW_ADD_SIGNAL

  /// How applications from before 2021 add. The versions are not looked at: each node's own options
  /// are.
  TfLiteStatus AddBuiltin(BuiltinOperator code, const TFLMRegistration& registration,
                          int /*least_version*/ = 1, int /*greatest_version*/ = 1) noexcept {
    const windrow::OperatorId id{windrow::Format::Tflite, code};
    return add(windrow::detail::name_of(id), &registration, {room_, capacity});
  }

  /// `name` must be that of the operator's signature.
  TfLiteStatus AddCustom(const char* name, const TFLMRegistration* registration) noexcept {
    return add(name != nullptr ? name : "", registration, {room_, capacity});
  }

  /// \name Operators that windrow lacks
  /// These add nothing, so an application that lists more than its model uses still runs. A model
  /// that does use one is refused by `AllocateTensors`, which names it.
  ///@{
  TfLiteStatus AddBasicClassifier() noexcept { return kTfLiteOk; }
  TfLiteStatus AddCircularBuffer() noexcept { return kTfLiteOk; }
  TfLiteStatus AddDecode() noexcept { return kTfLiteOk; }
  TfLiteStatus AddDelay() noexcept { return kTfLiteOk; }
  TfLiteStatus AddEthosU() noexcept { return kTfLiteOk; }
  TfLiteStatus AddFramer() noexcept { return kTfLiteOk; }
  TfLiteStatus AddIrfft() noexcept { return kTfLiteOk; }
  TfLiteStatus AddOverlapAdd() noexcept { return kTfLiteOk; }
  TfLiteStatus AddStacker() noexcept { return kTfLiteOk; }
  ///@}

  [[nodiscard]] unsigned GetRegistrationLength() const noexcept {
    return static_cast<unsigned>(operators().records.size());
  }

 private:
  Record room_[capacity > 0 ? capacity : 1]{};
};

/// Every operator, for every type, and room for a few custom ones.
class AllOpsResolver : public MicroMutableOpResolver<144> {
 public:
  template <windrow::TypeSet set = windrow::TypeSet{}>
  AllOpsResolver() noexcept {
#define WINDROW_ADD(Add, ...) Add<set>();
    WINDROW_TFLM_BUILTINS(WINDROW_ADD)
    WINDROW_TFLM_SIGNAL_OPERATORS(WINDROW_ADD)
#undef WINDROW_ADD
    AddDetectionPostprocess<set>();
  }
};

}  // namespace tflite
