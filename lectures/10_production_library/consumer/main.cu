// A program that uses the installed library, with a step that the library has never heard of.
#include <cmath>
#include <cropkit/cropkit.cuh>
#include <cstdio>
#include <vector>

struct SwapRedAndBlue {
  __device__ float3 operator()(float3 p) const { return {p.z, p.y, p.x}; }
};

int main() try {
  // Red grows to the right and green downward, so a crop's values tell where it came from.
  const cropkit::Size frame_size{64, 48}, size{8, 4};
  std::vector<uchar3> picture;
  for (int y = 0; y < frame_size.height; ++y) {
    for (int x = 0; x < frame_size.width; ++x) picture.push_back(make_uchar3(x, y, 200));
  }
  const std::vector<cropkit::Box> found{{0, 0, 16, 8}, {40, 20, 16, 8}};
  std::vector<float> planes(found.size() * 3 * size.area());

  const cropkit::Stream stream;
  cropkit::DeviceBuffer<uchar3> pixels(picture.size());
  cropkit::DeviceBuffer<cropkit::Box> boxes(found.size());
  cropkit::DeviceBuffer<float> out(planes.size());
  upload(picture.data(), pixels, stream);
  upload(found.data(), boxes, stream);
  cropkit::crop_to_planes({pixels.data(), frame_size}, boxes, size, out, stream, SwapRedAndBlue{},
                          cropkit::Scale{2});
  download(out, planes.data(), stream);
  stream.synchronize();

  // Each crop is halved, so each of its pixels lies midway between four of the frame's.
  size_t wrong = 0;
  for (size_t i = 0; i < planes.size(); ++i) {
    const cropkit::Box box = found[i / size.area() / 3];
    const int x = int(i % size.area()) % size.width, y = int(i % size.area()) / size.width;
    const float expected[] = {200, box.top + 2 * y + 0.5f, box.left + 2 * x + 0.5f};
    wrong += std::fabs(planes[i] - 2 * expected[i / size.area() % 3]) < 1e-3f ? 0 : 1;
  }
  printf("%zu crops, %zu values, %zu wrong\n", found.size(), planes.size(), wrong);
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  fprintf(stderr, "consumer: %s\n", error.what());
  return 1;
}
