#include "bench/row.hpp"

#include <fmt/format.h>

#include "check/timed_call.hpp"
#include "device/gpu.hpp"

namespace lab::bench {
namespace {

constexpr uint64_t kSeed = 1;

Json measure_shape(const Device& device, const Json& job, const Shape& shape,
                   const MakePeers& make_peers) {
  const Problem& problem = find_problem(job.at("problem"));
  const Module ours(job.at("module").get<std::string>());
  const Instance instance(problem, {shape, ""}, kSeed);
  StagedCall staged(device, instance.call);
  const Peers peers = make_peers(staged);
  const auto check = [&](const std::string& when) {
    staged.reset_outputs();
    ours.solve(staged);
    const Comparison comparison = staged.verify();
    if (!comparison.right())
      throw DeviceError(comparison.headline + when + "\n" + comparison.detail);
  };
  check("");
  std::vector<std::function<void()>> work{[&] { ours.solve(staged); }};
  work.insert(work.end(), peers.work.begin(), peers.work.end());
  const auto [times, comparison] = time_and_check(
      staged, instance, work,
      {.seconds_each = 0.25, .most_samples = 200, .graph_calls = job.value("graph", 0)});
  if (!comparison.right()) throw DeviceError(comparison.headline + "\n" + comparison.detail);
  check(" after timing");

  const auto faster = [](const Timing& a, const Timing& b) { return a.median_us < b.median_us; };
  const Timing& peer = *std::min_element(times.begin() + 1, times.end(), faster);
  const Cost cost = problem.cost(shape);
  Json result{{"size", shape},
              {"bytes", cost.bytes},
              {"flops", cost.flops},
              {"ours_us", times[0].median_us},
              {"ours_spread", times[0].spread},
              {"peer_us", peer.median_us},
              {"peer_spread", peer.spread}};
  for (size_t i = 1; i < times.size(); ++i) result["each_peer_us"].push_back(times[i].median_us);
  if (job.contains("cross_check")) result["peer_difference"] = peers.difference();
  return result;
}

Json describe_arguments(const StagedCall& staged) {
  Json arguments = Json::object();
  for (size_t i = 0; i < staged.addresses().size(); ++i) {
    const Argument& argument = staged.call().arguments()[i];
    if (argument.role == Argument::Role::Scalar) {
      arguments[argument.name] = argument.read(argument.initial, 0);
    } else {
      arguments[argument.name] = {
          {"address", *static_cast<const uintptr_t*>(staged.addresses()[i])},
          {"bytes", argument.bytes()},
          {"output", argument.reference ? int(i) : -1}};
    }
  }
  return arguments;
}

}  // namespace

Json measure(const Json& job, const MakePeers& make_peers) {
  Json answer{{"shapes", Json::array()}};
  const auto stop = [&](const char* field, const std::exception& why) {
    answer.update({{field, why.what()}, {"stopped", true}});
  };
  try {
    Gpu gpu;
    gpu.device_library = job.at("device_library").get<std::string>();
    const Device device(Target::on(gpu));
    for (const Json& shape : job.at("sizes")) {
      const Json& result =
          answer["shapes"].emplace_back(measure_shape(device, job, shape.get<Shape>(), make_peers));
      const double difference = result.value("peer_difference", 0.0);
      if (!(difference <= job.value("cross_check", 0.0)))
        answer["error"] = fmt::format("the peer's answer differs from ours by {:.2g}", difference);
    }
  } catch (const PeerFailure& error) {
    stop("skipped", error);
  } catch (const UsageError& error) {
    stop("skipped", error);
  } catch (const DeviceIsFull& error) {
    stop("skipped", error);
  } catch (const std::exception& error) {
    stop("error", error);
  }
  return answer;
}

}  // namespace lab::bench

const char* lab_measure_row(const char* job, int (*prepare)(const char*), int (*run)(int),
                            double (*difference)()) {
  using namespace lab;
  const auto require = [](auto result) {
    if (result < 0) throw bench::PeerFailure();
    return result;
  };
  static std::string answer;
  answer = to_text(bench::measure(Json::parse(job), [=](const StagedCall& staged) {
    bench::Peers peers{{}, [=] { return require(difference()); }};
    const int count = require(prepare(to_text(bench::describe_arguments(staged)).c_str()));
    for (int i = 0; i < count; ++i) peers.work.emplace_back([=] { require(run(i)); });
    return peers;
  }));
  return answer.c_str();
}
