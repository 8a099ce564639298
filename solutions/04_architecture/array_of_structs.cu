// Kinetic energies, with each particle fetched by one 16-byte load.
constexpr int kThreads = 256;

// Without the alignment a struct of floats may start at any multiple of 4, and the compiler has to
// copy it a field at a time.
struct alignas(16) Particle {
  float vx, vy, vz, mass;
};

__global__ void kinetic(const Particle* particles, float* energy, int n) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= n) return;
  Particle p = particles[i];  // a warp takes 512 adjacent bytes, and uses them all
  energy[i] = 0.5f * p.mass * (p.vx * p.vx + p.vy * p.vy + p.vz * p.vz);
}

void solve(const float* particles, float* energy, int n) {
  auto* structs = reinterpret_cast<const Particle*>(particles);
  kinetic<<<(n + kThreads - 1) / kThreads, kThreads>>>(structs, energy, n);
}
