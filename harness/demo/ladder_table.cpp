// A ladder's results, as a table and as JSON.
#include <fmt/format.h>

#include "demo/ladder.hpp"
#include "emulator/analysis/present.hpp"
#include "platform/json.hpp"
#include "platform/table.hpp"
#include "platform/terminal.hpp"
#include "platform/text.hpp"

namespace lab {
namespace {

std::string ratio(double value) {
  return value < 99.95 ? fmt::format("{:.{}f}x", value, value < 9.995 ? 2 : 1)
                       : with_commas(std::llround(value)) + "x";
}

std::vector<std::string> timing_cells(const Timing& timing, const Cost& cost, bool show_flops,
                                      double copy_bandwidth, double first_us) {
  const double bytes_a_second = cost.bytes / timing.median_us * 1e6;
  std::vector<std::string> cells{
      format_time(timing.median_us) + (timing.synchronizes ? "*" : ""),
      fmt::format("{:.1f}%", 100 * timing.spread),
      fmt::format("{:.{}f}", bytes_a_second / 1e9, bytes_a_second < 1e10 ? 1 : 0),
      fmt::format("{:.{}f}%", 100 * bytes_a_second / copy_bandwidth,
                  bytes_a_second < copy_bandwidth / 100 ? 1 : 0),
      ratio(first_us / timing.median_us)};
  if (show_flops)
    cells.insert(cells.end() - 1, fmt::format("{:.2f}", cost.flops / timing.median_us / 1e6));
  return cells;
}

}  // namespace

void print_table(const LadderRun& run, const Bench& bench, const std::vector<RungResult>& results) {
  const Cost cost = run.problem.cost(run.shape);
  const bool on_gpu = bench.backend.gpu() != nullptr, show_flops = cost.flops > cost.bytes;
  const bool counted = std::any_of(results.begin(), results.end(), [](const RungResult& result) {
    return result.judgement.last.counted;
  });
  std::vector<std::string> headings{"rung", "verdict"};
  if (on_gpu) {
    headings.insert(headings.end(), {"time", "+/-", "GB/s", "of\ncopy", "speed\n-up"});
    if (show_flops) headings.insert(headings.end() - 1, "TFLOP\n/s");
  } else if (counted) {
    for (const Counter counter : run.ladder.counters)
      headings.emplace_back(info_of(counter).heading);
  }

  Table table(headings, 2);
  double first_us = 0;
  bool any_synchronizes = false;
  for (const RungResult& result : results) {
    const Judgement& judgement = result.judgement;
    std::vector<std::string> cells{result.name, paint(Tone::Good, "ok")};
    std::string remark;
    if (!result.skipped.empty()) {
      cells[1] = paint(Tone::Caution, "skipped");
      remark = result.skipped;
    } else if (result.failed()) {
      cells[1] = paint(Tone::Bad, "WRONG");
      remark = judgement.headline;
    } else if (judgement.timing) {
      if (first_us == 0) first_us = judgement.timing->median_us;
      any_synchronizes |= judgement.timing->synchronizes;
      const auto more =
          timing_cells(*judgement.timing, cost, show_flops, bench.copy_bandwidth, first_us);
      cells.insert(cells.end(), more.begin(), more.end());
    } else if (on_gpu) {
      remark = "on the emulator: this card cannot run it";
    } else if (counted) {
      for (const Counter counter : run.ladder.counters)
        cells.push_back(with_commas(judgement.last.total.*counter));
    }
    table.add_with_remark(cells, remark);
  }
  print("\n{}\n{}{}", paint(Tone::Strong, run.problem.name + ": " + run.ladder.title),
        wrap(run.problem.describe({run.shape, ""})), table.render());
  if (any_synchronizes)
    print("* waits for the GPU, or is slow to queue, so the host's time is counted too\n");
}

void print_failures(const std::vector<RungResult>& results) {
  for (const RungResult& result : results) {
    if (!result.failed()) continue;
    print(stderr, "\n{}{}",
          wrap(fmt::format("{}/{}: {}", result.problem, result.name, result.judgement.headline)),
          result.judgement.detail);
  }
}

Json to_json(const RungResult& result) {
  const Judgement& judgement = result.judgement;
  Json object{{"problem", result.problem},
              {"name", result.name},
              {"backend", result.backend},
              {"size", result.shape},
              {"status", !result.skipped.empty() ? "skipped"
                         : result.failed()       ? "wrong"
                                                 : "ok"}};
  if (!result.skipped.empty() || result.failed()) {
    object["reason"] = result.failed() ? judgement.headline : result.skipped;
  }
  if (judgement.timing) {
    object.update({{"time_us", judgement.timing->median_us},
                   {"spread", judgement.timing->spread},
                   {"synchronizes", judgement.timing->synchronizes}});
  }
  if (judgement.last.counted) object.update(counts_to_json(judgement.last));
  object["findings"] = to_json(judgement.findings);
  return object;
}

}  // namespace lab
