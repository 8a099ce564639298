// Grades students' answers with the instructor's rubrics, and never grades the same answer twice.
#pragma once

#include <map>

#include "classroom/submission.hpp"
#include "grading/grade.hpp"

namespace lab::classroom {

// The exercises in a folder that is laid out like tests/: lecture09/NAME/{rubric.cpp,stub.cu}.
std::vector<Exercise> private_exercises(const fs::path& folder);

// How the headline begins where the grader broke down, and so the zero says nothing of the answer.
constexpr std::string_view kNotGraded = "it could not be graded: ";

class Marker {
 public:
  // Builds the rubrics. Grades are kept in `records`, so that an interrupted run can go on.
  Marker(const std::vector<Exercise>& exercises, uint64_t seed, bool confine, fs::path records);

  // Any number of threads may call it. Whatever the answer does, it gets a grade.
  [[nodiscard]] Grade mark(const Exercise& exercise, const Answer& answer) const;

 private:
  [[nodiscard]] Grade run_apart(const Exercise& exercise, const std::string& source) const;
  [[nodiscard]] Grade nothing_earned(const Exercise& exercise, const std::string& why) const;

  uint64_t seed_;
  bool confine_;
  fs::path records_;
  std::map<std::string, Grade> blanks_;            // each exercise's criteria, none of them met
  std::map<std::string, std::string> identities_;  // all but the answer that its grade depends on
};

}  // namespace lab::classroom
