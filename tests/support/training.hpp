/// \file
/// Small networks with random weights, and trainers for them in exactly the memory that they ask
/// for.
#pragma once

#include <windrow/exec/graph_builder.hpp>
#include <windrow/ops/filter/fully_connected.hpp>
#include <windrow/train/trainer.hpp>
#include <windrow/train/training.hpp>

#include "../../tools/tables/training/choice.hpp"
#include "support/model_runs.hpp"
#include "support/random.hpp"

namespace windrow::test::training {

using Reals = std::vector<float>;

/// Those that go with `operators()`.
inline const GradientSet& table_gradients() {
  const auto* table = tables::all().data();
  while (&table->get().operators != &operators()) ++table;
  return tables::gradients_of(*table);
}

/// In `[-size, size)`.
inline Reals random_reals(Random& random, Index count, float size = 1) {
  Reals values(static_cast<std::size_t>(count));
  for (float& value : values) value = random.value<float>() / 8 * size;
  return values;
}

struct Network : GraphBuilder<24, 1 << 16> {
  Random& random;

  explicit Network(Random& source) : random{source} {}

  LayerId weights(const Shape& shape, float size = 1) {
    const Reals values = random_reals(random, shape.size(), size);
    return constant(TensorAccessor<const float>{values.data(), BoundedLayout{shape}});
  }

  LayerId dense(LayerId x, Index inputs, Index outputs, Activation activation = {}) {
    return layer<ops::FullyConnected>({x, weights({outputs, inputs}), weights({outputs})},
                                      {activation});
  }
};

template <typename Source>
Loaded load_training(const Source& source, const TrainingOptions& options = {},
                     PlanOptions plan = {}) {
  return Loaded{Training{source, table_gradients(), options}, plan};
}

struct Learner {
  Loaded loaded;
  Blob memory;
  Trainer trainer;

  template <typename Source>
  explicit Learner(const Source& source, const TrainingOptions& options = {}, PlanOptions plan = {})
      : loaded{load_training(source, options, plan)} {
    REQUIRE_OK(loaded);
    memory.resize(Trainer::memory_bytes(*loaded.model), 0xFF);
    Result<Trainer> made = Trainer::create(*loaded.model, memory);
    REQUIRE_OK(made);
    trainer = std::move(*made);
  }

  Trainer* operator->() { return &trainer; }

  Reals parameters() { return {trainer.parameters().begin(), trainer.parameters().end()}; }

  Reals predict(const Reals& inputs) {
    const Index samples = std::ssize(inputs) / trainer.input_info().shape.size();
    Reals outputs(static_cast<std::size_t>(samples * trainer.output_info().shape.size()));
    REQUIRE_OK(trainer.predict(inputs, outputs));
    return outputs;
  }
};

}  // namespace windrow::test::training
