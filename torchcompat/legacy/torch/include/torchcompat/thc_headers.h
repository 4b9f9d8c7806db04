// What an extension could use without including THC/THC.h. This is read before its first line.
#pragma once
#ifdef __cplusplus

struct THCState;

// With two types, these yield to the copy of THC's own templates that a ported extension may hold.
template <typename A, typename B>
#ifdef __CUDACC__
__host__ __device__
#endif
constexpr A THCCeilDiv(A a, B b) {
  return (a + b - 1) / b;
}

template <typename A, typename B>
#ifdef __CUDACC__
__host__ __device__
#endif
constexpr A THCRoundUp(A a, B b) {
  return (a + b - 1) / b * b;
}

#endif
