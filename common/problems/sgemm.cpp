// A large, square fp32 matrix product: the problem on which arithmetic is the limit.
#include "problems/matrices.hpp"

namespace lab {
namespace {

Problem square_product() {
  Problem problem = matmul_problem();
  problem.name = "sgemm";
  problem.cpu_size = {128, 64, 128};
  problem.gpu_size = {4096, 4096, 4096};
  return problem;
}

const ProblemRegistration kSgemm(square_product());

}  // namespace
}  // namespace lab
