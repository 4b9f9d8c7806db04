// Makes the launch of a kernel raise where there is no GPU. Many extensions never ask whether a launch failed, and would
// return their untouched output as the result. It needs the linker's --wrap=__cudaPushCallConfiguration.
#pragma once
#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)

#include <stdexcept>

extern "C" unsigned __real___cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t);

// nvcc turns each <<<...>>> into a call of this.
extern "C" __attribute__((weak, visibility("hidden"))) unsigned __wrap___cudaPushCallConfiguration(
    dim3 grid, dim3 block, size_t memory, cudaStream_t stream) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) {
    throw std::runtime_error("this extension launches a CUDA kernel, and there is no GPU");
  }
  return __real___cudaPushCallConfiguration(grid, block, memory, stream);
}

#endif
