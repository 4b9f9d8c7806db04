// The parts of THC that C++ extensions use: its state, checks, allocator and BLAS.
#pragma once

#include <ATen/cuda/CUDAContext.h>
#include <TH/TH.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAException.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <torchcompat/cuda_blas.h>

struct THCState;
struct THCudaTensor;  // which the headers of extensions that began with torch.utils.ffi still name

// No function here reads the state, so `extern THCState *state;` needs no definition, and the context gives a null one.
#define getTHCState() hasCUDA() ? static_cast<THCState*>(nullptr) : nullptr
#define lazyInitCUDA() getTHCState()

#define THCudaCheck(status) C10_CUDA_CHECK(status)
#define THCudaCheckWarn(status) C10_CUDA_CHECK_WARN(status)
#define THCublasCheck(status) TORCH_CUDABLAS_CHECK(status)

#define THCudaMalloc(state, size) c10::cuda::CUDACachingAllocator::raw_alloc(size)
#define THCudaFree(state, pointer) c10::cuda::CUDACachingAllocator::raw_delete(pointer)
