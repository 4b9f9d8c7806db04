#include <c10/util/Optional.h>

#include <cstdio>

extern "C" void show() {
  printf("%d\n", c10::optional<int>().value_or(7));
  fflush(stdout);
}
