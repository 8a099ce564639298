// `bench`: each lecture's bench.json names its rows.
#include <fmt/format.h>

#include <cmath>

#include "bench/row.hpp"
#include "check/problem.hpp"
#include "course/course.hpp"
#include "device/backend.hpp"
#include "lab/commands.hpp"
#include "platform/layout.hpp"
#include "platform/process.hpp"
#include "report/table.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace lab {
namespace {

std::vector<Json> find_rows(const std::vector<std::string>& only) {
  std::vector<Json> rows;
  std::vector<std::string> ids;
  for (const LectureFolder& lecture : all_lectures()) {
    if (!fs::exists(lecture.path() / "bench.json")) continue;
    for (Json row : Json::parse(read_file(lecture.path() / "bench.json"))) {
      row["lecture"] = lecture.name;
      ids.push_back(row.at("id"));
      if (only.empty() || std::find(only.begin(), only.end(), ids.back()) != only.end())
        rows.push_back(row);
    }
  }
  for (const std::string& id : only) {
    if (std::find(ids.begin(), ids.end(), id) != ids.end()) continue;
    throw UsageError(fmt::format("there is no row `{}`.{}\nThere are: {}.", id, suggestion(id, ids),
                                 join(ids, ", ")));
  }
  return rows;
}

Json measure_beside_vendor(const Json& job, const Problem& problem, const Gpu& gpu) {
  const Build peer =
      build_module(KernelFile(problem.peer_file()), Target::on(gpu), problem.signature);
  if (peer.failure) return {{"skipped", "the peer does not compile here"}};
  const Outcome outcome = isolate([&](const Send& send) {
    send(to_text(bench::measure(job, [&](const StagedCall& staged) {
      return [&staged, module = Module(peer.binary)] { module.solve(staged); };
    })));
  });
  return outcome.messages.empty() ? Json{{"error", "it " + outcome.describe()}}
                                  : Json::parse(outcome.messages.front());
}

Json measure_beside_torch(const Json& job, const fs::path& peers, const std::string& function) {
  if (find_programs("python3").empty()) return {{"skipped", "python3 is not installed"}};
  const TemporaryFolder folder;
  const Outcome outcome = run_captured({{"python3", layout().root / "tools/bench/torch_host.py",
                                         layout().build / "lib/liblab_tool.so", peers, function,
                                         to_text(job), folder / "answer.json"}});
  Json answer = outcome.ok() ? Json::parse(read_file(folder / "answer.json"))
                             : Json{{"error", "python3 " + outcome.describe()}};
  if (answer.contains("error")) fmt::print(stderr, "{}", outcome.output);
  return answer;
}

Json measure_row(const Json& row, const Backend& backend) {
  const fs::path lecture = LectureFolder{row.at("lecture")}.path();
  const Problem& problem = find_problem(row.at("problem"));
  const KernelFile file(lecture / problem.name / (row.at("rung").get<std::string>() + ".cu"));
  if (backend.gpu() == nullptr) return {{"skipped", "needs a GPU"}};
  if (!backend.target_for(file).is_gpu()) return {{"skipped", "this card cannot run the rung"}};

  const Progress progress("Measuring " + row.at("id").get<std::string>());
  const Build ours =
      build_module(file, backend.target_for(file), problem.signature, problem.driver);
  if (ours.failure) return {{"error", ours.failure->headline + "\n" + ours.failure->detail}};
  const Json job{{"problem", problem.name},
                 {"module", ours.binary.string()},
                 {"shapes", row.at("sizes")},
                 {"device_library", backend.gpu()->device_library.string()}};
  return row.contains("torch") ? measure_beside_torch(job, lecture / "peers.py", row["torch"])
                               : measure_beside_vendor(job, problem, *backend.gpu());
}

double geometric_mean(const Json& shapes, const char* field) {
  double logarithms = 0;
  for (const Json& shape : shapes) logarithms += std::log(shape.at(field).get<double>());
  return std::exp(logarithms / double(shapes.size()));
}

}  // namespace

int bench_command(const Request& request) {
  std::vector<Json> rows = find_rows(request.only);
  const Backend backend = Backend::choose(request.backend);
  Table table({"row", "peer", "ours", "peer", "ratio", "floor"}, 2);
  size_t measured = 0, failed = 0;
  for (Json& row : rows) {
    row.update({{"ours_us", nullptr}, {"peer_us", nullptr}, {"ratio", nullptr}});
    row.update(measure_row(row, backend));
    std::vector<std::string> cells{row["id"], row["peer"]};
    row["status"] = row.contains("error") ? "wrong" : row.contains("skipped") ? "skipped" : "ok";
    if (row["status"] == "ok") {
      const double ours = geometric_mean(row["shapes"], "ours_us"),
                   peer = geometric_mean(row["shapes"], "peer_us");
      row.update({{"ours_us", ours}, {"peer_us", peer}, {"ratio", peer / ours}});
      cells.insert(cells.end(),
                   {format_time(ours), format_time(peer), fmt::format("{:.3f}", peer / ours),
                    fmt::format("{:.2f}", row["floor"].get<double>())});
      table.add(cells);
      ++measured;
    } else if (row["status"] == "skipped") {
      table.add_with_remark(cells, "skipped: " + row["skipped"].get<std::string>());
    } else {
      table.add_with_remark(cells, "FAILED");
      fmt::print(stderr, "{}: {}\n", cells[0], row["error"].get<std::string>());
      ++failed;
    }
  }

  Json report{{"rows", rows}, {"backend", backend.name()}};
  if (const Gpu* gpu = backend.gpu()) {
    report.update({{"card", gpu->name},
                   {"toolkit", version_text(gpu->toolkit_version)},
                   {"driver", version_text(gpu->driver_version)}});
    fmt::print("{}, CUDA {}. A ratio above 1 means that ours is faster.\n", gpu->name,
               version_text(gpu->toolkit_version));
  }
  fmt::print("{}", table.render());
  write_report(request.json, report);
  if (failed > 0) return kExitCodeAtFault;
  if (measured == 0) throw UsageError("nothing was measured");
  return kExitFine;
}

}  // namespace lab
