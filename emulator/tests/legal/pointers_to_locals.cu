// Pointers that stay within their local variables, however those are declared and passed.
#include <cassert>
#include <initializer_list>

struct Triple {
  float at[3];
};

struct Owner {
  int* count;
  __device__ explicit Owner(int* count) : count(count) {}
  __device__ Owner(Owner&& other) : count(other.count) { other.count = nullptr; }
  __device__ ~Owner() {
    if (count != nullptr) ++*count;
  }
};

struct View {
  const Triple& of;
};

__host__ __device__ constexpr float sum(const float* begin, const float* end) {
  float total = 0;
  while (end != begin) total += *--end;
  return total;
}

__host__ __device__ constexpr Triple doubled(Triple triple) {
  Triple result = triple;
  for (float& value : result.at) value *= 2;
  return result;
}
static_assert(doubled({{1, 2, 3}}).at[2] == 6);

__device__ Owner pass_on(Owner owner) { return owner; }

__device__ float descend(int depth, const float* above) {
  float here[2] = {above[1], above[0] + 1};
  return depth == 0 ? sum(here, here + 2) : descend(depth - 1, here);
}

__global__ void kernel(Triple given, int one) {
  alignas(16) float a[] = {1, 2, 3, 4}, *last = a + 3, b[2][2] = {{a[0], *last}, {0, 0}};
  assert(reinterpret_cast<float4*>(a)[one - 1].w == 4 && sum(b[0], b[0] + 4) == 5);

  for (int round = 0; round < 2; ++round) {
    const auto twice = doubled(given), again = doubled(twice);
    const View view{Triple{{7, 8, 9}}};
    const std::initializer_list<float> list = {a[0], a[one]};
    __syncwarp();
    assert(again.at[round] == 4 * given.at[round] && view.of.at[one] == 8);
    assert(sum(list.begin(), list.end()) == 3);
  }

  const auto pick = [=](float4 quad, int i) { return (&quad.x)[i] + a[i]; };
  assert(pick({5, 6, 7, 8}, 3 * one) == 12);

  union {
    unsigned word;
    unsigned char bytes[4];
  } both = {0x04030201};
  switch (one) {
    case 0: break; float unused[2];
    default: assert(*(both.bytes + 3) == 4);
  }

  int destroyed = 0;
  pass_on(Owner(&destroyed));
  assert(destroyed == 1 && descend(8, a) == 12);
}

int main() {
  kernel<<<2, 64>>>({{1, 2, 3}}, 1);
  return cudaDeviceSynchronize();
}
