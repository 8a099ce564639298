// From a tensor to a pointer and back. A kernel sees only addresses, so whatever it assumes about
// them has to be checked here.
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/extension.h>

#include <cstdint>

// In ../square/03_float4.cu.
void launch_square(const float* in, float* out, size_t n, cudaStream_t stream);

at::Tensor square_tensor(const at::Tensor& x) {
  TORCH_CHECK(x.is_cuda(), "square needs a CUDA tensor");
  TORCH_CHECK(x.scalar_type() == at::kFloat, "square needs float32");
  TORCH_CHECK(x.is_contiguous(), "square needs a contiguous tensor");

  const c10::cuda::CUDAGuard on_the_card_of(x.device());
  at::Tensor out = at::empty_like(x);
  if (x.numel() == 0) return out;  // a grid of no blocks is an error

  // A slice such as x[1:] is contiguous, but starts where no float4 may be loaded. A copy does not.
  const bool aligned = reinterpret_cast<std::uintptr_t>(x.data_ptr()) % 16 == 0;
  const at::Tensor in = aligned ? x : x.clone();

  launch_square(in.data_ptr<float>(), out.data_ptr<float>(), in.numel(),
                c10::cuda::getCurrentCUDAStream());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return out;
}
