// `--kernels fastest`: the capstone's two top rungs, each of which is the whole model, in bf16.
#pragma once

#include "gpt2/model/roles.hpp"

namespace lab::capstone {

std::unique_ptr<Speaker> speaker_from_rung(const fs::path& module, Memory& memory,
                                           const Layout& layout, const std::vector<float>& values);

// `parameters` is `values` on the device.
std::unique_ptr<Learner> learner_from_rung(const fs::path& module, Memory& memory,
                                           const Layout& layout, const std::vector<float>& values,
                                           float* parameters);

}  // namespace lab::capstone
