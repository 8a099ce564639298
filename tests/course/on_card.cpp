#include <fmt/format.h>

#include "check/staged_call.hpp"
#include "course/checks.hpp"
#include "demo/ladder.hpp"
#include "platform/parallel.hpp"

namespace lab::checks {

Complaints check_on_card(const LectureFolder& lecture, bool large) {
  struct Job {
    const Problem& problem;
    Rung rung;
    Build build;
  };
  // Everything is compiled first: once this process has used the GPU, it must not fork.
  const Backend backend = Backend::choose("gpu");
  const Target target = Target::on(*backend.gpu());
  std::vector<Job> jobs;
  for (const std::string& name : problem_names()) {
    if (!fs::is_directory(lecture.path() / name)) continue;
    const Problem& problem = find_problem(name);
    for (const Rung& rung : find_rungs(lecture.path(), problem)) {
      if (rung.is_vendor || !backend.target_for(rung.file).is_gpu()) continue;
      jobs.push_back({problem, rung, {}});
    }
  }
  parallel_for(jobs.size(), [&](size_t i) {
    Job& job = jobs[i];
    job.build = build_module(job.rung.file, target, job.problem.signature, job.problem.driver);
    if (job.build.failure) throw UsageError(job.rung.name + " does not compile");
  });

  Complaints complaints;
  const Device device(target);
  for (const Job& job : jobs) {
    const Module module(job.build.binary);
    for (const Case& one : large ? job.problem.large_cases : job.problem.cases) {
      if (!size_objection(job.problem, job.rung.file, one.shape).empty()) continue;
      const Instance instance(job.problem, one, 1);
      const StagedCall staged(device, instance.call);
      module.solve(staged);
      if (!staged.verify().right())
        complaints.push_back(job.rung.name + " is wrong with " + instance.description);
    }
  }
  fmt::print("{}: ran {} rungs\n", lecture.name, jobs.size());
  return complaints;
}

}  // namespace lab::checks
