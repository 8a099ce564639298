// Write: one kernel for any chain of steps.
//
// transform(in, out, n, f, g, h) sets out[i] = h(g(f(in[i]))), in one launch.
// There may be any number of steps, or none. Each is a struct with a __device__
// operator(), and may return another type than it takes.
#include <cstddef>

template <class In, class Out, class... Steps>
void transform(const In* in, Out* out, size_t n, Steps... steps) {
  // TODO: launch a kernel that is a template over the steps.
}
