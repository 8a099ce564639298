// A large, square fp32 matrix product: the problem on which arithmetic is the limit.
#include "problems/matrices.hpp"

namespace lab {
namespace {

Problem square_product() {
  Problem problem = matmul_problem();
  problem.name = "sgemm";
  // Rows that can be read 16 bytes at a time in a alone, in b alone and in both; a ragged matrix
  // two of the largest tiles wide; and whole tiles, with a short and a long pipeline.
  problem.cases = problem.cases + cases({{5, 12, 7}, {6, 7, 12}, {130, 20, 36}, {3, 70, 261}}) +
                  cases({{128, 16, 256}, {256, 64, 256}});
  problem.large_cases = problem.large_cases + cases({{256, 160, 512}, {260, 132, 516}}, "integers");
  // With the emulator's four SMs, the last rung shares small tiles, takes large ones whole, and
  // shares large ones after a full wave.
  problem.cases = problem.cases + cases({{5, 170, 7}, {65, 3, 641}});
  problem.large_cases = problem.large_cases + cases({{65, 170, 1153}}, "integers");
  problem.cpu_size = {128, 64, 256};
  problem.gpu_size = {4096, 4096, 4096};
  return problem;
}

const ProblemRegistration kSgemm(square_product());

}  // namespace
}  // namespace lab
