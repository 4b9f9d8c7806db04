#include <TH/TH.h>

#include <exception>
#include <initializer_list>

static void print(const float* values, int count) {
  for (int i = 0; i < count; i++) printf("%.1f ", values[i]);
  printf("\n");
}

extern "C" void show() {
  float a[24], b[24];
  for (int i = 0; i < 24; i++) a[i] = i, b[i] = i * i * i % 11;
  for (char left : {'n', 't'}) {
    for (char right : {'N', 'T'}) {
      float c[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};  // each column has a row that is not part of the matrix
      THFloatBlas_gemm(left, right, 2, 3, 4, 2, a, 5, b, 6, 0.5, c, 3);
      print(c, 9);
    }
    float y[6] = {1, 2, 3, 4, 5, 6};
    THFloatBlas_gemv(left, 2, 3, 2, a, 4, b, 3, 0.5, y, 2);
    print(y, 6);
  }
  float unset = NAN;
  THFloatBlas_gemm('n', 'n', 1, 1, 2, 1, a + 1, 1, b + 1, 2, 0, &unset, 1);
  print(&unset, 1);
  try {
    THArgCheck(a[0] > 0, 2, "%d is too small", 0);
  } catch (const std::exception& error) {
    printf("%.34s\n", error.what());
  }
  fflush(stdout);
}
