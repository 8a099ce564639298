// Matrix instructions that a whole warp performs together.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "lab_emulator/fragments.hpp"

namespace lab::emu {

size_t size_of(Element element);

void multiply(FragmentLayout layout, void* d, FragmentView a, FragmentView b, FragmentView c,
              uintptr_t pc);

// ldmatrix: `count` 8x8 matrices of 16-bit elements. Lane 8m + r supplies row r of matrix m.
std::array<uint32_t, 4> load_matrices(uintptr_t row, unsigned count, bool transposed, uintptr_t pc);

}  // namespace lab::emu
