// Vertical fusion: one kernel takes a pixel through all the steps, in registers.
//
// The steps are template arguments, so this one kernel serves any chain, and nobody has to write a
// fused kernel by hand for each.
// Still slow: a launch for each crop, and each far too small to fill the card.
#include "job.cuh"

template <class... Steps>
__global__ void one_crop(Job job, int crop, Steps... steps) {
  int i = pixel_index();
  if (i >= job.size.area()) return;
  float3 pixel = resized(job.frame, job.boxes[crop], job.size, i);
  store_planes(job.planes(crop), job.size, i, through(pixel, steps...));
}

void solve(const unsigned char* rgb, const int* boxes, float* out, int frame_width,
           int frame_height, int crops, int width, int height) {
  const Job job = job_of(rgb, boxes, out, frame_width, frame_height, crops, width, height);
  for (int crop = 0; crop < crops; ++crop)
    one_crop<<<job.blocks_each(), kThreads>>>(job, crop, kToUnit, kCentre, kSpread);
}
