// REFUSED shift by the whole width
struct Flags {
  unsigned low : 4;
};

__global__ void kernel(int width) {
  Flags flags[2] = {};
  int next = 0;
  flags[next++].low <<= width;
}

int main() {
  kernel<<<1, 1>>>(32);
  cudaDeviceSynchronize();
}
