/// \file
/// What the executor costs beyond its kernels: the instructions of one `execute`, counted by
/// single-stepping it (Linux), and how loading grows with the size of a graph.
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <memory>
#include <vector>
#include <windrow/exec/graph_builder.hpp>
#include <windrow/host/session.hpp>
#include <windrow/ops/operator_set.hpp>

#include "../examples/models/frame_mix_f32.hpp"

namespace {

using namespace windrow;

constexpr const OperatorSet& three =
    operators_for<types<float>, ops::Add, ops::StridedSlice, ops::Reshape>;

/// The instructions of a child that does `work` and exits; negative if it cannot be traced.
long count_instructions(const auto& work) {
  const pid_t child = fork();
  if (child == 0) {
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0 && raise(SIGSTOP) == 0) work();
    _exit(0);
  }
  long count = -1;
  for (int status = 0; waitpid(child, &status, 0) == child && WIFSTOPPED(status); ++count)
    ptrace(PTRACE_SINGLESTEP, child, nullptr, nullptr);
  return count;
}

bool report_overhead() {
  static Byte storage[16 * 1024], memory[1024];
  static float frames[64 * 40], mixed[1280];
  const Result<Model> model = load_model(frame_mix_f32_tflite, storage, three);
  Result<Execution> run = Execution::create(*model, memory);
  if (!run->set_input(0, frames, sizeof frames) || !run->set_output(0, mixed, sizeof mixed) ||
      !run->execute())
    return false;

  // The model's one step, with its arguments ready.
  const detail::Plan& plan = run->internals();
  const Routine volatile kernel = plan.steps[0].run;
  const Call call{plan.parameters.data + plan.steps[0].parameters,
                  {reinterpret_cast<Byte*>(frames), reinterpret_cast<Byte*>(frames + 40)},
                  reinterpret_cast<Byte*>(mixed),
                  nullptr,
                  0,
                  1280};
  const long empty = count_instructions([] {});
  const long alone = count_instructions([&] { kernel(call); }) - empty;
  const long whole = count_instructions([&] { static_cast<void>(run->execute()); }) - empty;
  if (empty < 0) return false;
  std::printf("frame_mix_f32: execute takes %ld instructions, %ld more than its kernel\n\n", whole,
              whole - alone);
  return true;
}

/// In a chain two tensors are live at a time; in a wide graph half of them are live at once.
bool report_loading(const char* kind, bool wide, std::size_t nodes) {
  const auto graph = std::make_unique<GraphBuilder<100'002, 4'000'000>>();
  const LayerId x = graph->input({DataType::Float32, {64}});
  std::vector<LayerId> waiting;
  while (wide && waiting.size() < nodes / 2) waiting.push_back(graph->add(x, x));
  LayerId total = x;
  for (std::size_t i = 0; i < nodes - waiting.size(); ++i)
    total = graph->add(total, wide ? waiting[i] : x);
  graph->output(total);

  std::vector<Byte> storage(2000 * nodes);
  std::chrono::duration<double, std::milli> best{1e9};
  Result<Model> model = Model{};
  for (int turn = 0; turn < 5; ++turn) {
    const auto start = std::chrono::steady_clock::now();
    model = load_model(*graph, storage, three);
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  if (!model) return false;
  std::printf("%-6s %7zu %9.2f %13zu %11zu\n", kind, nodes, best.count(), model->storage_bytes(),
              model->arena_bytes());
  return true;
}

}  // namespace

int main() {
  bool done = report_overhead();
  std::puts("graph    nodes   load ms storage bytes arena bytes");
  for (const bool wide : {false, true})
    for (const std::size_t nodes : {1'000U, 10'000U, 100'000U})
      done = report_loading(wide ? "wide" : "chain", wide, nodes) && done;
  return done ? 0 : 1;
}
