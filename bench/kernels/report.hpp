/// \file
/// The measured times, as a Markdown table and as JSON.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace bench {

/// Ratios are taken against the fastest `Peer`.
enum class Role { Subject, Peer, Aside, Limit };

struct Contender {
  const char* name;
  Role role;
};

struct Row {
  std::string name;
  bool is_baseline;
  std::map<const Contender*, double> nanoseconds;

  [[nodiscard]] std::optional<double> best(Role role) const {
    std::optional<double> least;
    for (const auto& [contender, time] : nanoseconds)
      if (contender->role == role) least = std::min(least.value_or(time), time);
    return least;
  }

  /// How many times as fast windrow is.
  [[nodiscard]] double ratio_to(Role role) const {
    return best(role).value_or(NAN) / best(Role::Subject).value_or(NAN);
  }
};

inline void print_json(std::span<const Row> rows) {
  std::printf("[");
  for (const Row& row : rows) {
    std::printf(R"(%s{"case": "%s", "baseline": %s, "windrow_ns": %.2f, "peers_ns": {)",
                &row == rows.data() ? "\n  " : ",\n  ", row.name.c_str(),
                row.is_baseline ? "true" : "false", row.best(Role::Subject).value_or(0));
    const char* separator = "";
    for (const auto& [contender, time] : row.nanoseconds)
      if (contender->role == Role::Peer)
        std::printf(R"(%s"%s": %.2f)", std::exchange(separator, ", "), contender->name, time);
    std::printf("}}");
  }
  std::printf("\n]\n");
}

void print_table(std::span<const Row> rows, const auto& contenders) {
  std::string rule = "|" + std::string(42, '-');
  std::printf("| %-40s ", "Case, in nanoseconds (* baseline)");
  for (const Contender& contender : contenders) {
    if (contender.role == Role::Limit) continue;
    std::printf("| %9s ", contender.name);
    rule += "|----------:";
  }
  const bool has_limit = !rows.empty() && rows[0].best(Role::Limit);
  std::printf("|  Ratio |%s\n%s|-------:|%s\n", has_limit ? " Of limit |" : "", rule.c_str(),
              has_limit ? "---------:|" : "");

  double logarithms = 0;
  int baselines = 0;
  double lowest = INFINITY;
  for (const Row& row : rows) {
    std::printf("| %-38s %c ", row.name.c_str(), row.is_baseline ? '*' : ' ');
    for (const Contender& contender : contenders) {
      if (contender.role == Role::Limit) continue;
      if (const auto found = row.nanoseconds.find(&contender); found != row.nanoseconds.end())
        std::printf("| %9.*f ", found->second < 100 ? 1 : 0, found->second);
      else
        std::printf("| %9s ", "");
    }
    const double ratio = row.ratio_to(Role::Peer);
    std::printf("| %5.2fx |", ratio);
    if (has_limit) std::printf(" %7.0f%% |", 100 * row.ratio_to(Role::Limit));
    std::printf("\n");
    lowest = std::min(lowest, ratio);
    logarithms += row.is_baseline ? std::log(ratio) : 0;
    baselines += row.is_baseline ? 1 : 0;
  }
  std::printf(
      "\nRatio to the fastest peer: geometric mean of %d baseline cases %.2fx, lowest of all "
      "%.2fx.\n",
      baselines, std::exp(logarithms / std::max(baselines, 1)), lowest);
}

}  // namespace bench
