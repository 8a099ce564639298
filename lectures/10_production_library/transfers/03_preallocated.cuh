// Allocate once, and wait once.
//
// A stream runs its work in order, so the next upload cannot overtake the last download, and the
// host can queue everything ahead.
// Still slow: the link can carry data both ways at once, and one stream uses one way at a time.
#pragma once

#include "work.cuh"

struct Preallocated {
  using HostMemory = PinnedBuffer<float>;

  static void run(const Video& video) {
    const Stream stream;
    DeviceBuffer<float> frame(video.each);
    for (size_t f = 0; f < video.frames; ++f) {
      upload(video.in + f * video.each, frame, stream);
      brighten(frame, stream);
      download(frame, video.out + f * video.each, stream);
    }
    stream.synchronize();
  }
};
