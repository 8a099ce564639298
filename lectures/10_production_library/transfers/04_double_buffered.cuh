// Two buffers and two streams: one frame comes in while the one before it goes out.
//
// Streams promise nothing to each other, so each hand-over of a buffer needs an event. There are
// two: forward, when it is full, and back, when it may be filled again.
#pragma once

#include "work.cuh"

struct DoubleBuffered {
  using HostMemory = PinnedBuffer<float>;

  struct Slot {
    DeviceBuffer<float> frame;
    Event full, empty;
  };

  static void run(const Video& video) {
    const Stream inward, outward;
    Slot slots[] = {{DeviceBuffer<float>(video.each), {}, {}},
                    {DeviceBuffer<float>(video.each), {}, {}}};
    for (size_t f = 0; f < video.frames; ++f) {
      Slot& slot = slots[f % 2];
      slot.empty.hold_back(inward);
      upload(video.in + f * video.each, slot.frame, inward);
      slot.full.record(inward);

      slot.full.hold_back(outward);
      brighten(slot.frame, outward);
      download(slot.frame, video.out + f * video.each, outward);
      slot.empty.record(outward);
    }
    outward.synchronize();
  }
};
