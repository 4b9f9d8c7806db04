#include <ATen/Context.h>
#include <ATen/Dispatch.h>

#include <cstdio>

struct Operand {
  at::ScalarType scalar;
  auto type() const -> decltype(at::CPU(scalar)) { return at::CPU(scalar); }  // as a tensor's, which is slow to include
};

extern "C" void show() {
  for (Operand x : {Operand{at::kFloat}, Operand{at::kDouble}}) {
    AT_DISPATCH_FLOATING_TYPES(x.type(), "show", [&] { printf("%zu\n", sizeof(scalar_t)); });
  }
  Operand half{at::kHalf};
  AT_DISPATCH_ALL_TYPES_AND_HALF(half.type(), "show", [&] { printf("%zu\n", sizeof(scalar_t)); });
  fflush(stdout);
}
