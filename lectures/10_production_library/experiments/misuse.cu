// what the library says to a caller's mistakes
//
// Each is refused with its cause, and leaves nothing behind: the last call still works. It has a
// box that hangs far outside the frame, which cannot be refused, and must be safe.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "../library/include/cropkit/cropkit.cuh"

using namespace cropkit;

static_assert(!std::is_copy_constructible_v<DeviceBuffer<float>>, "two owners would free it twice");
static_assert(std::is_nothrow_move_constructible_v<DeviceBuffer<float>>);
static_assert(!std::is_convertible_v<float*, DeviceSpan<float>>, "it might be host memory");

template <class Mistake>
bool is_refused(const char* name, Mistake mistake) {
  try {
    mistake();
  } catch (const std::exception& error) {
    printf("%-19s %s\n", name, error.what());
    return true;
  }
  printf("%-19s WAS NOT REFUSED\n", name);
  return false;
}

int main() {
  const Stream stream;
  const std::vector<uchar3> gray(16, make_uchar3(9, 9, 9));
  const Box beyond{-100, 2, 1000, 1000};
  DeviceBuffer<uchar3> pixels(gray.size());
  DeviceBuffer<Box> boxes(1);
  DeviceBuffer<float> out(3 * 5 * 5);
  upload(gray.data(), pixels, stream);
  upload(&beyond, boxes, stream);
  const auto crop = [&](Size size, cudaStream_t in) {
    crop_to_planes({pixels.data(), {4, 4}}, boxes, size, out, in);
  };

  bool fine = is_refused("an empty buffer", [] { return DeviceBuffer<float>(0); });
  fine &= is_refused("a size of -1", [] { return DeviceBuffer<float>(size_t(-1)); });
  fine &= is_refused("4 TiB", [] { return DeviceBuffer<float>(size_t{1} << 40); });
  fine &= is_refused("a negative width", [&] { crop({-5, 5}, stream); });
  fine &= is_refused("a short output", [&] { crop({5, 6}, stream); });
  fine &= is_refused("inside a capture", [&] {
    return Graph([&](cudaStream_t in) { crop({0, 5}, in); });
  });

  std::vector<float> planes(out.size());
  const Graph graph([&](cudaStream_t in) { crop({5, 5}, in); });
  graph.launch(stream);
  download(out, planes.data(), stream);
  stream.synchronize();
  const bool repeats = std::all_of(planes.begin(), planes.end(), [](float x) { return x == 9; });
  printf("%-19s %s\n", "a box outside", repeats ? "the frame's edge is repeated" : "WRONG");
  return fine && repeats ? 0 : 1;
}
