// Lecture 15's persistent kernel, with the weight gradient's sum split among blocks.
//
// wgmma can read either operand transposed. But a weight gradient is a small matrix with a long
// sum, and has fewer tiles than the card has SMs. So a job is a tile and a stretch of the tokens.
// The gradient is to be added to anyway, and each job adds its part with atomics.
// lab: needs sm_90a
#include <climits>

#include "../building_blocks.cuh"
#include "bias.cuh"
#include "device/hopper/pipeline.cuh"
#include "device/wgmma_forms.cuh"

constexpr int kBox = kBoxColumns, kTileM = 2 * kBox, kTileN = 4 * kBox;
constexpr int kConsumers = 2, kStages = 4, kThreads = (kConsumers + 1) * kWarpgroup;

// One step: 64 along the sum, in boxes of 64 x 64.
struct Stage {
  bf16 a[kTileM / kBox][kBox * kBox], b[kTileN / kBox][kBox * kBox];
};

struct Shared {
  Ring<Stage, kStages> ring;
  Outbox outboxes[4 * kConsumers];
};

struct Job {
  int row, column, first_step, steps;
};

// Jobs that run together have the same stretch of the sum, and so share their inputs in L2.
struct Plan {
  Plan(int m, int k, int n)
      : m(m),
        n(n),
        order{(m - 1) / kTileM + 1, (n - 1) / kTileN + 1, 8},
        steps((k - 1) / kBox + 1) {}

  [[nodiscard]] __host__ __device__ int jobs() const { return order.count() * splits; }
  __device__ Job operator[](int job) const {
    const auto [row, column] = order[job % order.count()];
    const long long split = job / order.count();
    const int first = int(split * steps / splits), end = int((split + 1) * steps / splits);
    return {row * kTileM, column * kTileN, first, end - first};
  }

  // The jobs run in rounds, one on each SM. Choose the splits whose rounds take the fewest steps.
  void split_among(int blocks) {
    constexpr int kAtomicsInSteps = 8;
    long long least = LLONG_MAX;
    for (int tried = 1; tried <= steps && tried <= blocks; ++tried) {
      const long long rounds = (1LL * order.count() * tried - 1) / blocks + 1;
      const long long time = rounds * ((steps - 1) / tried + 1 + kAtomicsInSteps);
      if (time < least) least = time, splits = tried;
    }
  }

  int m, n;
  TileOrder order;
  int steps, splits = 1;
};

struct Maps {
  CUtensorMap dy, other, dx;  // the other operand is the weights, or x
};

using Sums = float[kTileN / 8][4];

// Adds a warp's 16 rows, whose corner is (top, left), to the weight gradient.
__device__ void add_rows(const Sums& sums, float* dweights, const Plan& plan, int top, int left) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < kTileN / 4; ++i) {
    const int row = top + lane / 4 + i % 2 * 8, column = left + i / 2 * 8 + lane % 4 * 2;
    if (row >= plan.m || column >= plan.n) continue;
    atomicAdd(reinterpret_cast<float2*>(&dweights[size_t(row) * plan.n + column]),
              float2{sums[i / 2][i % 2 * 2], sums[i / 2][i % 2 * 2 + 1]});
  }
}

template <bool kForWeights>
__device__ void produce(Shared& shared, const Maps& maps, const Plan& plan) {
  Cursor<kStages> at;
  for (int number = blockIdx.x; number < plan.jobs(); number += gridDim.x) {
    const Job job = plan[number];
    for (int step = 0; step < job.steps; ++step, at.advance()) {
      Stage& stage = shared.ring.claim(at);
      Mbarrier& landed = shared.ring.full[at.slot];
      const int along = (job.first_step + step) * kBox;
      for (int i = 0; i < kTileM / kBox; ++i) {
        const int row = job.row + i * kBox;
        load_box(stage.a[i], maps.dy, kForWeights ? along : row, kForWeights ? row : along, landed);
      }
      for (int i = 0; i < kTileN / kBox; ++i)
        load_box(stage.b[i], maps.other, along, job.column + i * kBox, landed);
    }
  }
}

template <bool kForWeights>
__device__ void consume(Shared& shared, const Maps& maps, const Plan& plan, float* dweights,
                        int consumer) {
  const int warp = threadIdx.x / 32;
  Cursor<kStages> at;
  for (int number = blockIdx.x; number < plan.jobs(); number += gridDim.x) {
    const Job job = plan[number];
    Sums sums;
    define_registers(sums);
    for (int step = 0; step < job.steps; ++step, at.advance()) {
      const Stage& stage = shared.ring.await(at);
      const bf16* mine = stage.a[consumer];
      const Descriptor a = kForWeights ? mn_major(mine, kBox) : k_major(mine);
      const Descriptor b = mn_major(stage.b[0], kBox);
      wgmma_begin(sums);
#pragma unroll
      for (int i = 0; i < kBox; i += 16) {
        if constexpr (kForWeights) {
          wgmma_both_transposed(sums, a + i * kBox, b + i * kBox, step + i > 0);
        } else {
          wgmma<true>(sums, a + i, b + i * kBox, step + i > 0);
        }
      }
      wgmma_commit();
      wgmma_wait<0>(sums);
      shared.ring.release(at);
    }
    if constexpr (kForWeights) {
      add_rows(sums, dweights, plan, job.row + 16 * warp, job.column);
    } else {
      Parcel parcel(shared.outboxes[warp], maps.dx);
      parcel.pack(sums, job.row + 16 * warp, job.column);
      parcel.send_rest();
    }
  }
  wait_for_stores<0>();
}

// dx = dy weights, or dweights += dy' x.
template <bool kForWeights>
__global__ void __launch_bounds__(kThreads, 1)
    gradient(const __grid_constant__ Maps maps, const Plan plan, float* dweights) {
  auto& shared = shared_storage<Shared>();
  shared.ring.init(4 * kConsumers);
  if (const int role = warpgroup_index(); role < kConsumers) {
    grow_registers<232>();
    consume<kForWeights>(shared, maps, plan, dweights, role);
  } else {
    shrink_registers<40>();
    if (threadIdx.x % kWarpgroup == 0) produce<kForWeights>(shared, maps, plan);
  }
}

template <bool kForWeights>
void launch(const Maps& maps, Plan plan, float* dweights) {
  if (kForWeights) plan.split_among(multiprocessors());
  check(cudaFuncSetAttribute(gradient<kForWeights>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             sizeof(Shared)));
  const int blocks = min(plan.jobs(), multiprocessors());
  gradient<kForWeights><<<blocks, kThreads, sizeof(Shared)>>>(maps, plan, dweights);
}

void solve(const bf16* x, const bf16* weights, const bf16* dy, bf16* dx, float* dweights,
           float* dbias, int tokens, int inputs, int outputs) {
  Maps maps{matrix_map(dy, tokens, outputs, kBox), matrix_map(weights, outputs, inputs, kBox),
            matrix_map(dx, tokens, inputs, Outbox::kRows)};
  launch<false>(maps, Plan(tokens, outputs, inputs), nullptr);
  maps.other = matrix_map(x, tokens, inputs, kBox);
  launch<true>(maps, Plan(outputs, tokens, inputs), dweights);
  add_bias_gradient(dy, dbias, tokens, outputs);
}
