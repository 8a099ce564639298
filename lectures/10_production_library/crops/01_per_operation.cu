// Resize, scale, subtract, divide and split each crop, a launch at a time: see operations.cuh.
//
// Still slow: 50 crops take 250 launches, each with 32 blocks for a card of over a hundred SMs, and
// every pixel goes through memory four times on the way.
#include "operations.cuh"

void solve(const unsigned char* rgb, const int* boxes, float* out, int frame_width,
           int frame_height, int crops, int width, int height) {
  const Job job = job_of(rgb, boxes, out, frame_width, frame_height, crops, width, height);
  each_operation(job, image_for(job.size), nullptr);
}
