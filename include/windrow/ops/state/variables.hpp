/// \file
/// VAR_HANDLE, READ_VARIABLE and ASSIGN_VARIABLE: state that goes by a name. Reading and assigning
/// copy, in the order of the nodes.
#pragma once

#include <windrow/graph/variables.hpp>
#include <windrow/ops/definition.hpp>

namespace windrow {

/// Names a variable. Equal names are one variable.
struct VariableDescriptor {
  constexpr VariableDescriptor() noexcept = default;
  constexpr explicit VariableDescriptor(std::string_view name) noexcept
      : key{detail::VariableKey{}.with_text(name, name.size())} {}

  /// \cond
  detail::VariableKey key;
  /// \endcond
};

namespace detail {

/// The variable whose handle is input 0. A handle is a small constant that holds the key.
constexpr Result<Value> variable_of(Planner& planner, const TensorInfo& first_use) noexcept {
  WINDROW_TRY(expect_listed_place(planner));
  const Value& handle = planner.input(0);
  WINDROW_TRY(Status{expect_type(Subject::Input, handle.type, DataType::Resource).in_slot(0)});
  if (!handle.place.known || !is_dense(handle.layout) || handle.size() != sizeof(VariableKey))
    return Status{Error::NotConstant}.about(Subject::Input, 0);
  const Value variable = Variables{planner}.find(
      load<VariableKey>(handle.place.data + handle.place.offset), first_use);
  WINDROW_TRY(planner.status());
  WINDROW_TRY(expect_type(Subject::Variable, first_use.type, variable.type));
  return variable;
}

}  // namespace detail

namespace ops {

/// VAR_HANDLE. Its result has the type `DataType::Resource`, and takes no step.
struct VarHandle {
  using Descriptor = VariableDescriptor;
  static constexpr Signature signature{
      .name = "VAR_HANDLE", .builtin = Builtin::VarHandle, .min_inputs = 0};

  static constexpr Status parse(NodeReader& node) noexcept {
    using namespace detail;
    constexpr std::size_t longest = 1024;  // Any number of nodes may point at one long name.
    const fb::Table options = node.options(tflite::tag::var_handle);
    Descriptor variable;
    variable.key = variable.key.with_number(node.file_number());
    for (const int slot : {tflite::var_handle::container, tflite::var_handle::name}) {
      const Name name = options.string(slot);
      if (name.size > longest)
        return Status{Error::TooLarge, Subject::Options}.expecting(longest, name.size);
      variable.key = variable.key.with_text(name, name.size);
    }
    return node.store(variable);
  }

  static constexpr Status prepare(Planner& planner) noexcept {
    const auto key = detail::bytes_of(planner.descriptor<Descriptor>().key);
    return planner.set_output(planner.constant({DataType::Resource, {sizeof key}},
                                               [&](Index i) { return key.bytes[i]; }));
  }
};

/// READ_VARIABLE: of a handle. A variable that was never assigned has the declared shape.
struct ReadVariable {
  static constexpr Signature signature{.name = "READ_VARIABLE", .builtin = Builtin::ReadVariable};

  static constexpr Status prepare(Planner& planner) noexcept {
    const Result<Value> variable = detail::variable_of(planner, planner.declared_output());
    WINDROW_TRY(variable);
    return planner.set_output(*variable);
  }
};

/// ASSIGN_VARIABLE: of a handle and a value. A variable keeps one type and one shape.
struct AssignVariable {
  static constexpr Signature signature{
      .name = "ASSIGN_VARIABLE", .builtin = Builtin::AssignVariable, .min_inputs = 2, .outputs = 0};

  static constexpr Status prepare(Planner& planner) noexcept {
    const Value& value = planner.input(1);
    const Result<Value> variable = detail::variable_of(planner, value.info());
    WINDROW_TRY(variable);
    WINDROW_TRY(detail::expect_shape(Subject::Variable, value.shape(), variable->shape()));
    planner.copy(value, *variable);
    return {};
  }
};

}  // namespace ops
}  // namespace windrow
