// Asks the card about itself.
#pragma once

#include "device/cuda_check.cuh"

inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  lab::check(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}
