// Optimise: an array of structs, read one field at a time.
//
// Each particle is four floats: vx, vy, vz and mass. energy[i] is
// mass * (vx^2 + vy^2 + vz^2) / 2, and this kernel gets it right. But it asks
// for every sector four times. The layout is not yours to change. For 4,096
// particles, load at most 2,560 sectors.
constexpr int kThreads = 256;

struct Particle {
  float vx, vy, vz, mass;
};

__global__ void kinetic(const Particle* particles, float* energy, int n) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= n) return;
  // TODO: which bytes does a warp touch on each of these lines?
  float vx = particles[i].vx;
  float vy = particles[i].vy;
  float vz = particles[i].vz;
  float mass = particles[i].mass;
  energy[i] = 0.5f * mass * (vx * vx + vy * vy + vz * vz);
}

void solve(const float* particles, float* energy, int n) {
  auto* structs = reinterpret_cast<const Particle*>(particles);
  kinetic<<<(n + kThreads - 1) / kThreads, kThreads>>>(structs, energy, n);
}
