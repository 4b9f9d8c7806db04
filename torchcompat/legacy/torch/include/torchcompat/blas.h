// The BLAS of TH and THC, on ATen. Matrices are in column-major order. One implementation serves both devices.
#pragma once

#if __has_include(<ATen/ops/from_blob.h>)  // quicker to compile
#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>
#else
#include <ATen/ATen.h>
#endif

namespace torchcompat {

template <typename T, c10::DeviceType device>
struct Blas {
  static void gemm(char transa, char transb, int64_t m, int64_t n, int64_t k, T alpha, const T* a, int64_t lda,
                   const T* b, int64_t ldb, T beta, T* c, int64_t ldc) {
    matrix('n', m, n, c, ldc).addmm_(matrix(transa, m, k, a, lda), matrix(transb, k, n, b, ldb), beta, alpha);
  }

  // Unlike gemm's, `m` and `n` are the sizes before the transposition.
  static void gemv(char trans, int64_t m, int64_t n, T alpha, const T* a, int64_t lda, const T* x, int64_t incx, T beta,
                   T* y, int64_t incy) {
    auto left = is_transposed(trans) ? matrix(trans, n, m, a, lda) : matrix(trans, m, n, a, lda);
    view(y, {left.size(0)}, {incy}).addmv_(left, view(x, {left.size(1)}, {incx}), beta, alpha);
  }

  // The arrays of pointers lie on the device too, so this waits for it.
  static void gemm_batched(char transa, char transb, int64_t m, int64_t n, int64_t k, T alpha, const T* const* a,
                           int64_t lda, const T* const* b, int64_t ldb, T beta, T* const* c, int64_t ldc,
                           int64_t count) {
    auto as = on_host(a, count), bs = on_host(b, count), cs = on_host(c, count);
    for (int64_t i = 0; i < count; i++) {
      gemm(transa, transb, m, n, k, alpha, as[i], lda, bs[i], ldb, beta, cs[i], ldc);
    }
  }

 private:
  static bool is_transposed(char trans) { return trans != 'n' && trans != 'N'; }

  template <typename Item>
  static at::Tensor view(const Item* data, at::IntArrayRef sizes, at::IntArrayRef strides) {
    return at::from_blob(const_cast<Item*>(data), sizes, strides, at::TensorOptions(device).dtype<Item>());
  }

  static at::Tensor matrix(char trans, int64_t rows, int64_t columns, const T* data, int64_t ld) {
    return is_transposed(trans) ? view(data, {rows, columns}, {ld, 1}) : view(data, {rows, columns}, {1, ld});
  }

  static std::vector<T*> on_host(const T* const* pointers, int64_t count) {
    at::Tensor copy = view(reinterpret_cast<const int64_t*>(pointers), {count}, {1}).cpu();
    auto first = static_cast<T**>(copy.data_ptr());
    return {first, first + count};
  }
};

}  // namespace torchcompat

#define THFloatBlas_gemm torchcompat::Blas<float, at::kCPU>::gemm
#define THFloatBlas_gemv torchcompat::Blas<float, at::kCPU>::gemv
#define THDoubleBlas_gemm torchcompat::Blas<double, at::kCPU>::gemm
#define THDoubleBlas_gemv torchcompat::Blas<double, at::kCPU>::gemv
