// Whether this machine has a GPU that can be used, and if not, why not.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/files.hpp"

namespace lab {

struct Gpu {
  fs::path nvcc;
  int toolkit_version = 0, driver_version = 0;  // as CUDA writes them: 13.0 is 13000
  std::string name;
  int capability = 0;  // 8.6 is 86
  int count = 0;
  size_t shared_bytes = 0;  // the most that a block can ask for
  double fp32_flops = 0;    // if every lane did a multiply-add at every tick of the top clock
  fs::path device_library;  // gpu_device.cu, compiled

  // What follows sm_ on nvcc's command line.
  [[nodiscard]] std::string architecture() const;
};

struct Obstacle {
  std::string cause;  // short enough for one line
  std::string fix;
};

struct GpuSurvey {
  Gpu found;                        // as far as it is known
  std::vector<Obstacle> obstacles;  // each rules the GPU out
  std::vector<Obstacle> warnings;

  [[nodiscard]] bool usable() const { return obstacles.empty(); }
};

// Asks the driver in a child process, so that this one stays safe to fork.
GpuSurvey survey_gpu();

std::string version_text(int cuda_version);

}  // namespace lab
