// Horizontal fusion: the crops do not depend on each other, so the loop becomes a side of the grid.
//
// This saves no bytes. It saves 49 launches, and gives the card enough blocks at once.
// lab: needs crops <= 65535
#include "job.cuh"

template <class... Steps>
__global__ void all_crops(Job job, Steps... steps) {
  int crop = blockIdx.y, i = pixel_index();
  if (i >= job.size.area()) return;
  float3 pixel = resized(job.frame, job.boxes[crop], job.size, i);
  store_planes(job.planes(crop), job.size, i, through(pixel, steps...));
}

void solve(const unsigned char* rgb, const int* boxes, float* out, int frame_width,
           int frame_height, int crops, int width, int height) {
  const Job job = job_of(rgb, boxes, out, frame_width, frame_height, crops, width, height);
  all_crops<<<dim3(job.blocks_each(), crops), kThreads>>>(job, kToUnit, kCentre, kSpread);
}
