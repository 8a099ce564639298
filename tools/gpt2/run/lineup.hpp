// Whose kernels a run uses, and on what.
#pragma once

#include "check/problem.hpp"
#include "device/backend.hpp"
#include "gpt2/kernels/runner.hpp"
#include "gpt2/run/request.hpp"
#include "platform/json.hpp"

namespace lab::capstone {

enum class Task { Generate, Train };

class Lineup {
 public:
  // Grades the student's answers if need be. Fails, naming them, if exercises are still needed.
  Lineup(const Request& request, Task task);

  // Fails if the files cannot run a model of this size.
  void require_room_for(int head_width, int width) const;
  void compile();

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const std::vector<Choice>& choices() const { return choices_; }
  // With `fastest` there are no choices, but one rung that is the whole model.
  [[nodiscard]] bool is_one_rung() const { return !rung_.empty(); }
  [[nodiscard]] const fs::path& rung_module() const { return rung_module_; }

  // Adds "backend", "kernels" and "next_exercise". `tallies` is in the order of the choices.
  void add_to(Json& report, const Json& tallies) const;

 private:
  void choose_exercises(bool uses_mine);
  void choose_rung();
  [[nodiscard]] const Problem& problem() const;

  Task task_;
  Backend backend_;
  Target target_;
  std::vector<Choice> choices_;
  std::vector<std::string>
      statuses_;  // of the student's answer for each choice, if they were asked for
  std::string next_exercise_;
  fs::path rung_, rung_module_;
};

// The table that ends a run, from its report.
std::string present_kernels(const Json& report);

}  // namespace lab::capstone
