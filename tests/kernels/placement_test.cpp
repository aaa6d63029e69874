/// \file
/// Tensors that overlap are copied rightly or refused, and no refusal is lost in silence.
#include <doctest/doctest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <numeric>
#include <sstream>
#include <vector>
#include <windrow/host/print.hpp>
#include <windrow/kernels/add.hpp>
#include <windrow/kernels/tensor_copy.hpp>
#include <windrow/tensor/tensor.hpp>
#include <windrow/tensor/views.hpp>

#include "support/guarded_buffer.hpp"
#include "support/random_layout.hpp"

namespace {

using namespace windrow;

static_assert(std::is_trivially_copyable_v<TensorAccessor<float, Extents<2, dynamic>>>);

TEST_CASE("a feature buffer scrolls in both directions, along either axis") {
  using Features = Tensor<int, 3, 3>;
  Features f{1, 2, 3, 4, 5, 6, 7, 8, 9};
  copy(slice(f, step<1, 3>), slice(f, step<0, 2>));
  CHECK(f == Features{4, 5, 6, 7, 8, 9, 7, 8, 9});
  copy(slice(f, step<0, 2>), slice(f, step<1, 3>));
  CHECK(f == Features{4, 5, 6, 4, 5, 6, 7, 8, 9});
  CHECK(copy(slice(f, all, range(0, 2)), slice(f, all, range(1, 3))));
  CHECK(f == Features{4, 4, 5, 4, 4, 5, 7, 7, 8});
  CHECK(copy(slice(f, all, range(1, 3)), slice(f, all, range(0, 2)), Scheduler{}));
  CHECK(f == Features{4, 5, 5, 4, 5, 5, 7, 8, 8});
  copy(slice(f, at<2>), f);
  CHECK(f == Features{7, 8, 8, 7, 8, 8, 7, 8, 8});
}

TEST_CASE("a copy within one buffer acts as if through a temporary, or writes nothing") {
  test::Random random{11};
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    const Shape shape = test::random_shape(random, 4, 200);
    const test::Placement to = test::random_placement(random, shape);
    const bool is_shift = random.one_in(2);
    const test::Placement from = is_shift ? to : test::random_placement(random, shape);
    const Index size = std::max(from.span, to.span) + random.between(0, 9);
    test::GuardedBuffer<int> buffer{size, random.pick({test::Against::End, test::Against::Start})};
    std::iota(buffer.begin(), buffer.end(), 0);
    const auto place = [&](const test::Placement& placed) {
      return TensorAccessor{buffer.data() + placed.origin + random.between(0, size - placed.span),
                            placed.layout};
    };
    const auto input = place(from);
    const auto output = place(to);
    const std::vector<int> values = test::values_of(input);
    std::vector<int> expected = buffer.to_vector();

    INFO("round ", round);
    if (const Status status = copy(input, output)) {
      auto value = values.begin();
      for (const Index offset : test::offsets_of(to.layout))
        expected.begin()[output.data() - buffer.data() + offset] = *value++;
    } else {
      REQUIRE((status.error == Error::Overlap && !is_shift));
      ++refused;
    }
    REQUIRE(buffer.to_vector() == expected);
  }
  CHECK(refused > 100);
}

PlacementStatus reverse_in_place() {
  Tensor<int, 4> row;
  return copy(slice(row, reversed), row);
}

bool traps(void (*action)()) {
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    for (const int signal : {SIGILL, SIGTRAP}) std::signal(signal, SIG_DFL);
    action();
    _exit(0);
  }
  int outcome = 0;
  waitpid(child, &outcome, 0);
  return WIFSIGNALED(outcome);
}

TEST_CASE("a refusal that is dropped unread traps, unless NDEBUG is defined") {
#ifdef NDEBUG
  constexpr bool checks = false;
#else
  constexpr bool checks = true;
#endif
  CHECK(traps([] { reverse_in_place(); }) == checks);
  CHECK(traps([] {
          Tensor<int, 4> row;
          add(row, slice(row, reversed), row);
        }) == checks);
  CHECK(traps([] {
          PlacementStatus first = reverse_in_place();
          const PlacementStatus second = std::move(first);
        }) == checks);
  CHECK(traps([] {
          PlacementStatus status = reverse_in_place();
          status = {};
        }) == checks);
  CHECK(!traps([] {
    Tensor<int, 4> row;
    add(row, slice(row, all), row);
  }));
}

TEST_CASE("every way to read a Status reads a PlacementStatus") {
  CHECK(!reverse_in_place());
  CHECK(!reverse_in_place().ok());
  CHECK(reverse_in_place().error == Error::Overlap);
  CHECK(static_cast<int>(reverse_in_place().error) == static_cast<int>(Error::Overlap));
  CHECK(reverse_in_place().subject == Subject::Input);
  CHECK(reverse_in_place().slot == 0);
  CHECK(reverse_in_place().in_node(3).node == 3);
  const Status& bound = reverse_in_place();
  CHECK((bound.error == Error::Overlap && bound.subject == Subject::Input && bound.slot == 0));
  const Failure failure = reverse_in_place();
  std::ostringstream text;
  text << reverse_in_place();
  CHECK(text.str() == failure.message());
  CHECK(to_string(reverse_in_place()) == failure.message());
  Status assigned;
  assigned = reverse_in_place();
  CHECK(assigned.error == Error::Overlap);
  CHECK(![]() -> Result<int> { return reverse_in_place(); }());
  CHECK(![]() -> Result<int> {
    WINDROW_TRY(reverse_in_place());
    return 0;
  }());
}

}  // namespace
