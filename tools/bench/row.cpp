#include "bench/row.hpp"

#include "check/judge.hpp"
#include "device/gpu.hpp"

namespace lab::bench {
namespace {

constexpr uint64_t kSeed = 1;

Json measure_shape(const Device& device, const Module& ours, const Problem& problem,
                   const Shape& shape, const Peer& make_peer) {
  const Instance instance(problem, {shape, ""}, kSeed);
  StagedCall staged(device, instance.call);
  const std::vector<std::function<void()>> work{[&] { ours.solve(staged); }, make_peer(staged)};
  const auto check = [&](const std::string& when) {
    staged.reset_outputs();
    ours.solve(staged);
    const Comparison comparison = staged.verify();
    if (!comparison.right())
      throw DeviceError(comparison.headline + when + "\n" + comparison.detail);
  };
  check("");
  const std::vector<Timing> times =
      time_together(device, work, {.seconds_each = 1, .most_samples = 200});
  check(" after timing");
  return {{"size", shape},
          {"ours_us", times[0].median_us},
          {"ours_spread", times[0].spread},
          {"peer_us", times[1].median_us},
          {"peer_spread", times[1].spread}};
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
          {"bytes", argument.bytes()}};
    }
  }
  return arguments;
}

}  // namespace

Json measure(const Json& job, const Peer& peer) {
  try {
    Gpu gpu;
    gpu.device_library = job.at("device_library").get<std::string>();
    const Device device(Target::on(gpu));
    const Module ours(job.at("module").get<std::string>());
    const Problem& problem = find_problem(job.at("problem"));
    Json shapes = Json::array();
    for (const Json& shape : job.at("shapes"))
      shapes.push_back(measure_shape(device, ours, problem, shape.get<Shape>(), peer));
    return {{"shapes", shapes}};
  } catch (const std::exception& error) {
    return {{"error", error.what()}};
  }
}

}  // namespace lab::bench

const char* lab_measure_row(const char* job, int (*prepare)(const char*), int (*run)()) {
  using namespace lab;
  static std::string answer;
  answer = to_text(bench::measure(Json::parse(job), [=](const StagedCall& staged) {
    if (prepare(to_text(bench::describe_arguments(staged)).c_str()) != 0)
      throw DeviceError("the peer failed to start");
    return [=] {
      if (run() != 0) throw DeviceError("the peer failed");
    };
  }));
  return answer.c_str();
}
