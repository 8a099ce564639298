#include "emulator/toolchain/vendor_headers.hpp"

#include <algorithm>

#include "emulator/analysis/symbols.hpp"

namespace lab::emu {
namespace {

// Whether the header, as an #include would spell it, has one of these beginnings.
bool begins_with(const fs::path& header, std::initializer_list<std::string_view> beginnings) {
  std::string spelled = "/" + header.string();
  for (const std::string& root :
       {std::string("/include/"), "/" + std::string(kBorrowedFolder) + "/"}) {
    if (const size_t at = spelled.rfind(root); at != std::string::npos)
      spelled.erase(0, at + root.size() - 1);
  }
  return std::any_of(beginnings.begin(), beginnings.end(), [&](std::string_view beginning) {
    return spelled.compare(1, beginning.size(), beginning) == 0;
  });
}

}  // namespace

bool stays_out(const fs::path& header) {
  return begins_with(header, {"cublasXt",
                              "cublas.h",
                              "cudnn",
                              "cufft",
                              "cusparse",
                              "cusolver",
                              "cutensor",
                              "cufile",
                              "cupti",
                              "nccl",
                              "nvrtc",
                              "nvJitLink",
                              "nvjpeg",
                              "nvml",
                              "nvshmem",
                              "npp",
                              "cuda_gl",
                              "cuda_egl",
                              "cudaGL",
                              "cudaEGL",
                              "cuda_awbarrier",
                              "cuda_occupancy",
                              "nvtx3/nvtx3.hpp",
                              "cutlass/",
                              "cute/",
                              "torch/",
                              "ATen/"});
}

bool is_borrowed(const fs::path& header) {
  return begins_with(header, {"thrust/", "cub/", "cuda/", "nv/", "curand", "cuComplex", "cuda_fp8",
                              "cuda_fp6", "cuda_fp4"});
}

bool is_ready_made(const fs::path& header) {
  return begins_with(header, {"thrust/", "cub/", "curand", "cublas"});
}

bool is_for_real_hardware(const fs::path& header) {
  return stays_out(header) || is_borrowed(header) ||
         begins_with(header, {"cuda_", "nvtx3/", "mpi.h", "GL/", "GLUT/", "GLFW/", "EGL/", "GLES",
                              "vulkan/"});
}

}  // namespace lab::emu
