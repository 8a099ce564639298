// What a classic image library offers: each operation is a kernel from one image to another.
#pragma once

#include "job.cuh"

__global__ void resize(Job job, int crop, float3* image) {
  if (int i = pixel_index(); i < job.size.area())
    image[i] = resized(job.frame, job.boxes[crop], job.size, i);
}

template <class Step>
__global__ void apply(float3* image, Size size, Step step) {
  if (int i = pixel_index(); i < size.area()) image[i] = step(image[i]);
}

__global__ void split(const float3* image, Job job, int crop) {
  if (int i = pixel_index(); i < job.size.area())
    store_planes(job.planes(crop), job.size, i, image[i]);
}

// Five launches for each crop.
inline void each_operation(const Job& job, float3* image, cudaStream_t stream) {
  const unsigned blocks = job.blocks_each();
  for (int crop = 0; crop < job.crops; ++crop) {
    resize<<<blocks, kThreads, 0, stream>>>(job, crop, image);
    apply<<<blocks, kThreads, 0, stream>>>(image, job.size, kToUnit);
    apply<<<blocks, kThreads, 0, stream>>>(image, job.size, kCentre);
    apply<<<blocks, kThreads, 0, stream>>>(image, job.size, kSpread);
    split<<<blocks, kThreads, 0, stream>>>(image, job, crop);
  }
}

// Room for one crop, kept from call to call.
inline float3* image_for(Size size) {
  static auto* const image = new DeviceBuffer<float3>(1);  // never freed: CUDA may be gone by then
  if (image->size() < size.area()) *image = DeviceBuffer<float3>(size.area());
  return image->data();
}
