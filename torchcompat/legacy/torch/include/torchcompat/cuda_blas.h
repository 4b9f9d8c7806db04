// The BLAS of THC.
#pragma once

#include <torchcompat/blas.h>

#define THCudaBlas_Sgemm(state, ...) torchcompat::Blas<float, at::kCUDA>::gemm(__VA_ARGS__)
#define THCudaBlas_Sgemv(state, ...) torchcompat::Blas<float, at::kCUDA>::gemv(__VA_ARGS__)
#define THCudaBlas_SgemmBatched(state, ...) torchcompat::Blas<float, at::kCUDA>::gemm_batched(__VA_ARGS__)
#define THCudaBlas_Dgemm(state, ...) torchcompat::Blas<double, at::kCUDA>::gemm(__VA_ARGS__)
#define THCudaBlas_Dgemv(state, ...) torchcompat::Blas<double, at::kCUDA>::gemv(__VA_ARGS__)
#define THCudaBlas_DgemmBatched(state, ...) torchcompat::Blas<double, at::kCUDA>::gemm_batched(__VA_ARGS__)
