// For kernels that are not yours to fuse: replay the first rung's 250 launches as a CUDA graph.
//
// The host makes one call, and the gaps between the kernels shrink.
// Still slow: they are the same 250 small kernels, one after another.
#include <optional>
#include <tuple>

#include "operations.cuh"

void solve(const unsigned char* rgb, const int* boxes, float* out, int frame_width,
           int frame_height, int crops, int width, int height) {
  const Job job = job_of(rgb, boxes, out, frame_width, frame_height, crops, width, height);
  float3* image = image_for(job.size);

  // A graph holds its pointers and sizes, so it is recorded again when one changes.
  auto arguments =
      std::tuple(rgb, boxes, out, image, frame_width, frame_height, crops, width, height);
  static decltype(arguments) recorded;
  static auto& graph = *new std::optional<Graph>;
  if (arguments != recorded) {
    graph.emplace([&](cudaStream_t stream) { each_operation(job, image, stream); });
    recorded = arguments;
  }
  graph->launch(nullptr);
}
