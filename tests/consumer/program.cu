// A test that is an ordinary program. With an argument, it claims one element too many.
#include <vector>

#include "device/cuda_check.cuh"
#include "reverse.cuh"

int main(int argc, char**) {
  const lab::DeviceArray<float> in(std::vector<float>{1, 2, 3}), out(3);
  solve(in.data(), out.data(), argc > 1 ? 4 : 3);
  return out.to_host() == std::vector<float>{3, 2, 1} ? 0 : 1;
}
