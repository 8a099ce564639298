// Grading from the outside: builds rubrics, runs them, and remembers what they said.
#pragma once

#include "grading/grade.hpp"

namespace lab {

void build_rubrics(const std::vector<Exercise>& exercises);

// Runs the rubric, which must be built, on request.file.
Grade run_rubric(const Exercise& exercise, GradeRequest request);

// False while the student's file is the pristine stub, or is missing.
bool is_started(const Exercise& exercise);

// What the rubric's source says that it is worth, with no need to build it.
int declared_points(const Exercise& exercise);

// The student's file. An untouched stub is "not started", and is not run.
Grade grade_student(const Exercise& exercise, uint64_t seed, const std::string& backend);

// The status of each. It follows from the files alone; a record in the cache only saves grading
// an unchanged file against an unchanged rubric again.
std::vector<std::string> statuses(const std::vector<Exercise>& exercises);

}  // namespace lab
