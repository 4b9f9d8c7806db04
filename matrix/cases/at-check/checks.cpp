#include <c10/util/Exception.h>
#include <c10/util/Logging.h>

#include <cstdio>

extern "C" void show() {
  for (int size : {3, 0}) {
    CHECK_LE(size, 3) << "too large";
    try {
      AT_CHECK(size > 0, "a size of ", size);
      printf("passed\n");
    } catch (const c10::Error& error) {
      printf("%.11s\n", error.what_without_backtrace());
    }
  }
  fflush(stdout);
}
