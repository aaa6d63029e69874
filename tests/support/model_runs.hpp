/// \file
/// Loads and runs models in vectors of exactly the sizes that they ask for, so that a sanitizer
/// sees any byte too many.
#pragma once

#include <doctest/doctest.h>

#include <cstring>
#include <string>
#include <vector>
#include <windrow/exec/execution.hpp>
#include <windrow/exec/loader.hpp>
#include <windrow/host/failure.hpp>

#include "support/operators.hpp"
#include "support/shell.hpp"

/// Stops the test with the message of a refusal.
#define REQUIRE_OK(...)                                                    \
  do {                                                                     \
    const auto checked_outcome = windrow::Failure{(__VA_ARGS__).status()}; \
    REQUIRE_MESSAGE(checked_outcome.ok(), checked_outcome.message());      \
  } while (false)

namespace windrow::test {

using Blob = std::vector<Byte>;

inline Blob fixture(const std::string& name) {
  Blob bytes = bytes_of(slurp(WINDROW_FIXTURES "/models/" + name));
  REQUIRE(!bytes.empty());
  return bytes;
}

inline Blob example_model(const std::string& name) {
  return fixture("../../../examples/models/" + name);
}

template <typename T>
Blob blob_of(const std::vector<T>& values) {
  const auto* const first = reinterpret_cast<const Byte*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

template <typename T>
std::vector<T> values_in(const Blob& blob) {
  std::vector<T> values(blob.size() / sizeof(T));
  if (!blob.empty()) std::memcpy(values.data(), blob.data(), blob.size());
  return values;
}

/// A model and its storage, which grows to what the loader asks for, up to `cap`.
struct Loaded {
  Blob storage;
  Result<Model> model = Status{Error::TooSmall, Subject::Storage};

  template <typename Source>
  explicit Loaded(const Source& source, PlanOptions options = {},
                  const OperatorSet& set = operators(), std::int64_t cap = 1 << 30) {
    while (model.status().subject == Subject::Storage && model.status().expected <= cap) {
      storage = Blob(static_cast<std::size_t>(model.status().expected));
      model = load_model(source, storage, set, options);
    }
  }

  [[nodiscard]] const Status& status() const { return model.status(); }
  [[nodiscard]] std::string message() const { return to_string(status()); }
  const Model* operator->() const { return &*model; }
};

/// An execution with its memory, and with room for plans of its own.
struct Running {
  Blob memory;
  Blob plan_storage;
  Execution execution;

  explicit Running(const Loaded& loaded, Index threads = 1) {
    REQUIRE_OK(loaded);
    memory.resize(loaded->execution_bytes(threads));
    plan_storage.resize(2 * loaded->plan_bytes() + 8192);
    Result<Execution> made = Execution::create(*loaded.model, memory);
    REQUIRE_OK(made);
    execution = std::move(*made);
    execution.set_plan_storage(plan_storage);
  }

  Execution* operator->() { return &execution; }

  /// Binds everything, runs, and gives the outputs.
  std::vector<Blob> operator()(const std::vector<Blob>& inputs) {
    const bool in_arena = execution.model().internals().options.io_in_arena;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!in_arena)
        REQUIRE_OK(execution.set_input(i, inputs[i].data(), inputs[i].size()));
      else if (!inputs[i].empty())
        std::memcpy(execution.input(i)->buffer, inputs[i].data(), inputs[i].size());
    }
    const Result<std::size_t> needed = execution.memory_bytes();
    REQUIRE_OK(needed);
    if (*needed > memory.size()) {
      Blob larger(*needed);
      REQUIRE_OK(execution.set_memory(larger));
      memory.swap(larger);
    }
    std::vector<Blob> outputs(static_cast<std::size_t>(execution.model().output_count()));
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      outputs[i].resize(execution.output(i)->info.bytes());
      if (!in_arena) REQUIRE_OK(execution.set_output(i, outputs[i].data(), outputs[i].size()));
    }
    REQUIRE_OK(execution.execute());
    for (std::size_t i = 0; in_arena && i < outputs.size(); ++i)
      if (!outputs[i].empty())
        std::memcpy(outputs[i].data(), execution.output(i)->buffer, outputs[i].size());
    return outputs;
  }
};

}  // namespace windrow::test
