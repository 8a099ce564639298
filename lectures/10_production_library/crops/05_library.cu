// The third rung again, behind an API: the caller names the steps, and writes no kernel.
//
// The library checks its arguments and its launch, and takes any number of crops.
// lab: needs width <= 32768, height <= 32768
#include "job.cuh"

void solve(const unsigned char* rgb, const int* boxes, float* out, int frame_width,
           int frame_height, int crops, int width, int height) {
  const Job job = job_of(rgb, boxes, out, frame_width, frame_height, crops, width, height);
  const DeviceSpan<float> planes(out, 3 * job.size.area() * crops);
  crop_to_planes(job.frame, DeviceSpan(job.boxes, crops), job.size, planes, nullptr, kToUnit,
                 kCentre, kSpread);
}
