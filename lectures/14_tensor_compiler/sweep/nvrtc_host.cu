// Stage 5, on a GPU: NVRTC turns source text into machine code, and the driver loads and runs it.
//
// This file is built when it is first needed, so the demo itself needs no CUDA toolkit. Each
// function returns null, or what went wrong.
// lab: needs nvrtc, cuda
#include <cuda.h>
#include <nvrtc.h>

#include <string>

#define EXPORT extern "C" __attribute__((visibility("default")))

static CUmodule module;

static const char* failure(CUresult result) {
  const char* text = "an unknown driver error";
  if (result == CUDA_SUCCESS) return nullptr;
  cuGetErrorString(result, &text);
  return text;
}

EXPORT const char* micro_compile(const char* source, const char* architecture) {
  static std::string log;
  nvrtcProgram program;
  nvrtcResult result = nvrtcCreateProgram(&program, source, "generated.cu", 0, nullptr, nullptr);
  if (result != NVRTC_SUCCESS) return nvrtcGetErrorString(result);

  const std::string target = std::string("--gpu-architecture=sm_") + architecture;
  const char* options[] = {target.c_str(), "--std=c++17"};
  result = nvrtcCompileProgram(program, 2, options);
  size_t size = 0;
  std::string code;
  if (result == NVRTC_SUCCESS) {
    nvrtcGetCUBINSize(program, &size);
    code.resize(size);
    nvrtcGetCUBIN(program, code.data());
  } else {
    nvrtcGetProgramLogSize(program, &size);
    log.resize(size);
    nvrtcGetProgramLog(program, log.data());
  }
  nvrtcDestroyProgram(&program);
  if (result != NVRTC_SUCCESS) return log.c_str();

  // The driver needs a current context, and this makes the runtime's own current.
  if (cudaError_t error = cudaFree(nullptr)) return cudaGetErrorString(error);
  return failure(cuModuleLoadData(&module, code.data()));
}

EXPORT const char* micro_launch(const char* symbol, int blocks, int threads, void** arguments) {
  CUfunction kernel;
  if (const char* text = failure(cuModuleGetFunction(&kernel, module, symbol))) return text;
  return failure(cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0, CU_STREAM_PER_THREAD,
                                arguments, nullptr));
}
