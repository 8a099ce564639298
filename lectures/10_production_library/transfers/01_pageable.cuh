// Treat the GPU as a function: allocate, upload, compute, download, wait and free, for each frame.
//
// Still slow: the copy engine cannot reach ordinary, pageable memory, so the driver has the CPU
// pass every byte through a buffer of its own.
#pragma once

#include <vector>

#include "work.cuh"

struct Pageable {
  using HostMemory = std::vector<float>;

  static void run(const Video& video) {
    const Stream stream;
    for (size_t f = 0; f < video.frames; ++f) {
      DeviceBuffer<float> frame(video.each);
      upload(video.in + f * video.each, frame, stream);
      brighten(frame, stream);
      download(frame, video.out + f * video.each, stream);
      stream.synchronize();
    }
  }
};
