// The same code, with the frames in pinned memory, which the copy engine reads directly.
//
// Pinning is itself slow, so it pays only for memory that is kept and used again.
// Still slow: an allocation and a free for each frame, during which the GPU does nothing.
#pragma once

#include "01_pageable.cuh"

struct Pinned : Pageable {
  using HostMemory = PinnedBuffer<float>;
};
