// For torch 1.5 to 1.10, whose own TH and THC lost their BLAS one function at a time. Ours replaces what is left.
#pragma once
#ifdef __cplusplus

#include <TH/TH.h>
#include <torchcompat/blas.h>

#ifdef __CUDACC__
#include <THC/THC.h>
#include <torchcompat/cuda_blas.h>
#endif

#endif
